#include "world/tracing/owed_effects.h"

#include <string.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/min_max.h"
#include "base/random.h"
#include "broker/inspect.h"
#include "world/clients/message_content.h"
#include "world/tracing/expected_steps.h"

enum {
    MAX_REMEMBERED_ANSWERS = 65536,
    MAX_ROUTE_HOPS = 100000, /* only handlers that multiply a message in a cycle come near it */
};

typedef ARRAY(const ConsumerSpec *) ConsumerSpecs;

/* A question, and where its answer is in `OwedEffects.answered`. */
typedef struct {
    const Step *steps; /* NULL unless it came from owed_by_steps */
    ContentId content;
    bool published;
    uint32_t first;
    uint32_t count;
} OwedAnswer;

struct OwedEffects {
    uint32_t users;
    const Scenario *scenario;
    ContentStore *contents;
    Broker *broker;                   /* has every queue and binding that the scenario names */
    ARRAY(ConsumerSpecs) subscribers; /* by the queues of that broker */
    bool *has_handler;                /* by effect; every message is owed those that have none */
    ARRAY(QueueId) targets;           /* room for one answer of broker_route */
    ARRAY(OwedAnswer) answers;
    HashIndex answers_by_question;
    ARRAY(EffectId) answered;
};

/* Setting up. */

static void mark_effects(Steps steps, bool *marks) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_EFFECT) {
            marks[step->effect.id.index] = true;
        }
        INNER_LISTS_EACH (inner, step) {
            mark_effects(*inner, marks);
        }
    }
}

static void mark_consumer_effects(const ConsumerSpec *consumer, bool *marks) {
    mark_effects(consumer->handler, marks);
    mark_effects(consumer->on_error, marks);
}

static void declare(OwedEffects *owed, const ConsumerSpec *consumer, const WireStep *step) {
    (void)consumer;
    if (step->method == METHOD_EXCHANGE_DECLARE || step->method == METHOD_EXCHANGE_BIND ||
        step->method == METHOD_QUEUE_DECLARE || step->method == METHOD_QUEUE_BIND) {
        MethodArguments shared = step->request;
        shared.exclusive = false; /* each step comes on a connection of its own */
        const ChannelId channel =
            broker_open_channel(owed->broker, broker_connect(owed->broker, 0), 0);
        broker_receive(owed->broker, &(Frame){step->method, channel, .request = &shared}, 0);
    }
}

static void subscribe(OwedEffects *owed, const ConsumerSpec *consumer, const WireStep *step) {
    if (consumer && (step->method == METHOD_BASIC_CONSUME || step->method == METHOD_BASIC_GET)) {
        const QueueId queue = broker_find_queue(owed->broker, step->request.queue);
        if (id_valid(queue)) {
            array_push(&owed->subscribers.items[queue.index], consumer);
        }
    }
}

typedef void WireStepVisitor(OwedEffects *owed, const ConsumerSpec *consumer, const WireStep *step);

/* Visits the methods that consumers send to set themselves up, and those of `send` faults. */
static void each_wire_step(OwedEffects *owed, WireStepVisitor *visit) {
    const Scenario *scenario = owed->scenario;
    for (uint32_t i = 0; i < scenario->instances.count;
         i += scenario->instances.items[i].spec->instances) {
        const ConsumerInstance *instance = &scenario->instances.items[i];
        ARRAY_EACH (const WireStep, step, &instance->setup) {
            if (step->op == WIRE_METHOD) {
                visit(owed, instance->spec, step);
            }
        }
    }
    ARRAY_EACH (const Fault, fault, &scenario->faults) {
        if (fault->kind == FAULT_SEND && fault->frame.op == WIRE_METHOD) {
            const bool by_consumer = fault->target.kind == CLIENT_CONSUMER;
            visit(owed, by_consumer ? scenario->instances.items[fault->target.first].spec : NULL,
                  &fault->frame);
        }
    }
}

OwedEffects *owed_new(const Scenario *scenario, const Broker *broker, ContentStore *contents) {
    OwedEffects *owed = memory_new(sizeof *owed);
    *owed = (OwedEffects){1, scenario, contents, .broker = broker_copy(broker)};
    each_wire_step(owed, declare);
    array_resize(&owed->subscribers, broker_queue_count(owed->broker));
    array_resize(&owed->targets, broker_queue_count(owed->broker));
    each_wire_step(owed, subscribe);
    owed->has_handler = memory_new(scenario->effects.count + 1);
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        mark_consumer_effects(consumer, owed->has_handler);
    }
    return owed;
}

OwedEffects *owed_share(OwedEffects *owed) {
    if (owed) {
        owed->users++;
    }
    return owed;
}

void owed_release(OwedEffects *owed) {
    if (!owed || --owed->users > 0) {
        return;
    }
    broker_free(owed->broker);
    ARRAY_EACH (ConsumerSpecs, subscribers, &owed->subscribers) {
        array_free(subscribers);
    }
    array_free(&owed->subscribers);
    free(owed->has_handler);
    array_free(&owed->targets);
    array_free(&owed->answers);
    hash_index_free(&owed->answers_by_question);
    array_free(&owed->answered);
    free(owed);
}

/* Following a route. */

/* A message on its way to an exchange. */
typedef struct {
    Content content;
    uint64_t rejections;
    const Step *publish; /* the step that sent it; NULL if a client or a queue did */
    QueueId from;        /* the queue that it was in before, or none */
    uint32_t previous;   /* the hop that led to that queue, or NO_INDEX */
} RouteHop;

typedef struct {
    OwedEffects *owed;
    Arena arena;
    ARRAY(RouteHop) hops; /* those that have been followed, and then those that wait */
    HashIndex hops_by_content;
    bool *expected; /* by effect */
    bool *passed;   /* by effect: a handler on the route has it, expected or not */
    const ConsumerSpec *first_handler; /* NULL while it has reached none */
    bool has_unroutable_forward;       /* a handler publishes it where no queue is bound */
    EffectId wanted;                   /* if valid, `route` gets the queues on the way to it */
    QueueNames route;
} RouteSearch;

static bool same_hop(const RouteHop *a, const RouteHop *b) {
    return strcmp(a->content.exchange, b->content.exchange) == 0 &&
           strcmp(a->content.routing_key, b->content.routing_key) == 0 &&
           strcmp(a->content.body, b->content.body) == 0 &&
           !a->content.expiration == !b->content.expiration &&
           table_equal(a->content.headers, b->content.headers);
}

static void add_hop(RouteSearch *search, RouteHop hop) {
    const uint64_t address =
        hash_string(hash_string(0, hop.content.exchange), hop.content.routing_key);
    HashProbe probe = {.hash = table_hash(address, hop.content.headers)};
    while (hash_index_next(&search->hops_by_content, &probe)) {
        if (same_hop(&search->hops.items[probe.position], &hop)) {
            return;
        }
    }
    if (search->hops.count < MAX_ROUTE_HOPS) {
        hash_index_add(&search->hops_by_content, probe.hash, search->hops.count);
        array_push(&search->hops, hop);
    }
}

/* The lowest value above `value` that a test of this header asks for, or else `best`. */
static int64_t next_tested_value(Steps steps, const char *header, int64_t value, int64_t best) {
    ARRAY_EACH (const Step, step, &steps) {
        if (step->kind == STEP_IF) {
            const BranchCondition *test = &step->branch.test;
            if (test->header && strcmp(test->header, header) == 0 && test->header_min > value) {
                best = MIN(best, test->header_min);
            }
        }
        INNER_LISTS_EACH (inner, step) {
            best = next_tested_value(*inner, header, value, best);
        }
    }
    return best;
}

/* Returns the new value of the header that a publish step increments. In a loop this skips to the
 * next value that some test asks for. If there is none, the value stays the same. */
static int64_t raised_counter(const RouteSearch *search, uint32_t hop, const Step *publish) {
    const char *header = publish->publish.increment;
    const int64_t value = header_number(search->hops.items[hop].content.headers, header);
    while (hop != NO_INDEX && search->hops.items[hop].publish != publish) {
        hop = search->hops.items[hop].previous;
    }
    if (hop == NO_INDEX) {
        return value + 1;
    }
    int64_t next = INT64_MAX;
    ARRAY_EACH (const ConsumerSpec, consumer, &search->owed->scenario->consumers) {
        next = next_tested_value(consumer->handler, header, value, next);
    }
    return next == INT64_MAX ? value : next;
}

static void note_route(RouteSearch *search, uint32_t hop, QueueId queue) {
    while (id_valid(queue)) {
        array_push(&search->route, broker_queue_info(search->owed->broker, queue).name);
        queue = search->hops.items[hop].from;
        hop = search->hops.items[hop].previous;
    }
}

static void follow_steps(RouteSearch *search, uint32_t hop, QueueId queue,
                         const ConsumerSpec *consumer, Steps steps) {
    const RouteHop here = search->hops.items[hop];
    const bool is_branch =
        steps.items != consumer->handler.items && steps.items != consumer->on_error.items;
    StepList expected = {0};
    expected_steps(&expected, steps, (TestedMessage){&here.content, here.rejections},
                   consumer->auto_ack, is_branch);
    ARRAY_EACH (const Step *const, each, &expected) {
        const Step *step = *each;
        if (step->kind == STEP_PUBLISH) {
            const int64_t counter = step->publish.increment ? raised_counter(search, hop, step) : 0;
            add_hop(search,
                    (RouteHop){compose_forward(&search->arena, &here.content, step, counter),
                               here.rejections, step, queue, hop});
            continue;
        }
        search->expected[step->effect.id.index] = true;
        if (id_equal(step->effect.id, search->wanted)) {
            note_route(search, hop, queue);
        }
    }
    array_free(&expected);
}

/* A queue with a TTL, a dead-letter exchange and no consumer is there to delay its messages. */
static void follow_delay(RouteSearch *search, uint32_t hop, QueueId queue) {
    const Broker *broker = search->owed->broker;
    RouteHop next = search->hops.items[hop];
    QueueSetting setting;
    if (!next.content.expiration && !broker_find_setting(broker, queue, "message-ttl", &setting)) {
        return;
    }
    if (broker_find_setting(broker, queue, "dead-letter-routing-key", &setting)) {
        next.content.routing_key = setting.value.string;
    }
    if (broker_find_setting(broker, queue, "dead-letter-exchange", &setting)) {
        next.content.exchange = setting.value.string;
        next.content.expiration = NULL;
        add_hop(search, (RouteHop){next.content, next.rejections, NULL, queue, hop});
    }
}

/* A message for an exchange that exists, but has no binding, was meant for no consumer. */
static bool has_no_subscriber(const Scenario *scenario, const char *exchange) {
    bool exists = starts_with(exchange, "amq.");
    ARRAY_EACH (const MethodArguments, declared, &scenario->exchanges) {
        exists |= strcmp(declared->exchange, exchange) == 0;
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        if (strcmp(binding->exchange, exchange) == 0) {
            return false;
        }
    }
    return exists;
}

static void follow_hop(RouteSearch *search, uint32_t hop) {
    OwedEffects *owed = search->owed;
    const uint32_t count = broker_route(owed->broker, &search->hops.items[hop].content,
                                        owed->targets.items, owed->targets.count);
    search->has_unroutable_forward |=
        count == 0 && hop > 0 &&
        !has_no_subscriber(owed->scenario, search->hops.items[hop].content.exchange);
    for (uint32_t i = 0; i < count; i++) {
        const QueueId queue = owed->targets.items[i];
        const ConsumerSpecs *subscribers = &owed->subscribers.items[queue.index];
        if (subscribers->count == 0) {
            follow_delay(search, hop, queue);
        }
        ARRAY_EACH (const ConsumerSpec *const, consumer, subscribers) {
            search->first_handler = search->first_handler ? search->first_handler : *consumer;
            mark_consumer_effects(*consumer, search->passed);
            if (!(*consumer)->by_hand) {
                follow_steps(search, hop, queue, *consumer, (*consumer)->handler);
            }
        }
    }
}

static RouteSearch search_begin(OwedEffects *owed, ContentId content, EffectId wanted) {
    RouteSearch search = {.owed = owed, .wanted = wanted};
    search.expected = arena_new(&search.arena, owed->scenario->effects.count);
    search.passed = arena_new(&search.arena, owed->scenario->effects.count);
    array_push(&search.hops, (RouteHop){*content_get(owed->contents, content),
                                        content_deaths(owed->contents, content, DEATH_REJECTED),
                                        NULL, NO_ID(QueueId), NO_INDEX});
    return search;
}

static void search_follow(RouteSearch *search, uint32_t first_hop) {
    for (uint32_t hop = first_hop; hop < search->hops.count; hop++) {
        follow_hop(search, hop);
    }
}

static void search_free(RouteSearch *search) {
    array_free(&search->hops);
    hash_index_free(&search->hops_by_content);
    arena_free(&search->arena);
}

/* Answers. */

/* Marks as passed the effects of unrelated flows. Those belong to the publishers whose messages go
 * to another handler first, and are never forwarded to a place with no queue. */
static void pass_other_flows(RouteSearch *search) {
    OwedEffects *owed = search->owed;
    ARRAY_EACH (const PublisherSpec, publisher, &owed->scenario->publishers) {
        if (publisher->outbox) {
            continue;
        }
        RouteSearch other = search_begin(
            owed, compose_content(owed->contents, publisher, NULL, NULL), NO_ID(EffectId));
        search_follow(&other, 0);
        const bool same_flow =
            other.has_unroutable_forward ||
            (other.first_handler && other.first_handler == search->first_handler);
        for (uint32_t i = 0; !same_flow && i < owed->scenario->effects.count; i++) {
            search->passed[i] |= other.passed[i];
        }
        search_free(&other);
    }
}

/* If a message reaches no handler, or a handler forwards it to no queue, we cannot know which
 * handler it was meant for. So it is owed the effects of all the handlers that it does not
 * reach. */
static void expect_unreached_effects(RouteSearch *search) {
    if (search->first_handler && search->has_unroutable_forward) {
        pass_other_flows(search);
    }
    const bool goes_nowhere = !search->first_handler || search->has_unroutable_forward;
    for (uint32_t i = 0; i < search->owed->scenario->effects.count; i++) {
        search->expected[i] |=
            !search->owed->has_handler[i] || (goes_nowhere && !search->passed[i]);
    }
}

static void compute_answer(OwedEffects *owed, OwedAnswer *answer, const ConsumerSpec *consumer,
                           Steps steps) {
    RouteSearch search = search_begin(owed, answer->content, NO_ID(EffectId));
    if (consumer) {
        follow_steps(&search, 0, NO_ID(QueueId), consumer, steps);
    }
    search_follow(&search, consumer ? 1 : 0);
    if (answer->published) {
        expect_unreached_effects(&search);
    }
    answer->first = owed->answered.count;
    for (EffectId effect = {0}; effect.index < owed->scenario->effects.count; effect.index++) {
        if (search.expected[effect.index]) {
            array_push(&owed->answered, effect);
            answer->count++;
        }
    }
    search_free(&search);
}

static EffectIds effects_of(const OwedEffects *owed, const OwedAnswer *answer) {
    return (EffectIds){answer->count > 0 ? &owed->answered.items[answer->first] : NULL,
                       answer->count};
}

static EffectIds ask(OwedEffects *owed, OwedAnswer question, const ConsumerSpec *consumer,
                     Steps steps) {
    HashProbe probe = {.hash = hash_mix((uintptr_t)question.steps, question.content.index)};
    while (hash_index_next(&owed->answers_by_question, &probe)) {
        const OwedAnswer *known = &owed->answers.items[probe.position];
        if (known->steps == question.steps && id_equal(known->content, question.content) &&
            known->published == question.published) {
            return effects_of(owed, known);
        }
    }
    if (owed->answers.count == MAX_REMEMBERED_ANSWERS) {
        owed->answers.count = owed->answered.count = 0;
        hash_index_free(&owed->answers_by_question);
    }
    compute_answer(owed, &question, consumer, steps);
    hash_index_add(&owed->answers_by_question, probe.hash, owed->answers.count);
    array_push(&owed->answers, question);
    return effects_of(owed, &question);
}

EffectIds owed_when_published(OwedEffects *owed, ContentId content) {
    return ask(owed, (OwedAnswer){.content = content, .published = true}, NULL, (Steps){0});
}

EffectIds owed_as_dead_letter(OwedEffects *owed, ContentId content) {
    return ask(owed, (OwedAnswer){.content = content}, NULL, (Steps){0});
}

static bool leads_to_effects(const Step *step) {
    return step->kind == STEP_EFFECT || step->kind == STEP_PUBLISH;
}

EffectIds owed_by_steps(OwedEffects *owed, const ConsumerSpec *consumer, Steps steps,
                        ContentId content) {
    if (!steps_any(steps, leads_to_effects)) {
        return (EffectIds){0};
    }
    return ask(owed, (OwedAnswer){.steps = steps.items, .content = content}, consumer, steps);
}

QueueNames owed_route_to_effect(OwedEffects *owed, ContentId content, EffectId effect) {
    RouteSearch search = search_begin(owed, content, effect);
    search_follow(&search, 0);
    search_free(&search);
    return search.route;
}

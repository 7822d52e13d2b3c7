#include "scenario/definitions/route_analysis.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "broker/inspect.h"
#include "broker/version_traits.h"
#include "scenario/definitions/import_filter.h"
#include "scenario/reader/topology.h"

enum {
    MAX_CHALLENGE_SETTINGS = 32,
    MAX_ENTRANCES_TRIED = 200,
    MAX_TARGETS_SHOWN = 8,
    MAX_TARGETS_FOLLOWED = 256, /* of one dead letter */
    MAX_HOPS_FOLLOWED = 16,     /* from one queue */
};

/* What the bindings say of one queue. */
typedef struct {
    const char *dead_letter_exchange; /* NULL if it has none, as is the next */
    const char *dead_letter_key;
    int64_t delivery_limit; /* negative for none */
    int64_t ttl_ms;         /* of its messages; INT64_MAX for none */
    bool any_key;           /* a message may reach it with a key that no binding spells out */
    bool key_found;         /* one of its bindings' keys gets a dead letter to a queue */
    bool bound;
    bool fed; /* it is bound to an exchange that is no queue's dead-letter exchange */

    /* Where dead letters go. */
    bool delays;             /* messages wait here until they expire, and no consumer takes them */
    bool gets_failures;      /* a queue that is worked on dead-letters to it */
    const char *cycle_queue; /* the last queue before its dead letters come back to it, or NULL */
} QueueFacts;

/* One queue's dead letters reach another. */
typedef struct {
    QueueId from;
    QueueId to;
} DeadLetterRoute;

typedef struct {
    Arena *arena;
    const Scenario *scenario;
    const NameIndex *partial;
    Broker *broker;
    QueueFacts *queues;
    NameIndex sources;    /* the exchanges that have a binding or an alternate */
    bool chained_unknown; /* an exchange routes to another whose own routes cannot be told */
    ARRAY(DeadLetterRoute) dead_letter_routes;
    ARRAY(const char *) traps;
} RouteAnalyser;

static const MethodArguments *find_exchange(const Scenario *scenario, const char *name) {
    const NameEntry *named = name_index_find(scenario->names, NAME_KIND_EXCHANGE, name);
    return named && named->first != NO_INDEX ? &scenario->exchanges.items[named->first] : NULL;
}

static bool is_of_type(const Scenario *scenario, const char *exchange, const char *type) {
    const MethodArguments *declared = find_exchange(scenario, exchange);
    if (declared && !declared->passive) {
        return strcmp(declared->type, type) == 0;
    }
    const char *built_in = *exchange ? built_in_exchange_type(exchange) : "direct";
    return built_in && strcmp(built_in, type) == 0;
}

static bool routes(const RouteAnalyser *surveyor, const char *exchange, const char *routing_key) {
    const Content content = {.exchange = exchange, .routing_key = routing_key, .body = ""};
    QueueId queue;
    return broker_route(surveyor->broker, &content, &queue, 1) > 0;
}

static QueueFacts facts_of(const Broker *broker, QueueId queue) {
    QueueFacts facts = {.delivery_limit = -1, .ttl_ms = INT64_MAX};
    QueueSetting settings[MAX_CHALLENGE_SETTINGS];
    const uint32_t count = broker_queue_settings(broker, queue, settings, MAX_CHALLENGE_SETTINGS);
    for (const QueueSetting *setting = settings; setting < settings + count; setting++) {
        const char *text = setting->value.kind == VALUE_STRING ? setting->value.string : NULL;
        if (strcmp(setting->key, "dead-letter-exchange") == 0) {
            facts.dead_letter_exchange = text;
        } else if (strcmp(setting->key, "dead-letter-routing-key") == 0) {
            facts.dead_letter_key = text;
        } else if (strcmp(setting->key, "delivery-limit") == 0) {
            facts.delivery_limit = setting->value.integer;
        } else if (strcmp(setting->key, "message-ttl") == 0) {
            facts.ttl_ms = setting->value.integer;
        }
    }
    return facts;
}

static bool passes_expired_on(const QueueFacts *facts) {
    return facts->ttl_ms != INT64_MAX && facts->dead_letter_exchange;
}

static bool is_partial(const RouteAnalyser *surveyor, const char *exchange) {
    return *exchange && name_index_find(surveyor->partial, NAME_KIND_EXCHANGE, exchange);
}

static bool routes_unknown(const RouteAnalyser *surveyor, const char *exchange) {
    return is_partial(surveyor, exchange) || is_of_type(surveyor->scenario, exchange, "headers");
}

static void note_onward_route(RouteAnalyser *surveyor, const char *source, const char *exchange) {
    name_index_add(&surveyor->sources, (NameEntry){.name = source});
    surveyor->chained_unknown |= exchange && routes_unknown(surveyor, exchange);
}

static void note_alternate(RouteAnalyser *surveyor, const char *exchange, Table table) {
    const char *alternate = table_string(table, "alternate-exchange");
    if (!alternate) {
        return;
    }
    note_onward_route(surveyor, exchange, alternate);
    const bool own = find_exchange(surveyor->scenario, exchange) != NULL;
    if (own && *alternate && !is_partial(surveyor, alternate) &&
        !name_index_find(surveyor->scenario->names, NAME_KIND_EXCHANGE, alternate)) {
        array_push(&surveyor->traps,
                   arena_format(surveyor->arena,
                                "exchange \"%s\" has the alternate exchange \"%s\", which does not "
                                "exist: what it cannot route is lost",
                                exchange, alternate));
    }
}

static void study_routes(RouteAnalyser *surveyor) {
    const Scenario *scenario = surveyor->scenario;
    ARRAY_EACH (const MethodArguments, exchange, &scenario->exchanges) {
        note_alternate(surveyor, exchange->exchange, exchange->arguments);
    }
    ARRAY_EACH (const AppliedPolicy, policy, &scenario->policies) {
        const MethodArguments *exchange =
            policy->for_exchange ? find_exchange(scenario, policy->target) : NULL;
        if (policy->for_exchange &&
            !(exchange && table_find(exchange->arguments, "alternate-exchange"))) {
            note_alternate(surveyor, policy->target, policy->definition);
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        note_onward_route(surveyor, binding->exchange, binding->destination);
        if (!binding->destination) {
            QueueFacts *facts =
                &surveyor->queues[scenario_find_queue(scenario, binding->queue).index];
            facts->any_key |= !is_of_type(scenario, binding->exchange, "direct") &&
                              !(is_of_type(scenario, binding->exchange, "topic") &&
                                !strpbrk(binding->routing_key, "*#"));
            facts->key_found |= facts->dead_letter_exchange && !facts->dead_letter_key &&
                                !facts->key_found &&
                                routes(surveyor, facts->dead_letter_exchange, binding->routing_key);
        }
    }
}

/* Why no dead letter of that queue can reach another; NULL if one may. */
static const char *dead_end(const RouteAnalyser *surveyor, const char *queue,
                            const QueueFacts *facts) {
    const char *exchange = facts->dead_letter_exchange;
    if (is_partial(surveyor, exchange) ||
        (!*exchange && facts->dead_letter_key &&
         name_index_find(surveyor->partial, NAME_KIND_QUEUE, facts->dead_letter_key))) {
        return NULL;
    }
    if (*exchange && !name_index_find(surveyor->scenario->names, NAME_KIND_EXCHANGE, exchange)) {
        return "does not exist";
    }
    if (*exchange && !name_index_find(&surveyor->sources, NAME_KIND_ANYTHING, exchange)) {
        return "has no bindings";
    }
    if (surveyor->chained_unknown || routes_unknown(surveyor, exchange)) {
        return NULL;
    }
    if (facts->dead_letter_key) {
        return routes(surveyor, exchange, facts->dead_letter_key)
                   ? NULL
                   : arena_format(surveyor->arena, "routes the key \"%s\" nowhere",
                                  facts->dead_letter_key);
    }
    return facts->any_key || facts->key_found || routes(surveyor, exchange, queue)
               ? NULL
               : "routes none of that queue's routing keys anywhere";
}

static void find_queue_traps(RouteAnalyser *surveyor, const MethodArguments *queue,
                             const QueueFacts *facts) {
    Arena *arena = surveyor->arena;
    const char *flaw = facts->dead_letter_exchange ? dead_end(surveyor, queue->queue, facts) : NULL;
    if (flaw) {
        array_push(&surveyor->traps,
                   arena_format(arena,
                                "queue \"%s\" dead-letters to the exchange \"%s\", which %s: its "
                                "dead letters are lost",
                                queue->queue, facts->dead_letter_exchange, flaw));
    }
    if (declared_queue_type(queue) != QUEUE_QUORUM || (facts->dead_letter_exchange && !flaw)) {
        return;
    }
    const char *lack =
        flaw ? "its dead-letter exchange leads nowhere" : "has no dead-letter exchange";
    if (facts->delivery_limit >= 0) {
        array_push(
            &surveyor->traps,
            arena_format(arena,
                         "quorum queue \"%s\" has a delivery limit of %lld, and %s: a message "
                         "that keeps failing is dropped",
                         queue->queue, (long long)facts->delivery_limit, lack));
    } else if (version_traits(surveyor->scenario->broker.version)->quorum.delivery_limit < 0) {
        array_push(&surveyor->traps,
                   arena_format(arena,
                                "quorum queue \"%s\" sets no delivery limit, and %s: from RabbitMQ "
                                "4.0 the limit is %d, and a message that keeps failing is dropped",
                                queue->queue, lack,
                                (int)version_traits(VERSION_4_2)->quorum.delivery_limit));
    }
}

static void find_policy_traps(RouteAnalyser *surveyor, Policies policies) {
    Text text = {0};
    ARRAY_EACH (const Policy, policy, &policies) {
        text_clear(&text);
        if (policy_describe_mismatch(policy, &text)) {
            array_push(&surveyor->traps, arena_string(surveyor->arena, text_string(&text)));
        }
    }
    array_free(&text);
}

/* A message that the binding matches: a word for each wildcard, and the headers that it asks for.
 */
static EntryRoute entrance_through(const RouteAnalyser *surveyor, const MethodArguments *binding) {
    EntryRoute entry_route = {binding->queue, binding->exchange, binding->routing_key, {0}, false};
    if (is_of_type(surveyor->scenario, binding->exchange, "topic")) {
        char *key = arena_string(surveyor->arena, binding->routing_key);
        for (char *wildcard = key; (wildcard = strpbrk(wildcard, "*#"));) {
            *wildcard = 'x';
        }
        entry_route.routing_key = key;
    } else if (is_of_type(surveyor->scenario, binding->exchange, "headers")) {
        entry_route.headers = table_with(surveyor->arena, binding->arguments, "x-match", NULL);
    }
    return entry_route;
}

static bool leads_in(const RouteAnalyser *surveyor, const EntryRoute *entry_route,
                     QueueId *reached) {
    const MethodArguments *exchange = find_exchange(surveyor->scenario, entry_route->exchange);
    const Content content = {entry_route->exchange, entry_route->routing_key, "",
                             .headers = entry_route->headers};
    const QueueId wanted = scenario_find_queue(surveyor->scenario, entry_route->queue);
    uint32_t count =
        broker_route(surveyor->broker, &content, reached, surveyor->scenario->queues.count);
    while (count > 0 && !id_equal(reached[count - 1], wanted)) {
        count--;
    }
    return count > 0 && !(exchange && exchange->internal);
}

static EntryRoute entrance_by_name(const Scenario *scenario, uint32_t queue) {
    const char *name = scenario->queues.items[queue].queue;
    return (EntryRoute){.queue = name, .exchange = "", .routing_key = name};
}

/* What a message that came with that key and those headers becomes when the queue gives it up. */
static Content dead_letter_of(const QueueFacts *facts, const char *routing_key, Table headers) {
    return (Content){.exchange = facts->dead_letter_exchange,
                     .routing_key = facts->dead_letter_key ? facts->dead_letter_key : routing_key,
                     .body = "",
                     .headers = headers};
}

/* A message in a queue, with the key that it arrived with. */
typedef struct {
    QueueId queue;
    const char *routing_key;
} QueuedMessage;

static bool has_hop(const QueuedMessage *hops, uint32_t count, QueueId queue) {
    while (count > 0 && !id_equal(hops[count - 1].queue, queue)) {
        count--;
    }
    return count > 0;
}

/* Follows a message that is rejected in the entrance's queue. It moves on by itself only from a
 * queue where it expires. */
static void follow_dead_letter(RouteAnalyser *surveyor, EntryRoute entry_route) {
    const QueueId start = scenario_find_queue(surveyor->scenario, entry_route.queue);
    QueuedMessage hops[MAX_HOPS_FOLLOWED] = {{start, entry_route.routing_key}};
    uint32_t hop_count = surveyor->queues[start.index].dead_letter_exchange != NULL;
    for (const QueuedMessage *hop = hops; hop < hops + hop_count; hop++) {
        const Content dead_letter = dead_letter_of(&surveyor->queues[hop->queue.index],
                                                   hop->routing_key, entry_route.headers);
        QueueId targets[MAX_TARGETS_FOLLOWED];
        const uint32_t count =
            broker_route(surveyor->broker, &dead_letter, targets, MAX_TARGETS_FOLLOWED);
        for (const QueueId *target = targets; target < targets + count; target++) {
            QueueFacts *facts = &surveyor->queues[target->index];
            array_push(&surveyor->dead_letter_routes, (DeadLetterRoute){hop->queue, *target});
            if (id_equal(*target, start)) {
                facts->cycle_queue = surveyor->scenario->queues.items[hop->queue.index].queue;
            } else if (passes_expired_on(facts) && hop_count < MAX_HOPS_FOLLOWED &&
                       !has_hop(hops, hop_count, *target)) {
                hops[hop_count++] = (QueuedMessage){*target, dead_letter.routing_key};
            }
        }
    }
}

static void follow_dead_letters(RouteAnalyser *surveyor) {
    const Scenario *scenario = surveyor->scenario;
    NameIndex dead_letter_exchanges = {0};
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (surveyor->queues[i].dead_letter_exchange) {
            name_index_add(&dead_letter_exchanges,
                           (NameEntry){.name = surveyor->queues[i].dead_letter_exchange});
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        if (!binding->destination) {
            QueueFacts *facts =
                &surveyor->queues[scenario_find_queue(scenario, binding->queue).index];
            facts->bound = true;
            facts->fed |=
                !name_index_find(&dead_letter_exchanges, NAME_KIND_ANYTHING, binding->exchange);
            follow_dead_letter(surveyor, entrance_through(surveyor, binding));
        }
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (!surveyor->queues[i].bound) {
            follow_dead_letter(surveyor, entrance_by_name(scenario, i));
        }
    }
    name_index_free(&dead_letter_exchanges);
}

static bool is_named_for_waiting(Arena *arena, const char *queue) {
    char *name = arena_string(arena, queue);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return strstr(name, "delay") || strstr(name, "wait") || strstr(name, "retry");
}

/* An export does not say which queues have consumers. A queue with a TTL is taken for a delay queue
 * if it gets only dead letters, from a queue that keeps messages longer. A delay queue that is
 * published to looks just like a work queue with a TTL, so there only its name can tell. */
static void find_queue_roles(RouteAnalyser *surveyor) {
    QueueFacts *queues = surveyor->queues;
    for (uint32_t i = 0; i < surveyor->scenario->queues.count; i++) {
        queues[i].delays =
            passes_expired_on(&queues[i]) &&
            is_named_for_waiting(surveyor->arena, surveyor->scenario->queues.items[i].queue);
    }
    ARRAY_EACH (const DeadLetterRoute, route, &surveyor->dead_letter_routes) {
        const QueueFacts *from = &queues[route->from.index];
        QueueFacts *to = &queues[route->to.index];
        to->delays |=
            passes_expired_on(to) && !to->fed && !from->delays && to->ttl_ms < from->ttl_ms;
    }
    ARRAY_EACH (const DeadLetterRoute, route, &surveyor->dead_letter_routes) {
        queues[route->to.index].gets_failures |=
            !queues[route->from.index].delays && !id_equal(route->from, route->to);
    }
}

/* RabbitMQ breaks a dead-letter cycle only if no consumer rejected the message in it. A delivery
 * limit does not end one either: at the limit the message is dead-lettered again. */
static void find_cycle_traps(RouteAnalyser *surveyor) {
    Omissions cycles = {0};
    for (uint32_t i = 0; i < surveyor->scenario->queues.count; i++) {
        const QueueFacts *facts = &surveyor->queues[i];
        const char *queue = surveyor->scenario->queues.items[i].queue;
        if (!facts->cycle_queue || facts->delays) {
            continue;
        }
        omissions_add(
            &cycles,
            arena_format(surveyor->arena,
                         "a dead-letter cycle through queue \"%s\" has no limit: a message that "
                         "is always rejected comes back forever, unless the consumer counts the "
                         "attempts in its x-death header. It comes back to",
                         facts->cycle_queue),
            queue);
    }
    const Sentences sentences = omissions_end(surveyor->arena, &cycles);
    ARRAY_EACH (const char *const, sentence, &sentences) {
        array_push(&surveyor->traps, *sentence);
    }
}

/* Best is a queue that is worked on and dead-letters. Each test outweighs all that follow it. */
static int interest_of(const QueueFacts *facts) {
    const bool tests[] = {!facts->delays, !facts->gets_failures,
                          facts->dead_letter_exchange != NULL, facts->fed,
                          facts->ttl_ms == INT64_MAX};
    int interest = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        interest = 2 * interest + tests[i];
    }
    return interest;
}

static EntryRoute choose_entrance(const RouteAnalyser *surveyor) {
    const Scenario *scenario = surveyor->scenario;
    EntryRoute best = {0};
    int best_score = -1;
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (2 * interest_of(&surveyor->queues[i]) > best_score) {
            best = entrance_by_name(scenario, i);
            best_score = 2 * interest_of(&surveyor->queues[i]);
        }
    }
    QueueId *reached = memory_new(scenario->queues.count * sizeof *reached);
    uint32_t tried = 0;
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        const QueueId queue =
            binding->destination ? NO_ID(QueueId) : scenario_find_queue(scenario, binding->queue);
        const int score =
            id_valid(queue) ? 2 * interest_of(&surveyor->queues[queue.index]) + 1 : -1;
        if (score > best_score && tried++ < MAX_ENTRANCES_TRIED) {
            const EntryRoute entry_route = entrance_through(surveyor, binding);
            if (leads_in(surveyor, &entry_route, reached)) {
                best = entry_route;
                best_score = score;
            }
        }
    }
    free(reached);
    const QueueId chosen = scenario_find_queue(scenario, best.queue);
    best.dead_letters = surveyor->queues[chosen.index].dead_letter_exchange != NULL;
    return best;
}

static void bring_forward(NameIndex *shown_first, const Scenario *scenario, NameKind kind,
                          const char *name) {
    const NameEntry *named = name ? name_index_find(scenario->names, kind, name) : NULL;
    if (named && named->first != NO_INDEX) {
        name_index_add(shown_first, *named);
    }
}

static const NameIndex *choose_foremost(const RouteAnalyser *surveyor, EntryRoute entry_route) {
    const Scenario *scenario = surveyor->scenario;
    const QueueFacts *facts =
        &surveyor->queues[scenario_find_queue(scenario, entry_route.queue).index];
    NameIndex shown_first = {0};
    bring_forward(&shown_first, scenario, NAME_KIND_EXCHANGE, entry_route.exchange);
    bring_forward(&shown_first, scenario, NAME_KIND_QUEUE, entry_route.queue);
    if (facts->dead_letter_exchange) {
        const Content dead_letter =
            dead_letter_of(facts, entry_route.routing_key, entry_route.headers);
        QueueId targets[MAX_TARGETS_SHOWN];
        const uint32_t count =
            broker_route(surveyor->broker, &dead_letter, targets, MAX_TARGETS_SHOWN);
        bring_forward(&shown_first, scenario, NAME_KIND_EXCHANGE, dead_letter.exchange);
        for (uint32_t i = 0; i < count; i++) {
            bring_forward(&shown_first, scenario, NAME_KIND_QUEUE,
                          scenario->queues.items[targets[i].index].queue);
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        bring_forward(&shown_first, scenario, NAME_KIND_QUEUE, binding->queue);
    }
    return name_index_keep(surveyor->arena, &shown_first);
}

RouteAnalysis analyse_routes(Arena *arena, const ScenarioDraft *draft, const NameIndex *partial) {
    const Scenario *scenario = &draft->scenario;
    ContentStore *contents = content_store_new();
    RouteAnalyser surveyor = {.arena = arena,
                              .scenario = scenario,
                              .partial = partial,
                              .broker = scenario_broker(scenario, contents),
                              .queues = memory_new(scenario->queues.count * sizeof(QueueFacts))};
    for (QueueId queue = {0}; queue.index < scenario->queues.count; queue.index++) {
        surveyor.queues[queue.index] = facts_of(surveyor.broker, queue);
    }
    study_routes(&surveyor);
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        find_queue_traps(&surveyor, &scenario->queues.items[i], &surveyor.queues[i]);
    }
    follow_dead_letters(&surveyor);
    find_queue_roles(&surveyor);
    find_cycle_traps(&surveyor);
    find_policy_traps(&surveyor, draft->policies);
    RouteAnalysis survey = {.entry_route = choose_entrance(&surveyor)};
    survey.shown_first = choose_foremost(&surveyor, survey.entry_route);
    slice_keep(arena, &survey.traps, &surveyor.traps);
    name_index_free(&surveyor.sources);
    array_free(&surveyor.dead_letter_routes);
    free(surveyor.queues);
    broker_free(surveyor.broker);
    content_store_free(contents);
    return survey;
}

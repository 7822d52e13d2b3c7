/* Reads consumers, and works out the name and the setup frames of each instance. */
#include "scenario/reader/draft.h"
#include "wire/script.h"

static void read_one_queue(const JsonReader *reader, const Json *json, void *out) {
    ConsumerSpec *consumer = out;
    const char **name = arena_new(reader->arena, sizeof *name);
    json_read(reader, json, &NAME_TYPE, name);
    consumer->queues.items = name;
    consumer->queues.count = 1;
}

static void read_queues(const JsonReader *reader, const Json *json, void *out) {
    static const JsonType LIST = {.kind = TYPE_LIST, .item = &NAME_TYPE, .most_items = MAX_QUEUES};
    json_read(reader, json, &LIST, &((ConsumerSpec *)out)->queues);
}

static const JsonType QUEUES_TYPE = {
    ONE_OF(&(const JsonType){.kind = TYPE_STRING, .min = 1, .read = read_one_queue},
           &(const JsonType){.kind = TYPE_LIST, .item = &NAME_TYPE, .read = read_queues})};

static const JsonField BATCH_FIELDS[] = {
    {"size", COUNT_AT(ConsumerSpec, batch_size, 1, MAX_CONCURRENCY),
     "The handler runs once for each batch of this many deliveries.", .required = true},
    {"flush_after", TIME_AT(ConsumerSpec, flush_after_us),
     "How long the consumer waits for a batch to fill. Default: forever."},
    {0},
};

static const JsonType BATCH_TYPE = {OBJECT_OF(ConsumerSpec, "a batch"), .fields = BATCH_FIELDS};

static const JsonType STALE_ACKS_TYPE = {CHOICE_OF(StaleAcks, "a way to treat a stale ack"),
                                         .names = (const char *const[]){"drop", "send", NULL}};

/* profiles_resolve reads the settings, because they depend on the client. */
static void skip_settings(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    (void)json;
    (void)out;
}

static const JsonType CLIENT_SETTINGS_TYPE = {TYPE_MAP, .item = &ANY_TYPE, .read = skip_settings};

static const JsonField CONSUMER_FIELDS[] = {
    {NULL, FIELDS_AT(ConsumerSpec, client, &CLIENT_TYPE)},
    {"queue", IN_PLACE(&QUEUES_TYPE),
     "The queue to consume from. With a list of queues, all of them share one channel."},
    {"settings", IN_PLACE(&CLIENT_SETTINGS_TYPE),
     "Settings of the framework that \"client\" names, such as task_acks_late."},
    {"instances", COUNT_AT(ConsumerSpec, instances, 0, MAX_CONSUMERS),
     "How many copies of this consumer run. They are named NAME-1, NAME-2 and so on. Default: 1."},
    {"prefetch", COUNT_AT(ConsumerSpec, prefetch, 0, MAX_PREFETCH),
     "How many Unacked deliveries the consumer can hold. Default: 0, which means no limit (2000 on "
     "a quorum queue)."},
    {"auto_ack", BOOL_AT(ConsumerSpec, auto_ack),
     "If true, RabbitMQ deletes each message when it sends it, and does not wait for an ack."},
    {"arguments", TABLE_AT(ConsumerSpec, arguments),
     "The arguments of basic.consume, such as x-priority."},
    {"setup", LIST_UP_TO(ConsumerSpec, setup, &CLIENT_STEP_TYPE, MAX_STEPS),
     "The AMQP methods that the consumer sends instead of the usual basic.qos and basic.consume."},
    {"concurrency", COUNT_AT(ConsumerSpec, concurrency, 1, MAX_CONCURRENCY),
     "How many handlers run at the same time. Other deliveries wait in the consumer's buffer. "
     "Default: 1."},
    {"handler", VALUE_AT(ConsumerSpec, handler, &STEPS_TYPE),
     "The steps that the consumer runs for each delivery."},
    {"on_error", VALUE_AT(ConsumerSpec, on_error, &STEPS_TYPE),
     "The steps that run when the handler throws an exception."},
    {"stale_acks", VALUE_AT(ConsumerSpec, stale_acks, &STALE_ACKS_TYPE),
     "What the consumer does with an ack when its channel has closed. It can drop the ack, or send "
     "it on the new channel. Default: drop."},
    {"buffer_limit", COUNT_AT(ConsumerSpec, buffer_limit, 1, UINT32_MAX),
     "The process crashes when it holds more deliveries than this."},
    {"handler_timeout", POSITIVE_TIME_AT(ConsumerSpec, handler_timeout_us),
     "A handler that runs longer than this throws an exception."},
    {"batch", IN_PLACE(&BATCH_TYPE), "The handler works on several deliveries at the same time."},
    {"work_blocks_heartbeats", BOOL_AT(ConsumerSpec, work_blocks_heartbeats),
     "If true, the consumer reads and sends nothing while a handler works, not even heartbeats."},
    {"by_hand", BOOL_AT(ConsumerSpec, by_hand),
     "If true, no handler runs. Each delivery waits until the learner acks, nacks or rejects it."},
    {0},
};

static void finish_consumer(const JsonReader *reader, const Json *json, void *out) {
    ConsumerSpec *consumer = out;
    consumer->has_setup = json_get(json, "setup") != NULL;
    if (!consumer->has_setup && !json_get(json, "queue") &&
        !json_is_misspelled(reader, json, &CONSUMER_TYPE, "queue")) {
        problem_error(reader->problems, json, "a consumer needs \"queue\", the queue to consume");
    }
    steps_link(consumer->handler, NULL, NULL);
    steps_link(consumer->on_error, NULL, NULL);
    consumer->written_handler = consumer->handler;
    consumer->written_on_error = consumer->on_error;
}

const JsonType CONSUMER_TYPE = {
    OBJECT_OF(ConsumerSpec, "a consumer"),
    .defaults =
        &(const ConsumerSpec){
            .client = CLIENT_DEFAULTS,
            .instances = 1,
            .concurrency = 1,
            .handler_timeout_us = NEVER,
            .batch_size = 1,
            .flush_after_us = NEVER,
        },
    .fields = CONSUMER_FIELDS,
    .finish = finish_consumer,
};

typedef struct {
    const JsonReader *reader;
    ScenarioDraft *draft;
    ARRAY(ConsumerInstance) instances;
    ARRAY(const char *) effects;
    uint64_t setup_steps;
} Resolver;

static EffectId effect_named(Resolver *resolver, const char *name, const Json *at) {
    const NameEntry effect = {NAME_KIND_EFFECT, name, resolver->effects.count, 1};
    if (name_index_add(&resolver->draft->names, effect)) {
        array_push(&resolver->effects, name);
        if (effect.first == MAX_EFFECTS) {
            problem_error(resolver->reader->problems, at,
                          "the scenario has more than %d effects, the limit", MAX_EFFECTS);
        }
    }
    return (EffectId){name_index_find(&resolver->draft->names, NAME_KIND_EFFECT, name)->first};
}

/* The row of an outbox leads to the same message as a `publish` step with the relay's address. */
static void resolve_outbox(const Resolver *resolver, Step *step, const Json *at) {
    const JsonReader *reader = resolver->reader;
    const NameEntry *named = name_index_require(reader, &resolver->draft->names,
                                                NAME_KIND_PUBLISHER, step->effect.relay_name, at);
    if (!named) {
        return;
    }
    const PublisherSpec *relay = &resolver->draft->scenario.publishers.items[named->first];
    if (!relay->outbox) {
        problem_error(reader->problems, at,
                      "the publisher \"%s\" needs \"outbox\": true, so that it sends these rows",
                      named->name);
    }
    const Step publish = {
        STEP_PUBLISH, .publish = {.exchange = relay->exchange, .properties = relay->properties}};
    step->effect.relay = (PublisherId){named->first};
    step->effect.outbox = arena_copy(reader->arena, &publish, sizeof publish);
}

static void resolve_step(const Step *written, const Json *json, void *context) {
    Resolver *resolver = context;
    Step *step = (Step *)written;
    if (step->kind == STEP_EFFECT) {
        step->effect.id = effect_named(resolver, step->effect.name, json);
        if (step->effect.relay_name) {
            resolve_outbox(resolver, step, json_get(json_get(json, "effect"), "outbox"));
        }
    } else if (step->kind == STEP_IF) {
        resolver->draft->scenario.tests_age |= step->branch.test.age_us != NEVER;
    } else if (step->kind == STEP_RETRY && step->retry.depth == MAX_RETRY_DEPTH) {
        problem_error(resolver->reader->problems, json,
                      "more than %d retries are inside each other, the limit", MAX_RETRY_DEPTH);
    }
}

static bool consumes(const WireStep *step) {
    return step->op == WIRE_METHOD && step->method == METHOD_BASIC_CONSUME;
}

static WireSteps default_setup(Arena *arena, const ConsumerSpec *consumer) {
    WireStep *steps = arena_new(arena, (consumer->queues.count + 2) * sizeof *steps);
    uint32_t count = 0;
    if (consumer_any_step(consumer, step_awaits_confirm)) {
        steps[count++] = (WireStep){.method = METHOD_CONFIRM_SELECT};
    }
    if (consumer->prefetch > 0) {
        steps[count++] =
            (WireStep){.method = METHOD_BASIC_QOS, .request.prefetch_count = consumer->prefetch};
    }
    for (uint32_t i = 0; i < consumer->queues.count; i++) {
        steps[count++] = (WireStep){.method = METHOD_BASIC_CONSUME,
                                    .request = {.queue = consumer->queues.items[i],
                                                .no_ack = consumer->auto_ack,
                                                .arguments = consumer->arguments}};
    }
    return (WireSteps){steps, count};
}

/* The first tag is the instance's name; later ones are NAME.2, NAME.3 and so on. */
static WireSteps with_tags(Arena *arena, WireSteps setup, const char *name) {
    WireStep *steps = arena_copy(arena, setup.items, setup.count * sizeof *steps);
    uint32_t tagged = 0;
    for (WireStep *step = steps; step < steps + setup.count; step++) {
        if (consumes(step) && !step->request.consumer_tag) {
            step->request.consumer_tag =
                ++tagged == 1 ? name : arena_format(arena, "%s.%u", name, tagged);
        }
    }
    return (WireSteps){steps, setup.count};
}

void consume_complete(const JsonReader *reader, const ConsumerSpec *consumer, WireStep *step,
                      const Json *at) {
    if (!consumes(step) || step->request.queue) {
        return;
    }
    if (consumer && consumer->queues.count == 1) {
        step->request.queue = consumer->queues.items[0];
    } else {
        problem_error(reader->problems, at, "this basic.consume needs \"queue\"");
    }
}

static void check_queues(const Resolver *resolver, const ConsumerSpec *consumer, const Json *json) {
    const Json *written = json_get(json, "queue");
    for (uint32_t i = 0; i < consumer->queues.count; i++) {
        const Json *item = json_item(written, i);
        if (consumer->queues.items[i]) {
            name_index_require(resolver->reader, &resolver->draft->names, NAME_KIND_QUEUE,
                               consumer->queues.items[i], item ? item : written);
        }
    }
    for (uint32_t i = 0; i < consumer->setup.count; i++) {
        consume_complete(resolver->reader, consumer, (WireStep *)&consumer->setup.items[i],
                         json_item(json_get(json, "setup"), i));
    }
}

static bool has_room(Resolver *resolver, const ConsumerSpec *consumer, WireSteps setup,
                     const Json *json) {
    const uint64_t steps = resolver->setup_steps + (uint64_t)consumer->instances * setup.count;
    const bool too_many = resolver->instances.count + consumer->instances > MAX_CONSUMERS;
    if (too_many || steps > MAX_SETUP_STEPS) {
        problem_error(resolver->reader->problems, json_member_or_self(json, "instances"),
                      "this makes more than %s %s, the limit",
                      count_describe(too_many ? MAX_CONSUMERS : MAX_SETUP_STEPS).text,
                      too_many ? "consumers" : "subscriptions and setup steps");
        return false;
    }
    resolver->setup_steps = steps;
    return true;
}

static void add_instances(Resolver *resolver, const ConsumerSpec *consumer, const Json *json) {
    const JsonReader *reader = resolver->reader;
    NameIndex *names = &resolver->draft->names;
    const WireSteps setup =
        consumer->has_setup ? consumer->setup : default_setup(reader->arena, consumer);
    const char *name = consumer->client.name;
    const uint32_t count = has_room(resolver, consumer, setup, json) ? consumer->instances : 0;
    const bool numbered = json_get(json, "instances") != NULL;
    const bool taken = name_index_find(names, NAME_KIND_CONSUMER, name) != NULL;
    name_index_declare(reader, names,
                       (NameEntry){NAME_KIND_CONSUMER, name, resolver->instances.count, count},
                       json);
    for (uint32_t number = 1; number <= count && !taken; number++) {
        const char *own = numbered ? arena_format(reader->arena, "%s-%u", name, number) : name;
        if (numbered) {
            name_index_declare(reader, names,
                               (NameEntry){NAME_KIND_CONSUMER, own, resolver->instances.count, 1},
                               json);
        }
        array_push(&resolver->instances,
                   (ConsumerInstance){own, consumer, with_tags(reader->arena, setup, own)});
    }
}

void consumers_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    Scenario *scenario = &draft->scenario;
    Resolver resolver = {.reader = reader, .draft = draft};
    for (uint32_t i = 0; i < scenario->consumers.count; i++) {
        const ConsumerSpec *consumer = &scenario->consumers.items[i];
        const Json *json = draft_entry(draft, "consumers", i);
        check_queues(&resolver, consumer, json);
        steps_each(consumer->handler, json_get(json, "handler"), resolve_step, &resolver);
        steps_each(consumer->on_error, json_get(json, "on_error"), resolve_step, &resolver);
        if (consumer->client.profile) {
            consumer_add_client_steps(reader, (ConsumerSpec *)consumer, json);
        }
        if (consumer->client.name) {
            add_instances(&resolver, consumer, json);
        }
    }
    for (uint32_t i = 0; i < draft->idle_effects.count; i++) {
        if (draft->idle_effects.items[i]) {
            effect_named(&resolver, draft->idle_effects.items[i], draft_entry(draft, "effects", i));
        }
    }
    slice_keep(reader->arena, &scenario->instances, &resolver.instances);
    slice_keep(reader->arena, &scenario->effects, &resolver.effects);
}

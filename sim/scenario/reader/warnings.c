/* Warns about settings that are ignored or have no effect. A scenario may publish to a missing
 * queue or exchange on purpose, so that gets a warning only if the name looks like a typo. */
#include <string.h>

#include "broker/inspect.h"
#include "broker/version_traits.h"
#include "scenario/reader/draft.h"

enum {
    MAX_TYPO_SEARCHES = 100 /* each search reads every name */
};

typedef struct {
    Problems *problems;
    Problems *unknown_keys;
    const ScenarioDraft *draft;
    const Scenario *scenario;
    Version version;
    NameIndex labels;
    uint32_t typo_searches;
    bool has_quorum_queue;
    bool has_priority_queue;
} WarningContext;

/* Warns that this key has no effect, if the object sets it. */
static void warn_unused_key(const WarningContext *checker, const Json *object, const char *key,
                            const char *why) {
    const Json *member = json_get(object, key);
    if (member && (member->kind != JSON_BOOL || member->boolean)) {
        problem_at_key(checker->problems, SEVERITY_WARNING, member, "\"%s\" has no effect %s", key,
                       why);
    }
}

static void warn_unmodelled(const WarningContext *checker, const Json *member,
                            const JsonType *known) {
    const bool listed = problems_have_room(checker->unknown_keys, SEVERITY_WARNING);
    const Suggestion suggestion =
        known && listed ? type_suggest_key(known, member->key) : (Suggestion){0};
    if (!json_is_comment_key(member)) {
        problem_at_key(checker->unknown_keys, SEVERITY_WARNING, member,
                       "\"%s\" is not modelled, and is ignored%s", member->key,
                       suggestion.best ? suggestion_hint(&suggestion).text : "");
    }
}

static void warn_of_typo(WarningContext *checker, const NameIndex *names, NameKind kind,
                         const char *name, const Json *at) {
    static const char *const MISSING[NAME_KIND_COUNT] = {
        [NAME_KIND_QUEUE] = "no queue is named",
        [NAME_KIND_EXCHANGE] = "no exchange is named",
        [NAME_KIND_LABEL] = "no message has the label",
    };
    if (!name || !*name || name_index_find(names, kind, name) ||
        checker->typo_searches++ >= MAX_TYPO_SEARCHES) {
        return;
    }
    Suggestion suggestion = {.typed = name};
    name_index_offer(names, kind, &suggestion);
    if (suggestion.best) {
        problem_warning(checker->problems, at, "%s \"%s\"%s", MISSING[kind], name,
                        suggestion_hint(&suggestion).text);
    }
}

static void check_address(WarningContext *checker, const char *exchange, const char *routing_key,
                          const Json *exchange_at, const Json *routing_key_at) {
    const NameIndex *names = checker->scenario->names;
    if (exchange && *exchange) {
        warn_of_typo(checker, names, NAME_KIND_EXCHANGE, exchange, exchange_at);
    } else if (exchange) {
        warn_of_typo(checker, names, NAME_KIND_QUEUE, routing_key, routing_key_at);
    }
}

static void warn_no_effect(const WarningContext *checker, const Json *member, QueueType type) {
    problem_at_key(checker->problems, SEVERITY_WARNING, member,
                   "\"%s\" has no effect on a %s queue in RabbitMQ %s", member->key,
                   queue_type_name(type), version_name(checker->version));
}

static void check_queue(WarningContext *checker, const MethodArguments *queue,
                        const Json *arguments) {
    const QueueType type = declared_queue_type(queue);
    checker->has_quorum_queue |= type == QUEUE_QUORUM;
    checker->has_priority_queue |=
        type == QUEUE_QUORUM
            ? version_traits(checker->version)->quorum.priorities != PRIORITIES_IGNORED
            : table_find(queue->arguments, "x-max-priority") != NULL;
    JSON_EACH (member, arguments) {
        const KeySupport support =
            queue_key_support(checker->version, type, member->key, SOURCE_ARGUMENT);
        if (support == KEY_NO_EFFECT) {
            warn_no_effect(checker, member, type);
        } else if (support == KEY_NOT_MODELLED) {
            warn_unmodelled(checker, member, &QUEUE_ARGUMENTS_TYPE);
        }
    }
    check_address(checker, table_string(queue->arguments, "x-dead-letter-exchange"),
                  table_string(queue->arguments, "x-dead-letter-routing-key"),
                  json_get(arguments, "x-dead-letter-exchange"),
                  json_get(arguments, "x-dead-letter-routing-key"));
}

static void check_exchange(WarningContext *checker, const Json *arguments) {
    JSON_EACH (member, arguments) {
        if (strcmp(member->key, "alternate-exchange") == 0) {
            warn_of_typo(checker, checker->scenario->names, NAME_KIND_EXCHANGE, member->text,
                         member);
        } else {
            warn_unmodelled(checker, member, NULL);
        }
    }
}

static void check_policy_key(const WarningContext *checker, const Policy *policy,
                             const Json *member) {
    if (!type_field(&POLICY_DEFINITION_TYPE, member->key)) {
        warn_unmodelled(checker, member, &POLICY_DEFINITION_TYPE);
        return;
    }
    for (QueueType type = QUEUE_CLASSIC; type <= QUEUE_QUORUM; type++) {
        if (policy->queues[type] > 0 && strcmp(member->key, "alternate-exchange") != 0 &&
            queue_key_support(checker->version, type, member->key, SOURCE_POLICY) != KEY_MODELLED) {
            warn_no_effect(checker, member, type);
        }
    }
}

static void check_policy(const WarningContext *checker, const Policy *policy) {
    JSON_EACH (member, json_get(policy->origin, "definition")) {
        check_policy_key(checker, policy, member);
    }
    const uint32_t uses =
        policy->exchanges + policy->queues[QUEUE_CLASSIC] + policy->queues[QUEUE_QUORUM];
    Text text = {0};
    if (policy_describe_mismatch(policy, &text) && (uses == 0 || policy->tied.count > 0)) {
        problem_warning(checker->problems, json_member_or_self(policy->origin, "name"), "%s",
                        text_string(&text));
    } else if (uses == 0) {
        warn_unused_key(checker, policy->origin, "pattern",
                        "here: it matches nothing that it applies to");
    }
    array_free(&text);
}

static void check_broker(const WarningContext *checker) {
    const Scenario *scenario = checker->scenario;
    const Json *broker = json_get(checker->draft->json, "broker");
    const Json *timeout = json_get(broker, "consumer_timeout");
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        for (uint32_t i = 0; timeout && i < consumer->queues.count; i++) {
            const QueueId queue = scenario_find_queue(scenario, consumer->queues.items[i]);
            const QueueType type = declared_queue_type(&scenario->queues.items[queue.index]);
            if (queue_key_support(checker->version, type, "consumer-timeout", SOURCE_POLICY) !=
                KEY_MODELLED) {
                warn_no_effect(checker, timeout, type);
                timeout = NULL;
            }
        }
    }
}

static void note_label(WarningContext *checker, const char *label) {
    if (label) {
        name_index_add(&checker->labels, (NameEntry){.kind = NAME_KIND_LABEL, .name = label});
    }
}

static void check_heartbeat(const WarningContext *checker, const ClientSpec *client,
                            const Json *json) {
    const ClientProfile *profile = client->profile;
    if (profile && !client_can_get_heartbeat(profile, client->heartbeat_us)) {
        problem_warning(checker->problems, json_member_or_self(json, "heartbeat"),
                        "%s gets this only if \"heartbeat\" in rabbitmq.conf is changed too; "
                        "otherwise it gets %s",
                        profile->title, time_describe(profile->longest_heartbeat_us).text);
    }
}

static void check_client(const WarningContext *checker, const ClientSpec *client,
                         const Json *json) {
    check_heartbeat(checker, client, json);
    if (client->start_us != NEVER && client->start_us > checker->scenario->duration_us) {
        problem_warning(checker->problems, json_get(json, "start"),
                        "%s never starts: the run ends at %s", client->name,
                        time_describe(checker->scenario->duration_us).text);
    }
}

static void check_publisher(WarningContext *checker, const PublisherSpec *publisher,
                            const Json *json) {
    check_client(checker, &publisher->client, json);
    check_address(checker, publisher->exchange, publisher->properties.routing_key,
                  json_get(json, "exchange"), json_get(json, "routing_key"));
    if (!publisher->confirms) {
        warn_unused_key(checker, json, "resend", "without \"confirms\": true");
        warn_unused_key(checker, json, "confirm_timeout", "without \"confirms\": true");
    }
    if (!checker->has_priority_queue) {
        warn_unused_key(checker, json, "priority",
                        "here: a classic queue needs the argument x-max-priority, and a quorum "
                        "queue needs RabbitMQ 4");
    }
    note_label(checker, publisher->properties.label);
    ARRAY_EACH (const LabelWeight, share, &publisher->labels) {
        note_label(checker, share->label);
    }
    ARRAY_EACH (const MessageOverride, override, &publisher->messages) {
        note_label(checker, override->properties.label);
    }
    if (publisher->messages.count > 0 &&
        array_last(&publisher->messages)->number > publisher->count) {
        problem_warning(checker->problems, json_get(json, "messages"),
                        "message %u is never sent: \"count\" is %u",
                        array_last(&publisher->messages)->number, publisher->count);
    }
}

static void note_republished_label(const Step *step, const Json *json, void *checker) {
    (void)json;
    note_label(checker, step->kind == STEP_PUBLISH ? step->publish.properties.label : NULL);
}

static void check_step(const Step *step, const Json *json, void *context) {
    WarningContext *checker = context;
    const Json *details = json_get(json, step_kind_name(step->kind));
    if (step->kind == STEP_IF) {
        warn_of_typo(checker, &checker->labels, NAME_KIND_LABEL, step->branch.test.label,
                     json_get(details, "label"));
    } else if (step->kind == STEP_PUBLISH) {
        check_address(checker, step->publish.exchange, step->publish.properties.routing_key,
                      json_get(details, "exchange"), json_get(details, "routing_key"));
    }
}

static void each_step(WarningContext *checker, StepVisit *visit) {
    for (uint32_t i = 0; i < checker->scenario->consumers.count; i++) {
        const ConsumerSpec *consumer = &checker->scenario->consumers.items[i];
        const Json *json = draft_entry(checker->draft, "consumers", i);
        steps_each(consumer->written_handler, json_get(json, "handler"), visit, checker);
        steps_each(consumer->written_on_error, json_get(json, "on_error"), visit, checker);
    }
}

static void check_consume_arguments(const WarningContext *checker, const Json *arguments) {
    JSON_EACH (member, arguments) {
        if (strcmp(member->key, "x-consumer-timeout") == 0) {
            if (version_traits(checker->version)->tick_timeouts || !checker->has_quorum_queue) {
                warn_unused_key(checker, arguments, member->key,
                                "on a consumer, except with a quorum queue from RabbitMQ 4.3");
            }
        } else if (strcmp(member->key, "x-priority") != 0) {
            warn_unmodelled(checker, member, NULL);
        }
    }
}

static void check_consumer(const WarningContext *checker, const ConsumerSpec *consumer,
                           const Json *json) {
    check_client(checker, &consumer->client, json);
    const ClientProfile *profile = consumer->client.profile;
    if (profile && profile->one_handler && consumer->concurrency > 1) {
        problem_warning(checker->problems, json_get(json, "concurrency"),
                        "%s runs one handler at a time, so a real program needs threads of its own "
                        "for this; for several processes, use \"instances\"",
                        profile->title);
    }
    if (consumer->has_setup) {
        const char *why = "together with \"setup\", which replaces basic.qos and basic.consume";
        warn_unused_key(checker, json, "prefetch", why);
        warn_unused_key(checker, json, "auto_ack", why);
        warn_unused_key(checker, json, "arguments", why);
        return;
    }
    if (consumer->auto_ack && consumer->prefetch > 0) {
        warn_unused_key(checker, json, "prefetch", "with \"auto_ack\": nothing is ever unacked");
    }
    check_consume_arguments(checker, json_get(json, "arguments"));
}

void draft_add_warnings(const JsonReader *reader, const ScenarioDraft *draft, Problems *advice) {
    const Scenario *scenario = &draft->scenario;
    WarningContext checker = {.problems = advice,
                              .unknown_keys = reader->problems,
                              .draft = draft,
                              .scenario = scenario,
                              .version = scenario->broker.version};
    check_broker(&checker);
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        check_exchange(&checker, json_get(draft_entry(draft, "exchanges", i), "arguments"));
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        check_queue(&checker, &scenario->queues.items[i],
                    json_get(draft_entry(draft, "queues", i), "arguments"));
    }
    ARRAY_EACH (const Policy, policy, &draft->policies) {
        check_policy(&checker, policy);
    }
    for (uint32_t i = 0; i < scenario->publishers.count; i++) {
        check_publisher(&checker, &scenario->publishers.items[i],
                        draft_entry(draft, "publishers", i));
    }
    for (uint32_t i = 0; i < scenario->consumers.count; i++) {
        check_consumer(&checker, &scenario->consumers.items[i], draft_entry(draft, "consumers", i));
    }
    each_step(&checker, note_republished_label);
    each_step(&checker, check_step);
    name_index_free(&checker.labels);
}

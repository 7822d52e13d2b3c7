/* Warnings: nothing that a file sets is ignored in silence. A scenario may well mean to publish to
 * what does not exist, so that is pointed out only where it looks like a slip of the fingers. */
#include <string.h>

#include "broker/inspect.h"
#include "broker/version_traits.h"
#include "scenario/reader/queue_arguments.h"
#include "scenario/reader/steps.h"

enum {
    MAX_SLIPS_SOUGHT = 100 /* each search reads every name */
};

typedef struct {
    Problems *problems;
    Problems *unknown_keys;
    const ScenarioDraft *draft;
    const Scenario *scenario;
    Version version;
    NameIndex labels;
    uint32_t slips_sought;
    bool has_quorum_queue;
    bool has_priority_queue;
} WarningContext;

/* Warns of that key, if the object has it. */
static void warn_idle(const WarningContext *advisor, const Json *object, const char *key,
                      const char *why) {
    const Json *member = json_get(object, key);
    if (member && (member->kind != JSON_BOOL || member->boolean)) {
        problem_at_key(advisor->problems, SEVERITY_WARNING, member, "\"%s\" has no effect %s", key,
                       why);
    }
}

static void warn_unmodelled(const WarningContext *advisor, const Json *member,
                            const JsonType *known) {
    const bool listed = problems_have_room(advisor->unknown_keys, SEVERITY_WARNING);
    const Suggestion suggestion =
        known && listed ? type_suggest_key(known, member->key) : (Suggestion){0};
    if (!json_is_comment_key(member)) {
        problem_at_key(advisor->unknown_keys, SEVERITY_WARNING, member,
                       "\"%s\" is not modelled, and is ignored%s", member->key,
                       suggestion.best ? suggestion_hint(&suggestion).text : "");
    }
}

static void warn_of_slip(WarningContext *advisor, const NameIndex *names, NameKind kind,
                         const char *name, const Json *at) {
    static const char *const MISSING[NAME_KIND_COUNT] = {
        [NAME_KIND_QUEUE] = "no queue is named",
        [NAME_KIND_EXCHANGE] = "no exchange is named",
        [NAME_KIND_LABEL] = "no message has the label",
    };
    if (!name || !*name || name_index_find(names, kind, name) ||
        advisor->slips_sought++ >= MAX_SLIPS_SOUGHT) {
        return;
    }
    Suggestion suggestion = {.typed = name};
    name_index_offer(names, kind, &suggestion);
    if (suggestion.best) {
        problem_warning(advisor->problems, at, "%s \"%s\"%s", MISSING[kind], name,
                        suggestion_hint(&suggestion).text);
    }
}

static void check_address(WarningContext *advisor, const char *exchange, const char *routing_key,
                          const Json *exchange_at, const Json *routing_key_at) {
    const NameIndex *names = advisor->scenario->names;
    if (exchange && *exchange) {
        warn_of_slip(advisor, names, NAME_KIND_EXCHANGE, exchange, exchange_at);
    } else if (exchange) {
        warn_of_slip(advisor, names, NAME_KIND_QUEUE, routing_key, routing_key_at);
    }
}

static void warn_no_effect(const WarningContext *advisor, const Json *member, QueueType type) {
    problem_at_key(advisor->problems, SEVERITY_WARNING, member,
                   "\"%s\" has no effect on a %s queue in RabbitMQ %s", member->key,
                   queue_type_name(type), version_name(advisor->version));
}

static void check_queue(WarningContext *advisor, const MethodArguments *queue,
                        const Json *arguments) {
    const QueueType type = declared_queue_type(queue);
    advisor->has_quorum_queue |= type == QUEUE_QUORUM;
    advisor->has_priority_queue |=
        type == QUEUE_QUORUM
            ? version_traits(advisor->version)->quorum.priorities != PRIORITIES_IGNORED
            : table_find(queue->arguments, "x-max-priority") != NULL;
    for (uint32_t i = 0; arguments && i < arguments->children.count; i++) {
        const Json *member = &arguments->children.items[i];
        const KeySupport support =
            queue_key_support(advisor->version, type, member->key, SOURCE_ARGUMENT);
        if (support == KEY_NO_EFFECT) {
            warn_no_effect(advisor, member, type);
        } else if (support == KEY_NOT_MODELLED) {
            warn_unmodelled(advisor, member, &QUEUE_ARGUMENTS_TYPE);
        }
    }
    check_address(advisor, table_string(queue->arguments, "x-dead-letter-exchange"),
                  table_string(queue->arguments, "x-dead-letter-routing-key"),
                  json_get(arguments, "x-dead-letter-exchange"),
                  json_get(arguments, "x-dead-letter-routing-key"));
}

static void check_exchange(WarningContext *advisor, const Json *arguments) {
    for (uint32_t i = 0; arguments && i < arguments->children.count; i++) {
        const Json *member = &arguments->children.items[i];
        if (strcmp(member->key, "alternate-exchange") == 0) {
            warn_of_slip(advisor, advisor->scenario->names, NAME_KIND_EXCHANGE, member->text,
                         member);
        } else {
            warn_unmodelled(advisor, member, NULL);
        }
    }
}

static void check_policy_key(const WarningContext *advisor, const Policy *policy,
                             const Json *member) {
    if (!type_field(&POLICY_DEFINITION_TYPE, member->key)) {
        warn_unmodelled(advisor, member, &POLICY_DEFINITION_TYPE);
        return;
    }
    for (QueueType type = QUEUE_CLASSIC; type <= QUEUE_QUORUM; type++) {
        if (policy->queues[type] > 0 && strcmp(member->key, "alternate-exchange") != 0 &&
            queue_key_support(advisor->version, type, member->key, SOURCE_POLICY) != KEY_MODELLED) {
            warn_no_effect(advisor, member, type);
        }
    }
}

static void check_policy(const WarningContext *advisor, const Policy *policy) {
    const Json *definition = json_get(policy->origin, "definition");
    for (uint32_t i = 0; definition && i < definition->children.count; i++) {
        check_policy_key(advisor, policy, &definition->children.items[i]);
    }
    const uint32_t uses =
        policy->exchanges + policy->queues[QUEUE_CLASSIC] + policy->queues[QUEUE_QUORUM];
    Text text = {0};
    if (policy_describe_mismatch(policy, &text) && (uses == 0 || policy->tied.count > 0)) {
        problem_warning(advisor->problems, json_member_or_self(policy->origin, "name"), "%s",
                        text_string(&text));
    } else if (uses == 0) {
        warn_idle(advisor, policy->origin, "pattern",
                  "here: it matches nothing that it applies to");
    }
    array_free(&text);
}

static void check_broker(const WarningContext *advisor) {
    const Scenario *scenario = advisor->scenario;
    const Json *broker = json_get(advisor->draft->json, "broker");
    const Json *timeout = json_get(broker, "consumer_timeout");
    ARRAY_EACH (const ConsumerSpec, consumer, &scenario->consumers) {
        for (uint32_t i = 0; timeout && i < consumer->queues.count; i++) {
            const QueueId queue = scenario_find_queue(scenario, consumer->queues.items[i]);
            const QueueType type = declared_queue_type(&scenario->queues.items[queue.index]);
            if (queue_key_support(advisor->version, type, "consumer-timeout", SOURCE_POLICY) !=
                KEY_MODELLED) {
                warn_no_effect(advisor, timeout, type);
                timeout = NULL;
            }
        }
    }
}

static void note_label(WarningContext *advisor, const char *label) {
    if (label) {
        name_index_add(&advisor->labels, (NameEntry){.kind = NAME_KIND_LABEL, .name = label});
    }
}

static void check_start(const WarningContext *advisor, const ClientSpec *client, const Json *json) {
    if (client->start_us > advisor->scenario->duration_us) {
        problem_warning(advisor->problems, json_get(json, "start"),
                        "%s never starts: the run ends at %s", client->name,
                        time_describe(advisor->scenario->duration_us).text);
    }
}

static void check_publisher(WarningContext *advisor, const PublisherSpec *publisher,
                            const Json *json) {
    check_start(advisor, &publisher->client, json);
    check_address(advisor, publisher->exchange, publisher->properties.routing_key,
                  json_get(json, "exchange"), json_get(json, "routing_key"));
    if (!publisher->confirms) {
        warn_idle(advisor, json, "resend", "without \"confirms\": true");
        warn_idle(advisor, json, "confirm_timeout", "without \"confirms\": true");
    }
    if (!advisor->has_priority_queue) {
        warn_idle(advisor, json, "priority",
                  "here: a classic queue needs the argument x-max-priority, and a quorum queue "
                  "RabbitMQ 4");
    }
    note_label(advisor, publisher->properties.label);
    ARRAY_EACH (const LabelWeight, share, &publisher->labels) {
        note_label(advisor, share->label);
    }
    ARRAY_EACH (const MessageOverride, override, &publisher->messages) {
        note_label(advisor, override->properties.label);
    }
    if (publisher->messages.count > 0 &&
        array_last(&publisher->messages)->number > publisher->count) {
        problem_warning(advisor->problems, json_get(json, "messages"),
                        "message %u is never sent: \"count\" is %u",
                        array_last(&publisher->messages)->number, publisher->count);
    }
}

static void note_republished_label(const Step *step, const Json *json, void *advisor) {
    (void)json;
    note_label(advisor, step->kind == STEP_PUBLISH ? step->publish.properties.label : NULL);
}

static void check_step(const Step *step, const Json *json, void *context) {
    WarningContext *advisor = context;
    const Json *details = json_get(json, step_kind_name(step->kind));
    if (step->kind == STEP_IF) {
        warn_of_slip(advisor, &advisor->labels, NAME_KIND_LABEL, step->branch.test.label,
                     json_get(details, "label"));
    } else if (step->kind == STEP_PUBLISH) {
        check_address(advisor, step->publish.exchange, step->publish.properties.routing_key,
                      json_get(details, "exchange"), json_get(details, "routing_key"));
    }
}

static void each_step(WarningContext *advisor, StepVisit *visit) {
    for (uint32_t i = 0; i < advisor->scenario->consumers.count; i++) {
        const ConsumerSpec *consumer = &advisor->scenario->consumers.items[i];
        const Json *json = draft_entry(advisor->draft, "consumers", i);
        steps_each(consumer->handler, json_get(json, "handler"), visit, advisor);
        steps_each(consumer->on_error, json_get(json, "on_error"), visit, advisor);
    }
}

static void check_consume_arguments(const WarningContext *advisor, const Json *arguments) {
    for (uint32_t i = 0; arguments && i < arguments->children.count; i++) {
        const Json *member = &arguments->children.items[i];
        if (strcmp(member->key, "x-consumer-timeout") == 0) {
            if (version_traits(advisor->version)->tick_timeouts || !advisor->has_quorum_queue) {
                warn_idle(advisor, arguments, member->key,
                          "on a consumer, except with a quorum queue from RabbitMQ 4.3");
            }
        } else if (strcmp(member->key, "x-priority") != 0) {
            warn_unmodelled(advisor, member, NULL);
        }
    }
}

static void check_consumer(const WarningContext *advisor, const ConsumerSpec *consumer,
                           const Json *json) {
    check_start(advisor, &consumer->client, json);
    if (consumer->has_setup) {
        const char *why = "beside \"setup\", which replaces basic.qos and basic.consume";
        warn_idle(advisor, json, "prefetch", why);
        warn_idle(advisor, json, "auto_ack", why);
        warn_idle(advisor, json, "arguments", why);
        return;
    }
    if (consumer->auto_ack && consumer->prefetch > 0) {
        warn_idle(advisor, json, "prefetch", "with \"auto_ack\": nothing is ever unacked");
    }
    check_consume_arguments(advisor, json_get(json, "arguments"));
}

void draft_add_warnings(const JsonReader *reader, const ScenarioDraft *draft, Problems *advice) {
    const Scenario *scenario = &draft->scenario;
    WarningContext advisor = {.problems = advice,
                              .unknown_keys = reader->problems,
                              .draft = draft,
                              .scenario = scenario,
                              .version = scenario->broker.version};
    check_broker(&advisor);
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        check_exchange(&advisor, json_get(draft_entry(draft, "exchanges", i), "arguments"));
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        check_queue(&advisor, &scenario->queues.items[i],
                    json_get(draft_entry(draft, "queues", i), "arguments"));
    }
    ARRAY_EACH (const Policy, policy, &draft->policies) {
        check_policy(&advisor, policy);
    }
    for (uint32_t i = 0; i < scenario->publishers.count; i++) {
        check_publisher(&advisor, &scenario->publishers.items[i],
                        draft_entry(draft, "publishers", i));
    }
    for (uint32_t i = 0; i < scenario->consumers.count; i++) {
        check_consumer(&advisor, &scenario->consumers.items[i], draft_entry(draft, "consumers", i));
    }
    each_step(&advisor, note_republished_label);
    each_step(&advisor, check_step);
    name_index_free(&advisor.labels);
}

#include "scenario/read.h"

#include <string.h>

#include "scenario/draft.h"

static const Field BROKER_FIELDS[] = {
    {"version", VALUE_AT(BrokerSpec, version, &VERSION_TYPE), "Which RabbitMQ. Default: 4.3."},
    {"consumer_timeout", POSITIVE_TIME_AT(BrokerSpec, consumer_timeout_us),
     "How long a delivery may stay unacked. Default: 30m."},
    {"disk_latency", TIME_AT(BrokerSpec, disk_latency_us),
     "Added to a confirm that needs the disk. Default: 0s."},
    {"memory_limit", COUNT_AT(BrokerSpec, memory_limit, 1, UINT32_MAX),
     "The memory alarm is on while the broker holds more messages than this."},
    {0},
};

static const Type BROKER_TYPE = {OBJECT_OF(BrokerSpec, "the broker"), .fields = BROKER_FIELDS};

static const Field SCENARIO_FIELDS[] = {
    {"broker", VALUE_AT(Draft, scenario.broker, &BROKER_TYPE), "Its version and configuration."},
    {"duration", TIME_AT(Draft, scenario.duration_us), "When the run ends. Default: 60s."},
    {"seed", NATURAL_AT(Draft, scenario.seed), "Decides every random draw. Default: 1."},
    {"latency", POSITIVE_TIME_AT(Draft, scenario.latency_us),
     "One way, on every connection. Default: 1ms."},
    {"exchanges", LIST_UP_TO(Draft, scenario.exchanges, &EXCHANGE_TYPE, MOST_EXCHANGES),
     "As in a definitions export."},
    {"queues", LIST_UP_TO(Draft, scenario.queues, &QUEUE_TYPE, MOST_QUEUES),
     "As in a definitions export."},
    {"bindings", LIST_UP_TO(Draft, scenario.bindings, &BINDING_TYPE, MOST_BINDINGS),
     "As in a definitions export."},
    {"policies", LIST_UP_TO(Draft, policies, &POLICY_TYPE, MOST_POLICIES),
     "As in a definitions export."},
    {"publishers", LIST_UP_TO(Draft, scenario.publishers, &PUBLISHER_TYPE, MOST_PUBLISHERS),
     "The clients that send messages."},
    {"consumers", LIST_UP_TO(Draft, scenario.consumers, &CONSUMER_TYPE, MOST_CONSUMERS),
     "The clients that handle them."},
    {"effects", LIST_UP_TO(Draft, idle_effects, &NAME_TYPE, MOST_EFFECTS),
     "Effects to measure although no handler has them."},
    {"faults", LATER_AT(Draft, faults, &FAULTS_TYPE), "What goes wrong, and when."},
    {0},
};

static const Draft DEFAULTS = {.scenario = {
                                   .broker = {VERSION_4_3, .consumer_timeout_us = 30 * MINUTE},
                                   .duration_us = 60 * SECOND,
                                   .seed = 1,
                                   .latency_us = MILLISECOND,
                               }};

const Type SCENARIO_TYPE = {OBJECT_OF(Draft, "a scenario"), .name = "scenario",
                            .defaults = &DEFAULTS, .fields = SCENARIO_FIELDS};

/* Counted before the faults are read, since one may name a message that another publishes. */
static uint32_t count_extra_messages(const Draft *draft) {
    const char *publish = method_name(METHOD_BASIC_PUBLISH);
    uint32_t count = 0;
    const Json *fault = NULL;
    for (uint32_t i = 0; i < MOST_FAULTS && (fault = json_item(draft->faults, i)); i++) {
        count += json_says(fault, "do", fault_kind_name(FAULT_PUBLISH)) ||
                 json_says(json_get(fault, "frame"), "op", publish);
    }
    return count;
}

bool draft_read(const Reader *reader, const Json *json, Draft *draft) {
    const uint32_t errors = reader->problems->errors;
    Scenario *scenario = &draft->scenario;
    json_read(reader, json, &SCENARIO_TYPE, draft);
    draft->json = json;
    scenario->names = &draft->names;
    scenario->most_extra_messages = count_extra_messages(draft);
    topology_resolve(reader, draft);
    publishers_resolve(reader, draft);
    consumers_resolve(reader, draft);
    faults_read(reader, scenario, draft->faults, &scenario->faults);
    policies_resolve(reader, draft);
    topology_try(reader, draft, reader->problems->errors == errors);
    scenario->names = names_keep(reader->arena, &draft->names);
    return reader->problems->errors == errors;
}

const Scenario *scenario_read(const Reader *reader, const Json *json) {
    Draft draft;
    if (!draft_read(reader, json, &draft)) {
        return NULL;
    }
    draft_advise(reader, &draft, reader->problems);
    return arena_copy(reader->arena, &draft.scenario, sizeof draft.scenario);
}

const Scenario *scenario_read_partly(const Reader *reader, const Json *json) {
    Draft draft;
    if (draft_read(reader, json, &draft)) {
        Problems unwanted = {0};
        draft_advise(reader, &draft, &unwanted);
        problems_free(&unwanted);
    }
    return arena_copy(reader->arena, &draft.scenario, sizeof draft.scenario);
}

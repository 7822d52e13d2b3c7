#include "scenario/reader/read.h"

#include "scenario/reader/draft.h"
#include "scenario/recording/recording.h"

static const JsonField BROKER_FIELDS[] = {
    {"version", VALUE_AT(BrokerSpec, version, &VERSION_TYPE),
     "The version of RabbitMQ. Default: 4.3."},
    {"consumer_timeout", POSITIVE_TIME_AT(BrokerSpec, consumer_timeout_us),
     "How long a delivery can stay Unacked. Default: 30m."},
    {"disk_latency", TIME_AT(BrokerSpec, disk_latency_us),
     "The extra time that a confirm takes when the message must be written to disk. Default: 0s."},
    {"memory_limit", COUNT_AT(BrokerSpec, memory_limit, 1, UINT32_MAX),
     "The memory alarm is on while the broker holds more messages than this."},
    {0},
};

static const JsonType BROKER_TYPE = {OBJECT_OF(BrokerSpec, "the broker"), .fields = BROKER_FIELDS};

static const JsonField SCENARIO_FIELDS[] = {
    {"broker", VALUE_AT(ScenarioDraft, scenario.broker, &BROKER_TYPE),
     "The version and the configuration of RabbitMQ."},
    {"duration", TIME_AT(ScenarioDraft, scenario.duration_us),
     "The time at which the run ends. Default: 60s."},
    {"seed", UNSIGNED_AT(ScenarioDraft, scenario.seed),
     "The same seed always gives the same random choices. Default: 1."},
    {"latency", POSITIVE_TIME_AT(ScenarioDraft, scenario.latency_us),
     "How long a frame takes to travel in one direction, on every connection. Default: 1ms."},
    {"exchanges", LIST_UP_TO(ScenarioDraft, scenario.exchanges, &EXCHANGE_TYPE, MAX_EXCHANGES),
     "The exchanges, in the same form as in a definitions export."},
    {"queues", LIST_UP_TO(ScenarioDraft, scenario.queues, &QUEUE_TYPE, MAX_QUEUES),
     "The queues, in the same form as in a definitions export."},
    {"bindings", LIST_UP_TO(ScenarioDraft, scenario.bindings, &BINDING_TYPE, MAX_BINDINGS),
     "The bindings, in the same form as in a definitions export."},
    {"policies", LIST_UP_TO(ScenarioDraft, policies, &POLICY_TYPE, MAX_POLICIES),
     "The policies, in the same form as in a definitions export."},
    {"publishers", LIST_UP_TO(ScenarioDraft, scenario.publishers, &PUBLISHER_TYPE, MAX_PUBLISHERS),
     "The clients that send messages."},
    {"consumers", LIST_UP_TO(ScenarioDraft, scenario.consumers, &CONSUMER_TYPE, MAX_CONSUMERS),
     "The clients that receive and handle messages."},
    {"effects", LIST_UP_TO(ScenarioDraft, idle_effects, &NAME_TYPE, MAX_EFFECTS),
     "More effects to measure. List an effect here if no handler has it."},
    {"faults", DEFERRED_AT(ScenarioDraft, faults, &FAULTS_TYPE), "What goes wrong, and when."},
    {"words", DEFERRED_AT(ScenarioDraft, words, &WORDS_TYPE),
     "The words that acklab's sentences use for the messages and the effects."},
    {"recording", DEFERRED_AT(ScenarioDraft, recording, &RECORDING_TYPE),
     "What a real program did in this scenario. acklab writes it; see --record."},
    {0},
};

static const ScenarioDraft DEFAULTS = {
    .scenario = {
        .broker = {VERSION_4_3, .consumer_timeout_us = 30 * MINUTE},
        .duration_us = 60 * SECOND,
        .seed = 1,
        .latency_us = MILLISECOND,
    }};

const JsonType SCENARIO_TYPE = {OBJECT_OF(ScenarioDraft, "a scenario"), .name = "scenario",
                                .defaults = &DEFAULTS, .fields = SCENARIO_FIELDS};

/* This runs before the faults are read, because one fault may name a message of another. */
static uint32_t count_extra_messages(const ScenarioDraft *draft) {
    const char *publish = method_name(METHOD_BASIC_PUBLISH);
    uint32_t count = 0;
    const Json *fault = NULL;
    for (uint32_t i = 0; i < MAX_FAULTS && (fault = json_item(draft->faults, i)); i++) {
        count += json_text_equals(fault, "do", fault_kind_name(FAULT_PUBLISH)) ||
                 json_text_equals(json_get(fault, "frame"), "op", publish);
    }
    return count;
}

bool draft_read(const JsonReader *reader, const Json *json, ScenarioDraft *draft) {
    const uint32_t errors = reader->problems->errors;
    Scenario *scenario = &draft->scenario;
    json_read(reader, json, &SCENARIO_TYPE, draft);
    draft->json = json;
    scenario->names = &draft->names;
    scenario->most_extra_messages = count_extra_messages(draft);
    profiles_resolve(reader, draft);
    topology_resolve(reader, draft);
    publishers_resolve(reader, draft);
    consumers_resolve(reader, draft);
    words_resolve(reader, draft);
    faults_read(reader, scenario, draft->faults, &scenario->faults);
    policies_resolve(reader, draft);
    topology_check_on_broker(reader, draft, reader->problems->errors == errors);
    scenario->names = name_index_keep(reader->arena, &draft->names);
    if (reader->problems->errors == errors) {
        scenario->inputs = recording_read(reader, scenario, json);
    }
    return reader->problems->errors == errors;
}

const Scenario *scenario_read(const JsonReader *reader, const Json *json) {
    ScenarioDraft draft;
    if (!draft_read(reader, json, &draft)) {
        return NULL;
    }
    draft_add_warnings(reader, &draft, reader->problems);
    return arena_copy(reader->arena, &draft.scenario, sizeof draft.scenario);
}

const Scenario *scenario_read_partly(const JsonReader *reader, const Json *json) {
    ScenarioDraft draft;
    if (draft_read(reader, json, &draft)) {
        draft_add_warnings(reader, &draft, QUIET_READER(NULL)->problems);
    }
    return arena_copy(reader->arena, &draft.scenario, sizeof draft.scenario);
}

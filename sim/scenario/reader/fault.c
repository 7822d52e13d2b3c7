/* Reads faults: what happens, to which target, and when. */
#include <string.h>

#include "scenario/reader/draft.h"
#include "wire/script.h"

typedef struct {
    const char *name;
    const char *keys;       /* in the format of json_check_keys */
    ClientKind target_kind; /* CLIENT_NONE if any client can be the target */
} FaultTraits;

static const FaultTraits KINDS[FAULT_KIND_COUNT] = {
    [FAULT_CRASH] = {"crash", "target!", CLIENT_NONE},
    [FAULT_DISCONNECT] = {"disconnect", "target!", CLIENT_NONE},
    [FAULT_PARTITION] = {"partition", "target! for", CLIENT_NONE},
    [FAULT_DRAIN] = {"drain", "target!", CLIENT_NONE},
    [FAULT_HANG] = {"hang", "target!", CLIENT_CONSUMER},
    [FAULT_KILL_HANDLER] = {"kill_handler", "target!", CLIENT_CONSUMER},
    [FAULT_SEND] = {"send", "target! frame!", CLIENT_NONE},
    [FAULT_RESTART_BROKER] = {"restart_broker", "for clean", CLIENT_NONE},
    [FAULT_MEMORY_ALARM] = {"memory_alarm", "for", CLIENT_NONE},
    [FAULT_PUBLISH] = {"publish", "target! label", CLIENT_PUBLISHER},
    [FAULT_RESTART] = {"restart", "target!", CLIENT_NONE},
    [FAULT_START] = {"start", "target!", CLIENT_NONE},
    [FAULT_OUTAGE] = {"outage", "target! for applied", CLIENT_NONE},
};

const char *fault_kind_name(FaultKind kind) {
    return KINDS[kind].name;
}

static const char *kind_at(uint32_t at) {
    return at < FAULT_KIND_COUNT ? KINDS[at].name : NULL;
}

const JsonType FAULT_KIND_TYPE = {CHOICE_OF(FaultKind, "a kind of fault"), .name_at = kind_at};

static ClientTarget target_named(const Scenario *scenario, ClientKind kind, const char *name) {
    const NameEntry *named = name_index_find(
        scenario->names, kind == CLIENT_PUBLISHER ? NAME_KIND_PUBLISHER : NAME_KIND_CONSUMER, name);
    return named ? (ClientTarget){named->name, kind, named->first, named->count}
                 : (ClientTarget){0};
}

/* The prefix distinguishes a publisher from a consumer that has the same name. */
static const char *prefix_of(ClientKind kind) {
    return kind == CLIENT_PUBLISHER ? "publishers." : "consumers.";
}

Json target_json(Arena *arena, const Scenario *scenario, ClientTarget target) {
    const ClientKind other = target.kind == CLIENT_PUBLISHER ? CLIENT_CONSUMER : CLIENT_PUBLISHER;
    const bool shared = target_named(scenario, other, target.name).name != NULL;
    return json_string(
        arena_format(arena, "%s%s", shared ? prefix_of(target.kind) : "", target.name));
}

static ClientTarget target_of_kind(const Scenario *scenario, ClientKind kind, const char *text) {
    const char *prefix = prefix_of(kind);
    const ClientTarget target = target_named(scenario, kind, text);
    const bool prefixed = starts_with(text, prefix);
    return !target.name && prefixed ? target_named(scenario, kind, text + strlen(prefix)) : target;
}

bool target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                 ClientTarget *out) {
    const char *text = NULL;
    if (!json_read(reader, json, &STRING_TYPE, &text)) {
        return false;
    }
    const ClientTarget publisher = target_of_kind(scenario, CLIENT_PUBLISHER, text);
    const ClientTarget consumer = target_of_kind(scenario, CLIENT_CONSUMER, text);
    *out = consumer.name ? consumer : publisher;
    if (publisher.name && consumer.name) {
        problem_error(reader->problems, json,
                      "a publisher and a consumer are both named \"%s\"; write "
                      "\"publishers.%s\" or \"consumers.%s\"",
                      text, text, text);
        return false;
    }
    if (!out->name) {
        Suggestion suggestion = {.typed = text};
        if (problems_have_room(reader->problems, SEVERITY_ERROR)) {
            name_index_offer(scenario->names, NAME_KIND_CONSUMER, &suggestion);
            name_index_offer(scenario->names, NAME_KIND_PUBLISHER, &suggestion);
        }
        problem_error(reader->problems, json, "no publisher or consumer is named \"%s\"%s", text,
                      suggestion_hint(&suggestion).text);
    }
    return out->name != NULL;
}

bool effect_target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                        EffectId *out) {
    static const char PREFIX[] = "effects.";
    const char *text = NULL;
    if (!json_read(reader, json, &STRING_TYPE, &text)) {
        return false;
    }
    if (!starts_with(text, PREFIX)) {
        const bool known = name_index_find(scenario->names, NAME_KIND_EFFECT, text) != NULL;
        problem_error(reader->problems, json,
                      "the target of \"outage\" is an effect; write it like \"%s%s\"", PREFIX,
                      known ? text : "save");
        return false;
    }
    const NameEntry *named =
        name_index_require(reader, scenario->names, NAME_KIND_EFFECT, text + strlen(PREFIX), json);
    *out = named ? (EffectId){named->first} : NO_ID(EffectId);
    return named != NULL;
}

/* The reader's context for the fields below is the scenario. */

/* The kind of the fault decides what its target is, so read_fault reads it. */
static void read_target(const JsonReader *reader, const Json *json, void *out) {
    (void)reader, (void)json, (void)out;
}

static void read_message(const JsonReader *reader, const Json *json, void *out) {
    *(MessageId *)out = message_require(reader, reader->context, json->text, json);
}

static const JsonType TARGET_TYPE = {TYPE_STRING, .size_bytes = sizeof(ClientTarget),
                                     .read = read_target};
static const JsonType MESSAGE_TYPE = {.kind = TYPE_STRING, .read = read_message};

static const JsonField AFTER_FIELDS[] = {
    {"step", VALUE_AT(Trigger, step, &STEP_KIND_TYPE),
     "The fault happens just after the target first runs a step of this kind."},
    {"message", VALUE_AT(Trigger, message, &MESSAGE_TYPE),
     "The step counts only when it runs for the message with this id."},
    {"event", UNSIGNED_AT(Trigger, event), "The fault happens after this many events of the run."},
    {0},
};

static const JsonType AFTER_TYPE;

static void finish_after(const JsonReader *reader, const Json *json, void *out) {
    const bool counted = json_get(json, "event") != NULL;
    ((Trigger *)out)->kind = counted ? TRIGGER_AFTER_EVENT : TRIGGER_AFTER_STEP;
    json_check_keys(reader, json, &AFTER_TYPE, counted ? "event" : "step! message",
                    counted ? "\"after\" with \"event\"" : "\"after\"");
}

static const JsonType AFTER_TYPE = {OBJECT_OF(Trigger, "\"after\""), .fields = AFTER_FIELDS,
                                    .finish = finish_after};

/* Holds the fields of a fault while it is being read. */
typedef struct {
    Fault fault;
    const Json *when;
} FaultJson;

static const JsonField DETAIL_FIELDS[] = {
    {"target", VALUE_AT(Fault, target, &TARGET_TYPE),
     "The publisher, consumer or instance that the fault happens to. For an outage, write "
     "effects.NAME."},
    {"for", TIME_AT(Fault, for_us),
     "How long the fault lasts. Default: forever, but 1s for a restart."},
    {"clean", BOOL_AT(Fault, clean),
     "If false, restart_broker is a crash and not a clean shutdown. Default: true."},
    {"applied", BOOL_AT(Fault, applied),
     "If true, the effect is applied during the outage, and its step still throws. This is a call "
     "that succeeds and then times out."},
    {"frame", VALUE_AT(Fault, frame, &CLIENT_STEP_TYPE), "The AMQP method that the target sends."},
    {"label", SHORT_TEXT_AT(Fault, label), "The label of the message that the fault publishes."},
    {0},
};

static const JsonType DETAILS_TYPE = {OBJECT_OF(Fault, "a fault"), .fields = DETAIL_FIELDS};

static const JsonField FAULT_FIELDS[] = {
    {"at", TIME_AT(FaultJson, fault.trigger.at_us), "The time at which the fault happens."},
    {"after", VALUE_AT(FaultJson, fault.trigger, &AFTER_TYPE),
     "The fault happens after this step or event. Use it instead of \"at\"."},
    {"when", DEFERRED_AT(FaultJson, when, &CONDITION_TYPE),
     "The fault happens as soon as this condition is true. Use it instead of \"at\"."},
    {"held", TIME_AT(FaultJson, fault.trigger.held_us),
     "How long the condition of \"when\" must have been true. Default: 0s."},
    {"repeat", BOOL_AT(FaultJson, fault.trigger.repeat),
     "If true, the fault happens again each time that the condition of \"when\" turns false and "
     "then true."},
    {"do", VALUE_AT(FaultJson, fault.kind, &FAULT_KIND_TYPE), "What happens, such as \"crash\".",
     .required = true},
    {NULL, FIELDS_AT(FaultJson, fault, &DETAILS_TYPE)},
    {0},
};

static void check_trigger(const JsonReader *reader, const Json *json, FaultJson *fields) {
    const int triggers =
        (json_get(json, "at") != NULL) + (json_get(json, "after") != NULL) + (fields->when != NULL);
    if (triggers != 1 && !json_is_misspelled(reader, json, &FAULT_TYPE, "after") &&
        !json_is_misspelled(reader, json, &FAULT_TYPE, "when")) {
        problem_error(reader->problems, json,
                      "a fault needs exactly one of \"at\", \"after\" and \"when\"");
    }
    if (fields->when) {
        fields->fault.trigger.kind = TRIGGER_WHEN;
        condition_read(reader, reader->context, fields->when, &fields->fault.trigger.when);
        return;
    }
    for (const char *const *key = (const char *const[]){"held", "repeat", NULL}; *key; key++) {
        if (json_get(json, *key) && triggers == 1) {
            problem_at_key(reader->problems, SEVERITY_ERROR, json_get(json, *key),
                           "\"%s\" works only with \"when\"; remove it", *key);
        }
    }
}

static void complete_frame(const JsonReader *reader, const Json *json, Fault *fault) {
    const Scenario *scenario = reader->context;
    const bool by_consumer = fault->target.kind == CLIENT_CONSUMER && fault->target.count > 0;
    MethodArguments *request = &fault->frame.request;
    if (fault->frame.op == WIRE_WAIT) {
        problem_error(reader->problems, json,
                      "a fault cannot send a wait; to delay the fault, change its time");
    } else if (fault->frame.method == METHOD_BASIC_CONSUME && !request->consumer_tag) {
        request->consumer_tag =
            arena_format(reader->arena, "%s.at-%u", fault->target.name, json->offset);
    }
    consume_complete(reader,
                     by_consumer ? scenario->instances.items[fault->target.first].spec : NULL,
                     &fault->frame, json);
}

static void check_kind(const JsonReader *reader, const Json *json, Fault *fault, bool valid) {
    const FaultTraits *traits = &KINDS[fault->kind];
    const uint32_t errors = reader->problems->errors;
    if (!json_is_misspelled(reader, json, &FAULT_TYPE, "target")) {
        json_check_keys(reader, json, &DETAILS_TYPE, traits->keys,
                        arena_format(reader->arena, "\"%s\"", traits->name));
    }
    if (traits->target_kind && fault->target.name && fault->target.kind != traits->target_kind) {
        problem_error(reader->problems, json_get(json, "target"),
                      "the target of \"%s\" must be a %s", traits->name,
                      traits->target_kind == CLIENT_CONSUMER ? "consumer" : "publisher");
    }
    if (fault->kind == FAULT_RESTART_BROKER && fault->for_us == NEVER) {
        fault->for_us = SECOND;
    }
    if (fault->kind == FAULT_SEND && valid && reader->problems->errors == errors) {
        complete_frame(reader, json_get(json, "frame"), fault);
    }
}

static void read_fault(const JsonReader *reader, const Json *json, void *out) {
    const uint32_t errors = reader->problems->errors;
    FaultJson fields = {.fault = {.kind = FAULT_KIND_COUNT,
                                  .trigger.message = NO_ID(MessageId),
                                  .for_us = NEVER,
                                  .clean = true,
                                  .frame.op = WIRE_WAIT,
                                  .origin = json}};
    json_read_fields(reader, json, &FAULT_TYPE, &fields);
    const Json *target = json_get_text(json, "target") ? json_get(json, "target") : NULL;
    if (target && fields.fault.kind == FAULT_OUTAGE) {
        const Scenario *scenario = reader->context;
        if (effect_target_read(reader, scenario, target, &fields.fault.effect)) {
            fields.fault.effect_name = scenario->effects.items[fields.fault.effect.index];
        }
    } else if (target &&
               (fields.fault.kind != FAULT_KIND_COUNT || !starts_with(target->text, "effects."))) {
        target_read(reader, reader->context, target, &fields.fault.target);
    }
    check_trigger(reader, json, &fields);
    if (fields.fault.kind != FAULT_KIND_COUNT) {
        check_kind(reader, json, &fields.fault, reader->problems->errors == errors);
        *(Fault *)out = fields.fault;
    }
}

const JsonType FAULT_TYPE = {OBJECT_OF(Fault, "a fault"), .name = "fault", .fields = FAULT_FIELDS,
                             .read = read_fault};

const JsonType FAULTS_TYPE = {.kind = TYPE_LIST, .item = &FAULT_TYPE, .most_items = MAX_FAULTS};

bool fault_read(const JsonReader *reader, const Scenario *scenario, const Json *json, Fault *out) {
    const JsonReader in_scenario = {reader->arena, reader->problems, (void *)scenario};
    *out = (Fault){0};
    return json_read(&in_scenario, json, &FAULT_TYPE, out);
}

bool faults_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                 Faults *out) {
    const JsonReader in_scenario = {reader->arena, reader->problems, (void *)scenario};
    *out = (Faults){0};
    return !json || json_read(&in_scenario, json, &FAULTS_TYPE, out);
}

Json fault_json(Arena *arena, const Scenario *scenario, const Fault *fault) {
    Json json = json_pair(arena, "do", json_string(fault_kind_name(fault->kind)));
    if (fault->target.kind != CLIENT_NONE) {
        json_set(arena, &json, "target", target_json(arena, scenario, fault->target));
    } else if (fault->kind == FAULT_OUTAGE) {
        json_set(arena, &json, "target",
                 json_string(arena_format(arena, "effects.%s", fault->effect_name)));
    }
    if (fault->for_us != NEVER && fault->for_us > 0) {
        json_set(arena, &json, "for", json_time(arena, fault->for_us));
    }
    if (fault->kind == FAULT_RESTART_BROKER && !fault->clean) {
        json_set(arena, &json, "clean", json_bool(false));
    }
    if (fault->applied) {
        json_set(arena, &json, "applied", json_bool(true));
    }
    if (fault->label) {
        json_set(arena, &json, "label", json_string(fault->label));
    }
    const Json *frame = json_get(fault->origin, "frame");
    return frame ? json_with(arena, &json, *frame) : json;
}

#include "tutor/lesson/field_types.h"

#include "scenario/name_index.h"
#include "scenario/reader/read.h"

const JsonType LABEL_TYPE = {TYPE_STRING, .noun = "a short text",
                             .size_bytes = sizeof(const char *), .min = 1, .max = 300};

static void read_names(const JsonReader *reader, const Json *json, void *out) {
    const JsonItems items = one_or_many(json);
    ARRAY_EACH (const Json, item, &items) {
        json_is_of_kind(reader, item, &STRING_TYPE);
    }
    *(const Json **)out = json;
}

const JsonType NAMES_TYPE = {
    ONE_OF(&STRING_TYPE, &(const JsonType){TYPE_LIST, .item = &STRING_TYPE}),
    .noun = "a name, or a list of names", .read = read_names};

static const JsonType BOUND_TYPE = {ONE_OF(RANGE_TYPE(TYPE_NUMBER, -1e15, 1e15), &STRING_TYPE)};

static const JsonField BOUNDS_FIELDS[] = {
    {"min", IN_PLACE(&BOUND_TYPE), "The lowest, inclusive."},
    {"max", IN_PLACE(&BOUND_TYPE), "The highest, inclusive."},
    {0},
};

static const JsonType EXPECTED_VALUE_TYPE = {
    ONE_OF(RANGE_TYPE(TYPE_NUMBER, -1e15, 1e15), &STRING_TYPE,
           &(const JsonType){TYPE_OBJECT, .fields = BOUNDS_FIELDS})};

const JsonType PAGE_CONDITION_TYPE = {TYPE_MAP, .noun = "a condition", .name = "claim",
                                      .item = &EXPECTED_VALUE_TYPE};

const char *json_label(Arena *arena, const Json *json) {
    return json->kind == JSON_STRING ? json->text : json_line(arena, json);
}

const char *json_line(Arena *arena, const Json *json) {
    Text printed = {0};
    json_print_line(json, &printed);
    return text_keep(arena, &printed);
}

const Json *scenario_set_paths(const JsonReader *reader, const Json *scenario, const Json *paths,
                               Json value) {
    const JsonItems items = one_or_many(paths);
    ARRAY_EACH (const Json, path, &items) {
        value.key = path->text;
        value.key_offset = path->offset;
        scenario = scenario_set(reader, scenario, arena_copy(reader->arena, &value, sizeof value));
    }
    return scenario;
}

bool member_is_valid(const JsonReader *reader, const Json *object, const JsonType *type,
                     const char *key) {
    const Json *member = json_get(object, key);
    if (!member) {
        return !json_is_misspelled(reader, object, type, key);
    }
    const JsonField *field = type_field(type, key);
    char *scratch = arena_new(reader->arena, type->size_bytes);
    return field->later || json_read(reader, member, field->type, scratch + field->offset);
}

JsonItems one_or_many(const Json *json) {
    if (json && json->kind == JSON_LIST) {
        return (JsonItems){json->children.items, json->children.count};
    }
    return (JsonItems){json, json != NULL};
}

static void read_kind(const JsonReader *reader, const Json *json, void *out) {
    if (json_read(reader, json, &FAULT_KIND_TYPE, out) && *(FaultKind *)out == FAULT_SEND) {
        problem_error(reader->problems, json, "a search cannot try \"send\", which needs a frame");
    }
}

static const JsonType KIND_TYPE = {TYPE_STRING, .size_bytes = sizeof(FaultKind), .read = read_kind};

static bool is_effect_target(const Json *json) {
    return json->text && starts_with(json->text, "effects.");
}

/* "broker" means the broker, unless a client has that name. */
static void read_target(const JsonReader *reader, const Json *json, void *out) {
    const NameIndex *names = ((const Scenario *)reader->context)->names;
    if (is_effect_target(json)) {
        return; /* finish_search reads it */
    }
    if (strcmp(json->text, "broker") == 0 &&
        !name_index_find(names, NAME_KIND_PUBLISHER, json->text) &&
        !name_index_find(names, NAME_KIND_CONSUMER, json->text)) {
        *(ClientTarget *)out = (ClientTarget){.name = json->text, .kind = CLIENT_NONE};
    } else {
        target_read(reader, reader->context, json, out);
    }
}

static const JsonType SEARCH_TARGET_TYPE = {TYPE_STRING, .size_bytes = sizeof(ClientTarget),
                                            .read = read_target};

static const JsonField SEARCH_FIELDS[] = {
    {"kinds", LIST_AT(SearchPlan, kinds, &KIND_TYPE), "The kinds of fault to try."},
    {"targets", LIST_AT(SearchPlan, targets, &SEARCH_TARGET_TYPE),
     "The clients that get the faults. \"broker\" is a target too, and so is effects.NAME for an "
     "outage."},
    {"for", TIME_AT(SearchPlan, for_us), "How long a partition, restart, alarm or outage lasts."},
    {"seeds", COUNT_AT(SearchPlan, seeds, 1, SEARCH_MAX_SEEDS),
     "How many seeds to try if the scenario has random draws. Default: 5 to 20."},
    {0},
};

/* Moves the effects from among the targets to a list of their own. */
static void finish_search(const JsonReader *reader, const Json *json, void *out) {
    SearchPlan *plan = out;
    ARRAY(ClientTarget) clients = {0};
    ARRAY(EffectId) effects = {0};
    const Json *written = json_get(json, "targets");
    for (uint32_t i = 0; written && i < plan->targets.count && json_item(written, i); i++) {
        EffectId effect;
        if (!is_effect_target(json_item(written, i))) {
            array_push(&clients, plan->targets.items[i]);
        } else if (effect_target_read(reader, reader->context, json_item(written, i), &effect)) {
            array_push(&effects, effect);
        }
    }
    if (written) {
        slice_keep(reader->arena, &plan->targets, &clients);
        slice_keep(reader->arena, &plan->effects, &effects);
    }
}

const JsonType SEARCH_TYPE = {OBJECT_OF(SearchPlan, "a search"), .fields = SEARCH_FIELDS,
                              .finish = finish_search};

void search_plan_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                      SearchPlan *plan) {
    if (json) {
        const JsonReader in_scenario = {reader->arena, reader->problems, (void *)scenario};
        json_read(&in_scenario, json, &SEARCH_TYPE, plan);
    }
}

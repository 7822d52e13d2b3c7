/* Reads the paths of metrics, and conditions on metrics. */
#include <math.h>
#include <string.h>

#include "scenario/reader/draft.h"

/* Finds the metric of this scope that the word names, or reports that there is none. */
static bool read_field(const JsonReader *reader, MetricScope scope, const char *word,
                       const Json *at, MetricField *out) {
    Suggestion suggestion = {.typed = word};
    for (MetricField field = 0; field < METRIC_FIELD_COUNT; field++) {
        if (metric_field_scope(field) != scope) {
            continue;
        }
        if (strcmp(metric_field_name(field), word) == 0) {
            *out = field;
            return true;
        }
        if (problems_have_room(reader->problems, SEVERITY_ERROR)) {
            suggestion_offer(&suggestion, metric_field_name(field));
        }
    }
    if (scope == SCOPE_RUN && !suggestion.best) {
        problem_error(reader->problems, at,
                      "\"%s\" is not a metric; write a path such as \"queues.orders.ready\"", word);
    } else {
        problem_error(reader->problems, at, "\"%s\" is not a metric%s%s%s", word,
                      scope == SCOPE_RUN ? "" : " of ", metric_scope_name(scope),
                      suggestion_hint(&suggestion).text);
    }
    return false;
}

static const char *scope_at(uint32_t at) {
    return at + 1 < SCOPE_COUNT ? metric_scope_name((MetricScope)(at + 1)) : NULL;
}

static bool read_scope(const JsonReader *reader, const char *word, const Json *at,
                       MetricScope *out) {
    static const JsonType SCOPE_TYPE = {CHOICE_OF(uint32_t, "how a metric begins"),
                                        .name_at = scope_at};
    Json place = at ? *at : (Json){0};
    place.text = word;
    uint32_t position = 0;
    const bool known = json_read(reader, &place, &SCOPE_TYPE, &position);
    *out = (MetricScope)(position + 1);
    return known;
}

static bool read_subject(const JsonReader *reader, const Scenario *scenario, MetricScope scope,
                         const char *name, const Json *at, Metric *out) {
    static const NameKind KINDS[SCOPE_COUNT] = {
        [SCOPE_QUEUE] = NAME_KIND_QUEUE,
        [SCOPE_CONSUMER] = NAME_KIND_CONSUMER,
        [SCOPE_PUBLISHER] = NAME_KIND_PUBLISHER,
        [SCOPE_EFFECT] = NAME_KIND_EFFECT,
    };
    if (scope == SCOPE_MESSAGE) {
        out->first = message_require(reader, scenario, name, at).index;
        return out->first != NO_INDEX;
    }
    const NameEntry *named = name_index_require(reader, scenario->names, KINDS[scope], name, at);
    if (named) {
        out->first = named->first;
        out->count = named->count;
    }
    return named != NULL;
}

bool metric_read(const JsonReader *reader, const Scenario *scenario, const char *path,
                 const Json *at, Metric *out) {
    *out = (Metric){.path = arena_string(reader->arena, path), .count = 1};
    char *words = arena_string(reader->arena, path);
    char *first_dot = strchr(words, '.');
    char *last_dot = strrchr(words, '.');
    if (first_dot == last_dot) {
        return read_field(reader, SCOPE_RUN, path, at, &out->field);
    }
    *first_dot = *last_dot = '\0';
    MetricScope scope = SCOPE_RUN;
    if (!read_scope(reader, words, at, &scope)) {
        return false;
    }
    const bool known = read_subject(reader, scenario, scope, first_dot + 1, at, out);
    return read_field(reader, scope, last_dot + 1, at, &out->field) && known;
}

static void read_exact(const JsonReader *reader, const Json *json, void *out) {
    (void)reader;
    Expectation *expectation = out;
    expectation->min = expectation->max = json->number;
}

static const JsonType EXACT_TYPE = {
    .kind = TYPE_NUMBER, .min = -INFINITY, .max = INFINITY, .read = read_exact};

static const char *fate_at(uint32_t at) {
    return at < FATE_COUNT ? fate_name((Fate)at) : NULL;
}

static const JsonType FATE_TYPE = {CHOICE_OF(Fate, "a message's fate"), .name_at = fate_at};

static const JsonField RANGE_FIELDS[] = {
    {"min", NUMBER_AT(Expectation, min, -INFINITY, INFINITY), "The value must be at least this."},
    {"max", NUMBER_AT(Expectation, max, -INFINITY, INFINITY), "The value must be at most this."},
    {0},
};

static const JsonType RANGE_OBJECT_TYPE;

static void check_range(const JsonReader *reader, const Json *json, void *out) {
    const Expectation *expectation = out;
    if (!json_get(json, "min") && !json_get(json, "max") &&
        !json_is_misspelled(reader, json, &RANGE_OBJECT_TYPE, "min") &&
        !json_is_misspelled(reader, json, &RANGE_OBJECT_TYPE, "max")) {
        problem_error(reader->problems, json, "a range needs \"min\", \"max\" or both");
    } else if (expectation->min > expectation->max) {
        problem_error(reader->problems, json, "\"min\" is above \"max\", so this is never true");
    }
}

static const JsonType RANGE_OBJECT_TYPE = {OBJECT_OF(Expectation, "a range"),
                                           .fields = RANGE_FIELDS, .finish = check_range};

static const JsonType AMOUNT_TYPE = {ONE_OF(&EXACT_TYPE, &RANGE_OBJECT_TYPE)};

const JsonType CONDITION_TYPE = {
    .kind = TYPE_MAP,
    .noun = "a condition",
    .name = "condition",
    .item = &(const JsonType){ONE_OF(&EXACT_TYPE, &RANGE_OBJECT_TYPE, &FATE_TYPE)},
};

static Expectation read_expectation(const JsonReader *reader, const Scenario *scenario,
                                    const Json *member) {
    Expectation expectation = {.min = -INFINITY, .max = INFINITY, .origin = member};
    Json key = *member;
    key.offset = member->key_offset;
    if (!metric_read(reader, scenario, member->key, &key, &expectation.metric)) {
        return expectation;
    }
    if (expectation.metric.field == METRIC_MESSAGE_FATE) {
        Fate fate = FATE_UNPUBLISHED;
        json_read(reader, member, &FATE_TYPE, &fate);
        expectation.min = expectation.max = fate;
    } else if (member->kind == JSON_STRING && strpbrk(member->text, "<>=")) {
        problem_error(reader->problems, member,
                      "write a bound as {\"min\": N}, {\"max\": N} or both; they are inclusive");
    } else {
        json_read(reader, member, &AMOUNT_TYPE, &expectation);
    }
    return expectation;
}

bool condition_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                    Condition *out) {
    *out = (Condition){0};
    if (!json || !json_is_of_kind(reader, json, &CONDITION_TYPE)) {
        return !json;
    }
    const uint32_t errors = reader->problems->errors;
    Expectation *items = arena_new(reader->arena, json->children.count * sizeof *items);
    out->items = items;
    ARRAY_EACH (const Json, member, &json->children) {
        if (!json_is_comment_key(member)) {
            items[out->count++] = read_expectation(reader, scenario, member);
        }
    }
    return reader->problems->errors == errors;
}

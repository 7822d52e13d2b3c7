/* Lists the values that a field's menu offers, so that most edits need no typing. */
#include <string.h>

#include "base/memory.h"
#include "sandbox/editing/client_fields.h"
#include "sandbox/editing/form.h"

enum {
    MAX_NAMES_OFFERED = 100
};

#define TIMES "[\"0s\", \"10ms\", \"100ms\", \"500ms\", \"1s\", \"2s\", \"5s\", \"30s\"]"
#define MILLISECONDS "[100, 500, 1000, 2000, 5000, 30000, 60000]"

/* The keys are written without their "x-" prefix. */
static const struct {
    const char *key;
    const char *values;
} EXAMPLES[] = {
    {"prefetch", "[0, 1, 2, 3, 5, 10, 20, 100]"},
    {"count", "[1, 5, 10, 20, 100, 1000, 50000]"},
    {"duration", "[\"5s\", \"10s\", \"30s\", \"1m\", \"5m\", \"35m\", \"2h\"]"},
    {"latency", "[\"1ms\", \"5ms\", \"20ms\", \"50ms\", \"100ms\", \"250ms\"]"},
    {"consumer_timeout", "[\"5s\", \"1m\", \"5m\", \"30m\", \"2h\"]"},
    {"heartbeat", "[\"0s\", \"2s\", \"10s\", \"60s\"]"},
    {"every", "[\"0s\", \"10ms\", \"100ms\", \"250ms\", \"500ms\", \"1s\", {\"mean\": \"500ms\"}]"},
    {"work", "[\"10ms\", \"100ms\", \"500ms\", \"1s\", \"5s\", \"1m\", \"31m\", "
             "{\"min\": \"100ms\", \"max\": \"1s\"}, {\"mean\": \"500ms\"}]"},
    {"expiration", TIMES},
    {"start", "[\"0s\", \"100ms\", \"500ms\", \"1s\", \"2s\", \"5s\", \"30s\", \"never\"]"},
    {"factor", "[1, 1.5, 2, 3]"},
    {"message-ttl", MILLISECONDS},
    {"expires", MILLISECONDS},
    {"consumer-timeout", MILLISECONDS},
    {"delayed-retry-min", MILLISECONDS},
    {"delayed-retry-max", MILLISECONDS},
    {"label", "[\"bad\", \"slow\"]"},
    {"labels", "[{\"bad\": 0.05}, {\"bad\": 0.25}]"},
    {"messages", "[{\"1\": {\"label\": \"bad\"}}, {\"2\": {\"label\": \"bad\"}}]"},
    {"chance", "[0.01, 0.1, 0.25, 0.5]"},
    {"increment", "[\"attempts\"]"},
    {"header", "[{\"name\": \"attempts\", \"min\": 3}]"},
    {"batch", "[{\"size\": 5}, {\"size\": 5, \"flush_after\": \"1s\"}]"},
};

static bool has(const JsonArray *values, const Json *value) {
    ARRAY_EACH (const Json, other, values) {
        if (json_equal(other, value)) {
            return true;
        }
    }
    return false;
}

static void add_texts(JsonArray *values, const Json *lesson, LessonListKind list, const char *key) {
    JSON_EACH (entry, list_get(lesson, list)) {
        const Json *text = json_get(entry, key);
        if (text && values->count < MAX_NAMES_OFFERED && !has(values, text)) {
            array_push(values, *text);
        }
    }
}

static void add_names(JsonArray *values, const Json *lesson, const char *key) {
    const bool routes = strstr(key, "routing_key") || strstr(key, "routing-key");
    const bool destination = strcmp(key, "destination") == 0;
    if (routes || destination || strcmp(key, "queue") == 0) {
        add_texts(values, lesson, LIST_QUEUES, "name");
    }
    if (routes) {
        add_texts(values, lesson, LIST_BINDINGS, "routing_key");
    }
    if (strstr(key, "exchange")) {
        array_push(values, json_string(""));
    }
    if (strstr(key, "exchange") || destination || strcmp(key, "source") == 0) {
        add_texts(values, lesson, LIST_EXCHANGES, "name");
    }
    if (strcmp(key, "target") == 0) {
        add_texts(values, lesson, LIST_CONSUMERS, "name");
        add_texts(values, lesson, LIST_PUBLISHERS, "name");
    }
}

static const char *examples_for(const JsonPath *path, const char *key) {
    for (size_t i = 0; i < COUNT_OF(EXAMPLES); i++) {
        if (strcmp(EXAMPLES[i].key, key) == 0) {
            return EXAMPLES[i].values;
        }
    }
    if (list_of(path->parent) == LIST_FAULTS && json_path_has_key(path, "after")) {
        return "[{\"step\": \"work\"}, {\"step\": \"effect\"}, {\"step\": \"ack\"}]";
    }
    switch (path->type->kind) {
    case TYPE_BOOL:
        return "[true, false]";
    case TYPE_TIME:
        return TIMES;
    case TYPE_COUNT:
    case TYPE_INTEGER:
        return "[1, 2, 3, 5, 10, 20, 100]";
    default:
        return "[]";
    }
}

Json value_choices(Arena *arena, const Json *lesson, const JsonPath *path) {
    const JsonType *type = path->type;
    const char *key = path->key + (starts_with(path->key, "x-") ? 2 : 0);
    const Json *of_setting = client_setting_choices(arena, lesson, path);
    if (of_setting) {
        return *of_setting;
    }
    JsonArray values = {0};
    for (uint32_t i = 0; type->kind == TYPE_CHOICE && type_choice(type, i); i++) {
        array_push(&values, json_string(type_choice(type, i)));
    }
    if (strcmp(key, "target") == 0 && json_text_equals(json_path_get(lesson, path->parent), "do",
                                                       fault_kind_name(FAULT_OUTAGE))) {
        return effect_targets(arena, lesson);
    }
    if (strcmp(key, "outbox") == 0 && type->kind == TYPE_STRING) {
        add_texts(&values, lesson, LIST_PUBLISHERS, "name");
    }
    add_names(&values, lesson, key);
    const Json *examples = json_literal(arena, examples_for(path, key));
    ARRAY_EACH (const Json, example, &examples->children) {
        const bool too_short = type == &POSITIVE_TIME_TYPE && strcmp(example->text, "0s") == 0;
        if (!too_short) {
            array_push(&values, *example);
        }
    }
    return json_end_list(arena, &values);
}

bool choices_are_exhaustive(const JsonPath *path) {
    return path->type->kind == TYPE_BOOL || path->type->kind == TYPE_CHOICE;
}

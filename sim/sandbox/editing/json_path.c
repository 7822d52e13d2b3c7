#include "sandbox/editing/json_path.h"

#include <string.h>

#include "base/min_max.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/lesson.h"

const JsonPath LESSON_ROOT_PATH = {.type = &LESSON_TYPE};

const JsonPath *json_path_member(Arena *arena, const JsonPath *object, const char *key) {
    const JsonType *type = type_with_parts(object->type);
    const JsonField *field = type && type->fields ? type_field(type, key) : NULL;
    const JsonPath place =
        field ? (JsonPath){object, field->key, 0, field->type, field->about, field->required}
              : (JsonPath){object, key, .type = &ANY_TYPE};
    return arena_copy(arena, &place, sizeof place);
}

const JsonPath *json_path_item(Arena *arena, const JsonPath *list, uint32_t index) {
    const JsonPath place = {list, .index = index, .type = list->type->item};
    return arena_copy(arena, &place, sizeof place);
}

const JsonPath *json_path_in_scenario(Arena *arena, const char *key) {
    return json_path_member(arena, json_path_member(arena, &LESSON_ROOT_PATH, "scenario"), key);
}

const JsonPath *json_path_copy(Arena *arena, const JsonPath *place) {
    JsonPath *kept = arena_copy(arena, place, sizeof *place);
    kept->parent = place->parent ? json_path_copy(arena, place->parent) : NULL;
    return kept;
}

bool json_path_has_key(const JsonPath *place, const char *key) {
    return place && place->key && strcmp(place->key, key) == 0;
}

/* {"effect": "ship"} is short for {"effect": {"name": "ship"}}. */
static bool is_bare_effect(const JsonPath *place, const Json *json) {
    return json_path_has_key(place, "effect") && json && json->kind == JSON_STRING;
}

const Json *json_path_get(const Json *lesson, const JsonPath *place) {
    if (!place->parent) {
        return lesson;
    }
    const Json *parent = json_path_get(lesson, place->parent);
    if (is_bare_effect(place->parent, parent)) {
        return json_path_has_key(place, "name") ? parent : NULL;
    }
    return place->key ? json_get(parent, place->key) : json_item(parent, place->index);
}

static Json with_member(Arena *arena, const Json *object, const JsonPath *place,
                        const Json *value) {
    Json whole = object && object->kind == JSON_OBJECT ? *object : (Json){.kind = JSON_OBJECT};
    if (is_bare_effect(place->parent, object)) {
        whole = json_with(arena, &whole, json_keyed("name", *object));
    }
    return value ? json_with(arena, &whole, json_keyed(place->key, *value))
                 : json_without(arena, &whole, place->key);
}

static Json with_item(Arena *arena, const Json *list, uint32_t index, const Json *value) {
    const Json whole = list ? *list : (Json){.kind = JSON_LIST};
    const uint32_t count = whole.children.count;
    return json_splice(arena, &whole, MIN(index, count), index < count, value);
}

/* An empty "arguments" says nothing, but an empty "then" or "ack" is part of its step. */
static bool goes_when_empty(const JsonPath *place) {
    return place->key && place->parent->parent && place->parent->type != &STEP_TYPE;
}

const Json *json_path_set(Arena *arena, const Json *lesson, const JsonPath *place,
                          const Json *value) {
    if (!place->parent) {
        return value;
    }
    const JsonPath *outer = place->parent;
    const Json *old = json_path_get(lesson, outer);
    Json changed = place->key ? with_member(arena, old, place, value)
                              : with_item(arena, old, place->index, value);
    if (json_path_has_key(outer, "effect") && changed.children.count == 1 &&
        json_get(&changed, "name")) {
        changed = *json_get(&changed, "name");
    }
    const bool gone = !changed.text && changed.children.count == 0 && goes_when_empty(outer);
    return json_path_set(arena, lesson, outer, gone ? NULL : json_keep(arena, changed));
}

const char *json_path_setting_name(Arena *arena, const Json *lesson, const JsonPath *place) {
    if (!place->parent || !place->parent->parent) {
        return NULL;
    }
    const char *name =
        place->key ? place->key : json_get_text(json_path_get(lesson, place), "name");
    name = name ? name : arena_format(arena, "%u", place->index + 1);
    if (place->parent->type == &SCENARIO_TYPE) {
        return name;
    }
    const char *outer = json_path_setting_name(arena, lesson, place->parent);
    return outer ? arena_format(arena, "%s.%s", outer, name) : NULL;
}

const Json *json_literal(Arena *arena, const char *text) {
    Problems problems = {0};
    const Json *json = json_parse(&(JsonReader){arena, &problems, NULL}, "the sandbox", text);
    problems_free(&problems);
    return json;
}

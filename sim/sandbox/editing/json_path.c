#include "sandbox/editing/json_path.h"

#include <string.h>

#include "base/min_max.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/lesson.h"

const JsonPath LESSON_ROOT_PATH = {.type = &LESSON_TYPE};

const JsonPath *json_path_member(Arena *arena, const JsonPath *object, const char *key) {
    const JsonType *type = type_with_parts(object->type);
    const JsonField *field = type && type->fields ? type_field(type, key) : NULL;
    const JsonPath path =
        field ? (JsonPath){object, field->key, 0, field->type, field->about, field->required}
              : (JsonPath){object, key, .type = &ANY_TYPE};
    return arena_copy(arena, &path, sizeof path);
}

const JsonPath *json_path_item(Arena *arena, const JsonPath *list, uint32_t index) {
    const JsonPath path = {list, .index = index, .type = list->type->item};
    return arena_copy(arena, &path, sizeof path);
}

const JsonPath *json_path_in_scenario(Arena *arena, const char *key) {
    return json_path_member(arena, json_path_member(arena, &LESSON_ROOT_PATH, "scenario"), key);
}

const JsonPath *json_path_copy(Arena *arena, const JsonPath *path) {
    JsonPath *kept = arena_copy(arena, path, sizeof *path);
    kept->key = path->key ? arena_string(arena, path->key) : NULL;
    kept->about = path->about ? arena_string(arena, path->about) : NULL;
    kept->parent = path->parent ? json_path_copy(arena, path->parent) : NULL;
    return kept;
}

bool json_path_has_key(const JsonPath *path, const char *key) {
    return path && path->key && strcmp(path->key, key) == 0;
}

/* {"effect": "ship"} is short for {"effect": {"name": "ship"}}. */
static bool is_bare_effect(const JsonPath *path, const Json *json) {
    return json_path_has_key(path, "effect") && json && json->kind == JSON_STRING;
}

const Json *json_path_get(const Json *lesson, const JsonPath *path) {
    if (!path->parent) {
        return lesson;
    }
    const Json *parent = json_path_get(lesson, path->parent);
    if (is_bare_effect(path->parent, parent)) {
        return json_path_has_key(path, "name") ? parent : NULL;
    }
    return path->key ? json_get(parent, path->key) : json_item(parent, path->index);
}

static Json with_member(Arena *arena, const Json *object, const JsonPath *path, const Json *value) {
    Json whole = object && object->kind == JSON_OBJECT ? *object : (Json){.kind = JSON_OBJECT};
    if (is_bare_effect(path->parent, object)) {
        whole = json_with(arena, &whole, json_keyed("name", *object));
    }
    return value ? json_with(arena, &whole, json_keyed(path->key, *value))
                 : json_without(arena, &whole, path->key);
}

static Json with_item(Arena *arena, const Json *list, uint32_t index, const Json *value) {
    const Json whole = list ? *list : (Json){.kind = JSON_LIST};
    const uint32_t count = whole.children.count;
    return json_splice(arena, &whole, MIN(index, count), index < count, value);
}

/* An empty "arguments" can be removed, but an empty "then" or "ack" is part of its step. */
static bool is_removed_when_empty(const JsonPath *path) {
    return path->key && path->parent->parent && path->parent->type != &STEP_TYPE;
}

const Json *json_path_set(Arena *arena, const Json *lesson, const JsonPath *path,
                          const Json *value) {
    if (!path->parent) {
        return value;
    }
    const JsonPath *outer = path->parent;
    const Json *old = json_path_get(lesson, outer);
    Json changed = path->key ? with_member(arena, old, path, value)
                             : with_item(arena, old, path->index, value);
    if (json_path_has_key(outer, "effect") && changed.children.count == 1 &&
        json_get(&changed, "name")) {
        changed = *json_get(&changed, "name");
    }
    const bool gone = !changed.text && changed.children.count == 0 && is_removed_when_empty(outer);
    return json_path_set(arena, lesson, outer, gone ? NULL : json_keep(arena, changed));
}

const Json *json_path_set_member(Arena *arena, const Json *lesson, const JsonPath *object,
                                 const char *key, const Json *value) {
    return json_path_set(arena, lesson, json_path_member(arena, object, key), value);
}

const Json *scenario_key_set(Arena *arena, const Json *lesson, const char *key, const Json *value) {
    return json_path_set(arena, lesson, json_path_in_scenario(arena, key), value);
}

const char *json_path_setting_name(Arena *arena, const Json *lesson, const JsonPath *path) {
    if (!path->parent || !path->parent->parent) {
        return NULL;
    }
    const char *name = path->key ? path->key : json_get_text(json_path_get(lesson, path), "name");
    name = name ? name : arena_format(arena, "%u", path->index + 1);
    if (path->parent->type == &SCENARIO_TYPE) {
        return name;
    }
    const char *outer = json_path_setting_name(arena, lesson, path->parent);
    return outer ? arena_format(arena, "%s.%s", outer, name) : NULL;
}

const Json *json_literal(Arena *arena, const char *text) {
    return json_parse(QUIET_READER(arena), "the sandbox", text);
}

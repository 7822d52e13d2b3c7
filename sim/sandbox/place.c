#include "sandbox/place.h"

#include <string.h>

#include "base/number.h"
#include "scenario/read.h"
#include "tutor/lesson.h"

const Place WHOLE_LESSON = {.type = &LESSON_TYPE};

const Place *place_in(Arena *arena, const Place *object, const char *key) {
    const Type *type = type_with_parts(object->type);
    const Field *field = type && type->fields ? type_field(type, key) : NULL;
    const Place place =
        field ? (Place){object, field->key, 0, field->type, field->about, field->required}
              : (Place){object, key, .type = &ANY_TYPE};
    return arena_copy(arena, &place, sizeof place);
}

const Place *place_at(Arena *arena, const Place *list, uint32_t index) {
    const Place place = {list, .index = index, .type = list->type->item};
    return arena_copy(arena, &place, sizeof place);
}

const Place *place_in_scenario(Arena *arena, const char *key) {
    return place_in(arena, place_in(arena, &WHOLE_LESSON, "scenario"), key);
}

const Place *place_keep(Arena *arena, const Place *place) {
    Place *kept = arena_copy(arena, place, sizeof *place);
    kept->parent = place->parent ? place_keep(arena, place->parent) : NULL;
    return kept;
}

bool place_is(const Place *place, const char *key) {
    return place && place->key && strcmp(place->key, key) == 0;
}

/* {"effect": "ship"} is short for {"effect": {"name": "ship"}}. */
static bool is_bare_effect(const Place *place, const Json *json) {
    return place_is(place, "effect") && json && json->kind == JSON_STRING;
}

const Json *place_get(const Json *lesson, const Place *place) {
    if (!place->parent) {
        return lesson;
    }
    const Json *parent = place_get(lesson, place->parent);
    if (is_bare_effect(place->parent, parent)) {
        return place_is(place, "name") ? parent : NULL;
    }
    return place->key ? json_get(parent, place->key) : json_item(parent, place->index);
}

static Json with_member(Arena *arena, const Json *object, const Place *place, const Json *value) {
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
static bool goes_when_empty(const Place *place) {
    return place->key && place->parent->parent && place->parent->type != &STEP_TYPE;
}

const Json *place_set(Arena *arena, const Json *lesson, const Place *place, const Json *value) {
    if (!place->parent) {
        return value;
    }
    const Place *outer = place->parent;
    const Json *old = place_get(lesson, outer);
    Json changed = place->key ? with_member(arena, old, place, value)
                              : with_item(arena, old, place->index, value);
    if (place_is(outer, "effect") && changed.children.count == 1 && json_get(&changed, "name")) {
        changed = *json_get(&changed, "name");
    }
    const bool gone = !changed.text && changed.children.count == 0 && goes_when_empty(outer);
    return place_set(arena, lesson, outer, gone ? NULL : json_keep(arena, changed));
}

const char *place_path(Arena *arena, const Json *lesson, const Place *place) {
    if (!place->parent || !place->parent->parent) {
        return NULL;
    }
    const char *name = place->key ? place->key : json_get_text(place_get(lesson, place), "name");
    name = name ? name : arena_format(arena, "%u", place->index + 1);
    if (place->parent->type == &SCENARIO_TYPE) {
        return name;
    }
    const char *outer = place_path(arena, lesson, place->parent);
    return outer ? arena_format(arena, "%s.%s", outer, name) : NULL;
}

const Json *json_literal(Arena *arena, const char *text) {
    Problems problems = {0};
    const Json *json = json_parse(&(Reader){arena, &problems, NULL}, "the sandbox", text);
    problems_free(&problems);
    return json;
}

#include "sandbox/editing/edit_value.h"

#include <string.h>

#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

static const Json *set_beside(Arena *arena, const Json *lesson, const JsonPath *place,
                              const char *key, const Json *value) {
    return json_path_set(arena, lesson, json_path_member(arena, place->parent, key), value);
}

static bool is_trigger(const char *key) {
    return strcmp(key, "at") == 0 || strcmp(key, "after") == 0 || strcmp(key, "when") == 0;
}

static bool is_accepted(const Json *lesson) {
    Arena arena = {0};
    Problems problems = {0};
    const bool accepted =
        scenario_read(&(JsonReader){&arena, &problems, NULL}, json_get(lesson, "scenario")) != NULL;
    problems_free(&problems);
    arena_free(&arena);
    return accepted;
}

/* A fault of another kind keeps its trigger, and whatever else that kind can take. */
static const Json *with_fault_kind(Arena *arena, const Json *lesson, const JsonPath *place,
                                   const Json *example) {
    const Json *old = json_path_get(lesson, place);
    Json fault = json_without(arena, example, "at");
    ARRAY_EACH (const Json, member, &old->children) {
        fault = is_trigger(member->key) ? json_splice(arena, &fault, 0, 0, member) : fault;
    }
    lesson = json_path_set(arena, lesson, place, &fault);
    ARRAY_EACH (const Json, member, &old->children) {
        const Json *kept =
            json_path_set(arena, lesson, json_path_member(arena, place, member->key), member);
        lesson = strcmp(member->key, "do") != 0 && is_accepted(kept) ? kept : lesson;
    }
    return lesson;
}

static const Json *set_in_fault(Arena *arena, const Json *lesson, const JsonPath *place,
                                const Json *value) {
    for (FaultKind kind = 0; json_path_has_key(place, "do") && kind < FAULT_KIND_COUNT; kind++) {
        const Json *example = fault_example(arena, lesson, kind, 0);
        if (example && json_equal(json_get(example, "do"), value)) {
            return with_fault_kind(arena, lesson, place->parent, example);
        }
    }
    ARRAY_EACH (const Json, member, &json_path_get(lesson, place->parent)->children) {
        if (is_trigger(place->key) && is_trigger(member->key) &&
            !json_path_has_key(place, member->key)) {
            return json_path_set(arena, set_beside(arena, lesson, place, member->key, NULL), place,
                                 value);
        }
    }
    return json_path_set(arena, lesson, place, value);
}

static const Json *with_destination_type(Arena *arena, const Json *lesson, const JsonPath *place) {
    const char *name = json_label(arena, json_path_get(lesson, place));
    const bool is_queue = item_named(lesson, LIST_QUEUES, name).list == LIST_QUEUES;
    const Json exchange = json_string("exchange");
    return is_queue == (item_named(lesson, LIST_EXCHANGES, name).list == LIST_EXCHANGES)
               ? lesson
               : set_beside(arena, lesson, place, "destination_type", is_queue ? NULL : &exchange);
}

/* A lesson must list the version that its scenario runs on. */
static const Json *with_version_listed(Arena *arena, const Json *lesson, const Json *version) {
    const Json *versions = json_get(lesson, "versions");
    for (uint32_t i = 0; i < json_count(versions); i++) {
        if (json_equal(json_item(versions, i), version)) {
            return lesson;
        }
    }
    const JsonPath *end =
        json_path_item(arena, json_path_member(arena, &LESSON_ROOT_PATH, "versions"), UINT32_MAX);
    return versions ? json_path_set(arena, lesson, end, version) : lesson;
}

const Json *edit_set(Arena *arena, const Json *lesson, const JsonPath *place, const Json *value) {
    const LessonListKind list = list_of(place->parent);
    if (!value) {
        return json_path_set(arena, lesson, place, NULL);
    }
    if (list < LIST_FAULTS && json_path_has_key(place, "name") && value->kind == JSON_STRING) {
        return item_rename(arena, lesson, (LessonItem){list, place->parent->index}, value->text);
    }
    if (list == LIST_FAULTS) {
        return set_in_fault(arena, lesson, place, value);
    }
    lesson = json_path_set(arena, lesson, place, value);
    if (list == LIST_BINDINGS && json_path_has_key(place, "destination")) {
        return with_destination_type(arena, lesson, place);
    }
    if (json_path_has_key(place, "x-queue-type")) {
        return set_beside(arena, lesson, place->parent, "type", NULL);
    }
    return json_path_has_key(place, "version") ? with_version_listed(arena, lesson, value) : lesson;
}

static bool takes(const JsonType *type, const Json *value) {
    Arena arena = {0};
    Problems problems = {0};
    const bool fits = json_is_of_kind(&(JsonReader){&arena, &problems, NULL}, value, type);
    problems_free(&problems);
    arena_free(&arena);
    return fits;
}

const Json *value_from_text(Arena *arena, const JsonType *type, const char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') {
        length--;
    }
    if (length == 0) {
        return NULL;
    }
    const Json bare = json_string(arena_format(arena, "%.*s", (int)length, text));
    Problems problems = {0};
    const Json *parsed = json_parse_setting(&(JsonReader){arena, &problems, NULL},
                                            arena_format(arena, "value=%s", bare.text));
    problems_free(&problems);
    Json value = parsed ? *parsed : bare;
    value.text = value.kind == JSON_STRING ? value.text : NULL; /* in a file, 4.3 is no string */
    return json_keep(arena, takes(type, &value) || !takes(type, &bare) ? value : bare);
}

Json values_from_text(Arena *arena, const JsonType *type, const char *text) {
    JsonArray values = {0};
    int depth = 0;
    for (const char *next = text;; next++) {
        depth += (*next == '{' || *next == '[') - (*next == '}' || *next == ']');
        if (!*next || (*next == ',' && depth == 0)) {
            const Json *value =
                value_from_text(arena, type, arena_format(arena, "%.*s", (int)(next - text), text));
            if (value) {
                array_push(&values, *value);
            }
            text = next + 1;
        }
        if (!*next) {
            return json_end_list(arena, &values);
        }
    }
}

const char *value_to_text(Arena *arena, const JsonType *type, const Json *value) {
    if (value->kind == JSON_STRING && !strpbrk(value->text, "\n\r\t") &&
        json_equal(value_from_text(arena, type, value->text), value)) {
        return value->text;
    }
    return json_line(arena, value);
}

const char *step_word(const Json *step) {
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        if (json_get(step, step_kind_name(kind))) {
            return step_kind_name(kind);
        }
    }
    return step->text;
}

const Json *edit_add_step(Arena *arena, const Json *lesson, const JsonPath *steps, StepKind kind) {
    const char *example = step_example(kind);
    const Json step = example ? *json_literal(arena, example) : json_string(step_kind_name(kind));
    return json_path_set(arena, lesson, json_path_item(arena, steps, UINT32_MAX), &step);
}

const Json *edit_move(Arena *arena, const Json *lesson, const JsonPath *item, int direction) {
    const JsonPath *other = json_path_item(arena, item->parent, item->index + (uint32_t)direction);
    return json_path_set(arena, json_path_set(arena, lesson, item, json_path_get(lesson, other)),
                         other, json_path_get(lesson, item));
}

const Json *edit_by_hand(Arena *arena, const Json *lesson, uint32_t consumer, bool by_hand) {
    const LessonItem item = {LIST_CONSUMERS, consumer};
    const JsonPath *place = json_path_member(arena, item_json_path(arena, item), "by_hand");
    const Json yes = json_bool(true);
    if (by_hand) {
        return json_path_set(arena, set_beside(arena, lesson, place, "auto_ack", NULL), place,
                             &yes);
    }
    for (uint32_t i = json_count(list_get(lesson, LIST_FAULTS)); i-- > 0;) {
        const Json *fault = item_get(lesson, (LessonItem){LIST_FAULTS, i});
        if (json_get(json_get(fault, "frame"), "delivery_tag") &&
            is_name_of(item_get(lesson, item), json_get_text(fault, "target"))) {
            lesson = item_remove(arena, lesson, (LessonItem){LIST_FAULTS, i});
        }
    }
    return json_path_set(arena, lesson, place, NULL);
}

#include "sandbox/edit.h"

#include <string.h>

#include "scenario/read.h"
#include "tutor/fields.h"

static const Json *set_beside(Arena *arena, const Json *lesson, const Place *place, const char *key,
                              const Json *value) {
    return place_set(arena, lesson, place_in(arena, place->parent, key), value);
}

static bool is_trigger(const char *key) {
    return strcmp(key, "at") == 0 || strcmp(key, "after") == 0 || strcmp(key, "when") == 0;
}

static bool is_accepted(const Json *lesson) {
    Arena arena = {0};
    Problems problems = {0};
    const bool accepted =
        scenario_read(&(Reader){&arena, &problems, NULL}, json_get(lesson, "scenario")) != NULL;
    problems_free(&problems);
    arena_free(&arena);
    return accepted;
}

/* A fault of another kind keeps its trigger, and whatever else that kind can take. */
static const Json *with_fault_kind(Arena *arena, const Json *lesson, const Place *place,
                                   const Json *example) {
    const Json *old = place_get(lesson, place);
    Json fault = json_without(arena, example, "at");
    ARRAY_EACH (const Json, member, &old->children) {
        fault = is_trigger(member->key) ? json_splice(arena, &fault, 0, 0, member) : fault;
    }
    lesson = place_set(arena, lesson, place, &fault);
    ARRAY_EACH (const Json, member, &old->children) {
        const Json *kept = place_set(arena, lesson, place_in(arena, place, member->key), member);
        lesson = strcmp(member->key, "do") != 0 && is_accepted(kept) ? kept : lesson;
    }
    return lesson;
}

static const Json *set_in_fault(Arena *arena, const Json *lesson, const Place *place,
                                const Json *value) {
    for (FaultKind kind = 0; place_is(place, "do") && kind < FAULT_KIND_COUNT; kind++) {
        const Json *example = fault_example(arena, lesson, kind, 0);
        if (example && json_equal(json_get(example, "do"), value)) {
            return with_fault_kind(arena, lesson, place->parent, example);
        }
    }
    ARRAY_EACH (const Json, member, &place_get(lesson, place->parent)->children) {
        if (is_trigger(place->key) && is_trigger(member->key) && !place_is(place, member->key)) {
            return place_set(arena, set_beside(arena, lesson, place, member->key, NULL), place,
                             value);
        }
    }
    return place_set(arena, lesson, place, value);
}

static const Json *with_destination_type(Arena *arena, const Json *lesson, const Place *place) {
    const char *name = json_label(arena, place_get(lesson, place));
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
    const Place *end = place_at(arena, place_in(arena, &WHOLE_LESSON, "versions"), UINT32_MAX);
    return versions ? place_set(arena, lesson, end, version) : lesson;
}

const Json *edit_set(Arena *arena, const Json *lesson, const Place *place, const Json *value) {
    const ListKind list = list_of(place->parent);
    if (!value) {
        return place_set(arena, lesson, place, NULL);
    }
    if (list < LIST_FAULTS && place_is(place, "name") && value->kind == JSON_STRING) {
        return item_rename(arena, lesson, (Item){list, place->parent->index}, value->text);
    }
    if (list == LIST_FAULTS) {
        return set_in_fault(arena, lesson, place, value);
    }
    lesson = place_set(arena, lesson, place, value);
    if (list == LIST_BINDINGS && place_is(place, "destination")) {
        return with_destination_type(arena, lesson, place);
    }
    if (place_is(place, "x-queue-type")) {
        return set_beside(arena, lesson, place->parent, "type", NULL);
    }
    return place_is(place, "version") ? with_version_listed(arena, lesson, value) : lesson;
}

static bool takes(const Type *type, const Json *value) {
    Arena arena = {0};
    Problems problems = {0};
    const bool fits = json_is_of_kind(&(Reader){&arena, &problems, NULL}, value, type);
    problems_free(&problems);
    arena_free(&arena);
    return fits;
}

const Json *value_typed(Arena *arena, const Type *type, const char *text) {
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
    const Json *parsed = json_parse_setting(&(Reader){arena, &problems, NULL},
                                            arena_format(arena, "value=%s", bare.text));
    problems_free(&problems);
    Json value = parsed ? *parsed : bare;
    value.text = value.kind == JSON_STRING ? value.text : NULL; /* in a file, 4.3 is no string */
    return json_keep(arena, takes(type, &value) || !takes(type, &bare) ? value : bare);
}

Json values_typed(Arena *arena, const Type *type, const char *text) {
    JsonArray values = {0};
    int depth = 0;
    for (const char *next = text;; next++) {
        depth += (*next == '{' || *next == '[') - (*next == '}' || *next == ']');
        if (!*next || (*next == ',' && depth == 0)) {
            const Json *value =
                value_typed(arena, type, arena_format(arena, "%.*s", (int)(next - text), text));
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

const char *value_spelled(Arena *arena, const Type *type, const Json *value) {
    if (value->kind == JSON_STRING && !strpbrk(value->text, "\n\r\t") &&
        json_equal(value_typed(arena, type, value->text), value)) {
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

const Json *edit_add_step(Arena *arena, const Json *lesson, const Place *steps, StepKind kind) {
    const char *example = step_example(kind);
    const Json step = example ? *json_literal(arena, example) : json_string(step_kind_name(kind));
    return place_set(arena, lesson, place_at(arena, steps, UINT32_MAX), &step);
}

const Json *edit_move(Arena *arena, const Json *lesson, const Place *item, int direction) {
    const Place *other = place_at(arena, item->parent, item->index + (uint32_t)direction);
    return place_set(arena, place_set(arena, lesson, item, place_get(lesson, other)), other,
                     place_get(lesson, item));
}

const Json *edit_by_hand(Arena *arena, const Json *lesson, uint32_t consumer, bool by_hand) {
    const Item item = {LIST_CONSUMERS, consumer};
    const Place *place = place_in(arena, item_place(arena, item), "by_hand");
    const Json yes = json_bool(true);
    if (by_hand) {
        return place_set(arena, set_beside(arena, lesson, place, "auto_ack", NULL), place, &yes);
    }
    for (uint32_t i = json_count(list_get(lesson, LIST_FAULTS)); i-- > 0;) {
        const Json *fault = item_get(lesson, (Item){LIST_FAULTS, i});
        if (json_get(json_get(fault, "frame"), "delivery_tag") &&
            is_name_of(item_get(lesson, item), json_get_text(fault, "target"))) {
            lesson = item_remove(arena, lesson, (Item){LIST_FAULTS, i});
        }
    }
    return place_set(arena, lesson, place, NULL);
}

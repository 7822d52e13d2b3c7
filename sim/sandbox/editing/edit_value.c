#include "sandbox/editing/edit_value.h"

#include <string.h>

#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

static bool is_trigger(const char *key) {
    return word_list_find("at after when", key) != NULL;
}

static bool is_accepted(const Json *lesson) {
    Arena arena = {0};
    const bool accepted = scenario_read(QUIET_READER(&arena), json_get(lesson, "scenario")) != NULL;
    arena_free(&arena);
    return accepted;
}

/* Changes the kind of a fault. It keeps its trigger, and any other key that the new kind
 * accepts. */
static const Json *with_fault_kind(Arena *arena, const Json *lesson, const JsonPath *path,
                                   const Json *example) {
    const Json *old = json_path_get(lesson, path);
    Json fault = json_without(arena, example, "at");
    ARRAY_EACH (const Json, member, &old->children) {
        fault = is_trigger(member->key) ? json_splice(arena, &fault, 0, 0, member) : fault;
    }
    lesson = json_path_set(arena, lesson, path, &fault);
    ARRAY_EACH (const Json, member, &old->children) {
        const Json *kept = json_path_set_member(arena, lesson, path, member->key, member);
        lesson = strcmp(member->key, "do") != 0 && is_accepted(kept) ? kept : lesson;
    }
    return lesson;
}

static const Json *set_in_fault(Arena *arena, const Json *lesson, const JsonPath *path,
                                const Json *value) {
    for (FaultKind kind = 0; json_path_has_key(path, "do") && kind < FAULT_KIND_COUNT; kind++) {
        const Json *example = fault_example(arena, lesson, kind, 0);
        if (example && json_equal(json_get(example, "do"), value)) {
            return with_fault_kind(arena, lesson, path->parent, example);
        }
    }
    ARRAY_EACH (const Json, member, &json_path_get(lesson, path->parent)->children) {
        if (is_trigger(path->key) && is_trigger(member->key) &&
            !json_path_has_key(path, member->key)) {
            lesson = json_path_set_member(arena, lesson, path->parent, member->key, NULL);
            break;
        }
    }
    return json_path_set(arena, lesson, path, value);
}

static const Json *with_destination_type(Arena *arena, const Json *lesson, const JsonPath *path) {
    const char *name = json_label(arena, json_path_get(lesson, path));
    const bool is_queue = item_named(lesson, LIST_QUEUES, name).list == LIST_QUEUES;
    const Json exchange = json_string("exchange");
    return is_queue == (item_named(lesson, LIST_EXCHANGES, name).list == LIST_EXCHANGES)
               ? lesson
               : json_path_set_member(arena, lesson, path->parent, "destination_type",
                                      is_queue ? NULL : &exchange);
}

/* A lesson must list the version that its scenario runs on. */
static const Json *with_version_listed(Arena *arena, const Json *lesson, const Json *version) {
    const Json *versions = json_get(lesson, "versions");
    JSON_EACH (listed, versions) {
        if (json_equal(listed, version)) {
            return lesson;
        }
    }
    const JsonPath *end =
        json_path_item(arena, json_path_member(arena, &LESSON_ROOT_PATH, "versions"), UINT32_MAX);
    return versions ? json_path_set(arena, lesson, end, version) : lesson;
}

const Json *edit_set(Arena *arena, const Json *lesson, const JsonPath *path, const Json *value) {
    const LessonListKind list = list_of(path->parent);
    const Json *old = json_path_get(lesson, path);
    if (json_path_has_key(path, "client") && old && !(value && json_equal(old, value))) {
        lesson = json_path_set_member(arena, lesson, path->parent, "settings", NULL);
    }
    if (!value) {
        return json_path_set(arena, lesson, path, NULL);
    }
    if (list < LIST_FAULTS && json_path_has_key(path, "name") && value->kind == JSON_STRING) {
        return item_rename(arena, lesson, (LessonItem){list, path->parent->index}, value->text);
    }
    if (list == LIST_FAULTS) {
        return set_in_fault(arena, lesson, path, value);
    }
    lesson = json_path_set(arena, lesson, path, value);
    if (list == LIST_BINDINGS && json_path_has_key(path, "destination")) {
        return with_destination_type(arena, lesson, path);
    }
    if (json_path_has_key(path, "x-queue-type")) {
        return json_path_set_member(arena, lesson, path->parent->parent, "type", NULL);
    }
    return json_path_has_key(path, "version") ? with_version_listed(arena, lesson, value) : lesson;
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
    const Json *parsed =
        json_parse_setting(QUIET_READER(arena), arena_format(arena, "value=%s", bare.text));
    Json value = parsed ? *parsed : bare;
    value.text = value.kind == JSON_STRING ? value.text : NULL; /* in a file, 4.3 is no string */
    const bool as_json = json_is_of_kind(QUIET_READER(arena), &value, type) ||
                         !json_is_of_kind(QUIET_READER(arena), &bare, type);
    return json_keep(arena, as_json ? value : bare);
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
    const Json yes = json_bool(true);
    if (by_hand) {
        return item_set(arena, item_set(arena, lesson, item, "auto_ack", NULL), item, "by_hand",
                        &yes);
    }
    for (uint32_t i = json_count(list_get(lesson, LIST_FAULTS)); i-- > 0;) {
        const Json *fault = item_get(lesson, (LessonItem){LIST_FAULTS, i});
        if (json_get(json_get(fault, "frame"), "delivery_tag") &&
            is_name_of(item_get(lesson, item), json_get_text(fault, "target"))) {
            lesson = item_remove(arena, lesson, (LessonItem){LIST_FAULTS, i});
        }
    }
    return item_set(arena, lesson, item, "by_hand", NULL);
}

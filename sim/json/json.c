#include "json/json.h"

#include <string.h>

const Json JSON_NOTHING = {.kind = JSON_NULL};

const Json *json_get(const Json *object, const char *key) {
    if (!object || object->kind != JSON_OBJECT) {
        return NULL;
    }
    ARRAY_EACH (const Json, member, &object->children) {
        if (strcmp(member->key, key) == 0) {
            return member;
        }
    }
    return NULL;
}

const char *json_get_text(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? member->text : NULL;
}

bool json_text_equals(const Json *object, const char *key, const char *text) {
    const char *own = json_get_text(object, key);
    return own && strcmp(own, text) == 0;
}

const Json *json_item(const Json *list, uint32_t index) {
    const bool present = list && list->kind == JSON_LIST && index < list->children.count;
    return present ? &list->children.items[index] : NULL;
}

const Json *json_member_or_self(const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? member : object;
}

bool json_equal(const Json *a, const Json *b) {
    if (!a || !b) {
        return a == b;
    }
    if (a->kind != b->kind || a->children.count != b->children.count) {
        return false;
    }
    for (uint32_t i = 0; i < a->children.count; i++) {
        const Json *child = &a->children.items[i];
        const Json *other = &b->children.items[i];
        if (a->kind == JSON_OBJECT && strcmp(child->key, other->key) != 0) {
            other = json_get(b, child->key);
        }
        if (!json_equal(child, other)) {
            return false;
        }
    }
    return a->kind == JSON_STRING ? strcmp(a->text, b->text) == 0
                                  : a->number == b->number && a->boolean == b->boolean;
}

Json json_bool(bool boolean) {
    return (Json){.kind = JSON_BOOL, .boolean = boolean};
}

Json json_number(double number) {
    return (Json){.kind = JSON_NUMBER, .number = number};
}

Json json_string(const char *text) {
    return (Json){.kind = JSON_STRING, .text = text};
}

Json json_time(Arena *arena, Micros time_us) {
    return json_string(arena_string(arena, time_format_exact(time_us).text));
}

Json json_list(Arena *arena, const Json *items, uint32_t count) {
    return (Json){.kind = JSON_LIST,
                  .children = {arena_copy(arena, items, count * sizeof *items), count}};
}

Json json_object(Arena *arena, const Json *members, uint32_t count) {
    Json object = json_list(arena, members, count);
    object.kind = JSON_OBJECT;
    return object;
}

Json json_keyed(const char *key, Json value) {
    value.key_offset = value.key ? value.key_offset : value.offset;
    value.key = key;
    return value;
}

Json json_pair(Arena *arena, const char *key, Json value) {
    return json_object_of(arena, json_keyed(key, value));
}

void json_add(JsonArray *members, const char *key, Json value) {
    array_push(members, json_keyed(key, value));
}

Json json_end_list(Arena *arena, JsonArray *items) {
    Json list = {.kind = JSON_LIST};
    slice_keep(arena, &list.children, items);
    return list;
}

Json json_end_object(Arena *arena, JsonArray *members) {
    Json object = json_end_list(arena, members);
    object.kind = JSON_OBJECT;
    return object;
}

Json json_splice(Arena *arena, const Json *parent, uint32_t index, uint32_t removed,
                 const Json *inserted) {
    Json *children = arena_new(arena, (parent->children.count - removed + 1) * sizeof *children);
    uint32_t count = 0;
    for (uint32_t i = 0; i < index; i++) {
        children[count++] = parent->children.items[i];
    }
    if (inserted) {
        children[count++] = parent->kind == JSON_LIST ? json_keyed(NULL, *inserted) : *inserted;
    }
    for (uint32_t i = index + removed; i < parent->children.count; i++) {
        children[count++] = parent->children.items[i];
    }
    Json changed = *parent;
    changed.children.items = children;
    changed.children.count = count;
    return changed;
}

Json json_with(Arena *arena, const Json *object, Json member) {
    const Json *old = json_get(object, member.key);
    const uint32_t index = old ? (uint32_t)(old - object->children.items) : object->children.count;
    return json_splice(arena, object, index, old ? 1 : 0, &member);
}

void json_set(Arena *arena, Json *object, const char *key, Json value) {
    *object = json_with(arena, object, json_keyed(key, value));
}

Json json_without(Arena *arena, const Json *object, const char *key) {
    const Json *old = json_get(object, key);
    return old ? json_splice(arena, object, (uint32_t)(old - object->children.items), 1, NULL)
               : *object;
}

const Json *json_keep(Arena *arena, Json json) {
    return arena_copy(arena, &json, sizeof json);
}

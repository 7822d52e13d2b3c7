/* A place in a lesson's JSON, with the type that the field tables give it. Nothing need be there.
 * Places and changed values belong to the arena that is passed. */
#pragma once

#include "json/field_tables.h"

typedef struct JsonPath JsonPath;

struct JsonPath {
    const JsonPath *parent; /* NULL for the whole file */
    const char *key;        /* NULL for an item of a list */
    uint32_t index;
    const JsonType *type;
    const char *about; /* NULL if no table has it */
    bool required;
};

extern const JsonPath LESSON_ROOT_PATH;

const JsonPath *json_path_member(Arena *arena, const JsonPath *object, const char *key);
const JsonPath *json_path_item(Arena *arena, const JsonPath *list, uint32_t index);
const JsonPath *json_path_in_scenario(Arena *arena, const char *key);
const JsonPath *json_path_copy(Arena *arena, const JsonPath *place);

/* Whether it has that key. */
bool json_path_has_key(const JsonPath *place, const char *key);

/* NULL if the lesson says nothing there. */
const Json *json_path_get(const Json *lesson, const JsonPath *place);

/* The lesson with that value there; with NULL, without any. An index past the end appends. */
const Json *json_path_set(Arena *arena, const Json *lesson, const JsonPath *place,
                          const Json *value);

/* As a setting names it: "consumers.worker.prefetch". NULL if it is not within the scenario. */
const char *json_path_setting_name(Arena *arena, const Json *lesson, const JsonPath *place);

/* 0 for NULL. */
static inline uint32_t json_count(const Json *json) {
    return json ? json->children.count : 0;
}

/* JSON that the program itself wrote, and that is therefore well formed. */
const Json *json_literal(Arena *arena, const char *text);

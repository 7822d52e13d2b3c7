/* Gets and sets values in a lesson's JSON by their path. A path has the type that the field tables
 * give it, and the value need not exist. Paths and changed values are in the given arena. */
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
const JsonPath *json_path_copy(Arena *arena, const JsonPath *path);
bool json_path_has_key(const JsonPath *path, const char *key);

/* Returns NULL if the lesson has no value at the path. */
const Json *json_path_get(const Json *lesson, const JsonPath *path);

/* These return the lesson with the value set, or removed if `value` is NULL. An index after the end
 * of a list appends to it. */
const Json *json_path_set(Arena *arena, const Json *lesson, const JsonPath *path,
                          const Json *value);
const Json *json_path_set_member(Arena *arena, const Json *lesson, const JsonPath *object,
                                 const char *key, const Json *value);
const Json *scenario_key_set(Arena *arena, const Json *lesson, const char *key, const Json *value);

/* Returns the path as a setting, such as "consumers.worker.prefetch"; NULL outside the scenario. */
const char *json_path_setting_name(Arena *arena, const Json *lesson, const JsonPath *path);

/* Parses JSON that the program itself wrote, so it cannot have an error. */
const Json *json_literal(Arena *arena, const char *text);

/* Parses text as JSON. It accepts only strict JSON in UTF-8, with or without a byte order mark. For
 * any other text, the error explains the mistake. */
#pragma once

#include "json/located_problems.h"

enum {
    MAX_FILE_BYTES = 32 * 1024 * 1024,
    MAX_NESTING = 100,
    MAX_JSON_VALUES = 2000000,
};

/* Holds the arena for the results of a read, and the list for its problems. It borrows both. */
typedef struct {
    Arena *arena;
    Problems *problems;
    void *context; /* for a format's own `read` and `finish` functions */
} JsonReader;

/* A reader for a caller that does not want the problems. Its list starts full, so it only counts
 * them, and there is nothing to free. */
#define QUIET_READER(arena)                                                                        \
    (&(const JsonReader){arena, &(Problems){.kept = {MAX_PROBLEMS_KEPT, MAX_PROBLEMS_KEPT}}, NULL})

/* These return NULL after reporting an error. Errors show `name` as the file name. */
const Json *json_load(const JsonReader *reader, const char *path);
const Json *json_parse(const JsonReader *reader, const char *name, const char *text);

/* Parses PATH=VALUE from the command line into a member whose key is PATH. VALUE is JSON, or a
 * string without quotes. Errors name the setting instead of a file. */
const Json *json_parse_setting(const JsonReader *reader, const char *setting);

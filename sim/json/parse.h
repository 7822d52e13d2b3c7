/* From text to JSON. Only strict JSON in UTF-8 is accepted, with or without a byte order mark; for
 * anything else the problem names the cause. */
#pragma once

#include "json/located_problems.h"

enum {
    MAX_FILE_BYTES = 32 * 1024 * 1024,
    MAX_NESTING = 100,
    MAX_JSON_VALUES = 2000000,
};

/* Where a read puts what it makes, and what it finds wrong. Both are borrowed. */
typedef struct {
    Arena *arena;
    Problems *problems;
    void *context; /* for a format's own `read` and `finish` functions */
} JsonReader;

/* These return NULL after reporting an error. `name` is what problems call the text. */
const Json *json_load(const JsonReader *reader, const char *path);
const Json *json_parse(const JsonReader *reader, const char *name, const char *text);

/* PATH=VALUE from the command line, as a member whose key is PATH. VALUE is JSON or a bare string,
 * whichever its field wants. Problems with it name the setting instead of a file. */
const Json *json_parse_setting(const JsonReader *reader, const char *setting);

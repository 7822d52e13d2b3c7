/* From text to JSON. Only strict JSON in UTF-8 is accepted, with or without a byte order mark; for
 * anything else the problem names the cause. */
#pragma once

#include "json/problem.h"

enum {
    LARGEST_FILE_BYTES = 32 * 1024 * 1024,
    DEEPEST_NESTING = 100,
    MOST_JSON_VALUES = 2000000,
};

/* Where a read puts what it makes, and what it finds wrong. Both are borrowed. */
typedef struct {
    Arena *arena;
    Problems *problems;
    void *context; /* for a format's own `read` and `finish` functions */
} Reader;

/* These return NULL after reporting an error. `name` is what problems call the text. */
const Json *json_load(const Reader *reader, const char *path);
const Json *json_parse(const Reader *reader, const char *name, const char *text);

/* PATH=VALUE from the command line, as a member whose key is PATH. VALUE is JSON or a bare string,
 * whichever its field wants. Problems with it name the setting instead of a file. */
const Json *json_parse_setting(const Reader *reader, const char *setting);

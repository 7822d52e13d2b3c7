/* The text that values were parsed from, and the way from an offset in it to a line and column. */
#pragma once

#include "json/json.h"

typedef struct {
    uint32_t line;
    uint32_t column;
} SourcePosition;

struct JsonSource {
    const char *name;
    const char *text;
    /* The position at every so many bytes, so that finding one never reads the file again. */
    const SourcePosition *position_index;
    bool is_setting;
    const char *not_json; /* why a setting that looks like JSON was taken as a bare string */
};

/* `text` is terminated, and is borrowed. */
JsonSource *source_new(Arena *arena, const char *name, const char *text, size_t size_bytes);

SourcePosition source_position(const JsonSource *source, uint32_t offset);

/* Appends the line around that offset, with every character one that can be shown, and returns
 * how many of them come before the offset. */
uint32_t source_excerpt(const JsonSource *source, uint32_t offset, Text *out);

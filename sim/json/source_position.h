/* Keeps the text that values were parsed from, and finds the line and column of an offset. */
#pragma once

#include "json/json.h"

typedef struct {
    uint32_t line;
    uint32_t column;
} SourcePosition;

struct JsonSource {
    const char *name;
    const char *text;
    /* The position at regular intervals, so that a lookup need not read the file from its start. */
    const SourcePosition *position_index;
    bool is_setting;
    const char *not_json; /* why a setting that looks like JSON was taken as a bare string */
};

/* `text` must end with a zero byte. It is borrowed. */
JsonSource *source_new(Arena *arena, const char *name, const char *text, size_t size_bytes);

SourcePosition source_position(const JsonSource *source, uint32_t offset);

/* Appends the line around the offset, with control characters replaced. Returns how many characters
 * come before the offset. */
uint32_t source_excerpt(const JsonSource *source, uint32_t offset, Text *out);

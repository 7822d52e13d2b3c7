#include "json/source_position.h"

#include "base/text/utf8.h"

enum {
    INDEX_INTERVAL_BYTES = 256,
    EXCERPT_CHARACTERS = 80, /* characters on either side */
};

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static SourcePosition advance(SourcePosition position, const char *text, size_t size_bytes) {
    for (size_t i = 0; i < size_bytes; i++) {
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
            position = (SourcePosition){position.line + 1, 1};
        } else if (!continues_character(text[i])) {
            position.column++;
        }
    }
    return position;
}

JsonSource *source_new(Arena *arena, const char *name, const char *text, size_t size_bytes) {
    const size_t count = size_bytes / INDEX_INTERVAL_BYTES + 1;
    SourcePosition *position_index = arena_new(arena, count * sizeof *position_index);
    position_index[0] = (SourcePosition){1, 1};
    for (size_t i = 1; i < count; i++) {
        const char *interval = text + (i - 1) * INDEX_INTERVAL_BYTES;
        position_index[i] = advance(position_index[i - 1], interval, INDEX_INTERVAL_BYTES);
    }
    JsonSource *source = arena_new(arena, sizeof *source);
    *source = (JsonSource){
        .name = arena_string(arena, name), .text = text, .position_index = position_index};
    return source;
}

SourcePosition source_position(const JsonSource *source, uint32_t offset) {
    const uint32_t beyond = offset % INDEX_INTERVAL_BYTES;
    const SourcePosition indexed = source->position_index[offset / INDEX_INTERVAL_BYTES];
    return advance(indexed, source->text + offset - beyond, beyond);
}

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

uint32_t source_excerpt(const JsonSource *source, uint32_t offset, Text *out) {
    const char *place = source->text + offset;
    const char *next = place;
    for (int taken = 0;
         next > source->text && !ends_line(next[-1]) && taken < EXCERPT_CHARACTERS;) {
        taken += !continues_character(*--next);
    }
    uint32_t before = 0;
    if (next > source->text && !ends_line(next[-1])) {
        text_add(out, "…");
        before++;
    }
    for (int after = 0; !ends_line(*next) && after < EXCERPT_CHARACTERS;) {
        const char *start = next;
        const uint32_t character = utf8_next(&next);
        if (character == NOT_UTF8 || is_control(character)) {
            text_add(out, character == '\t' ? " " : "\uFFFD");
        } else {
            text_add_bytes(out, start, (size_t)(next - start));
        }
        before += start < place;
        after += start >= place;
    }
    text_add(out, ends_line(*next) ? "" : "…");
    return before;
}

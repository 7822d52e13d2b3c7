#include "base/text/utf8.h"

#include <utf8proc.h>

#include "base/min_max.h"

uint32_t utf8_next(const char **cursor) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size_bytes = utf8proc_iterate((const uint8_t *)*cursor, -1, &character);
    *cursor += MAX(size_bytes, 1);
    return size_bytes < 0 ? NOT_UTF8 : (uint32_t)character;
}

bool is_utf8(const char *text) {
    while (*text) {
        if (utf8_next(&text) == NOT_UTF8) {
            return false;
        }
    }
    return true;
}

bool is_control(uint32_t character) {
    const bool reorders_text = (character >= 0x202a && character <= 0x202e) ||
                               (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) || reorders_text;
}

static void add_escaped(Text *text, uint32_t character) {
    if (character == NOT_UTF8) {
        text_add(text, "\uFFFD");
    } else if (character == '\n' || character == '\t') {
        text_add(text, character == '\n' ? "\\n" : "\\t");
    } else {
        text_format(text, "\\u%04x", character);
    }
}

static void add_safely(Text *text, const char *string, bool keeps_layout) {
    const char *plain = string; /* the start of what is safe and not yet appended */
    while (*string) {
        const char *start = string;
        const uint32_t character = utf8_next(&string);
        const bool kept = keeps_layout && (character == '\n' || character == '\t');
        if (character == NOT_UTF8 || (is_control(character) && !kept)) {
            text_add_bytes(text, plain, (size_t)(start - plain));
            add_escaped(text, character);
            plain = string;
        }
    }
    text_add(text, plain);
}

void text_add_safe(Text *text, const char *string) {
    add_safely(text, string, true);
}

void text_add_inline(Text *text, const char *string) {
    add_safely(text, string, false);
}

/* A symbol is shown as an emoji if this selector follows it, and two regional indicators are a
 * flag. */
static bool makes_emoji(utf8proc_int32_t character) {
    return character == 0xfe0f ||
           utf8proc_get_property(character)->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
}

/* What a reader sees as one character, such as a letter with accents or a family of emoji, is as
 * wide as its widest part. */
int text_range_columns(const char *start, const char *end) {
    int cells = 0;
    int cluster_cells = 0;
    utf8proc_int32_t previous = 0;
    utf8proc_int32_t state = 0;
    while (start < end) {
        const uint32_t decoded = utf8_next(&start);
        const utf8proc_int32_t character = decoded == NOT_UTF8 ? 0xfffd : (utf8proc_int32_t)decoded;
        if (previous && utf8proc_grapheme_break_stateful(previous, character, &state)) {
            cells += cluster_cells;
            cluster_cells = 0;
        }
        const int own_cells = makes_emoji(character) ? 2 : utf8proc_charwidth(character);
        cluster_cells = MAX(cluster_cells, own_cells);
        previous = character;
    }
    return cells + cluster_cells;
}

int text_columns(const char *text) {
    return text_range_columns(text, text + strlen(text));
}

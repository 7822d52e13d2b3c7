#include "base/utf8.h"

uint32_t utf8_next(const char **cursor) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)(*cursor)++;
    if (byte[0] < 0x80) {
        return byte[0];
    }
    if (byte[0] < 0xc0 || byte[0] > 0xf4) {
        return NOT_UTF8;
    }
    const int following = 1 + (byte[0] >= 0xe0) + (byte[0] >= 0xf0);
    uint32_t character = byte[0] & (0x3fU >> following);
    for (int i = 1; i <= following; i++) {
        if ((byte[i] & 0xc0) != 0x80) {
            return NOT_UTF8;
        }
        character = character << 6 | (byte[i] & 0x3fU);
    }
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < SMALLEST[following] || character > 0x10ffff || surrogate) {
        return NOT_UTF8;
    }
    *cursor += following;
    return character;
}

bool is_control(uint32_t character) {
    const bool reorders_text = (character >= 0x202a && character <= 0x202e) ||
                               (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) || reorders_text;
}

static void add_spelled(Text *text, uint32_t character) {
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
            add_spelled(text, character);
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

/* Chinese, Japanese, Korean and emoji take two. */
int character_cells(uint32_t character) {
    const bool wide = (character >= 0x2e80 && character <= 0xd7a3) ||
                      (character >= 0xff01 && character <= 0xff60) ||
                      (character >= 0x1f300 && character <= 0x3fffd);
    return wide ? 2 : 1;
}

int text_cells(const char *text) {
    int cells = 0;
    while (*text) {
        cells += character_cells(utf8_next(&text));
    }
    return cells;
}

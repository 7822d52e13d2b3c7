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

void text_add_safe(Text *text, const char *string) {
    const char *plain = string; /* the start of what is safe and not yet appended */
    while (*string) {
        const char *start = string;
        const uint32_t character = utf8_next(&string);
        const bool layout = character == '\n' || character == '\t';
        if (character == NOT_UTF8 || (is_control(character) && !layout)) {
            text_add_bytes(text, plain, (size_t)(start - plain));
            text_format(text, character == NOT_UTF8 ? "\uFFFD" : "\\u%04x", character);
            plain = string;
        }
    }
    text_add(text, plain);
}

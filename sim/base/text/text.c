#include "base/text/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void text_add_bytes(Text *text, const char *bytes, size_t size_bytes) {
    const uint32_t count = text->count + (uint32_t)size_bytes;
    array_reserve(text, count + 1);
    memcpy(text->items + text->count, bytes, size_bytes);
    text->items[count] = '\0';
    text->count = count;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    array_make_room(text);
    const size_t room = text->capacity - text->count;
    const int length = vsnprintf(text->items + text->count, room, format, arguments);
    if (length > 0 && (size_t)length >= room) {
        array_reserve(text, text->count + (uint32_t)length + 1);
        vsnprintf(text->items + text->count, (size_t)length + 1, format, again);
    }
    va_end(again);
    text->count += length > 0 ? (uint32_t)length : 0;
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

CountText count_describe(uint64_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    CountText out = {{0}};
    char *next = out.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = digits[i];
    }
    return out;
}

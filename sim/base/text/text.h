/* A growable UTF-8 string. A zeroed Text is empty. It is an array, so array_free frees it. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/containers/array.h"

/* When gcc builds for Windows, it takes "printf" to mean the formats from before C99. */
#ifdef __clang__
#define C99_PRINTF printf
#else
#define C99_PRINTF gnu_printf
#endif

#define PRINTF_LIKE(position) ATTRIBUTES(format(C99_PRINTF, (position), (position) + 1))
#define VPRINTF_LIKE(position) ATTRIBUTES(format(C99_PRINTF, (position), 0))

typedef ARRAY(char) Text;

/* These append. */
void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t size_bytes);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments) VPRINTF_LIKE(2);

/* Valid until the text next changes. */
static inline const char *text_string(const Text *text) {
    return text->count ? text->items : "";
}

static inline void text_clear(Text *text) {
    text->count = 0;
}

static inline bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* The ending of a counted noun: "%u message%s", count, plural(count). */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

typedef struct {
    char text[32];
} CountText;

/* Separates the thousands: "50,000". */
CountText count_describe(uint64_t count);

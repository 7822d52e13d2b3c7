/* UTF-8, a character at a time. */
#pragma once

#include <stdbool.h>

#include "base/text/text.h"

#define NOT_UTF8 UINT32_MAX

/* Decodes the character at `*cursor`, in a terminated string, and moves past it. A byte that
 * begins no valid character gives NOT_UTF8, and is passed over alone. */
uint32_t utf8_next(const char **cursor);

bool is_utf8(const char *text);

/* Whether a terminal would obey the character instead of showing it. */
bool is_control(uint32_t character);

/* Appends text that is safe for a terminal. Control characters other than the newline and the tab
 * are spelled out as \u001b, which leaves JSON valid; bytes that are not UTF-8 become U+FFFD. */
void text_add_safe(Text *text, const char *string);

/* The same for one line of text. It also writes a newline as \n and a tab as \t. */
void text_add_inline(Text *text, const char *string);

/* How many columns the text takes in a terminal. */
int text_range_columns(const char *start, const char *end);
int text_columns(const char *text);

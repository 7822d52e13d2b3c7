/* Windows takes UTF-16, and acklab uses UTF-8. Every result here is in the arena. */
#pragma once

#include <wchar.h>

#include "base/arena.h"

wchar_t *utf16_from_utf8(Arena *arena, const char *text, size_t size_bytes);
char *utf8_from_utf16(Arena *arena, const wchar_t *text);

/* A path for the functions of Windows. It may be longer than their usual limit of 260. */
const wchar_t *path_for_windows(Arena *arena, const char *path);

/* A path that Windows gave, with "/" between its parts. */
char *path_from_windows(Arena *arena, const wchar_t *path);

/* An arena holds allocations that are freed together, such as everything read from one file. A
 * zeroed arena is empty. Its memory never moves, and stays valid until arena_free. */
#pragma once

#include "base/containers/array.h"
#include "base/text/text.h"

typedef struct {
    ARRAY(void *) blocks;
    char *next;
    size_t left_bytes;
    size_t size_bytes; /* the sum of all allocations so far */
} Arena;

/* The memory is zeroed, and aligned for any type. */
void *arena_new(Arena *arena, size_t size_bytes);
void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes);
char *arena_string(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(Arena *arena);

/* Copies the text into the arena, and frees it. */
char *text_keep(Arena *arena, Text *text);

/* Makes a slice of an array's items, copied into the arena, and frees the array. */
#define slice_keep(arena, slice, array)                                                            \
    ((slice)->items = arena_copy(arena, (array)->items, (array)->count * sizeof *(array)->items),  \
     (slice)->count = (array)->count, array_free(array))

/* Growable arrays and read-only slices of any type. A zeroed array is empty and ready for use.
 * An array owns its items; growing it moves them, so keep indices across a push, not pointers. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/compiler_hints.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators */
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* A view of items that something else owns, usually an arena. */
#define SLICE(Type)                                                                                \
    struct {                                                                                       \
        Type const *items;                                                                         \
        uint32_t count;                                                                            \
    }

/* Loops over an array or a slice: ARRAY_EACH(const Queue, queue, &queues) { ... } */
#define ARRAY_EACH(Type, item, array)                                                              \
    for (Type *item = (array)->items; item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define array_reserve(array, wanted)                                                               \
    ((wanted) > (array)->capacity                                                                  \
         ? (void)((array)->items = array_grow((array)->items, &(array)->capacity, (wanted),        \
                                              sizeof *(array)->items))                             \
         : (void)0)

/* Makes room for one more item. */
#define array_make_room(array)                                                                     \
    ((array)->count == (array)->capacity                                                           \
         ? (void)((array)->items = array_grow((array)->items, &(array)->capacity,                  \
                                              (array)->count + 1, sizeof *(array)->items))         \
         : (void)0)

/* Variadic so that the item may be a compound literal with commas in it. */
#define array_push(array, ...)                                                                     \
    (array_make_room(array), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

/* Adds an item at the end, and returns it for the caller to fill. */
#define array_add(array) (array_make_room(array), &(array)->items[(array)->count++])

/* Lengthens the array with zeroed items, or shortens it. */
#define array_resize(array, wanted)                                                                \
    (array_reserve(array, wanted),                                                                 \
     array_set_count((array)->items, &(array)->count, (wanted), sizeof *(array)->items))

/* Keeps the order of the other items. */
#define array_remove(array, index)                                                                 \
    array_close_gap((array)->items, &(array)->count, (index), sizeof *(array)->items)

/* Like qsort, but equal items keep their order. Each C library's qsort orders them in its own way,
 * and a run must be the same on every system. */
void stable_sort(void *items, size_t count, size_t item_bytes,
                 int (*compare)(const void *, const void *));

#define array_sort(array, compare)                                                                 \
    stable_sort((void *)(array)->items, (array)->count, sizeof *(array)->items, compare)

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* Only the macros above call these. */
COLD void *array_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_bytes);
void array_set_count(void *items, uint32_t *count, uint32_t wanted, size_t item_bytes);
void array_close_gap(void *items, uint32_t *count, uint32_t index, size_t item_bytes);

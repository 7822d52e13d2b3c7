/* A growable double-ended queue of any type. A zeroed ring is empty and ready for use. It owns its
 * items; a push may move them. */
#pragma once

#include "base/containers/array.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define RING(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
        uint32_t head;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The item that is `position` places from the front. */
#define ring_at(ring, position)                                                                    \
    (&(ring)->items[((ring)->head + (position)) & ((ring)->capacity - 1)])
#define ring_front(ring) (&(ring)->items[(ring)->head])
#define ring_back(ring) ring_at(ring, (ring)->count - 1)

#define ring_make_room(ring)                                                                       \
    ((ring)->count == (ring)->capacity                                                             \
         ? (void)((ring)->items = ring_grow((ring)->items, &(ring)->capacity, (ring)->head,        \
                                            sizeof *(ring)->items))                                \
         : (void)0)

#define ring_push(ring, ...)                                                                       \
    (ring_make_room(ring), *ring_at(ring, (ring)->count) = (__VA_ARGS__), (void)(ring)->count++)

#define ring_push_front(ring, ...)                                                                 \
    (ring_make_room(ring), (ring)->head = ((ring)->head - 1) & ((ring)->capacity - 1),             \
     *ring_front(ring) = (__VA_ARGS__), (void)(ring)->count++)

#define ring_drop_front(ring)                                                                      \
    ((ring)->head = ((ring)->head + 1) & ((ring)->capacity - 1), (void)(ring)->count--)

#define ring_clear(ring) ((void)((ring)->head = (ring)->count = 0))
#define ring_free(ring) (array_free(ring), ring_clear(ring))

/* Doubles a full ring. Only ring_make_room and SequenceMap call it. */
COLD void *ring_grow(void *items, uint32_t *capacity, uint32_t head, size_t item_bytes);

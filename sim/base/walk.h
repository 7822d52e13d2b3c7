/* Copying, measuring, trimming and freeing a nest of containers, from one description of it.
 *
 * A type that owns containers has one `..._walk` function that names each of them, outer ones
 * before those inside their items. To copy a value, assign it and walk the duplicate with
 * WALK_DETACH, which gives every container storage of its own. */
#pragma once

#include "base/array.h"

typedef enum {
    WALK_DETACH,
    WALK_MEASURE,
    WALK_TRIM, /* gives back the room that a burst has left; items may move */
    WALK_FREE,
} WalkAction;

typedef struct {
    WalkAction action;
    size_t size_bytes;    /* of all the storage walked so far */
    ARRAY(void *) doomed; /* outer storage is kept until the walk has been inside it */
} Walk;

#define walk_array(walk, array)                                                                    \
    ((void)((array)->items = walk_storage(walk, (array)->items, &(array)->capacity,                \
                                          (array)->count, sizeof *(array)->items)))

#define walk_ring(walk, ring)                                                                      \
    ((void)((ring)->items =                                                                        \
                walk_ring_storage(walk, (ring)->items, &(ring)->capacity, &(ring)->head,           \
                                  (ring)->count, sizeof *(ring)->items)))

#define walk_pool(walk, pool) (walk_array(walk, &(pool)->slots), walk_array(walk, &(pool)->vacant))

/* Ends every walk, and returns the size of what it covered. */
size_t walk_end(Walk *walk);

/* The untyped halves of the macros above. */
void *walk_storage(Walk *walk, void *items, uint32_t *capacity, uint32_t count, size_t item_bytes);
void *walk_ring_storage(Walk *walk, void *items, uint32_t *capacity, uint32_t *head, uint32_t count,
                        size_t item_bytes);

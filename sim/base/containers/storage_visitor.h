/* Copying, measuring, trimming and freeing a nest of containers, from one description of it.
 *
 * A type that owns containers has one `..._walk` function that names each of them, outer ones
 * before those inside their items. To copy a value, assign it and walk the duplicate with
 * STORAGE_COPY, which gives every container storage of its own. */
#pragma once

#include "base/containers/array.h"

typedef enum {
    STORAGE_COPY,
    STORAGE_MEASURE,
    STORAGE_TRIM, /* gives back the room that a burst has left; items may move */
    STORAGE_FREE,
} StorageAction;

typedef struct {
    StorageAction action;
    size_t size_bytes;     /* of all the storage walked so far */
    ARRAY(void *) to_free; /* outer storage is kept until the walk has been inside it */
} StorageVisitor;

#define visit_array(visitor, array)                                                                \
    ((void)((array)->items = visit_array_storage(visitor, (array)->items, &(array)->capacity,      \
                                                 (array)->count, sizeof *(array)->items)))

#define visit_ring(visitor, ring)                                                                  \
    ((void)((ring)->items =                                                                        \
                visit_ring_storage(visitor, (ring)->items, &(ring)->capacity, &(ring)->head,       \
                                   (ring)->count, sizeof *(ring)->items)))

#define visit_pool(visitor, pool)                                                                  \
    (visit_array(visitor, &(pool)->slots), visit_array(visitor, &(pool)->free_indices))

/* Ends every walk, and returns the size of what it covered. */
size_t storage_visitor_end(StorageVisitor *visitor);

/* The untyped halves of the macros above. */
void *visit_array_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t count,
                          size_t item_bytes);
void *visit_ring_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t *head,
                         uint32_t count, size_t item_bytes);

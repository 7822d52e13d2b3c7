/* Copies, measures, trims or frees nested containers, from one description of them.
 *
 * A type that owns containers has a `..._visit_storage` function that names each of them, outer
 * ones first. To copy a value, assign it and then visit the new value with STORAGE_COPY, which
 * gives every container its own storage. */
#pragma once

#include "base/containers/array.h"

typedef enum {
    STORAGE_COPY,
    STORAGE_MEASURE,
    STORAGE_TRIM, /* frees unused capacity, so items may move */
    STORAGE_FREE,
} StorageAction;

typedef struct {
    StorageAction action;
    size_t size_bytes;     /* of all the storage visited so far */
    ARRAY(void *) to_free; /* freed at the end, because inner containers are stored in it */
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

/* Call this at the end of every visit. It returns the size of the visited storage. */
size_t storage_visitor_end(StorageVisitor *visitor);

/* Only the macros above and SequenceMap call these. */
void *visit_array_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t count,
                          size_t item_bytes);
void *visit_ring_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t *head,
                         uint32_t count, size_t item_bytes);

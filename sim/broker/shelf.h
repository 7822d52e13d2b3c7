/* Entries that come off in order of a rank, and within a rank in order of arrival. A zeroed shelf
 * is empty and ready for use. */
#pragma once

#include "base/heap.h"
#include "base/pool.h"
#include "base/walk.h"
#include "broker/entry.h"

typedef struct {
    Heap order; /* `at_us` is the rank, and `subject` a slot of `entries` */
    POOL(Entry) entries;
} Shelf;

void shelf_put(Shelf *shelf, int64_t rank, const Entry *entry);

/* For these the shelf is not empty. */
Entry shelf_take(Shelf *shelf);

static inline const Entry *shelf_front(const Shelf *shelf) {
    return pool_at(&shelf->entries, shelf->order.items[0].subject);
}

/* A new shelf with only the first entries, made without reading the rest. The caller frees it. */
Shelf shelf_preview(const Shelf *shelf, uint32_t limit);

void shelf_walk(Shelf *shelf, Walk *walk);
void shelf_free(Shelf *shelf);

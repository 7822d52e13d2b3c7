/* A table of equal items by index, which takes memory only around the indices that have been
 * touched, and never doubles as a whole. A zeroed table is empty and ready for use, and its items
 * begin zeroed. It owns them; touching one may move the others. */
#pragma once

#include <stdbool.h>

#include "base/walk.h"

enum {
    PAGE_ITEMS = 4096
};

typedef ARRAY(char) PagedBytes;
typedef ARRAY(PagedBytes) Paged;

static inline bool paged_has(const Paged *table, uint32_t index, size_t item_bytes) {
    const uint32_t page = index / PAGE_ITEMS;
    return page < table->count && index % PAGE_ITEMS * item_bytes < table->items[page].count;
}

/* An item that has been touched. */
static inline void *paged_at(const Paged *table, uint32_t index, size_t item_bytes) {
    return table->items[index / PAGE_ITEMS].items + index % PAGE_ITEMS * item_bytes;
}

/* NULL stands for an item that is still zeroed. */
static inline void *paged_find(const Paged *table, uint32_t index, size_t item_bytes) {
    return paged_has(table, index, item_bytes) ? paged_at(table, index, item_bytes) : NULL;
}

/* Whether nothing has been touched in the page of that item. */
static inline bool paged_blank(const Paged *table, uint32_t index) {
    return index / PAGE_ITEMS >= table->count || table->items[index / PAGE_ITEMS].count == 0;
}

COLD void *paged_extend(Paged *table, uint32_t index, size_t item_bytes);

static inline void *paged_touch(Paged *table, uint32_t index, size_t item_bytes) {
    return paged_has(table, index, item_bytes) ? paged_at(table, index, item_bytes)
                                               : paged_extend(table, index, item_bytes);
}

void paged_walk(Paged *table, Walk *walk);

/* Folds every byte into `hash`, so the items must have no padding. */
uint64_t paged_hash(uint64_t hash, const Paged *table);

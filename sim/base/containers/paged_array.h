/* A sparse array. It is stored in pages, so it takes memory only near the indices that are used,
 * and it never doubles as a whole. A zeroed array is empty, and its items begin zeroed. It owns
 * them, and adding one may move the others. */
#pragma once

#include <stdbool.h>

#include "base/containers/storage_visitor.h"

enum {
    PAGE_ITEMS = 4096
};

typedef ARRAY(char) PageBytes;
typedef ARRAY(PageBytes) PagedArray;

static inline bool paged_array_has(const PagedArray *table, uint32_t index, size_t item_bytes) {
    const uint32_t page = index / PAGE_ITEMS;
    return page < table->count && index % PAGE_ITEMS * item_bytes < table->items[page].count;
}

/* The item must have been added. */
static inline void *paged_array_at(const PagedArray *table, uint32_t index, size_t item_bytes) {
    return table->items[index / PAGE_ITEMS].items + index % PAGE_ITEMS * item_bytes;
}

/* Returns NULL for an item that has no memory yet, and so counts as zeroed. */
static inline void *paged_array_find(const PagedArray *table, uint32_t index, size_t item_bytes) {
    return paged_array_has(table, index, item_bytes) ? paged_array_at(table, index, item_bytes)
                                                     : NULL;
}

/* Whether the page of that item has no memory yet. */
static inline bool paged_array_page_is_empty(const PagedArray *table, uint32_t index) {
    return index / PAGE_ITEMS >= table->count || table->items[index / PAGE_ITEMS].count == 0;
}

COLD void *paged_array_extend(PagedArray *table, uint32_t index, size_t item_bytes);

static inline void *paged_array_get_or_add(PagedArray *table, uint32_t index, size_t item_bytes) {
    return paged_array_has(table, index, item_bytes) ? paged_array_at(table, index, item_bytes)
                                                     : paged_array_extend(table, index, item_bytes);
}

void paged_array_visit_storage(PagedArray *table, StorageVisitor *visitor);

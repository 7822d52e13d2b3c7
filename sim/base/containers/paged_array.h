/* A table of equal items by index, which takes memory only around the indices that have been
 * touched, and never doubles as a whole. A zeroed table is empty and ready for use, and its items
 * begin zeroed. It owns them; touching one may move the others. */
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

/* An item that has been touched. */
static inline void *paged_array_at(const PagedArray *table, uint32_t index, size_t item_bytes) {
    return table->items[index / PAGE_ITEMS].items + index % PAGE_ITEMS * item_bytes;
}

/* NULL stands for an item that is still zeroed. */
static inline void *paged_array_find(const PagedArray *table, uint32_t index, size_t item_bytes) {
    return paged_array_has(table, index, item_bytes) ? paged_array_at(table, index, item_bytes)
                                                     : NULL;
}

/* Whether nothing has been touched in the page of that item. */
static inline bool paged_array_page_is_empty(const PagedArray *table, uint32_t index) {
    return index / PAGE_ITEMS >= table->count || table->items[index / PAGE_ITEMS].count == 0;
}

COLD void *paged_array_extend(PagedArray *table, uint32_t index, size_t item_bytes);

static inline void *paged_array_get_or_add(PagedArray *table, uint32_t index, size_t item_bytes) {
    return paged_array_has(table, index, item_bytes) ? paged_array_at(table, index, item_bytes)
                                                     : paged_array_extend(table, index, item_bytes);
}

void paged_array_visit_storage(PagedArray *table, StorageVisitor *visitor);

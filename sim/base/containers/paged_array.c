#include "base/containers/paged_array.h"

void *paged_array_extend(PagedArray *table, uint32_t index, size_t item_bytes) {
    const uint32_t number = index / PAGE_ITEMS;
    if (number >= table->count) {
        array_resize(table, number + 1);
    }
    const bool dense = number > 0 && table->items[number - 1].count == PAGE_ITEMS * item_bytes;
    uint32_t items = dense ? PAGE_ITEMS : 4;
    while (items <= index % PAGE_ITEMS) {
        items *= 2;
    }
    array_resize(&table->items[number], items * (uint32_t)item_bytes);
    return paged_array_find(table, index, item_bytes);
}

void paged_array_visit_storage(PagedArray *table, StorageVisitor *visitor) {
    visit_array(visitor, table);
    ARRAY_EACH (PageBytes, page, table) {
        visit_array(visitor, page);
    }
}

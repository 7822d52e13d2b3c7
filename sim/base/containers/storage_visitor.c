#include "base/containers/storage_visitor.h"

#include <stdbool.h>
#include <string.h>

#include "base/min_max.h"

enum {
    SMALL_STORAGE_BYTES = 2048
};

/* The copy is only as large as its items need, and starts at its first item. */
static void *copy_items(const char *items, uint32_t *capacity, uint32_t head, uint32_t count,
                        size_t item_bytes) {
    if (count == 0) {
        *capacity = 0;
        return NULL;
    }
    const size_t before_wrap = MIN(count, *capacity - head);
    char *copy = array_grow(NULL, capacity, count, item_bytes);
    memcpy(copy, items + head * item_bytes, before_wrap * item_bytes);
    memcpy(copy + before_wrap * item_bytes, items, (count - before_wrap) * item_bytes);
    return copy;
}

void *visit_ring_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t *head,
                         uint32_t count, size_t item_bytes) {
    visitor->size_bytes += count * item_bytes;
    const bool trims = visitor->action == STORAGE_TRIM && count < *capacity / 4 &&
                       *capacity * item_bytes > SMALL_STORAGE_BYTES;
    if (trims || (visitor->action == STORAGE_FREE && items)) {
        array_push(&visitor->to_free, items);
    }
    if (trims || visitor->action == STORAGE_COPY) {
        items = copy_items(items, capacity, *head, count, item_bytes);
        *head = 0;
    }
    return items;
}

void *visit_array_storage(StorageVisitor *visitor, void *items, uint32_t *capacity, uint32_t count,
                          size_t item_bytes) {
    uint32_t head = 0;
    return visit_ring_storage(visitor, items, capacity, &head, count, item_bytes);
}

size_t storage_visitor_end(StorageVisitor *visitor) {
    ARRAY_EACH (void *, storage, &visitor->to_free) {
        free(*storage);
    }
    array_free(&visitor->to_free);
    return visitor->size_bytes;
}

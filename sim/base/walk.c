#include "base/walk.h"

#include <stdbool.h>
#include <string.h>

#include "base/number.h"

enum {
    SMALL_STORAGE_BYTES = 2048
};

/* The copy is only as large as its items need, and starts at its first item. */
static void *detach(const char *items, uint32_t *capacity, uint32_t head, uint32_t count,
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

void *walk_ring_storage(Walk *walk, void *items, uint32_t *capacity, uint32_t *head, uint32_t count,
                        size_t item_bytes) {
    walk->size_bytes += count * item_bytes;
    const bool trims = walk->action == WALK_TRIM && count < *capacity / 4 &&
                       *capacity * item_bytes > SMALL_STORAGE_BYTES;
    if (trims || (walk->action == WALK_FREE && items)) {
        array_push(&walk->doomed, items);
    }
    if (trims || walk->action == WALK_DETACH) {
        items = detach(items, capacity, *head, count, item_bytes);
        *head = 0;
    }
    return items;
}

void *walk_storage(Walk *walk, void *items, uint32_t *capacity, uint32_t count, size_t item_bytes) {
    uint32_t head = 0;
    return walk_ring_storage(walk, items, capacity, &head, count, item_bytes);
}

size_t walk_end(Walk *walk) {
    ARRAY_EACH (void *, storage, &walk->doomed) {
        free(*storage);
    }
    array_free(&walk->doomed);
    return walk->size_bytes;
}

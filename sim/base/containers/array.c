#include "base/containers/array.h"

#include <assert.h>
#include <string.h>

#include "base/containers/ring.h"
#include "base/memory.h"

enum {
    FIRST_CAPACITY = 4
};

/* Capacities are powers of two, which lets a ring wrap with a mask. */
void *array_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_bytes) {
    assert(wanted <= UINT32_MAX / 2);
    uint32_t grown = FIRST_CAPACITY;
    while (grown < wanted) {
        grown *= 2;
    }
    *capacity = grown;
    return memory_resize(items, grown * item_bytes);
}

void array_set_count(void *items, uint32_t *count, uint32_t wanted, size_t item_bytes) {
    if (wanted > *count) {
        memset((char *)items + *count * item_bytes, 0, (wanted - *count) * item_bytes);
    }
    *count = wanted;
}

void array_close_gap(void *items, uint32_t *count, uint32_t index, size_t item_bytes) {
    assert(index < *count);
    char *gap = (char *)items + index * item_bytes;
    *count -= 1;
    memmove(gap, gap + item_bytes, (*count - index) * item_bytes);
}

void *ring_grow(void *items, uint32_t *capacity, uint32_t head, size_t item_bytes) {
    const uint32_t count = *capacity;
    char *grown = array_grow(items, capacity, count + 1, item_bytes);
    /* The items before the head had wrapped around; now they follow the old end. */
    memcpy(grown + count * item_bytes, grown, head * item_bytes);
    return grown;
}

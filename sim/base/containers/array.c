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

/* `spare` has room for half of the items. */
static void merge_sort(char *items, size_t count, size_t item_bytes,
                       int (*compare)(const void *, const void *), char *spare) {
    if (count < 2) {
        return;
    }
    const size_t half_bytes = count / 2 * item_bytes;
    const char *end = items + count * item_bytes;
    merge_sort(items, count / 2, item_bytes, compare, spare);
    merge_sort(items + half_bytes, count - count / 2, item_bytes, compare, spare);
    memcpy(spare, items, half_bytes);
    const char *right = items + half_bytes;
    for (const char *left = spare; left < spare + half_bytes; items += item_bytes) {
        const char **least = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(items, *least, item_bytes);
        *least += item_bytes;
    }
}

void stable_sort(void *items, size_t count, size_t item_bytes,
                 int (*compare)(const void *, const void *)) {
    if (count > 1) {
        char *spare = memory_resize(NULL, count / 2 * item_bytes);
        merge_sort(items, count, item_bytes, compare, spare);
        free(spare);
    }
}

#include "base/containers/ring.h"

#include <string.h>

void *ring_grow(void *items, uint32_t *capacity, uint32_t head, size_t item_bytes) {
    const uint32_t count = *capacity;
    char *grown = array_grow(items, capacity, count + 1, item_bytes);
    /* The items before the head had wrapped around; now they follow the old end. */
    memcpy(grown + count * item_bytes, grown, head * item_bytes);
    return grown;
}

#include "base/containers/sequence_map.h"

#include <string.h>

#include "base/containers/ring.h"
#include "base/min_max.h"

static SequenceKey *key_at(const SequenceMap *map, uint32_t position, size_t item_bytes) {
    return sequence_map_at(map, position, item_bytes);
}

/* Each number is at least one higher than the one before, which narrows the binary search. The
 * first probe finds any item that was added since gaps were last closed. */
uint32_t sequence_map_position(const SequenceMap *map, uint64_t number, size_t item_bytes) {
    if (map->length == 0 || number <= key_at(map, 0, item_bytes)->number) {
        return 0;
    }
    const uint32_t last = map->length - 1;
    const uint32_t highest = key_at(map, last, item_bytes)->number;
    if (number > highest) {
        return map->length;
    }
    uint32_t low = last - (uint32_t)MIN(highest - number, last);
    uint32_t high = (uint32_t)MIN(number - key_at(map, 0, item_bytes)->number, last);
    for (uint32_t probe = low; low < high; probe = (low + high) / 2) {
        if (key_at(map, probe, item_bytes)->number < number) {
            low = probe + 1;
        } else {
            high = probe;
        }
    }
    return low;
}

void *sequence_map_search(const SequenceMap *map, uint64_t number, size_t item_bytes) {
    const uint32_t position = sequence_map_position(map, number, item_bytes);
    SequenceKey *key = position < map->length ? key_at(map, position, item_bytes) : NULL;
    return key && key->number == number && !key->gone ? key : NULL;
}

void sequence_map_close_gaps(SequenceMap *map, uint32_t from, size_t item_bytes) {
    uint32_t kept = from;
    for (uint32_t i = from; i < map->length; i++) {
        if (!key_at(map, i, item_bytes)->gone) {
            memmove(key_at(map, kept++, item_bytes), key_at(map, i, item_bytes), item_bytes);
        }
    }
    map->gaps -= map->length - kept;
    map->length = kept;
}

void sequence_map_make_room(SequenceMap *map, size_t item_bytes) {
    if (map->gaps > map->length / 4) {
        sequence_map_close_gaps(map, 0, item_bytes);
    } else {
        map->items = ring_grow(map->items, &map->capacity, map->head, item_bytes);
    }
}

void sequence_map_drop_gaps(SequenceMap *map, size_t item_bytes) {
    while (map->gaps > 0 && key_at(map, 0, item_bytes)->gone) {
        sequence_map_drop_front(map);
        map->gaps--;
    }
}

void sequence_map_visit_storage(SequenceMap *map, StorageVisitor *visitor, size_t item_bytes) {
    if (visitor->action == STORAGE_TRIM && sequence_map_count(map) < map->length / 16) {
        sequence_map_close_gaps(map, 0, item_bytes);
    }
    map->items = visit_ring_storage(visitor, map->items, &map->capacity, &map->head, map->length,
                                    item_bytes);
}

void sequence_map_free(SequenceMap *map) {
    free(map->items);
    *map = (SequenceMap){0};
}

/* A map from sequence numbers, such as delivery tags, to items. Items are added in rising order and
 * removed in any order. A search takes logarithmic time at worst, and an old item does not keep the
 * memory of later ones. A zeroed map is empty. It owns its items; a reserve may move them. */
#pragma once

#include <stdbool.h>

#include "base/containers/storage_visitor.h"

/* The first member of every item. */
typedef struct {
    uint32_t number;
    bool gone;
} SequenceKey;

/* A ring in which a removed item leaves a gap. The first item is never a gap. */
typedef struct {
    char *items;
    uint32_t length;
    uint32_t capacity;
    uint32_t head;
    uint32_t gaps;
} SequenceMap;

static inline uint32_t sequence_map_count(const SequenceMap *map) {
    return map->length - map->gaps;
}

/* The item, or the gap, that is `position` places from the front. */
static inline void *sequence_map_at(const SequenceMap *map, uint32_t position, size_t item_bytes) {
    return map->items + ((map->head + position) & (map->capacity - 1)) * item_bytes;
}

/* The map must not be empty. */
static inline void *sequence_map_front(const SequenceMap *map, size_t item_bytes) {
    return map->items + map->head * item_bytes;
}

/* The position of that number, or else of the first higher one. It is `length` if there is none. */
NOINLINE uint32_t sequence_map_position(const SequenceMap *map, uint64_t number, size_t item_bytes);

/* Moves the items from that position on, so that no gap is left among them. */
void sequence_map_close_gaps(SequenceMap *map, uint32_t from, size_t item_bytes);

/* Only the inline functions below call these. */
NOINLINE void sequence_map_make_room(SequenceMap *map, size_t item_bytes);
NOINLINE void *sequence_map_search(const SequenceMap *map, uint64_t number, size_t item_bytes);
NOINLINE void sequence_map_drop_gaps(SequenceMap *map, size_t item_bytes);

/* Returns room for the next item. It is valid until the next reserve, even if it is not added. */
static inline void *sequence_map_reserve(SequenceMap *map, size_t item_bytes) {
    if (map->length == map->capacity) {
        sequence_map_make_room(map, item_bytes);
    }
    return sequence_map_at(map, map->length, item_bytes);
}

/* Adds the reserved item. Its number must be higher than all the others. */
static inline void sequence_map_add(SequenceMap *map, SequenceKey *item, uint32_t number) {
    item->number = number;
    item->gone = false;
    map->length++;
}

/* Returns NULL if the map has no such item. */
static inline void *sequence_map_find(const SequenceMap *map, uint64_t number, size_t item_bytes) {
    if (map->length > 0 && ((SequenceKey *)sequence_map_front(map, item_bytes))->number == number) {
        return sequence_map_front(map, item_bytes);
    }
    return sequence_map_search(map, number, item_bytes);
}

static inline void sequence_map_drop_front(SequenceMap *map) {
    map->head = (map->head + 1) & (map->capacity - 1);
    map->length--;
}

/* No item moves, and the removed one can still be read until the next reserve. */
static inline void sequence_map_remove(SequenceMap *map, SequenceKey *key, size_t item_bytes) {
    if (key != sequence_map_front(map, item_bytes)) {
        key->gone = true;
        map->gaps++;
        return;
    }
    sequence_map_drop_front(map);
    if (map->gaps > 0) {
        sequence_map_drop_gaps(map, item_bytes);
    }
}

void sequence_map_visit_storage(SequenceMap *map, StorageVisitor *visitor, size_t item_bytes);
void sequence_map_free(SequenceMap *map);

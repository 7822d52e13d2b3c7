/* Equal items under rising numbers, any of which may leave. Finding one takes logarithmic time at
 * worst, and one that never leaves keeps no memory alive for those after it. A zeroed series is
 * empty and ready for use. It owns its items; drafting one may move the others. */
#pragma once

#include <stdbool.h>

#include "base/containers/storage_visitor.h"

/* The first member of every item. */
typedef struct {
    uint32_t number;
    bool gone;
} SequenceKey;

/* A ring, in which an item that has left is a gap. The first is never one. */
typedef struct {
    char *items;
    uint32_t length;
    uint32_t capacity;
    uint32_t head;
    uint32_t gaps;
} SequenceMap;

static inline uint32_t sequence_map_count(const SequenceMap *series) {
    return series->length - series->gaps;
}

/* The item, or the gap, that is `position` places from the front. */
static inline void *sequence_map_at(const SequenceMap *series, uint32_t position,
                                    size_t item_bytes) {
    return series->items + ((series->head + position) & (series->capacity - 1)) * item_bytes;
}

/* The series is not empty. */
static inline void *sequence_map_front(const SequenceMap *series, size_t item_bytes) {
    return series->items + series->head * item_bytes;
}

/* The position of that number, or else of the first above it; `length` if there is none. */
NOINLINE uint32_t sequence_map_position(const SequenceMap *series, uint64_t number,
                                        size_t item_bytes);

/* Moves the items from that position on, so that no gap is left among them. */
void sequence_map_close_gaps(SequenceMap *series, uint32_t from, size_t item_bytes);

/* The longer halves of the functions below. */
NOINLINE void sequence_map_make_room(SequenceMap *series, size_t item_bytes);
NOINLINE void *sequence_map_search(const SequenceMap *series, uint64_t number, size_t item_bytes);
NOINLINE void sequence_map_drop_gaps(SequenceMap *series, size_t item_bytes);

/* Room for the next item. Whether or not it is then added, it lasts until the next draft. */
static inline void *sequence_map_reserve(SequenceMap *series, size_t item_bytes) {
    if (series->length == series->capacity) {
        sequence_map_make_room(series, item_bytes);
    }
    return sequence_map_at(series, series->length, item_bytes);
}

/* Adds the draft, under a number that is above all the others. */
static inline void sequence_map_add(SequenceMap *series, SequenceKey *draft, uint32_t number) {
    draft->number = number;
    draft->gone = false;
    series->length++;
}

/* NULL if it is not there. */
static inline void *sequence_map_find(const SequenceMap *series, uint64_t number,
                                      size_t item_bytes) {
    if (series->length > 0 &&
        ((SequenceKey *)sequence_map_front(series, item_bytes))->number == number) {
        return sequence_map_front(series, item_bytes);
    }
    return sequence_map_search(series, number, item_bytes);
}

static inline void sequence_map_drop_front(SequenceMap *series) {
    series->head = (series->head + 1) & (series->capacity - 1);
    series->length--;
}

/* No item moves, and this one can still be read until the next draft. */
static inline void sequence_map_remove(SequenceMap *series, SequenceKey *key, size_t item_bytes) {
    if (key != sequence_map_front(series, item_bytes)) {
        key->gone = true;
        series->gaps++;
        return;
    }
    sequence_map_drop_front(series);
    if (series->gaps > 0) {
        sequence_map_drop_gaps(series, item_bytes);
    }
}

void sequence_map_visit_storage(SequenceMap *series, StorageVisitor *visitor, size_t item_bytes);
void sequence_map_free(SequenceMap *series);

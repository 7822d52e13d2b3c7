/* Equal items under rising numbers, any of which may leave. Finding one takes logarithmic time at
 * worst, and one that never leaves keeps no memory alive for those after it. A zeroed series is
 * empty and ready for use. It owns its items; drafting one may move the others. */
#pragma once

#include <stdbool.h>

#include "base/walk.h"

/* The first member of every item. */
typedef struct {
    uint32_t number;
    bool gone;
} Serial;

/* A ring, in which an item that has left is a gap. The first is never one. */
typedef struct {
    char *items;
    uint32_t length;
    uint32_t capacity;
    uint32_t head;
    uint32_t gaps;
} Series;

static inline uint32_t series_count(const Series *series) {
    return series->length - series->gaps;
}

/* The item, or the gap, that is `position` places from the front. */
static inline void *series_at(const Series *series, uint32_t position, size_t item_bytes) {
    return series->items + ((series->head + position) & (series->capacity - 1)) * item_bytes;
}

/* The series is not empty. */
static inline void *series_front(const Series *series, size_t item_bytes) {
    return series->items + series->head * item_bytes;
}

/* The position of that number, or else of the first above it; `length` if there is none. */
NOINLINE uint32_t series_position(const Series *series, uint64_t number, size_t item_bytes);

/* Moves the items from that position on, so that no gap is left among them. */
void series_close_gaps(Series *series, uint32_t from, size_t item_bytes);

/* The longer halves of the functions below. */
NOINLINE void series_make_room(Series *series, size_t item_bytes);
NOINLINE void *series_search(const Series *series, uint64_t number, size_t item_bytes);
NOINLINE void series_drop_gaps(Series *series, size_t item_bytes);

/* Room for the next item. Whether or not it is then added, it lasts until the next draft. */
static inline void *series_draft(Series *series, size_t item_bytes) {
    if (series->length == series->capacity) {
        series_make_room(series, item_bytes);
    }
    return series_at(series, series->length, item_bytes);
}

/* Adds the draft, under a number that is above all the others. */
static inline void series_add(Series *series, Serial *draft, uint32_t number) {
    draft->number = number;
    draft->gone = false;
    series->length++;
}

/* NULL if it is not there. */
static inline void *series_find(const Series *series, uint64_t number, size_t item_bytes) {
    if (series->length > 0 && ((Serial *)series_front(series, item_bytes))->number == number) {
        return series_front(series, item_bytes);
    }
    return series_search(series, number, item_bytes);
}

static inline void series_drop_front(Series *series) {
    series->head = (series->head + 1) & (series->capacity - 1);
    series->length--;
}

/* No item moves, and this one can still be read until the next draft. */
static inline void series_remove(Series *series, Serial *serial, size_t item_bytes) {
    if (serial != series_front(series, item_bytes)) {
        serial->gone = true;
        series->gaps++;
        return;
    }
    series_drop_front(series);
    if (series->gaps > 0) {
        series_drop_gaps(series, item_bytes);
    }
}

void series_walk(Series *series, Walk *walk, size_t item_bytes);
void series_free(Series *series);

#include "base/series.h"

#include <string.h>

#include "base/number.h"
#include "base/ring.h"

static Serial *serial_at(const Series *series, uint32_t position, size_t item_bytes) {
    return series_at(series, position, item_bytes);
}

/* Numbers rise by at least one, so only the gaps that have been closed leave room for doubt. The
 * first look finds any item that has come since. */
uint32_t series_position(const Series *series, uint64_t number, size_t item_bytes) {
    if (series->length == 0 || number <= serial_at(series, 0, item_bytes)->number) {
        return 0;
    }
    const uint32_t last = series->length - 1;
    const uint32_t highest = serial_at(series, last, item_bytes)->number;
    if (number > highest) {
        return series->length;
    }
    uint32_t low = last - (uint32_t)MIN(highest - number, last);
    uint32_t high = (uint32_t)MIN(number - serial_at(series, 0, item_bytes)->number, last);
    for (uint32_t probe = low; low < high; probe = (low + high) / 2) {
        if (serial_at(series, probe, item_bytes)->number < number) {
            low = probe + 1;
        } else {
            high = probe;
        }
    }
    return low;
}

void *series_search(const Series *series, uint64_t number, size_t item_bytes) {
    const uint32_t position = series_position(series, number, item_bytes);
    Serial *serial = position < series->length ? serial_at(series, position, item_bytes) : NULL;
    return serial && serial->number == number && !serial->gone ? serial : NULL;
}

void series_close_gaps(Series *series, uint32_t from, size_t item_bytes) {
    uint32_t kept = from;
    for (uint32_t i = from; i < series->length; i++) {
        if (!serial_at(series, i, item_bytes)->gone) {
            memmove(serial_at(series, kept++, item_bytes), serial_at(series, i, item_bytes),
                    item_bytes);
        }
    }
    series->gaps -= series->length - kept;
    series->length = kept;
}

void series_make_room(Series *series, size_t item_bytes) {
    if (series->gaps > series->length / 4) {
        series_close_gaps(series, 0, item_bytes);
    } else {
        series->items = ring_grow(series->items, &series->capacity, series->head, item_bytes);
    }
}

void series_drop_gaps(Series *series, size_t item_bytes) {
    while (series->gaps > 0 && serial_at(series, 0, item_bytes)->gone) {
        series_drop_front(series);
        series->gaps--;
    }
}

void series_walk(Series *series, Walk *walk, size_t item_bytes) {
    if (walk->action == WALK_TRIM && series_count(series) < series->length / 16) {
        series_close_gaps(series, 0, item_bytes);
    }
    series->items = walk_ring_storage(walk, series->items, &series->capacity, &series->head,
                                      series->length, item_bytes);
}

void series_free(Series *series) {
    free(series->items);
    *series = (Series){0};
}

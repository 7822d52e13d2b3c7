#include "base/containers/sequence_map.h"

#include <string.h>

#include "base/containers/ring.h"
#include "base/min_max.h"

static SequenceKey *serial_at(const SequenceMap *series, uint32_t position, size_t item_bytes) {
    return sequence_map_at(series, position, item_bytes);
}

/* Numbers rise by at least one, so only the gaps that have been closed leave room for doubt. The
 * first look finds any item that has come since. */
uint32_t sequence_map_position(const SequenceMap *series, uint64_t number, size_t item_bytes) {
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

void *sequence_map_search(const SequenceMap *series, uint64_t number, size_t item_bytes) {
    const uint32_t position = sequence_map_position(series, number, item_bytes);
    SequenceKey *key = position < series->length ? serial_at(series, position, item_bytes) : NULL;
    return key && key->number == number && !key->gone ? key : NULL;
}

void sequence_map_close_gaps(SequenceMap *series, uint32_t from, size_t item_bytes) {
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

void sequence_map_make_room(SequenceMap *series, size_t item_bytes) {
    if (series->gaps > series->length / 4) {
        sequence_map_close_gaps(series, 0, item_bytes);
    } else {
        series->items = ring_grow(series->items, &series->capacity, series->head, item_bytes);
    }
}

void sequence_map_drop_gaps(SequenceMap *series, size_t item_bytes) {
    while (series->gaps > 0 && serial_at(series, 0, item_bytes)->gone) {
        sequence_map_drop_front(series);
        series->gaps--;
    }
}

void sequence_map_visit_storage(SequenceMap *series, StorageVisitor *visitor, size_t item_bytes) {
    if (visitor->action == STORAGE_TRIM && sequence_map_count(series) < series->length / 16) {
        sequence_map_close_gaps(series, 0, item_bytes);
    }
    series->items = visit_ring_storage(visitor, series->items, &series->capacity, &series->head,
                                       series->length, item_bytes);
}

void sequence_map_free(SequenceMap *series) {
    free(series->items);
    *series = (SequenceMap){0};
}

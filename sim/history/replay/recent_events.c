#include "history/replay/recent_events.h"

#include <string.h>

enum {
    USUAL_RECORDS = 1 << 13
};

void recent_events_restart(RecentEvents *recent, EventNumber before) {
    recent->before = before;
    recent->records.count = recent->starts.count = 0;
}

static void drop_older_half(RecentEvents *recent) {
    const uint32_t events = recent->starts.count / 2;
    const uint32_t records = recent->starts.items[events];
    recent->before += events;
    recent->starts.count -= events;
    for (uint32_t i = 0; i < recent->starts.count; i++) {
        recent->starts.items[i] = recent->starts.items[i + events] - records;
    }
    recent->records.count -= records;
    memmove(recent->records.items, recent->records.items + records,
            recent->records.count * sizeof *recent->records.items);
}

void recent_events_add(RecentEvents *recent, RecordSlice records) {
    if (recent->records.count > USUAL_RECORDS && recent->starts.count > 2 * RECENT_EVENTS) {
        drop_older_half(recent);
    }
    array_push(&recent->starts, recent->records.count);
    ARRAY_EACH (const EventRecord, record, &records) {
        array_push(&recent->records, *record);
    }
}

RecordSlice recent_events_find(const RecentEvents *recent, EventNumber event) {
    if (!recent_events_has(recent, event)) {
        return (RecordSlice){0};
    }
    const uint32_t *start = &recent->starts.items[event - recent->before - 1];
    const uint32_t end = event == recent_events_last(recent) ? recent->records.count : start[1];
    return (RecordSlice){recent->records.items + *start, end - *start};
}

void recent_events_free(RecentEvents *recent) {
    array_free(&recent->records);
    array_free(&recent->starts);
}

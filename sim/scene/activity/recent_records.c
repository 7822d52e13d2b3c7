#include "scene/activity/recent_records.h"

#include "base/min_max.h"

enum {
    MAX_RECENT_EVENTS = 200,
    MAX_RECENT_RECORDS = 1200,
};

void recent_records_add(EventRecords *out, History *history, EventNumber event) {
    const RecordSlice records = history_sample_records(history, event);
    for (uint32_t i = 0; i < MIN(records.count, MAX_RECORDS_OF_EVENT); i++) {
        array_push(out, records.items[i]);
    }
}

void recent_records_read(EventRecords *out, History *history) {
    const EventNumber moment = world_events(history_world(history));
    const EventNumber oldest = history_recent_after(history);
    EventNumber after = moment;
    for (uint32_t count = 0;
         after > oldest && moment - after < MAX_RECENT_EVENTS && count < MAX_RECENT_RECORDS;
         after--) {
        const RecordSlice records = history_sample_records(history, after);
        count += MIN(records.count, MAX_RECORDS_OF_EVENT);
    }
    out->count = 0;
    for (EventNumber event = after + 1; event <= moment; event++) {
        recent_records_add(out, history, event);
    }
}

RecordSlice last_event_of(RecordSlice records) {
    uint32_t first = records.count;
    while (first > 0 && records.items[first - 1].event == array_last(&records)->event) {
        first--;
    }
    return first ? (RecordSlice){records.items + first, records.count - first} : records;
}

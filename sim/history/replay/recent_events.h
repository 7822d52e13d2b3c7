/* The records of a stretch of consecutive events. As it grows, its oldest are dropped. */
#pragma once

#include "history/replay/event_filter.h"

enum {
    RECENT_EVENTS = 512,     /* at least this many stay: a log looks backward */
    RECENT_PAST_EVENTS = 448 /* of them, those that must lie before the present */
};

/* Zeroed, it is empty and begins after moment 0. It owns its arrays. */
typedef struct {
    EventNumber before; /* the moment that it begins after */
    EventRecords records;
    ARRAY(uint32_t) starts; /* where each event's records begin */
} RecentEvents;

static inline EventNumber recent_events_last(const RecentEvents *recent) {
    return recent->before + recent->starts.count;
}

static inline bool recent_events_has(const RecentEvents *recent, EventNumber event) {
    return event > recent->before && event <= recent_events_last(recent);
}

void recent_events_restart(RecentEvents *recent, EventNumber before);

/* Copies the records of the event after the last. */
void recent_events_add(RecentEvents *recent, RecordSlice records);

/* Empty unless it has that event. Valid until it next changes. */
RecordSlice recent_events_find(const RecentEvents *recent, EventNumber event);

void recent_events_free(RecentEvents *recent);

/* The records of a stretch of consecutive events. As it grows, its oldest are dropped. */
#pragma once

#include "history/landmark.h"

enum {
    RECENT_EVENTS = 512,  /* at least this many stay: a log looks backward */
    RECALLED_EVENTS = 448 /* of them, those that must lie before the present */
};

/* Zeroed, it is empty and begins after moment 0. It owns its arrays. */
typedef struct {
    EventNumber before; /* the moment that it begins after */
    Records records;
    ARRAY(uint32_t) starts; /* where each event's records begin */
} Recent;

static inline EventNumber recent_last(const Recent *recent) {
    return recent->before + recent->starts.count;
}

static inline bool recent_has(const Recent *recent, EventNumber event) {
    return event > recent->before && event <= recent_last(recent);
}

void recent_restart(Recent *recent, EventNumber before);

/* Copies the records of the event after the last. */
void recent_add(Recent *recent, RecordSlice records);

/* Empty unless it has that event. Valid until it next changes. */
RecordSlice recent_find(const Recent *recent, EventNumber event);

void recent_free(Recent *recent);

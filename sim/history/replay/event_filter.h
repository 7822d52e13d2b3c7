/* The kinds of event that the chart marks and that a debugger can jump to. */
#pragma once

#include "world/view.h"

typedef SLICE(EventRecord) RecordSlice;

/* An event that has just run, with its records. */
typedef struct {
    RecordSlice records;
    bool lost_a_copy; /* world_lost_copy_count rose */
} WatchedEvent;

/* Runs the world's next event, whose records are appended to `sink` and stay there. */
WatchedEvent watch_event(World *world, EventRecords *sink);

typedef enum {
    FILTER_FAULT,   /* a fault other than a publish or a settlement; or any crash */
    FILTER_TIMEOUT, /* of an ack, a heartbeat, a handler or a confirm */
    FILTER_LOSS,
    FILTER_DUPLICATE,
    FILTER_TIMER, /* a timeout, or any timer of the broker's: a check, a TTL, a retry delay */
    FILTER_REDELIVERY,
    FILTER_MESSAGE, /* these three: any event that involves the one with `index` */
    FILTER_CLIENT,
    FILTER_QUEUE,
} EventFilterKind;

typedef struct {
    EventFilterKind kind;
    uint32_t index; /* a MessageId, ClientId or QueueId */
} EventFilter;

bool event_matches(WatchedEvent event, EventFilter filter);

/* The kinds of event that the chart marks and that a debugger can jump to. */
#pragma once

#include "world/view.h"

typedef SLICE(Record) RecordSlice;

/* An event as it is being watched. */
typedef struct {
    RecordSlice records;
    bool has_casualty; /* world_casualty_count rose */
} Event;

/* Runs the world's next event, whose records are appended to `sink` and stay there. */
Event watch_event(World *world, Records *sink);

typedef enum {
    LANDMARK_FAULT,   /* a fault other than a publish or a settlement; or any crash */
    LANDMARK_TIMEOUT, /* of an ack, a heartbeat, a handler or a confirm */
    LANDMARK_LOSS,
    LANDMARK_DUPLICATE,
    LANDMARK_TIMER, /* a timeout, or any timer of the broker's: a check, a TTL, a retry delay */
    LANDMARK_REDELIVERY,
    LANDMARK_MESSAGE, /* these three: any event that involves the one with `index` */
    LANDMARK_CLIENT,
    LANDMARK_QUEUE,
} LandmarkKind;

typedef struct {
    LandmarkKind kind;
    uint32_t index; /* a MessageId, ClientId or QueueId */
} Landmark;

bool event_is(Event event, Landmark landmark);

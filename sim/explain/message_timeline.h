/* One message's whole life, as the events that involve it. For its fate, see fate_summary.h. */
#pragma once

#include "explain/events/event_text.h"

enum {
    MAX_TIMELINE_EVENTS = 500
};

typedef struct {
    EventNumber event;
    Micros at_us;
    EventText sentence; /* only this message's part in the event */
} TimelineEvent;

/* Zero it but for `message`. It owns its events. */
typedef struct {
    MessageId message;
    ARRAY(TimelineEvent) events;
    uint64_t omitted; /* those after the first MAX_TIMELINE_EVENTS: a message may loop forever */
    const Content *content; /* as the broker last had it, with `x-death`; NULL if it never did */
    Delivery delivery;      /* the latest to reach a client; its `delivery_tag` is 0 if none has */
} MessageTimeline;

/* Give it the events of a run in order. It skips those that do not involve the message. */
void message_timeline_add(MessageTimeline *timeline, const World *world, const EventRecord *records,
                          uint32_t count);
void message_timeline_free(MessageTimeline *timeline);

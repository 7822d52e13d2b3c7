/* Events that move a whole backlog at once. Such an event has a record for each message, and takes
 * as long as thousands of others. So what is usually wanted of it is kept: its gist, its words, and
 * the world that it leaves. */
#pragma once

#include "history/replay/event_filter.h"

enum {
    BULK_EVENT_RECORDS = 8192, /* at least */
    BULK_EVENTS_BUDGET_BYTES = 64 << 20,
};

/* Puts an event into words, which mean nothing to a history, while all its records are at hand. */
typedef struct {
    void *(*tell)(const World *world, RecordSlice records);
    void (*forget)(void *text);
} EventDescriber;

typedef struct {
    EventNumber event;
    EventRecords sample_records; /* the first few records of each kind */
    void *text;                  /* NULL without a teller */
} BulkEvent;

/* Zeroed, it is empty and ready for use. It owns the first so many surges, and their worlds. */
typedef struct {
    EventDescriber describer;
    ARRAY(BulkEvent) kept;
    ARRAY(World *) worlds_after; /* the worlds after some of them, within the budget */
    size_t worlds_bytes;
} BulkEvents;

/* Call once for each moment, in order, with the event that led to it. */
void bulk_events_offer(BulkEvents *bulk, const World *world, RecordSlice records);

/* The world that a surge has left. It is copied if it is worth keeping. */
void bulk_events_offer_world(BulkEvents *bulk, const World *world);

/* NULL unless that event is kept. */
const BulkEvent *bulk_events_find(const BulkEvents *bulk, EventNumber event);

void bulk_events_free(BulkEvents *bulk);

/* A bulk event moves a whole backlog at once. It has a record for each message, and takes as long
 * as thousands of other events. To avoid replaying it, a history keeps a sample of its records, its
 * text, and the world after it. */
#pragma once

#include "history/replay/event_filter.h"

enum {
    BULK_EVENT_RECORDS = 8192, /* a bulk event has at least this many records */
    BULK_EVENTS_BUDGET_BYTES = 64 << 20,
};

/* Makes the text of an event while all its records exist. The history only stores that text. */
typedef struct {
    void *(*tell)(const World *world, RecordSlice records);
    void (*forget)(void *text);
} EventDescriber;

typedef struct {
    EventNumber event;
    EventRecords sample_records; /* the first few records of each kind */
    void *text;                  /* NULL if there is no describer */
} BulkEvent;

/* A zeroed value is empty. It owns the first MAX_BULK_EVENTS bulk events, and their worlds. */
typedef struct {
    EventDescriber describer;
    ARRAY(BulkEvent) kept;
    ARRAY(World *) worlds_after; /* the worlds after some of them, within the budget */
    size_t worlds_bytes;
} BulkEvents;

/* Call once for each moment, in order, with the event that led to it. */
void bulk_events_offer(BulkEvents *bulk, const World *world, RecordSlice records);

/* Offers the world after a bulk event. It is copied if it is worth keeping. */
void bulk_events_offer_world(BulkEvents *bulk, const World *world);

/* Returns NULL unless that event is a bulk event that was kept. */
const BulkEvent *bulk_events_find(const BulkEvents *bulk, EventNumber event);

void bulk_events_free(BulkEvents *bulk);

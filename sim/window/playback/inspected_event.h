/* The event that the inspector shows, and the event that caused it. Either may be far from the
 * present, so they are read once, a little in each tick. */
#pragma once

#include "history/history.h"

typedef struct {
    EventNumber event;
    EventRecords records; /* see history_sample_records; there are none if there is no such event */
    bool read;
} LoadedEvent;

/* Zeroed, it is empty and ready for use. It owns its records. */
typedef struct {
    const History *history;
    LoadedEvent chosen;
    LoadedEvent cause;
} InspectedEvent;

/* Returns whether both have been read. */
bool inspected_event_read_some(InspectedEvent *inspected, History *history, EventNumber event);
void inspected_event_free(InspectedEvent *inspected);

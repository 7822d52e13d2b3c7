/* The records of the latest events. They let a still picture show what has just happened. */
#pragma once

#include "history/history.h"

/* Replaces `out` with the records that lead up to the present, oldest first. Of an event that has
 * very many, it keeps only the first MAX_RECORDS_OF_EVENT. */
void recent_records_read(EventRecords *out, History *history);

/* Appends those of one more event. */
void recent_records_add(EventRecords *out, History *history, EventNumber event);

enum {
    MAX_RECORDS_OF_EVENT = 160
};

/* The records of the last event among `records`. */
RecordSlice last_event_of(RecordSlice records);

/* Events that move a whole backlog at once. Checkpoints are spaced by counting events, so a seek
 * would pay for such an event again and again; instead its records and its outcome are kept. */
#pragma once

#include "history/landmark.h"

typedef struct {
    Records records;
    World *after;
} Surge;

/* Zeroed, it is empty and ready for use. It owns its surges: the first few, within a budget. */
typedef struct {
    ARRAY(Surge) kept;
    size_t size_bytes;
} Surges;

/* Call once for each moment, in order, with the event that led to it. */
void surges_offer(Surges *surges, const World *world, RecordSlice records);

/* NULL unless that event is kept. */
const Surge *surges_find(const Surges *surges, EventNumber event);

void surges_free(Surges *surges);

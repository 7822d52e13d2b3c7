/* Events that move a whole backlog at once. Such an event has a record for each message, and takes
 * as long as thousands of others. So what is usually wanted of it is kept: its gist, its words, and
 * the world that it leaves. */
#pragma once

#include "history/landmark.h"

enum {
    SURGE_RECORDS = 8192, /* at least */
    SURGES_BUDGET_BYTES = 64 << 20,
};

/* Puts an event into words, which mean nothing to a history, while all its records are at hand. */
typedef struct {
    void *(*tell)(const World *world, RecordSlice records);
    void (*forget)(void *words);
} Teller;

typedef struct {
    EventNumber event;
    Records gist; /* the first few records of each kind */
    void *words;  /* NULL without a teller */
} Surge;

/* Zeroed, it is empty and ready for use. It owns the first so many surges, and their worlds. */
typedef struct {
    Teller teller;
    ARRAY(Surge) kept;
    ARRAY(World *) outcomes; /* the worlds after some of them, within the budget */
    size_t outcomes_bytes;
} Surges;

/* Call once for each moment, in order, with the event that led to it. */
void surges_offer(Surges *surges, const World *world, RecordSlice records);

/* The world that a surge has left. It is copied if it is worth keeping. */
void surges_offer_outcome(Surges *surges, const World *world);

/* NULL unless that event is kept. */
const Surge *surges_find(const Surges *surges, EventNumber event);

void surges_free(Surges *surges);

/* Guided pacing. A lesson holds both 1 ms hops and 30 minute waits, so the time that each event
 * gets on screen comes from what the event is, and from how often its like has been seen. */
#pragma once

#include "history/history.h"

enum {
    PACER_KINDS = 128,
    SHOWN_SLOWLY = 3, /* times, before a kind of event speeds up */
};

/* What has been watched so far. A zeroed Pacer has seen nothing. */
typedef struct {
    uint32_t seen[PACER_KINDS];
    uint32_t rounds; /* the highest of those */
} Pacer;

typedef struct {
    double wall_s;      /* of the wait, while the clock runs */
    double change_s;    /* then of what the event changes, while the clock stands still */
    bool skipping_idle; /* through idle time */
    bool repeating;     /* faster, because this has been seen before */
} Pace;

/* For the `wait_us` from `world` to its next event, whose records are `next`; they are empty if
 * the wait ends with no event. */
Pace pacer_pace(const Pacer *pacer, const World *world, Micros wait_us, RecordSlice next);

void pacer_note(Pacer *pacer, RecordSlice event);

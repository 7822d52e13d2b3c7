/* A run in plain lines, for the text mode: what the stage and its panels show in the window. */
#pragma once

#include "tutor/run.h"

typedef enum {
    FIGURES_ONLY, /* a diagnosis would give an open question away */
    WITH_DIAGNOSIS,
} StateDetail;

/* Each queue, client and effect at the run's present moment. */
void narrate_state(const Run *run, Micros now_us, StateDetail detail);

/* Only what an engineer on call has: the management UI's numbers, its consumers, and the logs. */
void narrate_dashboard(const Run *run, Micros now_us);

/* The events that a learner can see, after `from` and up to `to`. Of more than `most`, the middle
 * is left out. */
void narrate_events(const Run *run, EventNumber from, EventNumber to, uint32_t most);

void narrate_plot(const Plot *plot);

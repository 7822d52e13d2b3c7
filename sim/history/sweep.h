/* One metric over several scenarios, such as throughput against prefetch. */
#pragma once

#include "world/world.h"

/* A metric is resolved against one scenario, so each case has its own. */
typedef struct {
    const Scenario *scenario;
    Metric metric;
} SweepCase;

typedef SLICE(SweepCase) SweepCases;

/* Zero it but for `cases`, which are borrowed. Freeing it before it is done is how to cancel it. */
typedef struct {
    SweepCases cases;
    ARRAY(double) values; /* so far, each at its scenario's duration; NAN if a limit was reached */
    ContentStore *contents;
    World *world;
} Sweep;

/* Runs about `budget` events, and returns whether every case has its value. */
bool sweep_run_some(Sweep *sweep, uint64_t budget);
void sweep_free(Sweep *sweep);

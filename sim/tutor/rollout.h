/* A scenario run once to its end, in slices, for the world that it leaves. It has no history. */
#pragma once

#include "history/budget.h"
#include "world/world.h"

/* Zeroed, it has not begun. It owns both. */
typedef struct {
    World *world;
    ContentStore *contents;
} Rollout;

/* Returns whether `world` is at the end, or at a limit. The scenario is borrowed, and the same each
 * time. */
bool rollout_run_some(Rollout *rollout, const Scenario *scenario, Budget *budget);

/* How much of its time has run, from 0 to 1. */
double rollout_share(const Rollout *rollout);

/* Leaves it zeroed. */
void rollout_free(Rollout *rollout);

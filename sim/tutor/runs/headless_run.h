/* Runs a scenario to its end, a little at a time. It keeps only the world, and no history. */
#pragma once

#include "history/work_budget.h"
#include "world/world.h"

/* It starts zeroed, and owns both members. */
typedef struct {
    World *world;
    ContentStore *contents;
} HeadlessRun;

/* Returns true when the world has reached its end or a limit. Pass the same scenario each time. */
bool headless_run_run_some(HeadlessRun *run, const Scenario *scenario, Budget *budget);

/* Returns the fraction of the duration that has run, from 0 to 1. */
double headless_run_progress(const HeadlessRun *run);

void headless_run_free(HeadlessRun *run);

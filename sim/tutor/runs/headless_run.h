/* A scenario run once to its end, in slices, for the world that it leaves. It has no history. */
#pragma once

#include "history/work_budget.h"
#include "world/world.h"

/* Zeroed, it has not begun. It owns both. */
typedef struct {
    World *world;
    ContentStore *contents;
} HeadlessRun;

/* Returns whether `world` is at the end, or at a limit. The scenario is borrowed, and the same each
 * time. */
bool headless_run_run_some(HeadlessRun *headless_run, const Scenario *scenario, Budget *budget);

/* How much of its time has run, from 0 to 1. */
double headless_run_progress(const HeadlessRun *headless_run);

/* Leaves it zeroed. */
void headless_run_free(HeadlessRun *headless_run);

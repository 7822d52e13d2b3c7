/* Trying other values of a setting: two side by side, or many as a plot. */
#pragma once

#include "sandbox/place.h"
#include "tutor/plot.h"
#include "world/world.h"

typedef struct {
    const char *label;
    const Json *scenario;
} Variant;

/* The scenario with that value at that path, in the arena; NULL if the path leads nowhere. */
const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value);

/* A lesson whose one page runs both variants, for as long as `lesson`'s own scenario runs. */
const Json *comparison_lesson(Arena *arena, const Json *lesson, const Variant variants[2]);

typedef struct {
    const char *path;
    double values[2];
} Difference;

typedef ARRAY(Difference) Differences;

/* The metrics that both worlds have, with other values. The caller owns the array. */
Differences differences_between(Arena *arena, const World *first, const World *second);

typedef struct {
    const char *path;
    Json values; /* a list */
    /* With no metric, throughput is plotted: handlers finished a second, with every publisher
     * sending a backlog at once, so that the workload is not what limits it. */
    const char *metric;
} SweepPlan;

/* A sweep under way. Zeroed, it is idle. It owns everything in it. */
typedef struct {
    Plot plot; /* a value that is not known yet is NAN */
    uint32_t done;
    const Scenario *scenarios[MOST_PLOT_POINTS];
    Metric metrics[MOST_PLOT_POINTS];
    bool of_throughput;
    const char *trouble; /* a limit that some run reached; or NULL */
    World *world;
    ContentStore *contents;
    Arena arena;
} Sweep;

/* Reads every run's scenario, and runs none. The plan's contents and the scenario are borrowed.
 * If some value is refused, the sweep is left with no points, and `trouble` says why. */
void sweep_begin(Sweep *sweep, const SweepPlan *plan, const Json *scenario);

/* Runs about `budget` events. */
void sweep_run_some(Sweep *sweep, uint64_t budget);

static inline bool sweep_running(const Sweep *sweep) {
    return sweep->done < sweep->plot.point_count;
}

void sweep_free(Sweep *sweep);

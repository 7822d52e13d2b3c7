/* Runs the scenario once for each value of a setting, and plots one metric of the runs. */
#pragma once

#include "sandbox/editing/json_path.h"
#include "tutor/runs/sweep_plot.h"

typedef struct {
    const char *path;
    Json values; /* a list */
    /* If this is NULL, the plot shows throughput: the handlers that finish each second. All
     * publishers then send a backlog at once, so that they do not limit the result. */
    const char *metric;
} SweepPlan;

/* A zeroed sweep is idle. It owns all of its members. */
typedef struct {
    Plot plot; /* a value that is not known yet is NAN */
    uint32_t done;
    const Scenario *scenarios[MAX_PLOT_POINTS];
    Metric metrics[MAX_PLOT_POINTS];
    bool of_throughput;
    const char *trouble; /* a limit that some run reached; or NULL */
    HeadlessRun headless_run;
    Arena arena;
} Sweep;

/* Reads every run's scenario, and runs none. The plan's contents and the scenario are borrowed.
 * If some value is refused, the sweep is left with no points, and `trouble` says why. */
void sweep_begin(Sweep *sweep, const SweepPlan *plan, const Json *scenario);

/* Continues the current run. One call never starts a second run. */
void sweep_run_some(Sweep *sweep, Budget *budget);

static inline bool sweep_running(const Sweep *sweep) {
    return sweep->done < sweep->plot.point_count;
}

void sweep_free(Sweep *sweep);

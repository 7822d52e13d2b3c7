/* One run of real programs that somebody asks for. The search cannot start a process, so it only
 * describes the run. Its caller makes the run, and fills in the rest. */
#pragma once

#include "base/problems.h"
#include "history/live/live_run.h"
#include "history/search/fault_points.h"
#include "history/search/search_plan.h"

typedef enum {
    TRIAL_WANTED,
    TRIAL_RUNNING,
    TRIAL_QUIET,   /* it went on until nothing more happened, or until its end */
    TRIAL_ENDLESS, /* it was given up */
    TRIAL_ERROR,   /* it could not be made */
} TrialState;

typedef struct ProgramTrial {
    uint32_t fault_count;
    FaultPoint points[SEARCH_MAX_FAULTS];
    Fault faults[SEARCH_MAX_FAULTS]; /* each gets its `trigger.event` when it is placed */
    bool patient;                    /* it takes no shortcut in waiting for the program */

    TrialState state;
    uint32_t placed; /* fewer than `fault_count` if the run never came to a point */
    LiveRun *run;
    Text output;       /* the end of what the programs printed */
    Problems problems; /* why it could not be made; and warnings about what the programs did */
} ProgramTrial;

static inline bool program_trial_is_over(const ProgramTrial *trial) {
    return trial->state > TRIAL_RUNNING;
}

/* Frees what the trial holds. */
static inline void program_trial_clear(ProgramTrial *trial) {
    live_run_free(trial->run);
    array_free(&trial->output);
    problems_free(&trial->problems);
}

/* The stretch of a run that one page shows. */
#pragma once

#include "history/history.h"
#include "tutor/lesson.h"

typedef struct {
    const char *label; /* of one side of a comparison; otherwise NULL */
    const Scenario *scenario;
    const Json *json; /* the scenario as it stands on this page, with its settings and faults */
    History *history; /* the run's own. It goes on to `chart_end_us` */
    EventNumber start;
    EventNumber end; /* equal to `start`, like the times, on a page that does not run */
    Micros start_us;
    Micros end_us; /* the time of `end`, or later if the page ends in idle time */
    Micros chart_end_us;
} Run;

/* One, or two that are compared. */
typedef struct {
    Run items[MOST_RUNS];
    uint32_t count;
} Runs;

/* The runs that a page begins, with their scenarios and no history. A challenge is set as in
 * `attempt`. These functions return false after reporting an error. */
bool runs_begin(const Reader *reader, const Lesson *lesson, const Page *page, Version version,
                const Attempt *attempt, Runs *runs);

/* Reads the page's `from`, `faults` and `until` without running anything. */
bool runs_validate(const Reader *reader, const Page *page, const Runs *runs);

/* Takes the runs on from their ends through that page, and leaves each history at its start. */
bool runs_advance(const Reader *reader, const Page *page, Runs *runs);

void runs_free(Runs *runs);

/* The world as the page ends. The caller owns it, and frees it before the run. */
World *run_outcome(const Run *run);

/* The same run with more faults, which are borrowed, to its own end. The caller owns its history,
 * which is at moment 0. */
Run run_with_faults(const Run *run, Faults faults, Micros end_us);

/* The trigger for a fault that is to strike next, when the clock is at `now_us`. */
Trigger trigger_now(const World *world, Micros now_us);

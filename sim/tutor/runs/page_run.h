/* The stretch of a run that one page shows. */
#pragma once

#include "history/history.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/lesson.h"

/* As a run's `end`: whichever event is the last of its history. */
#define LAST_EVENT UINT64_MAX

enum {
    QUICK_SEEK_EVENTS = 40000,  /* what a command may run before it leaves the rest to slices */
    QUICK_WORK_EVENTS = 200000, /* the same, where nothing can be shown until it is done */
};

typedef struct {
    const char *label; /* of one side of a comparison; otherwise NULL */
    const Scenario *scenario;
    const Json *json;    /* the scenario as it stands on this page, with its settings and faults */
    bool broken;         /* the scenario has errors: names can be looked up in it, and no more */
    bool headless;       /* it is run only for how it ends: see history_keep_nothing */
    Faults added_faults; /* by a learner or a search, beside the scenario's own; borrowed */
    History *history;    /* the run's own. It goes on to `chart_end_us` */
    EventNumber start;
    EventNumber end; /* equal to `start`, like the times, on a page that does not run */
    Micros start_us;
    Micros end_us; /* the time of `end`, or later if the page ends in idle time */
    Micros chart_end_us;
} PageRun;

/* One, or two that are compared. */
typedef struct {
    PageRun items[MAX_RUNS];
    uint32_t count;
} PageRuns;

/* One way of showing a page. */
typedef struct {
    const Lesson *lesson;
    const Page *page;
    Version version;
    uint32_t draw; /* which of its varied numbers; 0 for those of the file */
} PageVariant;

/* The runs that `opener` begins, and that the shown page belongs to, with their scenarios and no
 * history. The opener's challenge is set as in `attempt`. These functions return false after
 * reporting an error. */
bool page_runs_begin(const JsonReader *reader, PageVariant variant, const Page *opener,
                     const Attempt *attempt, PageRuns *runs);

/* Reads the page's `from`, `faults` and `until` without running anything. */
bool page_runs_validate(const JsonReader *reader, const Page *page, const PageRuns *runs);

/* A place in a run, as `from` and `until` give it. */
typedef struct {
    Micros at_us; /* NEVER for a condition */
    Condition when;
} StopPoint;

/* How far the runs have been taken through a page. Zeroed, it is about to begin. */
typedef struct {
    uint32_t run;
    uint32_t stage;
    uint32_t first_new; /* of the run's faults, the first that the page has just added */
    StopPoint stop;
} RunAdvanceState;

/* Takes the runs on from their ends through that page, which is valid, in slices. Returns whether
 * it is done, or has reported an error. Each history is left anywhere. */
bool page_runs_advance_some(const JsonReader *reader, const Page *page, PageRuns *runs,
                            RunAdvanceState *advance_state, Budget *budget);

/* Takes each history to its run's start. Returns whether all are there. */
bool page_runs_rewind_some(const PageRuns *runs, Budget *budget);

/* How far the histories stand into their time, from 0 to 1. */
double page_runs_progress(const PageRuns *runs);

void page_runs_free(PageRuns *runs);

/* Its `end` as a number, which for LAST_EVENT takes running to there. */
EventNumber page_run_end_moment(const PageRun *run);

/* Goes through a short run once, so that no seek or frame has the cost of the first time. Its
 * history is left anywhere. */
void page_run_warm_up(const PageRun *run);

/* The same run with more faults, which are borrowed, to its own end. The caller owns its history,
 * which is at moment 0. */
PageRun page_run_with_faults(const PageRun *run, Faults faults, Micros end_us);

/* The run's JSON with more faults, each of which takes that trigger unless it has its own. */
const Json *page_run_json_with_faults(Arena *arena, const PageRun *run, JsonItems faults,
                                      Trigger trigger);

/* The trigger for a fault that is to strike next, when the clock is at `now_us`. */
Trigger trigger_now(const World *world, Micros now_us);

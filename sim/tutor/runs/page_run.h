/* Builds the part of a run that one page shows. */
#pragma once

#include "history/history.h"
#include "tutor/lesson/field_types.h"
#include "tutor/lesson/lesson.h"

/* As a run's `end`, this means the last event of its history. */
#define LAST_EVENT UINT64_MAX

enum {
    QUICK_SEEK_EVENTS = 40000,  /* a command runs at most this many events before it returns */
    QUICK_WORK_EVENTS = 100000, /* the same, for work that must finish before anything is shown */
};

typedef struct {
    const char *label; /* of one side of a comparison; otherwise NULL */
    const Scenario *scenario;
    const Json *json;    /* the scenario as it stands on this page, with its settings and faults */
    bool broken;         /* the scenario has errors, so it serves only to look up names */
    bool headless;       /* only its end is needed; see history_keep_nothing */
    Faults added_faults; /* from a learner or a search, in addition to the scenario's; borrowed */
    History *history;    /* owned by the run; it continues to `chart_end_us` */
    EventNumber start;
    EventNumber end; /* equal to `start`, like the times, on a page that does not run */
    Micros start_us;
    Micros end_us; /* the time of `end`, or later if the page ends in idle time */
    Micros chart_end_us;
} PageRun;

/* A page has one run, or two that are compared. */
typedef struct {
    PageRun items[MAX_RUNS];
    uint32_t count;
} PageRuns;

/* A page, with the version and the varied numbers that it is shown with. */
typedef struct {
    const Lesson *lesson;
    const Page *page;
    Version version;
    uint32_t draw;      /* which of its varied numbers; 0 for those of the file */
    const char *client; /* the learner's; NULL if they have chosen none. See client_to_show */
} PageVariant;

/* Reads the scenarios of the runs that the page `opener` begins, but creates no history yet. The
 * opener's challenge is set as in `attempt`. Returns false after reporting an error. */
bool page_runs_begin(const JsonReader *reader, PageVariant variant, const Page *opener,
                     const Attempt *attempt, PageRuns *runs);

/* Reads the page's `from`, `faults` and `until` without running anything. */
bool page_runs_validate(const JsonReader *reader, const Page *page, const PageRuns *runs);

/* A point in a run at which to stop, as `from` and `until` give it. */
typedef struct {
    Micros at_us; /* NEVER for a condition */
    Condition when;
} StopPoint;

/* Records how far the runs have advanced through a page. It starts zeroed. */
typedef struct {
    uint32_t run;
    uint32_t stage;
    uint32_t first_new; /* the index of the first fault that the page has just added */
    StopPoint stop;
} RunAdvanceState;

/* Advances the runs from their current ends through a valid page. Returns true when it is done or
 * has reported an error. The histories may be at any moment afterwards. */
bool page_runs_advance_some(const JsonReader *reader, const Page *page, PageRuns *runs,
                            RunAdvanceState *advance_state, Budget *budget);

/* Seeks each history to its run's start. Returns true when all are there. */
bool page_runs_rewind_some(const PageRuns *runs, Budget *budget);

/* Returns the fraction of their time that the histories have run, from 0 to 1. */
double page_runs_progress(const PageRuns *runs);

void page_runs_free(PageRuns *runs);

/* Returns `end` as an event number. For LAST_EVENT, this runs the history to its end. */
EventNumber page_run_end_moment(const PageRun *run);

/* Runs a short run once, so that later seeks and frames are fast. The history may be at any moment
 * afterwards. */
void page_run_warm_up(const PageRun *run);

/* Returns a new world at moment 0 of the run. The caller owns it. */
World *page_run_new_world(const PageRun *run, ContentStore *contents);

/* Returns a copy of the run with more faults, which are borrowed, and with a new end. The caller
 * owns its history, which is at moment 0. */
PageRun page_run_with_faults(const PageRun *run, Faults faults, Micros end_us);

/* Returns the run's JSON with more faults. A fault without a trigger gets `trigger`. */
const Json *page_run_json_with_faults(Arena *arena, const PageRun *run, JsonItems faults,
                                      Trigger trigger);

/* Returns the trigger for a fault that must happen next, when the clock is at `now_us`. */
Trigger trigger_now(const World *world, Micros now_us);

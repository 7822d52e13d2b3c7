/* The stretch of a run that one page shows. */
#pragma once

#include "history/history.h"
#include "tutor/fields.h"
#include "tutor/lesson.h"

/* As a run's `end`: whichever event is the last of its history. */
#define LAST_EVENT UINT64_MAX

enum {
    QUICK_SEEK_EVENTS = 40000,  /* what a command may run before it leaves the rest to slices */
    QUICK_WORK_EVENTS = 200000, /* the same, where nothing can be shown until it is done */
};

typedef struct {
    const char *label; /* of one side of a comparison; otherwise NULL */
    const Scenario *scenario;
    const Json *json; /* the scenario as it stands on this page, with its settings and faults */
    bool broken;      /* the scenario has errors: names can be looked up in it, and no more */
    bool unseen;      /* it is run only for how it ends: see history_keep_nothing */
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

/* One way of showing a page. */
typedef struct {
    const Lesson *lesson;
    const Page *page;
    Version version;
    uint32_t draw; /* which of its varied numbers; 0 for those of the file */
} Showing;

/* The runs that `opener` begins, and that the shown page belongs to, with their scenarios and no
 * history. The opener's challenge is set as in `attempt`. These functions return false after
 * reporting an error. */
bool runs_begin(const Reader *reader, Showing showing, const Page *opener, const Attempt *attempt,
                Runs *runs);

/* Reads the page's `from`, `faults` and `until` without running anything. */
bool runs_validate(const Reader *reader, const Page *page, const Runs *runs);

/* A place in a run, as `from` and `until` give it. */
typedef struct {
    Micros at_us; /* NEVER for a condition */
    Condition when;
} Stop;

/* How far the runs have been taken through a page. Zeroed, it is about to begin. */
typedef struct {
    uint32_t run;
    uint32_t stage;
    uint32_t first_new; /* of the run's faults, the first that the page has just added */
    Stop stop;
} Passage;

/* Takes the runs on from their ends through that page, which is valid, in slices. Returns whether
 * it is done, or has reported an error. Each history is left anywhere. */
bool runs_advance_some(const Reader *reader, const Page *page, Runs *runs, Passage *passage,
                       Budget *budget);

/* Takes each history to its run's start. Returns whether all are there. */
bool runs_rewind_some(const Runs *runs, Budget *budget);

/* How far the histories stand into their time, from 0 to 1. */
double runs_share(const Runs *runs);

void runs_free(Runs *runs);

/* Its `end` as a number, which for LAST_EVENT takes running to there. */
EventNumber run_end_moment(const Run *run);

/* Goes through a short run once, so that no seek or frame has the cost of the first time. Its
 * history is left anywhere. */
void run_rehearse(const Run *run);

/* The same run with more faults, which are borrowed, to its own end. The caller owns its history,
 * which is at moment 0. */
Run run_with_faults(const Run *run, Faults faults, Micros end_us);

/* The run's JSON with more faults, each of which takes that trigger unless it has its own. */
const Json *run_json_with_faults(Arena *arena, const Run *run, JsonItems faults, Trigger trigger);

/* The trigger for a fault that is to strike next, when the clock is at `now_us`. */
Trigger trigger_now(const World *world, Micros now_us);

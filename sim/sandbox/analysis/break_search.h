/* "Try to break it": the search of `acklab explore` on one state of a document, in slices, and its
 * result as text. */
#pragma once

#include "explain/advice.h"
#include "tutor/lesson/lesson.h"
#include "tutor/runs/headless_run.h"
#include "tutor/text/search_report.h"

/* What is wrong with one queue, client or effect; or, with no name, with the run as a whole. */
typedef struct {
    const char *name;
    const char *text;
    const Advice *advice; /* or NULL */
} BreakFinding;

/* A row of the table. The members after `summary` are empty unless it has a failing run. */
typedef struct {
    SearchRow summary;
    const Json *replay; /* an object with the faults, seed and duration of that run */
    Micros fault_us;
    SLICE(BreakFinding) diagnosis;
} BreakRow;

typedef enum {
    BREAK_IDLE,
    BREAK_SEARCHING,
    BREAK_DIAGNOSING,
    BREAK_DONE,
} BreakPhase;

/* Zeroed, it is idle. It owns everything in it, except `json`. */
typedef struct {
    BreakPhase phase;
    const Json *json; /* the lesson that is searched */
    double progress;  /* from 0 to 1 */
    uint64_t runs;

    /* The result. If there could be no search, `report.verdict` says why. */
    Verdict verdict;
    SearchReport report;
    ARRAY(BreakRow) rows;
    uint32_t chosen; /* the failing row whose diagnosis is shown; past the end if none fails */

    /* How the document has changed since the search began. */
    bool stale;         /* it has been edited, so the result says nothing about it */
    bool replaying;     /* only by the chosen row's replay */
    bool fault_remains; /* it has the fault of that replay, whatever else has changed */

    Lesson *lesson;
    FaultSearch *search;
    uint32_t diagnosed;    /* how many rows */
    const Scenario *rerun; /* of the row that is being diagnosed; or NULL */
    HeadlessRun headless_run;
    Arena arena;
} BreakSearch;

/* `json` is a usable lesson, and is borrowed. */
void break_search_begin(BreakSearch *attempt, const Json *json);
void break_search_run_some(BreakSearch *attempt, Budget *budget);

static inline bool break_search_running(const BreakSearch *attempt) {
    return attempt->phase == BREAK_SEARCHING || attempt->phase == BREAK_DIAGNOSING;
}

/* Compares it with the document's present state. An edit cancels a search that is under way. */
void break_search_follow(BreakSearch *attempt, const Json *present);

/* `present` with the chosen row's replay; or with what is left of that replay taken out again. The
 * result is in the arena, and may outlive the attempt. */
const Json *break_search_with_replay(const BreakSearch *attempt, Arena *arena, const Json *present);
const Json *break_search_without_replay(const BreakSearch *attempt, Arena *arena,
                                        const Json *present);

/* Leaves it idle, which is how to cancel it. */
void break_search_free(BreakSearch *attempt);

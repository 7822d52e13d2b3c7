/* Implements "Try to break it". It runs the search of `acklab explore` on one revision of a
 * document, a little at a time, and keeps the result as text. */
#pragma once

#include "explain/advice.h"
#include "tutor/lesson/lesson.h"
#include "tutor/runs/headless_run.h"
#include "tutor/text/search_report.h"

/* Says what is wrong with one queue, client or effect. Without a name, it is about the whole
 * run. */
typedef struct {
    const char *name;
    const char *text;
    const Advice *advice; /* or NULL */
} BreakFinding;

/* A row of the result table. Only a row that has a failing run uses the members after `summary`. */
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

/* A zeroed search is idle. It owns all of its members, except `json`. */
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
    bool replaying;     /* the only change is the chosen row's replay */
    bool fault_remains; /* it still has the fault of that replay */

    Lesson *lesson;
    FaultSearch *search;
    uint32_t diagnosed;    /* how many rows have their diagnosis */
    const Scenario *rerun; /* of the row that is being diagnosed; or NULL */
    HeadlessRun headless_run;
    Arena arena;
} BreakSearch;

/* `json` is a usable lesson, and is borrowed. */
void break_search_begin(BreakSearch *state, const Json *json);
void break_search_run_some(BreakSearch *state, Budget *budget);

static inline bool break_search_running(const BreakSearch *state) {
    return state->phase == BREAK_SEARCHING || state->phase == BREAK_DIAGNOSING;
}

/* Compares the searched lesson with the document's current one. An edit cancels a running
 * search. */
void break_search_follow(BreakSearch *state, const Json *current);

/* These return `current` with the chosen row's replay added, or removed again. The result is in the
 * arena, and may outlive the search. */
const Json *break_search_with_replay(const BreakSearch *state, Arena *arena, const Json *current);
const Json *break_search_without_replay(const BreakSearch *state, Arena *arena,
                                        const Json *current);

/* Makes the search idle again. Call it to cancel a search, too. */
void break_search_free(BreakSearch *state);

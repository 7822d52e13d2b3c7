/* The findings of a fault search in words, for `acklab explore` and for the window. */
#pragma once

#include "history/search/search.h"
#include "scenario/definitions/definitions.h"

/* One kind of fault that was placed at least once; or all the runs with two faults. */
typedef struct {
    const char *id;    /* for JSON: "kill_handler", "restart_broker", "crash_broker", "pairs" */
    const char *label; /* "Exception in the handler" */
    /* "ok"; or the names of its harms, "lost, twice"; or "untested" if no run went wrong but the
     * search has a gap. */
    const char *result;
    Sentences words;    /* the same, one by one */
    const char *detail; /* "lost in 3 runs, twice in 1 run (worker)"; "" if no run went wrong */
    Verdict verdict;
    uint64_t runs;
    uint64_t failing;
    const Trial *shortest; /* its failing run to show, or NULL; it is the search's */
} SearchRow;

typedef struct {
    const char *verdict; /* "The goal fails in 6 of 21 runs. The search used seed 1, and..." */
    const char *goal;    /* a sentence that states the default goal; "" if the file has its own */
    SLICE(SearchRow) rows;
    Sentences untested;  /* what keeps the search from saying that the goal holds */
    Sentences advice;    /* causes that are not in the handler, and what to set */
    Sentences not_tried; /* kinds, targets, pairs, seeds, and what the goal leaves out */
} SearchReport;

/* For a search that is done, and whose `limit` is NULL. The text is in the arena. */
SearchReport search_report(Arena *arena, const SearchResults *findings);

/* Where the faults of a run were placed: "The worker crashes. This happens while it handles message
 * 1, after the "charge" step and before the ack (after event 11)." It replays the run up to its
 * last fault. The text is in the arena. */
const char *trial_describe(Arena *arena, const Trial *trial);

/* A few words for the fault: "worker crashes". The text is in the arena. */
const char *fault_label(Arena *arena, const Fault *fault);

/* For each of the runs, which have one fault each, a few words that say when it happens: "after
 * charge, before ack". One replay serves them all. The list and its text are in the arena. */
const char **trial_places(Arena *arena, const Trial *trials, uint32_t count);

/* What to put in place of the scenario's `faults` to get that run: its own, and then the added
 * ones. The run also needs `seed` set to trial->scenario->seed, and `duration` to trial->end_us. */
const struct Json *trial_faults_json(Arena *arena, const struct Json *scenario_json,
                                     const Trial *trial);

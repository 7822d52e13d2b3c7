/* The fault search: every placing of one or two faults, tried against a goal.
 *
 * A fault is placed after each event that involves its target, or after every event if it strikes
 * the broker. The scenario's own faults stay in every run. A run with no fault at all is judged at
 * the scenario's duration; any other goes on until it is quiet, and is judged then. */
#pragma once

#include "history/budget.h"
#include "world/view.h"

enum {
    SEARCH_MAX_FAULTS = 2,
    SEARCH_EVENT_BUDGET = 100000000,
    SEARCH_MOST_SINGLES = 200000, /* part of the budget, since each is kept */
};

/* A zeroed plan tries one crash or disconnect of each client. */
typedef struct {
    SLICE(FaultKind) kinds; /* any but FAULT_SEND; none for crash and disconnect */
    SLICE(Target) targets;  /* instances are struck one at a time; none for every client */
    Micros for_us;          /* how long a partition, restart or alarm lasts; 0 for a second */
    uint32_t max_faults;    /* 0 for one */
    uint64_t event_budget;  /* over all runs; 0 for SEARCH_EVENT_BUDGET */
} SearchPlan;

typedef enum {
    VERDICT_HOLDS,
    VERDICT_FAILS,
    VERDICT_INCONCLUSIVE, /* a run never went quiet, or the budget ran out */
} Verdict;

/* "holds", "fails" or "inconclusive". */
const char *verdict_name(Verdict verdict);

/* One run. To watch it: history_new(scenario, trial_faults(trial), trial->end_us). */
typedef struct {
    Fault faults[SEARCH_MAX_FAULTS]; /* each names its moment in `trigger.event` */
    uint32_t fault_count;
    Verdict verdict;
    uint64_t unmet;     /* read it with trial_fails */
    EventNumber events; /* when it was judged */
    Micros end_us;      /* the time then, or the scenario's duration if that is later */
    bool needs_longer;  /* stopped at the scenario's duration, it would not show this failure */
} Trial;

/* The faults that the search added. They are the trial's. */
static inline Faults trial_faults(const Trial *trial) {
    return (Faults){trial->faults, trial->fault_count};
}

/* Whether the run broke the goal's expectation with this index. Those from 63 on answer as one. */
bool trial_fails(const Trial *trial, uint32_t expectation);

/* What has been found so far. It is the search's, and is valid until the search next runs. */
typedef struct {
    bool done;
    Verdict verdict; /* once done */
    double progress; /* from 0 to 1, by estimate */
    uint64_t runs;
    uint64_t failing;
    uint64_t undecided; /* runs that never went quiet, or reached a limit */
    bool out_of_budget; /* some placings were not tried */
    const char *limit;  /* what stopped the run with no added fault, and so the search; or NULL */
    const uint64_t *failing_by; /* for each expectation of the goal, the runs that broke it */
    /* The failing run with the fewest faults and then the fewest events, preferring those that fail
     * within the scenario's duration; NULL if none. If the goal fails before any fault is added,
     * that run is the only one. */
    const Trial *shortest;
    SLICE(Trial) singles; /* every run with one added fault, by moment */
} Findings;

typedef struct Search Search;

/* The scenario, and what `goal` and `plan` point to, are borrowed. The caller owns the result;
 * freeing it before it is done is how to cancel it. */
Search *search_new(const Scenario *scenario, Condition goal, const SearchPlan *plan);
void search_free(Search *search);

/* Returns whether the search is done. */
bool search_run_some(Search *search, Budget *budget);

Findings search_findings(const Search *search);

/* The fault search tries every placement of one or two faults, and checks a goal after each run.
 *
 * A fault is placed after each event that involves its target, or after every event if its target
 * is the broker. The scenario's own faults stay in every run. A run goes on past the scenario's
 * duration until it has no more events, and is judged then. tutor/text/search_report.h reports
 * it. */
#pragma once

#include "history/search/coverage.h"
#include "history/search/program_trial.h"
#include "history/search/trial.h"
#include "history/work_budget.h"

enum {
    SEARCH_MAX_SINGLES = 200000, /* part of the budget, since each is kept */
};

/* The sums over some of the runs. */
typedef struct {
    uint64_t runs;
    uint64_t failing;
    uint64_t by_harm[HARM_COUNT];
    Trial shortest; /* only if some run is failing */
} RunCounts;

typedef struct {
    uint64_t runs;           /* with one fault, which was placed on this client */
    uint32_t harmful_kinds;  /* bit n is set if fault kind n on this client ended a run badly */
    bool loses_messages;     /* one fault on it lost a message */
    bool stuck_by_exception; /* one exception in it left a message stuck, with no client down */
    /* A run ended badly while this client had work left and was down, with no such setting. */
    bool needs_restart_after;
    bool needs_reconnect_after;
    bool unpublished; /* a run ended while it had messages left to publish */
} ClientResults;

/* What has been found so far. The search owns it, and it is valid until the search next runs. */
typedef struct {
    const Scenario *scenario;
    const SearchPlan *plan;
    Condition goal; /* the one in force */
    bool goal_is_default;

    bool done;
    Verdict verdict; /* once done */
    double progress; /* from 0 to 1, by estimate */
    uint64_t runs;   /* a fault that found nothing to act on makes no run */
    uint64_t failing;
    uint64_t undecided; /* runs that could not be judged */
    uint64_t endless;   /* those of them that never became quiet, or reached a limit */
    /* Runs that met the goal, but took about as long as the broker's consumer timeout to do so. */
    uint64_t timed_out;
    uint32_t seeds;        /* how many were begun, counting up from the scenario's own */
    uint32_t pair_seeds;   /* how many of those were also begun with two faults */
    bool pairs_on_standby; /* a second fault was placed only on standby consumers */
    bool out_of_budget;    /* some placements were not tried */
    bool untested;         /* one of the gaps prevents the verdict "holds" */
    const char *limit;     /* what stopped a run with no added fault, and so the search; or NULL */
    const ProgramTrial *stopped_by; /* if that was a run of real programs which could not be made */
    const ProgramTrial *plain_program; /* their run with no added fault, or NULL */
    const uint64_t *failing_by; /* for each expectation of the goal, the runs that broke it */
    /* The failing run to show (see trial_is_clearer); NULL if none. If the goal fails before any
     * fault is added, the search ends with that run. */
    const Trial *shortest;
    SLICE(Trial) singles; /* every run with one added fault, by seed and then by moment */

    SearchKinds kinds;
    const RunCounts *by_kind;       /* for each of `kinds`, the runs with only that fault */
    const RunCounts *plain;         /* the runs with no added fault */
    const RunCounts *pairs;         /* the runs with two faults */
    const ClientResults *by_client; /* by ClientId */
    SLICE(CoverageGap) gaps;        /* once done */
} SearchResults;

bool search_results_have_gap(const SearchResults *results, CoverageGapKind kind);

typedef struct FaultSearch FaultSearch;

/* An empty goal stands for search_default_goal. The scenario, and what `goal` and `plan` point to,
 * are borrowed. The caller owns the result; freeing it before it is done is how to cancel it. */
FaultSearch *search_new(const Scenario *scenario, Condition goal, const SearchPlan *plan);
void search_free(FaultSearch *search);

/* Returns whether the search is done. */
bool search_run_some(FaultSearch *search, Budget *budget);

/* With `programs` in the plan, the search cannot go on until its caller has made the runs that it
 * wants, and search_run_some returns at once. This returns the next one, or NULL. The caller
 * changes its state, and may make several at the same time. The search owns them. */
ProgramTrial *search_wanted_trial(FaultSearch *search);

SearchResults search_results(const FaultSearch *search);

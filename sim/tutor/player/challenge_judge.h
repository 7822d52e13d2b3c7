/* Whether an attempt at a challenge meets its goals: first on the plain run, and then, for the
 * goals that ask for it, under every single fault. */
#pragma once

#include "tutor/runs/prepared_page.h"

typedef enum {
    GOAL_UNTRIED,
    GOAL_MET,
    GOAL_UNMET,
} GoalState;

typedef struct {
    const char *text;
    GoalState state;
    const char *detail; /* sentences: "It fails in 10 of 27 runs."; or "" */
} GoalView;

/* One run of the search, which has one fault. */
typedef struct {
    const Fault *fault;
    bool holds;
    const char *word; /* "ok", or the `failure` of the first goal that it broke */
    /* The player fills these two in. */
    const char *label; /* "worker crashes" */
    const char *place; /* "after charge, before ack" */
} TrialView;

/* A zeroed one has judged nothing. It owns all but the setup, which outlives it. */
typedef struct {
    const PreparedPage *setup;
    bool done;
    bool passed;
    bool no_fault_placed; /* the search found no place for one; its goals are then unmet */
    double progress;
    GoalView goals[MAX_GOALS];
    /* The first goal that the plain run misses, and the metric that shows it. Both may be NULL. */
    const GoalView *missed;
    const Metric *missed_metric;
    ARRAY(TrialView) trials; /* the search's `singles`, in their order */
    uint32_t shortest;       /* the trial that fails soonest, or NO_INDEX */
    FaultSearch *search;
    ARRAY(Expectation) searched;
    uint32_t ends[MAX_GOALS]; /* how many of those belong to each goal and the ones before it */
    Arena arena;
} Judgement;

/* The setup has runs and an ending, and its page a challenge. */
void judgement_begin(Judgement *judgement, const PreparedPage *setup);

/* Returns whether it is done. */
bool judgement_run_some(Judgement *judgement, Budget *budget);

void judgement_free(Judgement *judgement);

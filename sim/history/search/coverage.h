/* Which handlers and steps ran in the runs of a fault search. What never ran was not tested. */
#pragma once

#include "history/search/search_plan.h"

typedef enum {
    /* Each of these keeps a search from saying that the goal holds. */
    GAP_NO_FAULT,          /* no fault found anything to act on */
    GAP_IDLE_TARGET,       /* every fault was placed on a consumer that had no message to handle */
    GAP_NO_EFFECT,         /* the goal is the default one, and no handler has an effect */
    GAP_HANDLER,           /* the handler of `name` never ran */
    GAP_ONLY_FAILED_CALLS, /* an effect of `name` was reached, but only during an outage */
    GAP_BRANCH,            /* no message took the branch of `name` that has `step` */
    GAP_STANDBY,       /* `name` gets ordinary messages, but only after the last fault of a run */
    GAP_VARIES,        /* the program in place of `name` did not do the same in equal runs */
    GAP_NO_MESSAGE_ID, /* it publishes messages whose repeats cannot be recognised */
    GAP_UNPUBLISHED,   /* a run ended while `name` still had messages to publish */
    /* These are only named. */
    GAP_ERROR_READER, /* `name` reads only messages that have failed, and none did */
    GAP_ERROR_BRANCH, /* `step` of `name` runs only after an error that did not happen */
    GAP_AFTER_FAULT,  /* `name` reads failed messages, and only after the last fault of a run */
    GAP_LEDGER,       /* a program's effects are seen only after its run */
    GAP_OTHER_FRAMES, /* a program's frames that are about no message get few faults */
} CoverageGapKind;

/* Something that the search did not test. */
typedef struct {
    CoverageGapKind kind;
    const char *name; /* of a client */
    const Step *step; /* the first of its branch that can change what becomes of a message */
} CoverageGap;

typedef ARRAY(CoverageGap) CoverageGaps;

static inline bool gap_makes_inconclusive(CoverageGapKind kind) {
    return kind <= GAP_UNPUBLISHED;
}

typedef struct Coverage Coverage;

/* The scenario is borrowed. The caller owns the result. */
Coverage *coverage_new(const Scenario *scenario);
void coverage_free(Coverage *coverage);

/* Notes the steps among an event's records. `faults_follow` says that the search places faults
 * after this event. */
void coverage_note(Coverage *coverage, const EventRecords *records, bool faults_follow);

/* Whether every handler and every step that can change what becomes of a message has run. */
bool coverage_is_complete(const Coverage *coverage);

/* Whether the instance ran a step at a moment at which a fault could follow. */
bool coverage_was_busy(const Coverage *coverage, ConsumerId instance);

/* Appends the handlers and branches that were not tested. `broker` has the scenario's topology. */
void coverage_list_gaps(const Coverage *coverage, const SearchPlan *plan, const Broker *broker,
                        CoverageGaps *out);

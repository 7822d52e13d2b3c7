/* One run of a fault search, and how it is judged. */
#pragma once

#include "history/search/search_plan.h"

typedef enum {
    VERDICT_HOLDS,
    VERDICT_FAILS,
    VERDICT_INCONCLUSIVE, /* nothing failed, but something was not tested */
} Verdict;

/* "holds", "fails" or "inconclusive". */
const char *verdict_name(Verdict verdict);

/* What was wrong with a run. Several can apply to one. */
typedef enum {
    HARM_LOST,
    HARM_TWICE,
    HARM_STUCK, /* a message still exists, but nothing will handle it */
    HARM_UNMET, /* a part of the goal that is about none of those three */
    /* With these three the run could not be judged. */
    HARM_ENDLESS, /* it never became quiet, or it reached a limit */
    HARM_UNSENT,  /* a publisher still had messages to publish */
    HARM_VARIES,  /* a real program failed, but not when the run was repeated */
    HARM_COUNT,
} Harm;

/* One word: "lost". */
const char *harm_name(Harm harm);

/* To watch it: history_new(trial->scenario, trial_faults(trial), trial->end_us). */
typedef struct {
    const Scenario *scenario;        /* with the seed of this run; it lives as long as the search */
    Fault faults[SEARCH_MAX_FAULTS]; /* each names its moment in `trigger.event` */
    uint32_t fault_count;
    Verdict verdict;
    uint64_t unmet; /* read it with trial_fails */
    bool harms[HARM_COUNT];
    bool client_stays_down; /* it ended badly, and a client that had work left never came back */
    bool needs_longer;      /* stopped at the scenario's duration, it would not show this failure */
    EventNumber events;     /* when it was judged */
    Micros end_us;          /* the time then, or the scenario's duration if that is later */
    const struct ProgramTrial *program; /* NULL unless real programs made the run */
} Trial;

/* The faults that the search added. They are the trial's. */
static inline Faults trial_faults(const Trial *trial) {
    return (Faults){trial->faults, trial->fault_count};
}

/* Whether the run broke the goal's expectation with this index. Those from 63 on share one bit. */
bool trial_fails(const Trial *trial, uint32_t expectation);

/* Notes that the world breaks that expectation of the goal, and what harm that is. */
void trial_add_failure(Trial *trial, const World *world, Condition goal, uint32_t expectation);

/* Whether the expectation is broken, and stays so however long the run goes on. */
bool expectation_broken_forever(const World *world, const Expectation *expectation);

/* Whether `a` is the better one of two failing runs to show. */
bool trial_is_clearer(const Trial *a, const Trial *b);

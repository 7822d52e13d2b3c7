/* Proving one showing of a page, in slices: its answer, its expectations, and that its challenge is
 * fair. */
#pragma once

#include "tutor/judge.h"

typedef enum {
    PROVING_ENDING,
    PROVING_SWEEP,
    PROVING_SOLUTION,
    PROVING_FAILURES,
    PROVING_DONE,
} ProvingStage;

/* Zero it but for `setup`, which is borrowed, and is set as in the page's solution. It owns the
 * rest. */
typedef struct {
    Setup *setup;
    Problems problems;
    bool limit_reached;

    ProvingStage stage;
    Plotting plotting;
    uint32_t failures; /* how many of the attempts that must fail have been tried */
    Setup *attempt;    /* the one that is being tried */
    Judgement judgement;
} Proving;

void report_empty_condition(Problems *problems, const Json *condition);

/* Returns whether it is done. */
bool proving_run_some(Proving *proving, Budget *budget);

/* Leaves it zeroed. */
void proving_free(Proving *proving);

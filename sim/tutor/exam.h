/* Proving one showing of a page, in slices: its answer, its expectations, and that its challenge is
 * fair. */
#pragma once

#include "tutor/judge.h"

typedef enum {
    EXAM_ENDING,
    EXAM_SWEEP,
    EXAM_SOLUTION,
    EXAM_FAILURES,
    EXAM_DONE,
} ExamStage;

/* Zero it but for `setup`, which is borrowed, and is set as in the page's solution. It owns the
 * rest. */
typedef struct {
    Setup *setup;
    Problems problems;
    bool limit_reached;

    ExamStage stage;
    Plotting plotting;
    uint32_t failures; /* how many of the attempts that must fail have been tried */
    Setup *attempt;    /* the one that is being tried */
    Judgement judgement;
} Exam;

/* Returns whether it is done. */
bool exam_run_some(Exam *exam, Budget *budget);

/* Leaves it zeroed. */
void exam_free(Exam *exam);

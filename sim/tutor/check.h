/* Proving a lesson: that every answer, goal and expectation is what the run really gives. */
#pragma once

#include "tutor/run.h"

typedef struct {
    Problems problems; /* the caller's to free */
    bool limit_reached;
    uint32_t predictions; /* questions whose answers are tied to the run */
    uint32_t challenges;
} Proof;

/* Plays every page of a usable lesson, on each of its versions and with its varied numbers. */
Proof lesson_prove(const Lesson *lesson);

/* The same in slices. The lesson is borrowed. The caller owns the result; freeing it before it is
 * done is how to cancel it. */
typedef struct Prover Prover;
Prover *prover_new(const Lesson *lesson);
void prover_free(Prover *prover);

/* Returns whether it is done. */
bool prover_run_some(Prover *prover, Budget *budget);

/* From 0 to 1, by estimate. */
double prover_share(const Prover *prover);

/* What has been found so far. It is the prover's. */
const Proof *prover_proof(const Prover *prover);

/* Whether the page's answer is right, or its challenge fair, when it is shown that way. */
bool showing_holds(Showing showing);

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

/* Whether the page's answer is right, or its challenge fair, when it is shown that way. */
bool showing_holds(Showing showing);

/* A page made ready to play: its runs, and all that it says about them, resolved. */
#pragma once

#include "tutor/claim.h"
#include "tutor/part.h"

/* What a page refers to. Options and goals are in the file's order. */
typedef struct {
    Parts spotlight;
    Claim expect;
    Claim options[MOST_OPTIONS];
    Part parts[MOST_OPTIONS];
    Gauge number;
    Gauge values[MOST_OPTIONS];
    Condition goals[MOST_GOALS];
    SearchPlan search;
} References;

/* It owns everything that it points to, except what is the lesson's. */
typedef struct {
    Showing showing;
    Runs runs; /* none after an error */
    References references;
    Problems problems;
    Arena arena;
} Setup;

/* Replays the pages that lead up to this one. A challenge on the page itself is set as in
 * `attempt`, and an earlier one as in its solution. The caller owns the result. */
Setup *setup_new(Showing showing, const Attempt *attempt);
void setup_free(Setup *setup);

/* As setup_new with the page's solution. It takes over `previous`, which is NULL or was made the
 * same way for the same lesson and version; where that is the page before, nothing is replayed. */
Setup *setup_after(Setup *previous, Showing showing);

/* The option of a number question that the number means; NULL if none does. */
const Option *setup_option_for(const Setup *setup, const PageEnd *ending, double number);

/* Reports all that can be found wrong with the lesson's pages without running them, also where
 * they or the scenario already have errors. */
void pages_validate(const Lesson *lesson, Version version, Problems *problems);

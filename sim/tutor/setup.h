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
    PageEnd ending; /* empty until setup_end_some is done */
    Problems problems;
    Arena arena;

    const Page *next; /* the page that the runs are being taken through; NULL once it is ready */
    Passage passage;
} Setup;

/* Runs nothing yet: see setup_run_some. A challenge on the page itself is set as in
 * `attempt`, and an earlier one as in its solution. The caller owns the result. */
Setup *setup_new(Showing showing, const Attempt *attempt);
void setup_free(Setup *setup);

/* The same, for a page that nobody will watch. */
Setup *setup_unseen(Showing showing, const Attempt *attempt);

/* As setup_unseen with the page's solution. It takes over `previous`, which is NULL, or ready and
 * made the same way for the same lesson and version; where that is the page before, nothing is
 * replayed. */
Setup *setup_after(Setup *previous, Showing showing);

/* Replays the pages that lead up to the shown one, and that page. Returns whether it is ready:
 * until then, its runs and references mean nothing. */
bool setup_run_some(Setup *setup, Budget *budget);

/* The same, and then works out its `ending`. */
bool setup_end_some(Setup *setup, Budget *budget);

/* The option of a number question that the number means, by the `ending`; NULL if none does. */
const Option *setup_option_for(const Setup *setup, double number);

/* Reports all that can be found wrong with the lesson's pages without running them, also where
 * they or the scenario already have errors. */
void pages_validate(const Lesson *lesson, Version version, Problems *problems);

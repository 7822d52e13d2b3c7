/* A page made ready to play: its runs, and all that it says about them, resolved. */
#pragma once

#include "tutor/lesson/stage_target.h"
#include "tutor/runs/page_metrics.h"
#include "tutor/story/story_plan.h"

/* What a page refers to. Options and goals are in the file's order. */
typedef struct {
    StageTargets spotlight;
    PageCondition expect;
    PageCondition options[MAX_OPTIONS];
    StageTarget parts[MAX_OPTIONS];
    PageMetric number;
    PageMetric values[MAX_OPTIONS];
    Condition goals[MAX_GOALS];
    SearchPlan search;
    PagePart action;
    StoryPlan story;
} PageReferences;

/* It owns everything that it points to, except what is the lesson's. */
typedef struct {
    PageVariant variant;
    PageRuns runs; /* none after an error */
    PageReferences references;
    PageEnd ending; /* empty until prepared_page_end_some is done */
    Problems problems;
    Arena arena;

    const Page *next; /* the page that the runs are being taken through; NULL once it is ready */
    RunAdvanceState advance_state;
} PreparedPage;

/* Runs nothing yet: see prepared_page_run_some. A challenge on the page itself is set as in
 * `attempt`, and an earlier one as in its solution. The caller owns the result. */
PreparedPage *prepared_page_new(PageVariant variant, const Attempt *attempt);
void prepared_page_free(PreparedPage *setup);

/* The same, for a page that nobody will watch. */
PreparedPage *prepared_page_new_headless(PageVariant variant, const Attempt *attempt);

/* As prepared_page_new_headless with the page's solution. It takes over `previous`, which is NULL,
 * or ready and made the same way for the same lesson and version; where that is the page before,
 * nothing is replayed. */
PreparedPage *prepared_page_new_after(PreparedPage *previous, PageVariant variant);

/* Replays the pages that lead up to the shown one, and that page. Returns whether it is ready:
 * until then, its runs and references mean nothing. */
bool prepared_page_run_some(PreparedPage *setup, Budget *budget);

/* The same, and then works out its `ending`. */
bool prepared_page_end_some(PreparedPage *setup, Budget *budget);

/* The option of a number question that the number means, by the `ending`; NULL if none does. */
const QuestionOption *prepared_page_option_for(const PreparedPage *setup, double number);

/* Reports all that can be found wrong with the lesson's pages without running them, also where
 * they or the scenario already have errors. */
void pages_validate(const Lesson *lesson, Version version, Problems *problems);

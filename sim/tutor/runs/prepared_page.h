/* Prepares a page for playing. It builds the page's runs, and resolves its references to them. */
#pragma once

#include "tutor/lesson/stage_target.h"
#include "tutor/runs/page_metrics.h"
#include "tutor/story/story_plan.h"

/* Holds the resolved references of a page. Options and goals are in the file's order. */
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

/* It owns everything that it points to, except what belongs to the lesson. */
typedef struct {
    PageVariant variant;
    PageRuns runs; /* none after an error */
    PageReferences references;
    PageEnd ending; /* empty until prepared_page_end_some is done */
    Problems problems;
    Arena arena;

    const Page *next; /* the page that is being replayed; NULL when all are done */
    RunAdvanceState advance_state;
} PreparedPage;

/* Runs nothing yet: see prepared_page_run_some. A challenge on the page itself is set as in
 * `attempt`, and an earlier one as in its solution. The caller owns the result. */
PreparedPage *prepared_page_new(PageVariant variant, const Attempt *attempt);
void prepared_page_free(PreparedPage *prepared);

/* The same, for a page that is run only to see how it ends. */
PreparedPage *prepared_page_new_headless(PageVariant variant, const Attempt *attempt);

/* Like prepared_page_new_headless, with the page's solution. It becomes the owner of `previous`,
 * which is NULL or a ready page from this function, for the same lesson, version and client. If
 * that is the page before, its run is continued instead of replayed. */
PreparedPage *prepared_page_new_after(PreparedPage *previous, PageVariant variant);

/* Replays the earlier pages of the run, and then the page itself. Returns true when the page is
 * ready. Until then, do not use its runs or references. */
bool prepared_page_run_some(PreparedPage *prepared, Budget *budget);

/* Like prepared_page_run_some, but also fills in `ending`. */
bool prepared_page_end_some(PreparedPage *prepared, Budget *budget);

/* Returns the option of a number question that this answer selects, or NULL. It needs `ending`. */
const QuestionOption *prepared_page_option_for(const PreparedPage *prepared, double number);

/* Reports every error in the lesson's pages that can be found without running them. It works even
 * if the pages or the scenario already have errors. */
void pages_validate(const Lesson *lesson, Version version, Problems *problems);

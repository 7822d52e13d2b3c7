/* Proving one showing of a page, in slices: its answer, its expectations, and that its challenge is
 * fair. */
#pragma once

#include "tutor/player/challenge_judge.h"
#include "tutor/story/story_search.h"

typedef enum {
    PAGE_CHECK_ENDING,
    PAGE_CHECK_STORY,
    PAGE_CHECK_SWEEP,
    PAGE_CHECK_SOLUTION,
    PAGE_CHECK_FAILURES,
    PAGE_CHECK_DONE,
} PageCheckStage;

/* Zero it but for `setup`, which is borrowed, and is set as in the page's solution. It owns the
 * rest. */
typedef struct {
    PreparedPage *setup;
    Problems problems;
    bool limit_reached;

    PageCheckStage stage;
    StorySearch *story;
    PlotBuilder plot_builder;
    uint32_t failures;     /* how many of the attempts that must fail have been tried */
    PreparedPage *attempt; /* the one that is being tried */
    Judgement judgement;
} PageCheck;

void report_empty_condition(Problems *problems, const Json *condition);

/* Returns whether it is done. */
bool page_check_run_some(PageCheck *page_check, Budget *budget);

/* Leaves it zeroed. */
void page_check_free(PageCheck *page_check);

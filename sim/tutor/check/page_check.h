/* Checks one variant of a page, a little at a time. It tests the answer and the expectations, and
 * that a challenge passes with its solution and fails with its wrong attempts. */
#pragma once

#include "tutor/player/challenge_judge.h"
#include "tutor/story/story_search.h"

/* To start, set `setup` and zero the rest. `setup` is borrowed, and must use the page's solution.
 * The check owns its other members. */
typedef struct {
    PreparedPage *setup;
    Problems problems;
    bool limit_reached;

    uint32_t stage; /* how many parts of the check are done */
    StorySearch *story;
    PlotBuilder plot_builder;
    uint32_t failures;     /* how many of the attempts that must fail have been tried */
    PreparedPage *attempt; /* the one that is being tried */
    Judgement judgement;
} PageCheck;

void report_empty_condition(Problems *problems, const Json *condition);

/* Returns true when the check is done. */
bool page_check_run_some(PageCheck *check, Budget *budget);

void page_check_free(PageCheck *check);

/* Works out the story of a page's runs, in slices. It runs worlds of its own, so it moves no
 * history. */
#pragma once

#include "tutor/story/story_plan.h"

enum {
    /* Without a plan, the story is about the first so many events of the stretch. */
    MAX_STORY_EVENTS = 1000000,
};

typedef struct StorySearch StorySearch;

/* For the stretch from each run's `start` to its `end`. `runs` and `plan` are copied, and what they
 * point to is borrowed. If a point of the plan is not reached, acklab finds the story itself. The
 * caller owns the result. */
StorySearch *story_search_new(const PageRuns *runs, const StoryPlan *plan);
void story_search_free(StorySearch *search);

/* Returns whether it is done. */
bool story_search_run_some(StorySearch *search, Budget *budget);

/* The search's own; NULL until it is done. */
const Story *story_search_result(const StorySearch *search);

/* Reports the first point of the plan that was not reached, if there is one. */
void story_search_report(const StorySearch *search, Problems *problems);

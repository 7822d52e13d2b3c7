/* Why an attempt at a challenge has failed, from the diagnosis of its run. */
#pragma once

#include "history/search/trial.h"

/* The cause in a few sentences, in the arena. It leaves out the diagnosis's advice, which would
 * give the solution away. `goal` is a goal that the run misses. */
const char *failure_describe(Arena *arena, const Trial *run, const char *goal_text, Condition goal);

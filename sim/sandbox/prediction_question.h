/* Builds the questions that the sandbox records. Each asks for the value of one metric. Its options
 * are plain numbers, so they can be updated after an edit. All results are in the arena. */
#pragma once

#include "tutor/lesson/lesson.h"
#include "world/world.h"

/* Returns a question about the metric at this time. `before` is its value when the page opens. */
Json prediction_make(Arena *arena, const Metric *metric, const World *world, Micros at_us,
                     double before);

/* Returns whether the page has a question of this kind. */
bool prediction_is_on(Arena *arena, const Page *page);

/* Returns the options of the question, changed so that `value` is the right answer. */
Json prediction_update_answer(Arena *arena, const Question *question, double value);

/* Returns whether a question can describe this metric in words instead of by its path. */
bool prediction_has_words(MetricField field);

/* A recorded question: a prediction of one metric, whose options say only their numbers, so that it
 * can follow an edit. What these return is in the arena. */
#pragma once

#include "tutor/lesson/lesson.h"
#include "world/world.h"

/* The question about that world and time. `before` is the metric as the page opens. */
Json prediction_make(Arena *arena, const Metric *metric, const World *world, Micros at_us,
                     double before);

bool prediction_is_on(Arena *arena, const Page *page);

/* Its options, with that value as the right one. */
Json prediction_update_answer(Arena *arena, const Question *question, double value);

/* Whether such a metric is asked about in words, and not by its path. */
bool prediction_has_words(MetricField field);

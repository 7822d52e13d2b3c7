/* Checks a lesson by running it. Every answer, goal and expectation must match the real run. */
#pragma once

#include "tutor/runs/page_run.h"

typedef struct {
    Problems problems; /* the caller frees these */
    bool limit_reached;
    uint32_t predictions; /* questions whose answer the run decides */
    uint32_t challenges;
} CheckResult;

/* Plays every page of a usable lesson, on each of its versions, with each of its clients and with
 * its varied numbers. */
CheckResult lesson_check(const Lesson *lesson);

/* The same check, a little at a time. The lesson is borrowed. The caller owns the result, and can
 * free it early to cancel the check. */
typedef struct LessonCheck LessonCheck;
LessonCheck *lesson_check_new(const Lesson *lesson);
void lesson_check_free(LessonCheck *checker);

/* Returns true when the check is done. */
bool lesson_check_run_some(LessonCheck *checker, Budget *budget);

/* Estimates the progress, from 0 to 1. */
double lesson_check_progress(const LessonCheck *checker);

/* Returns what has been found so far. The checker owns the result. */
const CheckResult *lesson_check_result(const LessonCheck *checker);

/* Returns whether this variant of the page passes its check. */
bool page_variant_is_valid(PageVariant variant);

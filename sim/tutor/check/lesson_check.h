/* Proving a lesson: that every answer, goal and expectation is what the run really gives. */
#pragma once

#include "tutor/runs/page_run.h"

typedef struct {
    Problems problems; /* the caller's to free */
    bool limit_reached;
    uint32_t predictions; /* questions whose answers are tied to the run */
    uint32_t challenges;
} CheckResult;

/* Plays every page of a usable lesson, on each of its versions and with its varied numbers. */
CheckResult lesson_check(const Lesson *lesson);

/* The same in slices. The lesson is borrowed. The caller owns the result; freeing it before it is
 * done is how to cancel it. */
typedef struct LessonCheck LessonCheck;
LessonCheck *lesson_check_new(const Lesson *lesson);
void lesson_check_free(LessonCheck *checker);

/* Returns whether it is done. */
bool lesson_check_run_some(LessonCheck *checker, Budget *budget);

/* From 0 to 1, by estimate. */
double lesson_check_progress(const LessonCheck *checker);

/* What has been found so far. It is the prover's. */
const CheckResult *lesson_check_result(const LessonCheck *checker);

/* Whether the page's answer is right, or its challenge fair, when it is shown that way. */
bool page_variant_is_valid(PageVariant variant);

/* The runs that lessons show, as checks against a real broker. */
#pragma once

#include "conformance/check_runner.h"
#include "conformance/checks/capture_run.h"
#include "tutor/lesson/lesson.h"

typedef struct LessonRun LessonRun;

/* What the checks borrow. Zeroed, it is empty and ready for use. */
typedef struct {
    ARRAY(Lesson *) lessons;
    ARRAY(LessonRun *) lesson_runs;
} LessonRuns;

/* Adds a check for each different run of the lesson at `path`, or of those in that folder. Returns
 * false after reporting an error. */
bool lessons_add_checks(const JsonReader *reader, const char *path, Version version,
                        LessonRuns *runs, ConformanceChecks *checks);

void lesson_runs_free(LessonRuns *runs);

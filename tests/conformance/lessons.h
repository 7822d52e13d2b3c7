/* The runs that lessons show, as checks against a real broker. */
#pragma once

#include "conformance/batch.h"
#include "conformance/conversation.h"
#include "tutor/lesson.h"

typedef struct Excerpt Excerpt;

/* What the checks borrow. Zeroed, it is empty and ready for use. */
typedef struct {
    ARRAY(Lesson *) lessons;
    ARRAY(Excerpt *) excerpts;
} Syllabus;

/* Adds a check for each different run of the lesson at `path`, or of those in that folder. Returns
 * false after reporting an error. */
bool lessons_add_checks(const Reader *reader, const char *path, Version version, Syllabus *syllabus,
                        Checks *checks);

void syllabus_free(Syllabus *syllabus);

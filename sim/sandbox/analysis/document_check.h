/* Runs `acklab check` on one revision of a document, a little at a time. */
#pragma once

#include "sandbox/document.h"
#include "tutor/check/lesson_check.h"

/* It starts zeroed. It owns its lesson and its checker. Free it before the document. */
typedef struct {
    const Json *json; /* the revision that is checked */
    Lesson *lesson;   /* this and `checker` are NULL when the check is done */
    LessonCheck *checker;
    const char *first_problem; /* in the document's arena; NULL if none is known */
} DocumentCheck;

/* Continues the check, or starts again if `json` is another revision. Returns true when done. */
bool document_check_run_some(DocumentCheck *check, Document *document, const Json *json,
                             Budget *budget);
void document_check_free(DocumentCheck *check);

/* `acklab check` on one state of a document, in slices. */
#pragma once

#include "sandbox/document.h"
#include "tutor/check/lesson_check.h"

/* Zeroed, it has checked nothing. It owns its lesson and its prover, and is freed before the
 * document. */
typedef struct {
    const Json *json; /* the state */
    Lesson *lesson;   /* NULL once it is done, as is the next */
    LessonCheck *checker;
    const char *first_problem; /* the first, in the document's arena; NULL if none, or none yet */
} DocumentCheck;

/* Turns to that state, unless it is the one that it has. Returns whether it is done with it. */
bool document_check_run_some(DocumentCheck *document_check, Document *document, const Json *json,
                             Budget *budget);
void document_check_free(DocumentCheck *document_check);

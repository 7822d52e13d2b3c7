/* `acklab check` on one state of a document, in slices. */
#pragma once

#include "sandbox/document.h"
#include "tutor/check.h"

/* Zeroed, it has checked nothing. It owns its lesson and its prover, and is freed before the
 * document. */
typedef struct {
    const Json *json; /* the state */
    Lesson *lesson;   /* NULL once it is done, as is the next */
    Prover *prover;
    const char *objection; /* the first, in the document's arena; NULL if none, or none yet */
} Checkup;

/* Turns to that state, unless it is the one that it has. Returns whether it is done with it. */
bool checkup_run_some(Checkup *checkup, Document *document, const Json *json, Budget *budget);
void checkup_free(Checkup *checkup);

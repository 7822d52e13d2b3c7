/* Labs: programs with a bug, which the learner fixes. Each is one file in assets/labs. */
#pragma once

#include "tutor/progress/progress.h"

#define LAB_CLIENT "worker" /* the first consumer, whose place the learner's program takes */

typedef struct {
    const char *id; /* its file's name without ".json" */
    const char *path;
    const char *title;
    const char *summary;
    const char *lesson; /* the id of the bundled lesson that it follows */
    uint32_t order;
    Markup task;
    Markup hint;
    const Json *test;    /* a lesson with no pages, whose consumer is the solution */
    const Json *starter; /* the settings that put the bug into that consumer */
} Lab;

/* It owns everything that it points to. */
typedef struct {
    ARRAY(Lab) list; /* by `order` */
    Arena arena;
} Labs;

/* `share` holds the assets. A lab with an error is reported and left out. The caller owns `labs`.
 */
void labs_load(Labs *labs, const char *share, Problems *problems);
void labs_free(Labs *labs);

/* These return NULL if there is none. */
const Lab *lab_find(const Labs *labs, const char *id);
const Lab *lab_after(const Labs *labs, const Lesson *lesson);

/* Returns the test, or the test with the bug in it. The caller owns it, and it borrows from `lab`
 * and `arena`. */
Lesson *lab_open_test(Arena *arena, const Lab *lab, bool with_bug);

/* Returns NULL if this build can run a lab, and otherwise the sentences that say it cannot. */
const char *labs_unavailable(void);

/* The best that the learner has done: PAGE_NEW, PAGE_SHOWN or PAGE_RIGHT. */
PageState lab_state(const Progress *progress, const Lab *lab);

/* "not passed", "solution shown" or "passed". */
const char *lab_state_name(PageState state);

/* Saves PAGE_SHOWN or PAGE_RIGHT. As with a challenge, a pass on the day on which the solution was
 * shown counts as PAGE_SHOWN. Returns the lab's state afterward. */
PageState lab_record(Progress *progress, const Lab *lab, PageState result);

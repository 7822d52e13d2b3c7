/* The screen that ends a lesson or a review: what was learned, how the learner did, and what comes
 * next. */
#pragma once

#include "tutor/labs/lab.h"
#include "window/lesson/page_text.h"

typedef struct {
    const Lesson *next; /* NULL if there is none */
    bool on_tour;
    const char *leave_label; /* of the button that closes the lesson */
    const Labs *labs;        /* NULL if no lab is to be offered */
} SummaryExits;

void summary_draw(Ui *ui, const PagePanel *panel, SummaryExits exits, Rect screen);

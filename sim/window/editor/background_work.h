/* The editor's long work, which is done a little in each tick: `acklab check`, and bringing the
 * answers of recorded questions up to date. */
#pragma once

#include "window/editor/editor.h"

/* How many events one tick may run. */
enum {
    SWEEP_BUDGET_EVENTS = 30000,
    SEARCH_BUDGET_EVENTS = 10000,
    WORK_BUDGET_EVENTS = 40000,
};

void editor_begin_check(Editor *editor, CheckReason why);
void editor_check_some(Editor *editor, Budget *budget);
void editor_update_answers_some(Editor *editor, Budget *budget);

/* Gives the saved file its answers, however long that takes. */
void editor_finish_save(Editor *editor);

bool editor_working(const Editor *editor);

/* Says what work is going on, and sets how much of it is done. NULL if there is none to show. */
const char *editor_work_text(const Editor *editor, float *share);

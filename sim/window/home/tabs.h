/* The contents of the home screen's tabs. Each is cut off the top of `column`. */
#pragma once

#include "gfx/ui.h"
#include "window/home/home.h"

void home_course_draw(Ui *ui, const Home *home, Rect *column);
void home_incidents_draw(Ui *ui, const Home *home, Rect *column);
void home_labs_draw(Ui *ui, const Home *home, Rect *column);
void home_progress_draw(Ui *ui, const Home *home, Rect *column);
void home_glossary_draw(Ui *ui, const Home *home, Rect *column);
void home_clients_draw(Ui *ui, const Home *home, Rect *column);
void home_cheat_sheet_draw(Ui *ui, const Home *home, Rect *column);

/* A tab's title, and the `text` below it, which may be empty. */
void home_title_draw(Ui *ui, Rect *column, const char *title, const char *text);

/* For the glossary's dialog: every term, with the one at `chosen` in view. Returns its height. */
float glossary_draw(Ui *ui, const Home *home, Rect rect, int64_t chosen);

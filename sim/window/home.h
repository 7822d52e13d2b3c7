/* The home screen: the course map, the incidents, the learner's record and the reference. */
#pragma once

#include "window/app.h"

void home_draw(App *app, Rect screen);

/* The tabs' contents, cut off the top of `column`. */
void home_course_draw(App *app, Rect *column);
void home_incidents_draw(App *app, Rect *column);
void home_record_draw(App *app, Rect *column);
void home_glossary_draw(App *app, Rect *column);
void home_cheat_sheet_draw(App *app, Rect *column);

/* For the glossary's dialog: every term, with the one at `chosen` in view. Returns its height. */
float glossary_draw(App *app, Rect rect, int64_t chosen);

/* Draws a card's contents at the top of `inside`, cuts off what they took, and returns its name. */
typedef const char *CardContents(App *app, Rect *inside, uint32_t index);

/* Rows of equally tall cards, cut off the top of `column`. With an `action`, whose `detail` counts
 * up from the first card's, each can be pressed. */
void grid_draw(App *app, Rect *column, float least_width, uint32_t count, CardContents *contents,
               Action action);

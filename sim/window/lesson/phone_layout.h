/* On a phone, the runs are above the page's text. This decides how they share the height. */
#pragma once

#include "window/lesson/run_layout.h"

#define PHONE_GUTTER 6.0F

/* How much of `height` the runs get. */
float phone_runs_height(const Playback *playback, float height);

/* It has no panel of steps, since the page lists them. An open tab takes the place of the stage. */
RunLayout phone_run_layout(const Playback *playback, Rect area);

/* The buttons that give the text more or less room, cut off the top of its panel. */
void phone_size_buttons_draw(Ui *ui, const Playback *playback, Rect *panel);

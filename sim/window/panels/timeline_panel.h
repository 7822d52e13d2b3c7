/* Draws time: when each worker was busy or idle, the deadlines that run, and the page's goal.
 * Dragging on it moves through time. It never shows what the page hides. */
#pragma once

#include "window/playback/playback.h"

/* The height at which everything has room. */
float timeline_panel_height(const Playback *playback);

void timeline_panel_draw(Ui *ui, const Playback *playback, Rect rect);

/* Says what is left out of a large run. It lasts until the next frame begins. */
const char *timeline_panel_note(Ui *ui, const Playback *playback);

/* The chart of Ready and Unacked over time. Dragging on it moves through time. It never shows what
 * the page hides. */
#pragma once

#include "window/playback/playback.h"

/* Shows the selected queue, or all queues together. */
void chart_panel_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index);

/* A plain slider, for a page with no chart. */
void time_slider_draw(Ui *ui, const Playback *playback, Rect rect);

/* The chart of Ready and Unacked over time, and the axis that it shares with the timeline. Dragging
 * on it moves through time. It never shows what the page hides. */
#pragma once

#include "window/playback/playback.h"

/* Draws a chart for each of a few queues, or for each compared run. It never adds up queues. */
void chart_panel_draw(Ui *ui, const Playback *playback, Rect rect);

/* Time from 0 to `end_us`, across `area`. */
typedef struct {
    Rect area;
    Micros end_us;
} TimeAxis;

float time_axis_x(const TimeAxis *axis, Micros at_us);

/* The times are drawn below the area. */
void time_axis_draw(Ui *ui, const TimeAxis *axis);
void time_axis_draw_playhead(Ui *ui, const TimeAxis *axis, Micros now_us);

/* Lets the user drag on the area. `number` tells apart the axes that are on the screen. */
void time_axis_add_slider(Ui *ui, const TimeAxis *axis, uint32_t number, const char *label);

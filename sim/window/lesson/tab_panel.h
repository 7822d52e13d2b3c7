/* The panel below the stage. Its tabs show the code, the events, the sequence diagram, the chart,
 * the timeline, the workers' logs, and the faults that a challenge has tried. */
#pragma once

#include "window/playback/playback.h"

#define TAB_ROW_HEIGHT 36.0F

/* The height that the open tab needs, in a panel that may be as large as `most`. */
float tab_panel_wanted_height(Ui *ui, const Playback *playback, Point most);

/* At TAB_ROW_HEIGHT it draws only its tabs. */
void tab_panel_draw(Ui *ui, const Playback *playback, Rect rect);

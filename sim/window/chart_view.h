/* Ready and Unacked over time. It is also the scrubber, and never shows what the page hides. */
#pragma once

#include "window/app.h"

/* Of the selected queue, or of all of them together. */
void chart_view_draw(App *app, Rect rect, uint32_t reel);

/* The scrubber alone, for a page with no chart. */
void track_draw(App *app, Rect rect);

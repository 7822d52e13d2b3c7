/* The panel at the side: the page's text, its question or challenge, and the way on. The inspector
 * takes its place while something is selected. */
#pragma once

#include "window/app.h"

void page_panel_draw(App *app, Rect rect);

/* The page's parts. Each is cut off the top of `column`. */
void markup_draw(App *app, Rect *column, Pen pen, Markup markup, float gap);
void question_draw(App *app, Rect *column);
void challenge_draw(App *app, Rect *column);
void goals_draw(App *app, Rect *column);

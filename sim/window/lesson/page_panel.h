/* The panel at the side of a lesson: the page's text, its question or challenge, and the buttons
 * that turn the page. The inspector takes its place while something is selected. */
#pragma once

#include "window/lesson/page_text.h"

void page_panel_draw(Ui *ui, const PagePanel *panel, Rect rect);

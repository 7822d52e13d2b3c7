/* Draws a page's question: its options, or a box for a number. */
#pragma once

#include "window/lesson/page_text.h"

/* It is cut off the top of `column`. */
void question_draw(Ui *ui, const PagePanel *panel, Rect *column);

/* Draws the errors and warnings of a lesson file. */
#pragma once

#include "gfx/ui.h"

/* `description` is text from problems_describe. Returns the height that it took. */
float problems_draw(Ui *ui, Rect rect, const char *description);

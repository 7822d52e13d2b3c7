/* The bar across the top of every screen. */
#pragma once

#include "gfx/ui.h"
#include "tutor/codegen/language.h"

#define TOP_BAR_HEIGHT 52.0F

/* Cuts the bar off `screen`, and draws the buttons that every screen has. Returns the room that is
 * left in the bar. */
Rect top_bar_draw(Ui *ui, Rect *screen);

/* The button that goes back to the screen that `label` names, cut off the left of `row`. */
void leave_button_draw(Ui *ui, Rect *row, const char *label);

/* Only a web page has this button. On a phone, it is in the More menu. */
void share_button_draw(Ui *ui, Rect *row);

/* The button that chooses the language of the code, cut off the right of `row`. It draws nothing if
 * `language` is NULL, or on a phone. */
void language_button_draw(Ui *ui, Rect *row, const Language *language);

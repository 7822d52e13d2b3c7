/* What each kind of dialog shows and offers. */
#pragma once

#include "window/app.h"

/* The one that the overlay has open. */
void open_dialog_draw(App *app, Rect screen);

/* Text as problems_describe writes it, in the width of `rect`. Returns the height that it took. */
float problems_draw(Ui *ui, Rect rect, const char *description);

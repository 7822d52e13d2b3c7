/* Draws the dialog that the overlay has open. One table gives each kind its title and
 * buttons. */
#pragma once

#include "window/app/app.h"

void open_dialog_draw(Ui *ui, const App *app, Rect screen);

/* Draws the menu that the overlay has open, with items from the part that it belongs to. */
#pragma once

#include "window/app/app.h"

void open_menu_draw(Ui *ui, const App *app, Rect screen);

/* Draws the home screen: its tabs in the top bar, and the open tab below. */
#pragma once

#include "gfx/ui.h"
#include "tutor/codegen/language.h"
#include "window/home/home.h"

/* `row` is the free room in the top bar, and `screen` is everything below the bar. `language` is
 * NULL if none could be read. */
void home_draw(Ui *ui, const Home *home, const Language *language, Rect row, Rect screen);

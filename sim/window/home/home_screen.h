/* Draws the home screen: its tabs in the top bar, and the open tab below. */
#pragma once

#include "gfx/ui.h"
#include "window/home/home.h"

/* `row` is the free room in the top bar, and `screen` is everything below the bar. */
void home_draw(Ui *ui, const Home *home, Rect row, Rect screen);

/* The bar across the top of every screen. */
#pragma once

#include "window/app.h"

#define TOP_BAR_HEIGHT 52.0F

/* Cuts the bar off `screen`, and draws what every screen has in it. Returns the room left there. */
Rect top_bar_draw(App *app, Rect *screen);

/* The way home, the lesson's title, its pages and its broker version. */
void lesson_bar_draw(App *app, Rect row);

void version_menu(App *app, MenuItems *items);
void view_menu(App *app, MenuItems *items);

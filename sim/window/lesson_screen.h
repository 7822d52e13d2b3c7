/* The screen of an open lesson: which panels a page shows, and where. */
#pragma once

#include "window/app.h"

void lesson_screen_draw(App *app, Rect screen);

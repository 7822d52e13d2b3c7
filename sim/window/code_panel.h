/* A consumer's handler as real client code, with the running line lit. */
#pragma once

#include "window/app.h"

/* The size that shows the whole of the first consumer's code. */
float code_panel_width(App *app);
float code_panel_height(App *app);

void code_panel_draw(App *app, Rect rect);
void code_panel_copy(App *app);
void language_menu(App *app, MenuItems *items);

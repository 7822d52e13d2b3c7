/* The keyboard's shortcuts: one table serves both the keys and their list. */
#pragma once

#include "window/verb.h"

/* None if the key is no shortcut. */
Action key_action(SDL_Keysym key);

/* Returns the height that the list took. */
float key_list_draw(Ui *ui, Rect rect);

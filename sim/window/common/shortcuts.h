/* The keyboard shortcuts. One table both handles the keys and draws the list of them. */
#pragma once

#include "gfx/ui.h"

/* Returns ACTION_NONE if the key is not a shortcut. */
Action shortcut_action(SDL_Keysym key);

/* Returns the height that the list took. */
float shortcut_list_draw(Ui *ui, Rect rect);

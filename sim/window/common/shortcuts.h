/* The keyboard shortcuts. One table both handles the keys and draws the list of them. */
#pragma once

#include "gfx/ui.h"

/* The key as shortcuts know it. On a layout with no Latin letters, such as Russian, that is the key
 * in the same place on a US keyboard. So it is for the digits, which need Shift in French. */
SDL_Keysym shortcut_key(SDL_Keysym pressed);

/* Returns ACTION_NONE if the key is not a shortcut. */
Action shortcut_action(SDL_Keysym key);

/* The same for a digit or a punctuation mark that was typed. Many layouts have no key for `]` or
 * `.`, and need Shift or AltGr to type them. */
Action shortcut_action_of_text(const char *text);

/* Returns the height that the list took. */
float shortcut_list_draw(Ui *ui, Rect rect);

/* Whether a browser keeps the key of this action for itself. */
bool is_browser_shortcut(Action action);

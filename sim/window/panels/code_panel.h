/* Shows a consumer's handler as real client code, with the running line highlighted. */
#pragma once

#include "gfx/widgets.h"
#include "window/playback/playback.h"

/* The height that shows the first consumer's code, or at least its handler, within `most`. */
float code_panel_height(Ui *ui, const HandlerCode *code, Point most);

void code_panel_draw(Ui *ui, const Playback *playback, Rect rect);

/* Says whose code it is, where that is not obvious. It lasts until the next frame begins. */
const char *code_panel_note(Ui *ui, const Playback *playback);

void language_menu(const Languages *languages, const Language *chosen, MenuItems *items);

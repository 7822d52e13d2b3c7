/* Shows a consumer's handler as real client code, with the running line highlighted. */
#pragma once

#include "gfx/widgets.h"
#include "window/playback/playback.h"

/* The size that shows all of the first consumer's code. */
float code_panel_width(Ui *ui, const HandlerCode *code);
float code_panel_height(const HandlerCode *code);

void code_panel_draw(Ui *ui, const Playback *playback, Rect rect);
void language_menu(const Languages *languages, const Language *chosen, MenuItems *items);

/* A lesson's part of the top bar: the way back, its title, its pages, the language of the code
 * and the broker's version. */
#pragma once

#include "gfx/widgets.h"
#include "tutor/codegen/language.h"
#include "tutor/player/player.h"

void lesson_bar_draw(Ui *ui, const PlayerView *view, const Language *language,
                     const char *back_label, Rect row);

/* Lists the versions that the lesson is true for, or with `any_version` all of them. */
void version_menu(Ui *ui, const PlayerView *view, bool any_version, MenuItems *items);

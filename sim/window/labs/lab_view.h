/* One lab, as the home screen and the end of a lesson show it. */
#pragma once

#include "gfx/ui.h"
#include "tutor/labs/lab.h"

/* Draws its title, how the learner has done, and how to start it, and cuts that off `column`. */
void lab_view_draw(Ui *ui, Rect *column, const Labs *labs, const Lab *lab, PageState state);

/* It lasts until the next frame begins. */
const char *lab_command_text(Ui *ui, const Lab *lab);

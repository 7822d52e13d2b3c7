/* Draws the dialog for Open and Save: the folder, a list of what is in it, and a box for the name.
 */
#pragma once

#include "window/common/overlay.h"

void file_chooser_draw(Ui *ui, const Overlay *overlay, Rect screen);

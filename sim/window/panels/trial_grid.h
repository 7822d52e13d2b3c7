/* The runs of a challenge's fault search: a row for each kind of fault, and a column for each
 * place in the run. A click on a cell plays its run. */
#pragma once

#include "window/playback/playback.h"

float trial_grid_height(const PlayerView *view);
void trial_grid_draw(Ui *ui, const Playback *playback, Rect rect);

/* Says which run the stage shows. It lasts until the next frame begins. */
const char *trial_grid_note(Ui *ui, const Playback *playback);

/* A grid of every place where a challenge's fault search put a fault, and the result of each. */
#pragma once

#include "window/playback/playback.h"

/* 0 if the page has no trials to show. */
float trial_grid_height(const PlayerView *view, float most);
void trial_grid_draw(Ui *ui, const Playback *playback, Rect rect);

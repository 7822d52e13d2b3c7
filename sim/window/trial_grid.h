/* Every place that a challenge's fault search struck, and what came of it. */
#pragma once

#include "window/app.h"

/* 0 if the page has no trials to show. */
float trial_grid_height(const PlayerView *view, float most);
void trial_grid_draw(App *app, Rect rect);

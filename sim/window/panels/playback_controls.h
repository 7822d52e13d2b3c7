/* The row of buttons that play, step and jump, and that cause a fault. */
#pragma once

#include "window/playback/playback.h"

#define CONTROLS_HEIGHT 54.0F

/* `with_slider` adds a slider for time, for when no chart is shown. */
void playback_controls_draw(Ui *ui, const Playback *playback, Rect rect, bool with_slider);

/* A sign in the corner of `stage` that says when playback is seeking, hurrying or stopped. */
void playback_status_draw(Ui *ui, const Playback *playback, Rect stage);

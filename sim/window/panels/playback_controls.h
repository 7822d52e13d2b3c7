/* The row of buttons that play and step, the track with the story's steps on it, and the buttons
 * that cause a fault. */
#pragma once

#include "window/playback/playback.h"

void playback_controls_draw(Ui *ui, const Playback *playback, Rect rect);

/* Signs at the right of `row` that say when playback is seeking or skipping a wait, and when the
 * run is an experiment. */
bool playback_has_status(Ui *ui, const Playback *playback);
void playback_status_draw(Ui *ui, const Playback *playback, Rect row);

/* A sign in the corner of `stage`, if the run has reached one of its limits. */
void playback_limit_draw(Ui *ui, const Playback *playback, Rect stage);

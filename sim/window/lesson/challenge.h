/* Draws a page's challenge: its goals, the settings that may change, and the handler's steps. */
#pragma once

#include "window/playback/playback.h"

/* Each is cut off the top of `column`. */
void challenge_draw(Ui *ui, const Playback *playback, Rect *column);
void goals_draw(Ui *ui, const Playback *playback, Rect *column);

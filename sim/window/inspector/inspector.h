/* The inspector shows all that is known about the selected thing, and what can be done to it. */
#pragma once

#include "window/playback/playback.h"

void inspector_draw(Ui *ui, const Playback *playback, Rect rect);

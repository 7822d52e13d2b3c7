/* The row of controls for time, and for the learner's own experiments. */
#pragma once

#include "window/app.h"

#define TRANSPORT_HEIGHT 54.0F

/* `with_track` adds a scrubber, for when no chart shows. */
void transport_draw(App *app, Rect rect, bool with_track);

/* The sign that playback is hurrying or repeating, in the corner of `stage`. */
void pace_sign_draw(App *app, Rect stage);

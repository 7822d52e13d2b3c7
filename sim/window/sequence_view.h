/* The run up to the present as a sequence diagram: of every message, or of the selected one. */
#pragma once

#include "window/app.h"

void sequence_view_draw(App *app, Rect rect);
void sequence_view_copy(App *app);

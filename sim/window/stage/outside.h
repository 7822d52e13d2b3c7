/* The outside world: what the handlers have really done, and the messages that were lost. */
#pragma once

#include "window/stage/targets.h"

void stage_draw_outside(const StageContext *stage);

/* The client's effects that are on their way there from `start`, or have just arrived. */
void stage_draw_effect_trips(const StageContext *stage, ClientId client, Point start);

/* The wires between the cards, and the connection and channel that a consumer's wires run in. */
#pragma once

#include "window/stage/targets.h"

/* Draw them before the cards. */
void stage_draw_wires(const StageContext *stage);

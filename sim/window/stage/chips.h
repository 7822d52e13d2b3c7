/* Draws the chips, which are the small boxes that stand for messages and frames. Each state differs
 * in shape as well as in colour. */
#pragma once

#include "window/stage/targets.h"

void stage_draw_chips(const StageContext *stage);

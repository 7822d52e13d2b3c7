/* Draws the cards of publishers, exchanges, queues and consumers. */
#pragma once

#include "window/stage/targets.h"

void stage_draw_node(const StageContext *stage, NodeId id);

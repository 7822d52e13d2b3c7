/* The first half of a layout: which nodes and wires a scenario has. */
#pragma once

#include "scene/layout/layout.h"

/* Fills `nodes` and `wires`, without their places. */
void graph_collect(Layout *layout, const World *world);

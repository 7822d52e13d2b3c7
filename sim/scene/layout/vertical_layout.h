/* A layout for a tall, narrow room, such as one side of a comparison: publishers, queues and
 * consumers are rows, and messages flow downward. */
#pragma once

#include "scene/layout/layout.h"

/* The least room in which it stays readable; infinite for a topology with exchanges. */
Point vertical_layout_min_size(const World *world);

/* As layout_compute, for a topology that has such a room. */
void vertical_layout_compute(Layout *layout, const World *world, Point room, float zoom);

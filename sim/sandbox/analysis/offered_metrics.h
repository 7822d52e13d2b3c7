/* The metrics that the sandbox offers to ask about, to plot and to compare. */
#pragma once

#include "world/world.h"

typedef ARRAY(Metric) Metrics;

/* Those of the first few effects, queues and clients. The caller owns the array, and the paths are
 * in the arena. */
Metrics metrics_offered(Arena *arena, const World *world);

/* Likewise, but those that are 0 come last, and only the main ones among them. */
Metrics metrics_most_relevant(Arena *arena, const World *world);

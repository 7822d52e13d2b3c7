/* Lists the metrics that the sandbox offers for questions, plots and comparisons. */
#pragma once

#include "world/world.h"

typedef ARRAY(Metric) Metrics;

/* Returns the metrics of the first few effects, queues and clients. The caller owns the array. The
 * paths are in the arena. */
Metrics metrics_offered(Arena *arena, const World *world);

/* Like metrics_offered, but metrics that are 0 come last, and only the common ones are kept. */
Metrics metrics_most_relevant(Arena *arena, const World *world);

/* Two variants of a scenario, on one clock. */
#pragma once

#include "world/world.h"
#include "json/json.h"

typedef struct {
    const char *label;
    const Json *scenario;
} ScenarioVariant;

/* The scenario with that value at that path, in the arena; NULL if the path leads nowhere. */
const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value);

/* A lesson whose one page runs both variants, for as long as `lesson`'s own scenario runs. */
const Json *comparison_lesson(Arena *arena, const Json *lesson, const ScenarioVariant variants[2]);

typedef struct {
    const char *path;
    double values[2];
} MetricDifference;

typedef ARRAY(MetricDifference) MetricDifferences;

/* The metrics that both worlds have, with other values. The caller owns the array. */
MetricDifferences differences_between(Arena *arena, const World *first, const World *second);

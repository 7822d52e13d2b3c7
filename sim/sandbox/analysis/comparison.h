/* Compares two variants of a scenario, which run side by side. */
#pragma once

#include "world/world.h"
#include "json/json.h"

typedef struct {
    const char *label;
    const Json *scenario;
} ScenarioVariant;

/* Returns the scenario with one setting changed, or NULL if the path is not valid. */
const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value);

/* Returns a lesson whose only page runs both variants for the duration of `lesson`'s scenario. */
const Json *comparison_lesson(Arena *arena, const Json *lesson, const ScenarioVariant variants[2]);

typedef struct {
    const char *path;
    double values[2];
} MetricDifference;

typedef ARRAY(MetricDifference) MetricDifferences;

/* Returns the metrics whose values differ between the two worlds. The caller owns the array. */
MetricDifferences differences_between(Arena *arena, const World *first, const World *second);

#include "sandbox/analysis/comparison.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/analysis/offered_metrics.h"
#include "sandbox/editing/list_items.h"
#include "scenario/reader/read.h"

const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value) {
    Problems problems = {0};
    const Json setting = json_keyed(path, *value);
    const Json *changed = scenario_set(&(JsonReader){arena, &problems, NULL}, scenario, &setting);
    problems_free(&problems);
    return changed;
}

/* The settings that turn `base` into the variant, but for its duration. */
static Json side_of(Arena *arena, const Json *base, ScenarioVariant variant) {
    JsonArray settings = {0};
    for (const JsonField *field = SCENARIO_TYPE.fields; field->key; field++) {
        const Json *own = json_get(variant.scenario, field->key);
        if (strcmp(field->key, "duration") != 0 && !json_equal(own, json_get(base, field->key))) {
            json_add(&settings, field->key, own ? *own : (Json){.kind = JSON_NULL});
        }
    }
    const Json members[] = {json_keyed("label", json_string(variant.label)),
                            json_keyed("settings", json_end_object(arena, &settings))};
    return json_object(arena, members, COUNT_OF(members));
}

const Json *comparison_lesson(Arena *arena, const Json *lesson, const ScenarioVariant variants[2]) {
    const Json *base = json_get(lesson, "scenario");
    const Json sides[] = {side_of(arena, base, variants[0]), side_of(arena, base, variants[1])};
    const Json members[] = {json_keyed("title", *json_get(lesson, "title")),
                            json_keyed("compare", json_list(arena, sides, COUNT_OF(sides))),
                            json_keyed("until", json_string("end"))};
    const Json page = json_object(arena, members, COUNT_OF(members));
    return json_path_set(arena, lesson, item_json_path(arena, (LessonItem){LIST_PAGES, 0}), &page);
}

MetricDifferences differences_between(Arena *arena, const World *first, const World *second) {
    MetricDifferences found = {0};
    Problems problems = {0};
    Metrics metrics = metrics_offered(arena, first);
    ARRAY_EACH (const Metric, metric, &metrics) {
        Metric other;
        if (metric_read(&(JsonReader){arena, &problems, NULL}, world_scenario(second), metric->path,
                        NULL, &other) &&
            world_metric(first, metric) != world_metric(second, &other)) {
            array_push(&found, (MetricDifference){
                                   metric->path,
                                   {world_metric(first, metric), world_metric(second, &other)}});
        }
    }
    array_free(&metrics);
    problems_free(&problems);
    return found;
}

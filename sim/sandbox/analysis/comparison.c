#include "sandbox/analysis/comparison.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/analysis/offered_metrics.h"
#include "sandbox/editing/list_items.h"
#include "scenario/reader/read.h"

const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value) {
    const Json setting = json_keyed(path, *value);
    return scenario_set(QUIET_READER(arena), scenario, &setting);
}

/* Returns one side of the page: the settings that turn `base` into the variant, except duration. */
static Json side_of(Arena *arena, const Json *base, ScenarioVariant variant) {
    JsonArray settings = {0};
    for (const JsonField *field = SCENARIO_TYPE.fields; field->key; field++) {
        const Json *own = json_get(variant.scenario, field->key);
        if (strcmp(field->key, "duration") != 0 && !json_equal(own, json_get(base, field->key))) {
            json_add(&settings, field->key, own ? *own : (Json){.kind = JSON_NULL});
        }
    }
    return json_object_of(arena, json_keyed("label", json_string(variant.label)),
                          json_keyed("settings", json_end_object(arena, &settings)));
}

const Json *comparison_lesson(Arena *arena, const Json *lesson, const ScenarioVariant variants[2]) {
    const Json *base = json_get(lesson, "scenario");
    const Json sides[] = {side_of(arena, base, variants[0]), side_of(arena, base, variants[1])};
    const Json page =
        json_object_of(arena, json_keyed("title", *json_get(lesson, "title")),
                       json_keyed("compare", json_list(arena, sides, COUNT_OF(sides))),
                       json_keyed("until", json_string("end")));
    return json_path_set(arena, lesson, item_json_path(arena, (LessonItem){LIST_PAGES, 0}), &page);
}

MetricDifferences differences_between(Arena *arena, const World *first, const World *second) {
    MetricDifferences found = {0};
    Metrics metrics = metrics_offered(arena, first);
    ARRAY_EACH (const Metric, metric, &metrics) {
        Metric other;
        if (metric_read(QUIET_READER(arena), world_scenario(second), metric->path, NULL, &other) &&
            world_metric(first, metric) != world_metric(second, &other)) {
            array_push(&found, (MetricDifference){
                                   metric->path,
                                   {world_metric(first, metric), world_metric(second, &other)}});
        }
    }
    array_free(&metrics);
    return found;
}

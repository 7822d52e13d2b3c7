#include "sandbox/comparison.h"

#include <string.h>

#include "base/memory.h"
#include "sandbox/item.h"
#include "sandbox/metrics.h"
#include "scenario/read.h"

const Json *scenario_with(Arena *arena, const Json *scenario, const char *path, const Json *value) {
    Problems problems = {0};
    const Json setting = json_keyed(path, *value);
    const Json *changed = scenario_set(&(Reader){arena, &problems, NULL}, scenario, &setting);
    problems_free(&problems);
    return changed;
}

/* The settings that turn `base` into the variant, but for its duration. */
static Json side_of(Arena *arena, const Json *base, Variant variant) {
    JsonArray settings = {0};
    for (const Field *field = SCENARIO_TYPE.fields; field->key; field++) {
        const Json *own = json_get(variant.scenario, field->key);
        if (strcmp(field->key, "duration") != 0 && !json_equal(own, json_get(base, field->key))) {
            json_add(&settings, field->key, own ? *own : (Json){.kind = JSON_NULL});
        }
    }
    const Json members[] = {json_keyed("label", json_string(variant.label)),
                            json_keyed("settings", json_end_object(arena, &settings))};
    return json_object(arena, members, COUNT_OF(members));
}

const Json *comparison_lesson(Arena *arena, const Json *lesson, const Variant variants[2]) {
    const Json *base = json_get(lesson, "scenario");
    const Json sides[] = {side_of(arena, base, variants[0]), side_of(arena, base, variants[1])};
    const Json members[] = {json_keyed("title", *json_get(lesson, "title")),
                            json_keyed("compare", json_list(arena, sides, COUNT_OF(sides))),
                            json_keyed("until", json_string("end"))};
    const Json page = json_object(arena, members, COUNT_OF(members));
    return place_set(arena, lesson, item_place(arena, (Item){LIST_PAGES, 0}), &page);
}

Differences differences_between(Arena *arena, const World *first, const World *second) {
    Differences found = {0};
    Problems problems = {0};
    Metrics metrics = metrics_offered(arena, first);
    ARRAY_EACH (const Metric, metric, &metrics) {
        Metric other;
        if (metric_read(&(Reader){arena, &problems, NULL}, world_scenario(second), metric->path,
                        NULL, &other) &&
            world_metric(first, metric) != world_metric(second, &other)) {
            array_push(&found,
                       (Difference){metric->path,
                                    {world_metric(first, metric), world_metric(second, &other)}});
        }
    }
    array_free(&metrics);
    problems_free(&problems);
    return found;
}

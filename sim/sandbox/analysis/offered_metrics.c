#include "sandbox/analysis/offered_metrics.h"

#include "base/min_max.h"
#include "sandbox/prediction_question.h"

enum {
    MAX_OFFERED_EACH = 8 /* queues, consumers, publishers and effects */
};

static void offer(Metrics *metrics, Arena *arena, MetricScope scope, ClientTarget target) {
    for (MetricField field = 0; field < METRIC_FIELD_COUNT && target.count; field++) {
        if (metric_field_scope(field) == scope) {
            const char *path = arena_format(arena, "%s.%s.%s", metric_scope_name(scope),
                                            target.name, metric_field_name(field));
            array_push(metrics, (Metric){path, field, target.first, target.count});
        }
    }
}

Metrics metrics_offered(Arena *arena, const World *world) {
    const Scenario *scenario = world_scenario(world);
    Metrics metrics = {0};
    for (uint32_t i = 0; i < MIN(scenario->effects.count, MAX_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_EFFECT, (ClientTarget){scenario->effects.items[i], 0, i, 1});
    }
    for (uint32_t i = 0; i < MIN(scenario->queues.count, MAX_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_QUEUE,
              (ClientTarget){scenario->queues.items[i].queue, 0, i, 1});
    }
    for (uint32_t i = 0, first = 0; i < MIN(scenario->consumers.count, MAX_OFFERED_EACH); i++) {
        const ConsumerSpec *spec = &scenario->consumers.items[i];
        offer(&metrics, arena, SCOPE_CONSUMER,
              (ClientTarget){spec->client.name, 0, first, spec->instances});
        first += spec->instances;
    }
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, MAX_OFFERED_EACH); i++) {
        offer(&metrics, arena, SCOPE_PUBLISHER,
              (ClientTarget){scenario->publishers.items[i].client.name, 0, i, 1});
    }
    return metrics;
}

Metrics metrics_most_relevant(Arena *arena, const World *world) {
    Metrics all = metrics_offered(arena, world);
    Metrics kept = {0};
    for (int zero = 0; zero < 2; zero++) {
        ARRAY_EACH (const Metric, metric, &all) {
            if ((world_metric(world, metric) == 0) == zero &&
                (!zero || prediction_has_words(metric->field))) {
                array_push(&kept, *metric);
            }
        }
    }
    array_free(&all);
    return kept;
}

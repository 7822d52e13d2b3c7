#include "sandbox/analysis/parameter_sweep.h"

#include <math.h>

#include "sandbox/document.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"

enum {
    BACKLOG_MESSAGES = 5000
};

static const Json *with_backlog(Arena *arena, const Json *scenario) {
    const Json *publishers = json_get(scenario, "publishers");
    JsonArray changed = {0};
    JSON_EACH (publisher, publishers) {
        const Json *own = json_get(publisher, "count");
        const double count =
            fmax(own ? own->number : 1, ceil((double)BACKLOG_MESSAGES / json_count(publishers)));
        const Json at_once = json_without(arena, publisher, "every");
        array_push(&changed, json_with(arena, &at_once, json_keyed("count", json_number(count))));
    }
    const Json list = json_end_list(arena, &changed);
    return json_keep(arena, json_with(arena, scenario, json_keyed("publishers", list)));
}

void sweep_begin(Sweep *sweep, const SweepPlan *plan, const Json *scenario) {
    sweep_free(sweep);
    Arena *arena = &sweep->arena;
    Problems problems = {0};
    const JsonReader reader = {arena, &problems, NULL};
    const uint32_t count = plan->values.children.count;
    if (count < 2 || count > MAX_PLOT_POINTS) {
        problem_error(&problems, NULL, "give 2 to %d values", MAX_PLOT_POINTS);
    }
    sweep->of_throughput = !plan->metric;
    sweep->plot = (Plot){plan->path, .curve_count = 1};
    sweep->plot.curves[0].label =
        plan->metric ? plan->metric : "Throughput: messages handled per second, with a backlog";
    scenario = plan->metric ? scenario : with_backlog(arena, scenario);
    for (uint32_t i = 0; i < count && !problems.errors; i++) {
        const Json setting = json_keyed(plan->path, plan->values.children.items[i]);
        const Json *json = scenario_set(&reader, scenario, &setting);
        sweep->scenarios[i] = json ? scenario_read(&reader, json) : NULL;
        if (sweep->scenarios[i] && plan->metric) {
            metric_read(&reader, sweep->scenarios[i], plan->metric, NULL, &sweep->metrics[i]);
        }
        sweep->plot.points[i] = json_label(arena, &setting);
        sweep->plot.curves[0].values[i] = NAN;
    }
    sweep->trouble = first_error(arena, &problems);
    sweep->plot.point_count = sweep->trouble ? 0 : count;
    problems_free(&problems);
}

/* Measures only until the last handler ends, so that idle time does not lower the result. */
static double throughput(const World *world) {
    double finished = 0;
    double last_ms = 0;
    for (uint32_t i = 0; i < world_scenario(world)->instances.count; i++) {
        finished += world_metric(world, &(Metric){"", METRIC_CONSUMER_FINISHED, i, 1});
        last_ms =
            fmax(last_ms, world_metric(world, &(Metric){"", METRIC_CONSUMER_FINISHED_MS, i, 1}));
    }
    return last_ms > 0 ? finished * 1000 / last_ms : 0;
}

static void measure(Sweep *sweep) {
    const World *world = sweep->headless_run.world;
    if (world_limit_reached(world)) {
        sweep->trouble = arena_string(&sweep->arena, world_limit_reached(world));
    } else {
        sweep->plot.curves[0].values[sweep->done] =
            sweep->of_throughput ? throughput(world)
                                 : world_metric(world, &sweep->metrics[sweep->done]);
    }
    sweep->done++;
    headless_run_free(&sweep->headless_run);
}

void sweep_run_some(Sweep *sweep, Budget *budget) {
    if (sweep_running(sweep) &&
        headless_run_run_some(&sweep->headless_run, sweep->scenarios[sweep->done], budget)) {
        measure(sweep);
    }
}

void sweep_free(Sweep *sweep) {
    headless_run_free(&sweep->headless_run);
    arena_free(&sweep->arena);
    *sweep = (Sweep){0};
}

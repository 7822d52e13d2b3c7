#include "tutor/runs/sweep_plot.h"

#include <string.h>

#include "base/min_max.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/field_types.h"
#include "tutor/runs/page_metrics.h"

static const JsonField CURVE_FIELDS[] = {
    {"label", VALUE_AT(CurveSpec, label, &LABEL_TYPE), "Its name and unit.", .required = true},
    {"metric", DEFERRED_AT(CurveSpec, metric, &STRING_TYPE), "Measured as each run ends.",
     .required = true},
    {"per_second", BOOL_AT(CurveSpec, per_second), "Divides it by the run's duration."},
    {0},
};

static const JsonType CURVE_TYPE = {OBJECT_OF(CurveSpec, "a curve"), .fields = CURVE_FIELDS};
static const JsonType CURVES_TYPE = {TYPE_LIST, .item = &CURVE_TYPE, .most_items = MAX_CURVES};
static const JsonType VALUES_TYPE = {TYPE_LIST, .item = &ANY_TYPE};
static const JsonType CONDITIONS_TYPE = {TYPE_MAP, .item = &CONDITION_TYPE};

static const JsonField SWEEP_FIELDS[] = {
    {"label", VALUE_AT(SweepSpec, label, &LABEL_TYPE), "The setting's name.", .required = true},
    {"path", DEFERRED_AT(SweepSpec, path, &NAMES_TYPE), "What it sets.", .required = true},
    {"values", DEFERRED_AT(SweepSpec, values, &VALUES_TYPE), "One run each.", .required = true},
    {"plot", VALUE_AT(SweepSpec, curves, &CURVES_TYPE), "What to measure.", .required = true},
    {"expect", DEFERRED_AT(SweepSpec, expect, &CONDITIONS_TYPE),
     "What holds, for some of the values."},
    {0},
};

static const JsonType SWEEP_OBJECT = {OBJECT_OF(SweepSpec, "a sweep"), .fields = SWEEP_FIELDS};

static bool is_swept(Arena *arena, const SweepSpec *sweep, const char *label) {
    ARRAY_EACH (const Json, value, &sweep->values->children) {
        if (strcmp(json_label(arena, value), label) == 0) {
            return true;
        }
    }
    return false;
}

static void check_expect(const JsonReader *reader, const SweepSpec *sweep) {
    if (sweep->expect->kind != JSON_OBJECT) {
        problem_error(reader->problems, sweep->expect,
                      "give an object here, with a condition under some of the values");
        return;
    }
    ARRAY_EACH (const Json, member, &sweep->expect->children) {
        if (!json_is_comment_key(member) && !is_swept(reader->arena, sweep, member->key)) {
            problem_at_key(reader->problems, SEVERITY_ERROR, member,
                           "\"%s\" is not among the sweep's values", member->key);
        }
    }
}

static void read_sweep(const JsonReader *reader, const Json *json, void *out) {
    SweepSpec *sweep = arena_new(reader->arena, sizeof *sweep);
    const uint32_t errors = reader->problems->errors;
    if (!json_read(reader, json, &SWEEP_OBJECT, sweep)) {
        return;
    }
    json_read(reader, sweep->path, &NAMES_TYPE, &sweep->path);
    const uint32_t count = sweep->values->kind == JSON_LIST ? sweep->values->children.count : 0;
    if (count < 2 || count > MAX_PLOT_POINTS) {
        problem_error(reader->problems, sweep->values, "give a list of 2 to %d values here",
                      MAX_PLOT_POINTS);
    }
    if (sweep->curves.count == 0) {
        problem_error(reader->problems, json_get(json, "plot"), "give at least one curve");
    }
    if (sweep->expect) {
        check_expect(reader, sweep);
    }
    *(const SweepSpec **)out = reader->problems->errors == errors ? sweep : NULL;
}

const JsonType SWEEP_TYPE = {TYPE_OBJECT, .noun = "a sweep", .fields = SWEEP_FIELDS,
                             .read = read_sweep};

static bool read_point(const JsonReader *reader, const SweepSpec *sweep, const Json *scenario,
                       const Json *value, PlotPoint *point) {
    const Json *json = scenario_set_paths(reader, scenario, sweep->path, *value);
    const uint32_t errors = reader->problems->errors;
    *point = (PlotPoint){.label = json_label(reader->arena, value),
                         .scenario = json ? scenario_read_partly(reader, json) : NULL};
    bool ok =
        point->scenario && condition_read(reader, point->scenario,
                                          json_get(sweep->expect, point->label), &point->expect);
    for (uint32_t i = 0; ok && i < sweep->curves.count; i++) {
        const Json *metric = sweep->curves.items[i].metric;
        const char *path = NULL;
        ok = json_read(reader, metric, &STRING_TYPE, &path) &&
             metric_read(reader, point->scenario, path, metric, &point->metrics[i]);
    }
    return ok && reader->problems->errors == errors;
}

void sweep_validate(const JsonReader *reader, const SweepSpec *sweep, const Json *scenario) {
    ARRAY_EACH (const Json, value, &sweep->values->children) {
        read_point(reader, sweep, scenario, value, &(PlotPoint){0});
    }
}

static void measure(const SweepSpec *sweep, const PlotPoint *point, const World *world,
                    Plot *plot) {
    const double seconds = (double)MAX(point->scenario->duration_us, 1) / SECOND;
    for (uint32_t i = 0; i < plot->curve_count; i++) {
        const CurveSpec *spec = &sweep->curves.items[i];
        plot->curves[i].label = spec->label;
        plot->curves[i].values[plot->point_count] =
            world_metric(world, &point->metrics[i]) / (spec->per_second ? seconds : 1);
    }
    plot->points[plot->point_count++] = point->label;
}

bool plot_make_some(PlotBuilder *builder, const JsonReader *reader, const SweepSpec *sweep,
                    const Json *scenario, Problems *unmet, Budget *budget) {
    PlotPoint *point = &builder->point;
    HeadlessRun *headless_run = &builder->headless_run;
    builder->plot.label = sweep->label;
    builder->plot.curve_count = sweep->curves.count;
    for (; builder->next < sweep->values->children.count; builder->next++) {
        const Json *value = &sweep->values->children.items[builder->next];
        if (!headless_run->world && !read_point(reader, sweep, scenario, value, point)) {
            continue;
        }
        if (!headless_run_run_some(headless_run, point->scenario, budget)) {
            return false;
        }
        if (world_limit_reached(headless_run->world)) {
            problem_error(reader->problems, value, "%s", world_limit_reached(headless_run->world));
        }
        measure(sweep, point, headless_run->world, &builder->plot);
        if (unmet) {
            condition_report(unmet, point->expect, headless_run->world, "");
        }
        headless_run_free(headless_run);
    }
    return true;
}

double plot_progress(const PlotBuilder *builder, const SweepSpec *sweep) {
    return (builder->next + headless_run_progress(&builder->headless_run)) /
           sweep->values->children.count;
}

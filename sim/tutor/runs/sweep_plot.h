/* Runs a page's scenario once for each value of a setting, and plots the results. */
#pragma once

#include "scenario/metric.h"
#include "tutor/runs/headless_run.h"
#include "json/field_tables.h"

enum {
    MAX_PLOT_POINTS = 16,
    MAX_CURVES = 3,
};

typedef struct {
    const char *label;
    const Json *metric;
    bool per_second;
} CurveSpec;

typedef struct {
    const char *label;
    const Json *path;
    const Json *values;
    SLICE(CurveSpec) curves;
    const Json *expect; /* conditions, by the label of a value; or NULL */
} SweepSpec;

/* A `const SweepSpec *`. */
extern const JsonType SWEEP_TYPE;

/* Each curve has its own scale. */
typedef struct {
    const char *label; /* names the unit too */
    double values[MAX_PLOT_POINTS];
} PlotCurve;

typedef struct {
    const char *label; /* of the setting */
    const char *points[MAX_PLOT_POINTS];
    uint32_t point_count;
    PlotCurve curves[MAX_CURVES];
    uint32_t curve_count;
} Plot;

/* Reports what is wrong with the sweep, without running it. */
void sweep_validate(const JsonReader *reader, const SweepSpec *sweep, const Json *scenario);

/* The scenario and the metrics for one value of the sweep. */
typedef struct {
    const char *label;
    const Scenario *scenario;
    Metric metrics[MAX_CURVES];
    Condition expect;
} PlotPoint;

/* A plot that is being built. It starts zeroed. To cancel, free `headless_run`. */
typedef struct {
    Plot plot;
    uint32_t next; /* of the sweep's values */
    PlotPoint point;
    HeadlessRun headless_run;
} PlotBuilder;

/* Returns true when the plot is complete. It reports an `expect` that is not met to `unmet`, which
 * may be NULL. */
bool plot_make_some(PlotBuilder *builder, const JsonReader *reader, const SweepSpec *sweep,
                    const Json *scenario, Problems *unmet, Budget *budget);

/* Returns the progress, from 0 to 1. */
double plot_progress(const PlotBuilder *builder, const SweepSpec *sweep);

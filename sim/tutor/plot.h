/* A page's sweep: its scenario run once for each value of a setting, as a plot. */
#pragma once

#include "scenario/metric.h"
#include "json/type.h"

enum {
    MOST_PLOT_POINTS = 16,
    MOST_CURVES = 3,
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
extern const Type SWEEP_TYPE;

/* Each has a scale of its own. */
typedef struct {
    const char *label; /* names the unit too */
    double values[MOST_PLOT_POINTS];
} PlotCurve;

typedef struct {
    const char *label; /* of the setting */
    const char *points[MOST_PLOT_POINTS];
    uint32_t point_count;
    PlotCurve curves[MOST_CURVES];
    uint32_t curve_count;
} Plot;

/* Reports what is wrong with the sweep, without running it. */
void sweep_validate(const Reader *reader, const SweepSpec *sweep, const Json *scenario);

/* An `expect` that does not hold is reported to `unmet`, unless that is NULL. */
Plot plot_make(const Reader *reader, const SweepSpec *sweep, const Json *scenario, Problems *unmet);

/* Metrics and conditions on a page. Where it compares two runs, each path begins with "first." or
 * "second.". The functions that read return false after reporting an error. */
#pragma once

#include "tutor/run.h"

typedef struct {
    uint32_t run;
    Metric metric;
    const Json *setting; /* in place of a metric, what the scenario says at that path */
} Gauge;

typedef struct {
    Condition on[MOST_RUNS];
} Claim;

bool gauge_read(const Reader *reader, const Runs *runs, const char *path, const Json *at,
                Gauge *out);

/* NULL gives a claim that always holds. */
bool claim_read(const Reader *reader, const Runs *runs, const Json *json, Claim *out);

/* The worlds as a page ends. It owns them. */
typedef struct {
    World *worlds[MOST_RUNS];
    uint32_t count;
} PageEnd;

/* Takes each history to its end, and adds its world to `ending`, which begins zeroed. Returns
 * whether all are there. It is to be freed before the runs. */
bool page_end_some(PageEnd *ending, const Runs *runs, Budget *budget);
void page_end_free(PageEnd *ending);

double gauge_value(const Gauge *gauge, const PageEnd *ending);

/* The first expectation that does not hold, and the world that it fails in. */
typedef struct {
    const Expectation *expectation; /* NULL if all hold */
    const World *world;
} Shortfall;

Shortfall condition_shortfall(Condition condition, const World *world);
Shortfall claim_shortfall(const Claim *claim, const PageEnd *ending);

/* Appends the value for people: "1,200", "7 s", "dropped". `world` is that of the gauge's run. */
void gauge_describe(const Gauge *gauge, const World *world, Text *out);
void measure_describe(MetricField field, double value, Text *out);

/* Reports each expectation that does not hold, after `opening`, where it was written. */
void condition_report(Problems *problems, Condition condition, const World *world,
                      const char *opening);

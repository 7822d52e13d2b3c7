/* Metrics and conditions on a page. Where it compares two runs, each path begins with "first." or
 * "second.". The functions that read return false after reporting an error. */
#pragma once

#include "tutor/run.h"

typedef struct {
    uint32_t run;
    Metric metric;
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
} Ending;

Ending ending_new(const Runs *runs);
void ending_free(Ending *ending);

double gauge_value(const Gauge *gauge, const Ending *ending);

/* An expectation that does not hold, with the value that the run gave. */
typedef struct {
    const Expectation *expectation; /* NULL if all hold */
    double value;
} Shortfall;

Shortfall condition_shortfall(Condition condition, const World *world);
Shortfall claim_shortfall(const Claim *claim, const Ending *ending);

/* Appends a metric's value for people: "1,200", "7 s", "dropped". */
void measure_describe(MetricField field, double value, Text *out);

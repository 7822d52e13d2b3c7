/* Reads and measures the metrics and conditions of a page. If the page compares two runs, each path
 * begins with "first." or "second.". A read returns false after reporting an error. */
#pragma once

#include "tutor/runs/page_run.h"

typedef struct {
    uint32_t run;
    Metric metric;
    const Json *setting; /* if not NULL, the path names this setting instead of a metric */
} PageMetric;

typedef struct {
    Condition on[MAX_RUNS];
} PageCondition;

bool page_metric_read(const JsonReader *reader, const PageRuns *runs, const char *path,
                      const Json *at, PageMetric *out);

/* `json` is a string. With no "first." or "second.", it means the part in each run that has it. */
bool page_part_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                    PagePart *out);

/* Reads the part that a link points to. `at` is the string that contains the link. */
bool page_link_read(const JsonReader *reader, const PageRuns *runs, const Json *at,
                    ProseLink *link);

/* A NULL `json` gives a condition that is always true. */
bool page_condition_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                         PageCondition *out);

/* Owns the worlds at the end of a page. */
typedef struct {
    World *worlds[MAX_RUNS];
    uint32_t count;
} PageEnd;

/* Runs each history to its end, and adds its world to `ending`, which starts zeroed. Returns true
 * when all worlds are there. Free `ending` before the runs. */
bool page_end_some(PageEnd *ending, const PageRuns *runs, Budget *budget);
void page_end_free(PageEnd *ending);

double page_metric_value(const PageMetric *metric, const PageEnd *ending);

/* The first expectation that does not hold, and the world that it fails in. */
typedef struct {
    const Expectation *expectation; /* NULL if all hold */
    const World *world;
} UnmetExpectation;

UnmetExpectation condition_first_unmet(Condition condition, const World *world);
UnmetExpectation page_condition_first_unmet(const PageCondition *condition, const PageEnd *ending);

/* Appends the value as text: "1,200", "7 s", "dropped". `world` is that of the metric's run. */
void page_metric_describe(const PageMetric *metric, const World *world, Text *out);
void metric_value_format(MetricField field, double value, Text *out);

/* Reports each expectation that is not met, at its place in the file. Messages start with
 * `opening`. */
void condition_report(Problems *problems, Condition condition, const World *world,
                      const char *opening);

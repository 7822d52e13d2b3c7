/* Metrics and conditions on a page. Where it compares two runs, each path begins with "first." or
 * "second.". The functions that read return false after reporting an error. */
#pragma once

#include "tutor/runs/page_run.h"

typedef struct {
    uint32_t run;
    Metric metric;
    const Json *setting; /* in place of a metric, what the scenario says at that path */
} PageMetric;

typedef struct {
    Condition on[MAX_RUNS];
} PageCondition;

bool page_metric_read(const JsonReader *reader, const PageRuns *runs, const char *path,
                      const Json *at, PageMetric *out);

/* `json` is a string. With no "first." or "second.", it means the part in each run that has it. */
bool page_part_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                    PagePart *out);

/* The same for a link to a part, which stands in the string `at`. */
bool page_link_read(const JsonReader *reader, const PageRuns *runs, const Json *at,
                    ProseLink *link);

/* NULL gives a claim that always holds. */
bool page_condition_read(const JsonReader *reader, const PageRuns *runs, const Json *json,
                         PageCondition *out);

/* The worlds as a page ends. It owns them. */
typedef struct {
    World *worlds[MAX_RUNS];
    uint32_t count;
} PageEnd;

/* Takes each history to its end, and adds its world to `ending`, which begins zeroed. Returns
 * whether all are there. It is to be freed before the runs. */
bool page_end_some(PageEnd *ending, const PageRuns *runs, Budget *budget);
void page_end_free(PageEnd *ending);

double page_metric_value(const PageMetric *gauge, const PageEnd *ending);

/* The first expectation that does not hold, and the world that it fails in. */
typedef struct {
    const Expectation *expectation; /* NULL if all hold */
    const World *world;
} UnmetExpectation;

UnmetExpectation condition_first_unmet(Condition condition, const World *world);
UnmetExpectation page_condition_first_unmet(const PageCondition *claim, const PageEnd *ending);

/* Appends the value for people: "1,200", "7 s", "dropped". `world` is that of the gauge's run. */
void page_metric_describe(const PageMetric *gauge, const World *world, Text *out);
void metric_value_format(MetricField field, double value, Text *out);

/* Reports each expectation that does not hold, after `opening`, where it was written. */
void condition_report(Problems *problems, Condition condition, const World *world,
                      const char *opening);

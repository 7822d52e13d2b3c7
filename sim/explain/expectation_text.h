/* Expectations in words. */
#pragma once

#include "world/view.h"

/* Appends a value as a file would write it: a number, or the name of a fate. */
void metric_value_describe(Text *out, MetricField field, double value);

/* Appends "queues.jobs.ready is 3, and the expected value is at most 0". */
void expectation_describe(Text *out, const World *world, const Expectation *expectation);

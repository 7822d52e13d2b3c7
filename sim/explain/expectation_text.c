#include "explain/expectation_text.h"

#include <math.h>

void metric_value_describe(Text *out, MetricField field, double value) {
    if (field == METRIC_MESSAGE_FATE) {
        text_add(out, fate_name((Fate)value));
    } else {
        text_format(out, "%.15g", round(value * 1000) / 1000);
    }
}

void expectation_describe(Text *out, const World *world, const Expectation *expectation) {
    const MetricField field = expectation->metric.field;
    text_format(out, "%s is ", expectation->metric.path);
    metric_value_describe(out, field, world_metric(world, &expectation->metric));
    text_add(out, ", expected ");
    if (isinf(expectation->min)) {
        text_add(out, "at most ");
    } else if (isinf(expectation->max)) {
        text_add(out, "at least ");
    } else if (expectation->min < expectation->max) {
        metric_value_describe(out, field, expectation->min);
        text_add(out, " to ");
    }
    metric_value_describe(out, field,
                          isinf(expectation->max) ? expectation->min : expectation->max);
}

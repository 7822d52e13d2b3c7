#include "explain/expectation_text.h"

#include <math.h>

#include "explain/sentences/goals.h"

void metric_value_describe(Text *out, MetricField field, double value) {
    if (field == METRIC_MESSAGE_FATE) {
        text_add(out, fate_name((Fate)value));
    } else {
        text_format(out, "%.15g", round(value * 1000) / 1000);
    }
}

void expectation_describe(Text *out, const World *world, const Expectation *expectation) {
    const MetricField field = expectation->metric.field;
    Text value = {0};
    Text min = {0};
    Text max = {0};
    metric_value_describe(&value, field, world_metric(world, &expectation->metric));
    metric_value_describe(&min, field,
                          isinf(expectation->min) ? expectation->max : expectation->min);
    metric_value_describe(&max, field,
                          isinf(expectation->max) ? expectation->min : expectation->max);
    const GoalSentence sentence = isinf(expectation->min)   ? GOAL_TEXT_EXPECTED_AT_MOST
                                  : isinf(expectation->max) ? GOAL_TEXT_EXPECTED_AT_LEAST
                                  : expectation->min < expectation->max ? GOAL_TEXT_EXPECTED_BETWEEN
                                                                        : GOAL_TEXT_EXPECTED;
    const TextSubject subject = text_subject_new(world);
    text_add_sentence(out, &GOAL_SENTENCES[sentence], &subject,
                      &(TextValues){.path = expectation->metric.path,
                                    .value = text_string(&value),
                                    .number = text_string(&min),
                                    .goal = text_string(&max)});
    array_free(&value);
    array_free(&min);
    array_free(&max);
}

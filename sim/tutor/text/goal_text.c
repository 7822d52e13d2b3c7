#include "tutor/text/goal_text.h"

#include "explain/sentences/goals.h"

static TextSubject subject_of_metric(const World *world, const Metric *metric, double value) {
    TextSubject subject = text_subject_with_count(text_subject_new(world), (uint64_t)value);
    switch (metric_field_scope(metric->field)) {
    case SCOPE_QUEUE:
        subject.queue = (QueueId){metric->first};
        break;
    case SCOPE_CONSUMER:
        subject.client = client_of_consumer(subject.scenario, (ConsumerId){metric->first});
        break;
    case SCOPE_PUBLISHER:
        subject.client = client_of_publisher(subject.scenario, (PublisherId){metric->first});
        break;
    case SCOPE_EFFECT:
        subject.effect = (EffectId){metric->first};
        break;
    case SCOPE_MESSAGE:
        subject.message = (MessageId){metric->first};
        break;
    default:
        break;
    }
    return subject;
}

static GoalSentence goal_sentence(const Expectation *wanted, bool too_low) {
    const MetricField field = wanted->metric.field;
    if (field == METRIC_MESSAGE_FATE) {
        return GOAL_TEXT_FATE;
    }
    if (wanted->max == 0 && (field == METRIC_EFFECT_MISSING || field == METRIC_EFFECT_DUPLICATED)) {
        return field == METRIC_EFFECT_MISSING ? GOAL_TEXT_NONE_MISSING : GOAL_TEXT_NO_REPEATS;
    }
    if (wanted->max == 0) {
        return GOAL_TEXT_NONE;
    }
    return wanted->min == wanted->max ? GOAL_TEXT_EXACTLY
           : too_low                  ? GOAL_TEXT_AT_LEAST
                                      : GOAL_TEXT_AT_MOST;
}

static const char *keep_value(Arena *arena, MetricField field, double value) {
    Text text = {0};
    metric_value_format(field, value, &text);
    return text_keep(arena, &text);
}

const char *unmet_goal_describe(Arena *arena, UnmetExpectation unmet) {
    const Expectation *wanted = unmet.expectation;
    const Metric *metric = &wanted->metric;
    const double value = world_metric(unmet.world, metric);
    const bool too_low = value < wanted->min;
    const TextSubject subject = subject_of_metric(unmet.world, metric, value);
    const TextValues values = {
        .client_name = id_valid(subject.client) ? metric_subject(arena, metric) : NULL,
        .value = keep_value(arena, metric->field, value),
        .goal = keep_value(arena, metric->field, too_low ? wanted->min : wanted->max),
    };
    Text text = {0};
    text_add_sentence(&text, &METRIC_SENTENCES[metric->field], &subject, &values);
    text_add_sentence(&text, &GOAL_SENTENCES[goal_sentence(wanted, too_low)], &subject, &values);
    return text_keep(arena, &text);
}

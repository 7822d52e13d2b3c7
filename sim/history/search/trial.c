#include "history/search/trial.h"

#include "base/min_max.h"

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[] = {"holds", "fails", "inconclusive"};
    return NAMES[verdict];
}

const char *harm_name(Harm harm) {
    static const char *const NAMES[HARM_COUNT] = {"lost",    "twice",  "stuck", "unmet",
                                                  "endless", "unsent", "varies"};
    return NAMES[harm];
}

static uint64_t expectation_bit(uint32_t expectation) {
    return (uint64_t)1 << MIN(expectation, 63);
}

bool trial_fails(const Trial *trial, uint32_t expectation) {
    return (trial->unmet & expectation_bit(expectation)) != 0;
}

/* A count of things that have happened cannot come back down. */
static bool only_rises(MetricField field) {
    switch (field) {
    case METRIC_QUEUE_READY:
    case METRIC_QUEUE_UNACKED:
    case METRIC_QUEUE_TOTAL:
    case METRIC_QUEUE_CONSUMERS:
    case METRIC_QUEUE_DELAYED:
    case METRIC_CONSUMER_UNACKED:
    case METRIC_CONSUMER_BUFFERED:
    case METRIC_CONSUMER_MEAN_LATENCY_MS:
    case METRIC_PUBLISHER_UNCONFIRMED:
    case METRIC_EFFECT_LOST:
    case METRIC_EFFECT_MISSING:
    case METRIC_MESSAGE_FATE:
        return false;
    default:
        return true;
    }
}

bool expectation_broken_forever(const World *world, const Expectation *expectation) {
    return only_rises(expectation->metric.field) &&
           world_metric(world, &expectation->metric) > expectation->max;
}

static double effect_metric(const World *world, Metric metric, MetricField field) {
    metric.field = field;
    return world_metric(world, &metric);
}

/* Work that is missing is lost if its message is gone, and stuck if the message still exists. */
static bool add_missing_work(Trial *trial, const World *world, Metric metric) {
    const double lost = effect_metric(world, metric, METRIC_EFFECT_LOST);
    const double missing = effect_metric(world, metric, METRIC_EFFECT_MISSING);
    trial->harms[HARM_LOST] |= lost > 0;
    trial->harms[HARM_STUCK] |= missing > lost;
    return missing > 0;
}

/* Returns whether a value above the goal's is one of the three named harms. */
static bool add_excess(Trial *trial, const World *world, Metric metric) {
    switch (metric.field) {
    case METRIC_EFFECT_MISSING:
        return add_missing_work(trial, world, metric);
    case METRIC_EFFECT_LOST:
        trial->harms[HARM_LOST] = true;
        return true;
    case METRIC_EFFECT_APPLIED:
    case METRIC_EFFECT_DUPLICATED: {
        const bool twice = effect_metric(world, metric, METRIC_EFFECT_DUPLICATED) > 0;
        trial->harms[HARM_TWICE] |= twice;
        return twice;
    }
    case METRIC_QUEUE_READY:
    case METRIC_QUEUE_UNACKED:
    case METRIC_QUEUE_TOTAL:
    case METRIC_QUEUE_DELAYED:
    case METRIC_CONSUMER_UNACKED:
    case METRIC_CONSUMER_BUFFERED:
        trial->harms[HARM_STUCK] = true;
        return true;
    default:
        return false;
    }
}

void trial_add_failure(Trial *trial, const World *world, Condition goal, uint32_t expectation) {
    const Expectation *broken = &goal.items[expectation];
    const Metric metric = broken->metric;
    const bool named =
        world_metric(world, &metric) > broken->max
            ? add_excess(trial, world, metric)
            : metric.field == METRIC_EFFECT_APPLIED && add_missing_work(trial, world, metric);
    trial->harms[HARM_UNMET] |= !named;
    trial->verdict = VERDICT_FAILS;
    trial->unmet |= expectation_bit(expectation);
}

static bool does_lasting_harm(const Trial *trial) {
    return trial->harms[HARM_LOST] || trial->harms[HARM_TWICE];
}

/* A client that never comes back is a mistake in the file, so a run without one says more about the
 * handler. */
static bool strikes_program(const Trial *trial) {
    return trial->fault_count > 0 && scenario_is_external(trial->scenario, trial->faults[0].target);
}

bool trial_is_clearer(const Trial *a, const Trial *b) {
    if (a->fault_count != b->fault_count) {
        return a->fault_count < b->fault_count;
    }
    if (a->client_stays_down != b->client_stays_down) {
        return b->client_stays_down;
    }
    if (does_lasting_harm(a) != does_lasting_harm(b)) {
        return does_lasting_harm(a);
    }
    if (strikes_program(a) != strikes_program(b)) {
        return strikes_program(a);
    }
    return a->needs_longer != b->needs_longer ? b->needs_longer : a->events < b->events;
}

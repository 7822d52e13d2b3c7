#include "scenario/metric.h"

#include <string.h>

static const char *const FATE_NAMES[FATE_COUNT] = {
    [FATE_UNPUBLISHED] = "unpublished",
    [FATE_IN_FLIGHT] = "in_flight",
    [FATE_READY] = "ready",
    [FATE_UNACKED] = "unacked",
    [FATE_DELAYED] = "delayed",
    [FATE_DEAD_LETTERED] = "dead_lettered",
    [FATE_ACKED] = "acked",
    [FATE_AUTO_ACKED] = "auto_acked",
    [FATE_DROPPED] = "dropped",
    [FATE_UNROUTABLE] = "unroutable",
    [FATE_REFUSED] = "refused",
    [FATE_LOST] = "lost",
    [FATE_UNSENT] = "unsent",
};

static const char *const SCOPE_NAMES[SCOPE_COUNT] = {
    [SCOPE_RUN] = "",
    [SCOPE_QUEUE] = "queues",
    [SCOPE_CONSUMER] = "consumers",
    [SCOPE_PUBLISHER] = "publishers",
    [SCOPE_EFFECT] = "effects",
    [SCOPE_MESSAGE] = "messages",
};

static const struct {
    MetricScope scope;
    const char *name;
} FIELDS[METRIC_FIELD_COUNT] = {
    [METRIC_TIME_MS] = {SCOPE_RUN, "time_ms"},
    [METRIC_EVENTS] = {SCOPE_RUN, "events"},
    [METRIC_QUEUE_READY] = {SCOPE_QUEUE, "ready"},
    [METRIC_QUEUE_UNACKED] = {SCOPE_QUEUE, "unacked"},
    [METRIC_QUEUE_TOTAL] = {SCOPE_QUEUE, "total"},
    [METRIC_QUEUE_CONSUMERS] = {SCOPE_QUEUE, "consumers"},
    [METRIC_QUEUE_DELAYED] = {SCOPE_QUEUE, "delayed"},
    [METRIC_QUEUE_DEAD_LETTERED] = {SCOPE_QUEUE, "dead_lettered"},
    [METRIC_QUEUE_DEAD_LETTERED_REJECTED] = {SCOPE_QUEUE, "dead_lettered_rejected"},
    [METRIC_QUEUE_DEAD_LETTERED_EXPIRED] = {SCOPE_QUEUE, "dead_lettered_expired"},
    [METRIC_QUEUE_DEAD_LETTERED_MAXLEN] = {SCOPE_QUEUE, "dead_lettered_maxlen"},
    [METRIC_QUEUE_DEAD_LETTERED_DELIVERY_LIMIT] = {SCOPE_QUEUE, "dead_lettered_delivery_limit"},
    [METRIC_QUEUE_DROPPED] = {SCOPE_QUEUE, "dropped"},
    [METRIC_CONSUMER_DELIVERED] = {SCOPE_CONSUMER, "delivered"},
    [METRIC_CONSUMER_REDELIVERED] = {SCOPE_CONSUMER, "redelivered"},
    [METRIC_CONSUMER_ACKED] = {SCOPE_CONSUMER, "acked"},
    [METRIC_CONSUMER_UNACKED] = {SCOPE_CONSUMER, "unacked"},
    [METRIC_CONSUMER_CHANNEL_ERRORS] = {SCOPE_CONSUMER, "channel_errors"},
    [METRIC_CONSUMER_CONNECTIONS_LOST] = {SCOPE_CONSUMER, "connections_lost"},
    [METRIC_CONSUMER_CRASHES] = {SCOPE_CONSUMER, "crashes"},
    [METRIC_CONSUMER_BUFFERED] = {SCOPE_CONSUMER, "buffered"},
    [METRIC_CONSUMER_FINISHED] = {SCOPE_CONSUMER, "finished"},
    [METRIC_CONSUMER_FINISHED_MS] = {SCOPE_CONSUMER, "finished_ms"},
    [METRIC_CONSUMER_MEAN_LATENCY_MS] = {SCOPE_CONSUMER, "mean_latency_ms"},
    [METRIC_PUBLISHER_PUBLISHED] = {SCOPE_PUBLISHER, "published"},
    [METRIC_PUBLISHER_CONFIRMED] = {SCOPE_PUBLISHER, "confirmed"},
    [METRIC_PUBLISHER_NACKED] = {SCOPE_PUBLISHER, "nacked"},
    [METRIC_PUBLISHER_RETURNED] = {SCOPE_PUBLISHER, "returned"},
    [METRIC_PUBLISHER_UNCONFIRMED] = {SCOPE_PUBLISHER, "unconfirmed"},
    [METRIC_PUBLISHER_UNROUTABLE] = {SCOPE_PUBLISHER, "unroutable"},
    [METRIC_PUBLISHER_CHANNEL_ERRORS] = {SCOPE_PUBLISHER, "channel_errors"},
    [METRIC_EFFECT_APPLIED] = {SCOPE_EFFECT, "applied"},
    [METRIC_EFFECT_DUPLICATED] = {SCOPE_EFFECT, "duplicated"},
    [METRIC_EFFECT_LOST] = {SCOPE_EFFECT, "lost"},
    [METRIC_EFFECT_MISSING] = {SCOPE_EFFECT, "missing"},
    [METRIC_EFFECT_OUT_OF_ORDER] = {SCOPE_EFFECT, "out_of_order"},
    [METRIC_MESSAGE_DELIVERIES] = {SCOPE_MESSAGE, "deliveries"},
    [METRIC_MESSAGE_FATE] = {SCOPE_MESSAGE, "fate"},
};

const char *fate_name(Fate fate) {
    return FATE_NAMES[fate];
}

const char *metric_scope_name(MetricScope scope) {
    return SCOPE_NAMES[scope];
}

const char *metric_field_name(MetricField field) {
    return FIELDS[field].name;
}

MetricScope metric_field_scope(MetricField field) {
    return FIELDS[field].scope;
}

const char *metric_subject(Arena *arena, const Metric *metric) {
    const char *name = strchr(metric->path, '.') + 1;
    return arena_format(arena, "%.*s", (int)(strrchr(name, '.') - name), name);
}

/* Defines the metrics that reports, expectations, fault triggers, answers, goals and lesson texts
 * all use. The world measures them. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/containers/array.h"

typedef enum {
    SCOPE_RUN,
    SCOPE_QUEUE,
    SCOPE_CONSUMER,
    SCOPE_PUBLISHER,
    SCOPE_EFFECT,
    SCOPE_MESSAGE,
    SCOPE_COUNT,
} MetricScope;

typedef enum {
    METRIC_TIME_MS,
    METRIC_EVENTS,

    METRIC_QUEUE_READY,
    METRIC_QUEUE_UNACKED,
    METRIC_QUEUE_TOTAL,
    METRIC_QUEUE_CONSUMERS,
    METRIC_QUEUE_DELAYED,
    METRIC_QUEUE_DEAD_LETTERED,
    METRIC_QUEUE_DEAD_LETTERED_REJECTED, /* these four are in DeathReason's order */
    METRIC_QUEUE_DEAD_LETTERED_EXPIRED,
    METRIC_QUEUE_DEAD_LETTERED_MAXLEN,
    METRIC_QUEUE_DEAD_LETTERED_DELIVERY_LIMIT,
    METRIC_QUEUE_DROPPED,

    METRIC_CONSUMER_DELIVERED,
    METRIC_CONSUMER_REDELIVERED,
    METRIC_CONSUMER_ACKED,
    METRIC_CONSUMER_UNACKED,
    METRIC_CONSUMER_CHANNEL_ERRORS,
    METRIC_CONSUMER_CONNECTIONS_LOST,
    METRIC_CONSUMER_CRASHES,
    METRIC_CONSUMER_BUFFERED,
    METRIC_CONSUMER_FINISHED,
    METRIC_CONSUMER_FINISHED_MS,
    METRIC_CONSUMER_MEAN_LATENCY_MS,

    METRIC_PUBLISHER_PUBLISHED,
    METRIC_PUBLISHER_CONFIRMED,
    METRIC_PUBLISHER_NACKED,
    METRIC_PUBLISHER_RETURNED,
    METRIC_PUBLISHER_UNCONFIRMED,
    METRIC_PUBLISHER_UNROUTABLE,
    METRIC_PUBLISHER_CHANNEL_ERRORS,

    METRIC_EFFECT_APPLIED,
    METRIC_EFFECT_DUPLICATED,
    METRIC_EFFECT_LOST,
    METRIC_EFFECT_MISSING,
    METRIC_EFFECT_OUT_OF_ORDER,

    METRIC_MESSAGE_DELIVERIES,
    METRIC_MESSAGE_FATE, /* its value is a Fate */

    METRIC_FIELD_COUNT,
} MetricField;

/* Says where a message is, or how it ended. If it has several copies, this is the fate of a copy
 * that still exists, or else of the copy that ended last. */
typedef enum {
    FATE_UNPUBLISHED,
    FATE_IN_FLIGHT, /* on its way to the broker, or unread on a blocked connection */
    FATE_READY,
    FATE_UNACKED,
    FATE_DELAYED,
    FATE_DEAD_LETTERED, /* waiting in a queue that it reached as a dead letter */
    FATE_ACKED,
    FATE_AUTO_ACKED,
    FATE_DROPPED, /* by a queue: rejected, expired, over a limit, purged, deleted or not durable */
    FATE_UNROUTABLE,
    FATE_REFUSED,
    FATE_LOST,   /* published, and never reached the broker */
    FATE_UNSENT, /* published, and never left its process */
    FATE_COUNT,
} Fate;

const char *fate_name(Fate fate);                 /* "dead_lettered" */
const char *metric_scope_name(MetricScope scope); /* "queues"; "" for the run */
const char *metric_field_name(MetricField field); /* "ready" */
MetricScope metric_field_scope(MetricField field);

/* A path such as `queues.orders.ready`, resolved against one scenario. */
typedef struct {
    const char *path;
    MetricField field;
    uint32_t first; /* a QueueId, ConsumerId, PublisherId, EffectId or MessageId */
    uint32_t count; /* above 1 for all the instances of a consumer */
} Metric;

/* Returns the name in the path, such as "orders". Do not use it for a metric of the whole run. */
const char *metric_subject(Arena *arena, const Metric *metric);

/* Both bounds are inclusive; one that is not given is infinite. */
typedef struct {
    Metric metric;
    double min;
    double max;
    const struct Json *origin; /* where a file wrote it, for a problem to point at; or NULL */
} Expectation;

/* A condition is true when all of its expectations are true. */
typedef SLICE(Expectation) Condition;

/* A thing on the stage, named as metrics name it: `queues.orders`, `queues.orders.unacked`. */
#pragma once

#include "scenario/read.h"

typedef enum {
    PART_NONE,
    PART_BROKER,
    PART_EXCHANGE,
    PART_QUEUE,
    PART_PUBLISHER,
    PART_CONSUMER,
    PART_EFFECT,
    PART_MESSAGE,
} PartKind;

typedef struct {
    PartKind kind;
    uint32_t first;     /* as in a Metric; for an exchange, its position in the scenario */
    uint32_t count;     /* above 1 for all the instances of a consumer */
    MetricField figure; /* one figure of it, such as a queue's Unacked; or METRIC_FIELD_COUNT */
} Part;

typedef SLICE(Part) Parts;

/* `json` is a string. Returns false after reporting an error. */
bool part_read(const Reader *reader, const Scenario *scenario, const Json *json, Part *out);

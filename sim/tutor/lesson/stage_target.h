/* Reads the name of a part of the stage, such as `queues.orders` or `queues.orders.unacked`. */
#pragma once

#include "scenario/reader/read.h"

typedef enum {
    STAGE_TARGET_NONE,
    STAGE_TARGET_BROKER,
    STAGE_TARGET_EXCHANGE,
    STAGE_TARGET_QUEUE,
    STAGE_TARGET_PUBLISHER,
    STAGE_TARGET_CONSUMER,
    STAGE_TARGET_EFFECT,
    STAGE_TARGET_MESSAGE,
} StageTargetKind;

typedef struct {
    StageTargetKind kind;
    uint32_t first;     /* as in a Metric; for an exchange, its position in the scenario */
    uint32_t count;     /* above 1 for all the instances of a consumer */
    MetricField figure; /* one of its numbers, such as Unacked; or METRIC_FIELD_COUNT */
} StageTarget;

typedef SLICE(StageTarget) StageTargets;

enum {
    MAX_RUNS = 2 /* side by side */
};

/* A part on a page that may compare two runs. */
typedef struct {
    StageTarget on[MAX_RUNS]; /* STAGE_TARGET_NONE in a run that it is not in */
    uint32_t run;             /* the run that "first." or "second." names; or NO_INDEX */
} PagePart;

/* Returns whether the path looks like the name of a part. The part need not exist. */
bool has_form_of_part(const char *path);

/* `json` is a string. Returns false after reporting an error. */
bool stage_target_read(const JsonReader *reader, const Scenario *scenario, const Json *json,
                       StageTarget *out);

/* The part that the metric is about; STAGE_TARGET_NONE for a metric of the whole run. */
StageTarget stage_target_of_metric(const Metric *metric);

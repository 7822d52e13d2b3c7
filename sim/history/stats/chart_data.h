/* What the chart draws. Its size depends on the number of queues, never on the length of the run.
 */
#pragma once

#include "history/replay/event_filter.h"

/* Ready and Unacked over the run, in fixed buckets of time. */
enum {
    CHART_BUCKETS = 1024
};

typedef struct {
    uint32_t ready; /* at the end of the bucket */
    uint32_t unacked;
} ChartPoint;

typedef enum {
    MARK_FAULT,
    MARK_TIMEOUT,
    MARK_LOSS,
    MARK_DUPLICATE,
    MARK_KIND_COUNT,
} ChartMarkKind;

typedef struct {
    ChartMarkKind kind;
    EventNumber event;
    Micros at_us;
} ChartMark;

typedef struct {
    Micros end_us;
    uint32_t filled; /* buckets that the run has been through, in any earlier seek */
    const ChartPoint *points;
    SLICE(ChartMark) marks; /* in order; at most one of a kind in a bucket */
} Chart;

typedef struct {
    ChartPoint points[CHART_BUCKETS];
} ChartSeries;

/* Makes charts from a run as it goes by. Zero it but for `end_us`; it owns its arrays. */
typedef struct {
    Micros end_us;
    uint32_t filled;
    ChartSeries all;
    ARRAY(ChartSeries) queues; /* by QueueId */
    ARRAY(ChartMark) marks;
    uint32_t unmarked_from[MARK_KIND_COUNT]; /* the first bucket that may take such a mark */
} ChartRecorder;

/* Call once for each moment, in order, with the event that led to it. */
void chart_recorder_observe(ChartRecorder *recorder, const World *world, WatchedEvent event);

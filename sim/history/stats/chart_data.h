/* The data of the chart. Its size depends on the number of queues, and not on the run's length. */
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

/* Collects the chart's data during a run. It begins zeroed except for `end_us`, and owns its
 * arrays. */
typedef struct {
    Micros end_us;
    bool grows; /* the run is still going on, and `end_us` doubles whenever the run passes it */
    uint32_t filled;
    ChartSeries all;
    ARRAY(ChartSeries) queues; /* by QueueId */
    ARRAY(ChartMark) marks;
    uint32_t unmarked_from[MARK_KIND_COUNT]; /* the first bucket that may take such a mark */
} ChartRecorder;

/* Call once for each moment, in order, with the event that led to it. */
void chart_recorder_observe(ChartRecorder *recorder, const World *world, WatchedEvent event);

/* For a run that is still going on. The first is called at moment 0; later calls do nothing. The
 * second says that the world has stayed as it is until that time. */
void chart_recorder_let_grow(ChartRecorder *recorder);
void chart_recorder_reach(ChartRecorder *recorder, const World *world, Micros until_us);

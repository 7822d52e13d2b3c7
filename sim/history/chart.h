/* What the chart draws. Its size depends on the number of queues, never on the length of the run.
 */
#pragma once

#include "history/landmark.h"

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
} MarkKind;

typedef struct {
    MarkKind kind;
    EventNumber event;
    Micros at_us;
} Mark;

typedef struct {
    Micros end_us;
    uint32_t filled; /* buckets that the run has been through, in any earlier seek */
    const ChartPoint *points;
    SLICE(Mark) marks; /* in order; at most one of a kind in a bucket */
} Chart;

typedef struct {
    ChartPoint points[CHART_BUCKETS];
} Series;

/* Makes charts from a run as it goes by. Zero it but for `end_us`; it owns its arrays. */
typedef struct {
    Micros end_us;
    uint32_t filled;
    Series all;
    ARRAY(Series) queues; /* by QueueId */
    ARRAY(Mark) marks;
    uint32_t unmarked_from[MARK_KIND_COUNT]; /* the first bucket that may take such a mark */
} Plotter;

/* Call once for each moment, in order, with the event that led to it. */
void plotter_observe(Plotter *plotter, const World *world, Event event);
Chart plotter_chart(const Plotter *plotter, QueueId queue);
void plotter_free(Plotter *plotter);

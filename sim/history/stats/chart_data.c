#include "history/stats/chart_data.h"

#include "history/replay/state.h"

#define FIRST_GROWING_END_US (30 * SECOND)

static Micros bucket_end_us(const ChartRecorder *recorder, uint32_t bucket) {
    return recorder->end_us * (bucket + 1) / CHART_BUCKETS;
}

/* The buckets before the present one are filled, so the present one is `filled`. */
static void add_marks(ChartRecorder *recorder, const World *world, WatchedEvent event) {
    static const EventFilterKind MARKED[MARK_KIND_COUNT] = {
        [MARK_FAULT] = FILTER_FAULT,
        [MARK_TIMEOUT] = FILTER_TIMEOUT,
        [MARK_LOSS] = FILTER_LOSS,
        [MARK_DUPLICATE] = FILTER_DUPLICATE,
    };
    for (ChartMarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (recorder->filled >= recorder->unmarked_from[kind] &&
            event_matches(event, (EventFilter){.kind = MARKED[kind]})) {
            recorder->unmarked_from[kind] = recorder->filled + 1;
            array_push(&recorder->marks,
                       (ChartMark){kind, world_events(world), world_now_us(world)});
        }
    }
}

static void fill_bucket(ChartRecorder *recorder, const Broker *broker) {
    const uint32_t bucket = recorder->filled++;
    array_resize(&recorder->queues, broker_queue_count(broker));
    for (uint32_t queue = 0; queue < recorder->queues.count; queue++) {
        const QueueInfo info = broker_queue_info(broker, (QueueId){queue});
        recorder->queues.items[queue].points[bucket] = (ChartPoint){info.ready, info.unacked};
        recorder->all.points[bucket].ready += info.ready;
        recorder->all.points[bucket].unacked += info.unacked;
    }
}

static void halve_series(ChartSeries *series) {
    for (uint32_t i = 0; i < CHART_BUCKETS; i++) {
        series->points[i] = i < CHART_BUCKETS / 2 ? series->points[2 * i + 1] : (ChartPoint){0};
    }
}

/* Every bucket must be filled. */
static void double_length(ChartRecorder *recorder) {
    recorder->end_us *= 2;
    recorder->filled = CHART_BUCKETS / 2;
    halve_series(&recorder->all);
    ARRAY_EACH (ChartSeries, series, &recorder->queues) {
        halve_series(series);
    }
    for (ChartMarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        recorder->unmarked_from[kind] /= 2;
    }
}

void chart_recorder_let_grow(ChartRecorder *recorder) {
    if (!recorder->grows) {
        array_free(&recorder->queues);
        *recorder = (ChartRecorder){.end_us = FIRST_GROWING_END_US, .grows = true};
    }
}

void chart_recorder_reach(ChartRecorder *recorder, const World *world, Micros until_us) {
    while (recorder->filled < CHART_BUCKETS &&
           bucket_end_us(recorder, recorder->filled) < until_us) {
        fill_bucket(recorder, world_broker(world));
        if (recorder->grows && recorder->filled == CHART_BUCKETS) {
            double_length(recorder);
        }
    }
}

/* In a run that is still going on, the time of the next event may not be known yet. */
void chart_recorder_observe(ChartRecorder *recorder, const World *world, WatchedEvent event) {
    add_marks(recorder, world, event);
    const bool stays = recorder->grows || world_limit_reached(world);
    chart_recorder_reach(recorder, world, stays ? world_now_us(world) : world_next_us(world));
}

Chart history_chart(const History *history, QueueId queue) {
    const ChartRecorder *recorder = &history->chart;
    static const ChartSeries EMPTY;
    const ChartSeries *series = &recorder->all;
    if (id_valid(queue)) {
        series =
            queue.index < recorder->queues.count ? &recorder->queues.items[queue.index] : &EMPTY;
    }
    return (Chart){
        .end_us = recorder->end_us,
        .filled = recorder->filled,
        .points = series->points,
        .marks = {recorder->marks.items, recorder->marks.count},
    };
}

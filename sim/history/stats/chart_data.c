#include "history/stats/chart_data.h"

#include "history/replay/state.h"

static Micros bucket_end_us(const ChartRecorder *chart_recorder, uint32_t bucket) {
    return chart_recorder->end_us * (bucket + 1) / CHART_BUCKETS;
}

/* The buckets before the present one are filled, so the present one is `filled`. */
static void add_marks(ChartRecorder *chart_recorder, const World *world, WatchedEvent event) {
    static const EventFilterKind MARKED[MARK_KIND_COUNT] = {
        [MARK_FAULT] = FILTER_FAULT,
        [MARK_TIMEOUT] = FILTER_TIMEOUT,
        [MARK_LOSS] = FILTER_LOSS,
        [MARK_DUPLICATE] = FILTER_DUPLICATE,
    };
    for (ChartMarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (chart_recorder->filled >= chart_recorder->unmarked_from[kind] &&
            event_matches(event, (EventFilter){.kind = MARKED[kind]})) {
            chart_recorder->unmarked_from[kind] = chart_recorder->filled + 1;
            array_push(&chart_recorder->marks,
                       (ChartMark){kind, world_events(world), world_now_us(world)});
        }
    }
}

static void fill_bucket(ChartRecorder *chart_recorder, const Broker *broker) {
    const uint32_t bucket = chart_recorder->filled++;
    array_resize(&chart_recorder->queues, broker_queue_count(broker));
    for (uint32_t queue = 0; queue < chart_recorder->queues.count; queue++) {
        const QueueInfo info = broker_queue_info(broker, (QueueId){queue});
        chart_recorder->queues.items[queue].points[bucket] = (ChartPoint){info.ready, info.unacked};
        chart_recorder->all.points[bucket].ready += info.ready;
        chart_recorder->all.points[bucket].unacked += info.unacked;
    }
}

void chart_recorder_observe(ChartRecorder *chart_recorder, const World *world, WatchedEvent event) {
    add_marks(chart_recorder, world, event);
    const Micros next_us = world_limit_reached(world) ? world_now_us(world) : world_next_us(world);
    while (chart_recorder->filled < CHART_BUCKETS &&
           bucket_end_us(chart_recorder, chart_recorder->filled) < next_us) {
        fill_bucket(chart_recorder, world_broker(world));
    }
}

Chart history_chart(const History *history, QueueId queue) {
    const ChartRecorder *chart_recorder = &history->chart_recorder;
    static const ChartSeries EMPTY;
    const ChartSeries *series = &chart_recorder->all;
    if (id_valid(queue)) {
        series = queue.index < chart_recorder->queues.count
                     ? &chart_recorder->queues.items[queue.index]
                     : &EMPTY;
    }
    return (Chart){
        .end_us = chart_recorder->end_us,
        .filled = chart_recorder->filled,
        .points = series->points,
        .marks = {chart_recorder->marks.items, chart_recorder->marks.count},
    };
}

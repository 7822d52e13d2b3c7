#include "history/stats/chart_data.h"

#include "history/replay/state.h"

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

void chart_recorder_observe(ChartRecorder *recorder, const World *world, WatchedEvent event) {
    add_marks(recorder, world, event);
    const Micros next_us = world_limit_reached(world) ? world_now_us(world) : world_next_us(world);
    while (recorder->filled < CHART_BUCKETS &&
           bucket_end_us(recorder, recorder->filled) < next_us) {
        fill_bucket(recorder, world_broker(world));
    }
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

#include "history/chart.h"

static Micros bucket_end_us(const Plotter *plotter, uint32_t bucket) {
    return plotter->end_us * (bucket + 1) / CHART_BUCKETS;
}

/* The buckets before the present one are filled, so the present one is `filled`. */
static void add_marks(Plotter *plotter, const World *world, Event event) {
    static const LandmarkKind MARKED[MARK_KIND_COUNT] = {
        [MARK_FAULT] = LANDMARK_FAULT,
        [MARK_TIMEOUT] = LANDMARK_TIMEOUT,
        [MARK_LOSS] = LANDMARK_LOSS,
        [MARK_DUPLICATE] = LANDMARK_DUPLICATE,
    };
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (plotter->filled >= plotter->unmarked_from[kind] &&
            event_is(event, (Landmark){.kind = MARKED[kind]})) {
            plotter->unmarked_from[kind] = plotter->filled + 1;
            array_push(&plotter->marks, (Mark){kind, world_events(world), world_now_us(world)});
        }
    }
}

static void fill_bucket(Plotter *plotter, const Broker *broker) {
    const uint32_t bucket = plotter->filled++;
    array_resize(&plotter->queues, broker_queue_count(broker));
    for (uint32_t queue = 0; queue < plotter->queues.count; queue++) {
        const QueueInfo info = broker_queue_info(broker, (QueueId){queue});
        plotter->queues.items[queue].points[bucket] = (ChartPoint){info.ready, info.unacked};
        plotter->all.points[bucket].ready += info.ready;
        plotter->all.points[bucket].unacked += info.unacked;
    }
}

void plotter_observe(Plotter *plotter, const World *world, Event event) {
    add_marks(plotter, world, event);
    const Micros next_us = world_limit_reached(world) ? world_now_us(world) : world_next_us(world);
    while (plotter->filled < CHART_BUCKETS && bucket_end_us(plotter, plotter->filled) < next_us) {
        fill_bucket(plotter, world_broker(world));
    }
}

Chart plotter_chart(const Plotter *plotter, QueueId queue) {
    static const Series EMPTY;
    const Series *series = &plotter->all;
    if (id_valid(queue)) {
        series = queue.index < plotter->queues.count ? &plotter->queues.items[queue.index] : &EMPTY;
    }
    return (Chart){
        .end_us = plotter->end_us,
        .filled = plotter->filled,
        .points = series->points,
        .marks = {plotter->marks.items, plotter->marks.count},
    };
}

void plotter_free(Plotter *plotter) {
    array_free(&plotter->queues);
    array_free(&plotter->marks);
}

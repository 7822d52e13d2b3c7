#include "history/chart.h"

static Micros bucket_end_us(const Plotter *plotter, uint32_t bucket) {
    return plotter->end_us * (bucket + 1) / CHART_BUCKETS;
}

/* The buckets before the present one are filled, so the present one is `filled`. */
static void mark(Plotter *plotter, const World *world, MarkKind kind) {
    if (plotter->filled >= plotter->unmarked_from[kind]) {
        plotter->unmarked_from[kind] = plotter->filled + 1;
        array_push(&plotter->marks, (Mark){kind, world_events(world), world_now_us(world)});
    }
}

static bool record_is_timeout(const Record *record) {
    switch (record->kind) {
    case RECORD_NOTICE:
        return record->notice.kind == NOTICE_TIMED_OUT;
    case RECORD_BROKER_LOST_CLIENT:
        return record->loss == LOSS_HEARTBEAT;
    case RECORD_STEP:
        return record->step.outcome == OUTCOME_TIMED_OUT;
    default:
        return record->kind == RECORD_CONFIRM_TIMED_OUT;
    }
}

static void mark_record(Plotter *plotter, const World *world, const Record *record) {
    if (record->kind == RECORD_FAULT || record->kind == RECORD_CLIENT_CRASHED) {
        mark(plotter, world, MARK_FAULT);
    } else if (record_is_timeout(record)) {
        mark(plotter, world, MARK_TIMEOUT);
    } else if (record->kind == RECORD_STEP && record->step.outcome == OUTCOME_EFFECT_REPEATED) {
        mark(plotter, world, MARK_DUPLICATE);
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

void plotter_observe(Plotter *plotter, const World *world, RecordSlice records) {
    ARRAY_EACH (const Record, record, &records) {
        mark_record(plotter, world, record);
    }
    if (world_casualty_count(world) > plotter->casualties) {
        plotter->casualties = world_casualty_count(world);
        mark(plotter, world, MARK_LOSS);
    }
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

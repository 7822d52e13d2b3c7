/* A queue's message rates: the difference between its counts now and five seconds ago. */
#include "base/min_max.h"
#include "history/replay/state.h"

#define RATE_SPAN_US (5 * SECOND)

bool history_rates_ready(const History *history, Micros now_us) {
    const SeekLimit limit = seek_limit_at_time(history, now_us - RATE_SPAN_US);
    return now_us <= RATE_SPAN_US || cursor_is_at(history, history->cursors[CURSOR_RATES], limit);
}

bool history_prepare_rates_some(History *history, Micros now_us, Budget *budget) {
    return history_rates_ready(history, now_us) ||
           cursor_move(history, CURSOR_RATES, seek_limit_at_time(history, now_us - RATE_SPAN_US),
                       budget);
}

QueueRates history_rates(History *history, QueueId queue, Micros now_us) {
    const QueueCounters now = world_queue_counters(history->cursors[CURSOR_PRESENT], queue);
    history_prepare_rates_some(history, now_us, UNBUDGETED);
    const QueueCounters then = now_us > RATE_SPAN_US
                                   ? world_queue_counters(history->cursors[CURSOR_RATES], queue)
                                   : (QueueCounters){0};
    const double span_s = (double)CLAMP(now_us, SECOND, RATE_SPAN_US) / SECOND;
    return (QueueRates){
        .enqueued = (double)(now.enqueued - then.enqueued) / span_s,
        .delivered = (double)(now.delivered - then.delivered) / span_s,
        .acked = (double)(now.acked - then.acked) / span_s,
        .requeued = (double)(now.requeued - then.requeued) / span_s,
    };
}

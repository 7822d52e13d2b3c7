/* A queue's message rates: the difference between its counts now and five seconds ago. */
#include "base/number.h"
#include "history/state.h"

#define RATE_SPAN_US (5 * SECOND)

bool history_rates_ready(const History *history, Micros now_us) {
    const Place place = place_of_time(history, now_us - RATE_SPAN_US);
    return now_us <= RATE_SPAN_US || cursor_is_at(history, history->cursors[CURSOR_RATES], place);
}

bool history_trail_some(History *history, Micros now_us, Budget *budget) {
    return history_rates_ready(history, now_us) ||
           cursor_move(history, CURSOR_RATES, place_of_time(history, now_us - RATE_SPAN_US),
                       budget);
}

QueueRates history_rates(History *history, QueueId queue, Micros now_us) {
    const QueueTally now = world_queue_tally(history->cursors[CURSOR_PRESENT], queue);
    history_trail_some(history, now_us, UNBUDGETED);
    const QueueTally then = now_us > RATE_SPAN_US
                                ? world_queue_tally(history->cursors[CURSOR_RATES], queue)
                                : (QueueTally){0};
    const double span_s = (double)CLAMP(now_us, SECOND, RATE_SPAN_US) / SECOND;
    return (QueueRates){
        .enqueued = (double)(now.enqueued - then.enqueued) / span_s,
        .delivered = (double)(now.delivered - then.delivered) / span_s,
        .acked = (double)(now.acked - then.acked) / span_s,
        .requeued = (double)(now.requeued - then.requeued) / span_s,
    };
}

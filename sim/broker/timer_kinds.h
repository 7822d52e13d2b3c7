/* The kinds of timer that the broker has. */
#pragma once

#include "base/containers/timer_queue.h"

/* Timers that are due together fire in this order, and then in the order of their subjects. */
typedef enum {
    TIMER_DISK,              /* has no subject */
    TIMER_QUEUE_HEAD,        /* of a queue */
    TIMER_HELD_DEAD_LETTERS, /* of a queue */
    TIMER_CONSUMER_DEADLINE, /* of a consumer */
    TIMER_CHANNEL_TICK,      /* of a channel */
    TIMER_QUEUE_UNUSED,      /* of a queue */
} BrokerTimerKind;

/* The timer is in `Broker.timers` while it is set. Its time is also here, for its owner to read. */
typedef struct {
    Timer id;
    Micros due_us;
} BrokerTimer;

static inline BrokerTimer broker_timer_new(BrokerTimerKind kind, uint32_t subject) {
    return (BrokerTimer){timer_for(kind, subject), NEVER};
}

/* The broker's timers. Each lives in the object that it serves. Setting one later, or clearing it,
 * leaves the heap alone until its old time comes to the top, so that it costs next to nothing. */
#pragma once

#include "broker/broker.h"

/* Timers that are due together fire in this order. */
typedef enum {
    TIMER_DISK,
    TIMER_QUEUE_HEAD,
    TIMER_HELD_LETTERS,
    TIMER_CONSUMER_DEADLINE,
    TIMER_CHANNEL_TICK,
    TIMER_QUEUE_UNUSED,
} TimerRole;

typedef struct {
    Micros due_us;
    Micros queued_us; /* when the heap will next look at it */
    TimerRole role;
    uint32_t subject;
} Timer;

static inline Timer timer_new(TimerRole role, uint32_t subject) {
    return (Timer){NEVER, NEVER, role, subject};
}

/* NEVER clears it. */
void timer_set(Broker *broker, Timer *timer, Micros due_us);

/* The timer that is due first, which is then also the top of the heap; NULL if none is set. */
APART Timer *timers_first(Broker *broker);

/* The first multiple of `period_us` after `since_us` that is later than `after_us`. */
Micros next_tick_us(Micros since_us, Micros period_us, Micros after_us);

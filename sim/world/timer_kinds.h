/* The kinds of timer that the world has. A timer belongs to one thing, such as a handler or one
 * direction of a link. Timers that are due together fire in the order in which they were set. */
#pragma once

#include "base/containers/timer_queue.h"
#include "world/event.h"

typedef enum {
    /* The subject is a handler. */
    TIMER_HANDLER,
    /* The subject is a link. */
    TIMER_REACH_BROKER,
    TIMER_REACH_CLIENT,
    TIMER_BROKER_GIVES_UP,
    TIMER_CLIENT_GIVES_UP,
    /* The subject is a client. */
    TIMER_PUBLISH,
    TIMER_RESUME,
    TIMER_SETUP,
    TIMER_CONFIRM,
    TIMER_EXIT,
    TIMER_FLUSH,
    TIMER_EFFECT_CALL,
    TIMER_RELAY,
    TIMER_GIVE_UP,
    /* The subject is a process. */
    TIMER_HEAL,
    /* The subject is an index into World.outages. */
    TIMER_OUTAGE_END,
    /* These have no subject. */
    TIMER_BROKER_START,
    TIMER_ALARM_END,
} TimerKind;

/* An action that takes no time uses one of these as its time, so it runs before any real timer. */
#define DUE_AT_ONCE ((Micros)-1)
#define DUE_NEXT_STEP ((Micros)-2) /* for a handler that has just run a step and has more */
#define DUE_FIRST ((Micros)-3)     /* for a fault that the last event has triggered */

/* The sequence number of a timer or a frame. Its upper half is the event that set or sent it, and
 * its lower half counts up within that event. */
typedef uint64_t EventSequence;

#define SEQUENCES_PER_EVENT ((EventSequence)1 << 32)

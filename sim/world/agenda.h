/* What is going to happen, and in what order.
 *
 * A timer belongs to one thing, such as a handler or one direction of a link, and is set at most
 * once at a time: setting it again moves it, so nothing that was cancelled lingers. Timers fire by
 * time, and then in the order they were set. What takes no time waits in a line ahead of them. */
#pragma once

#include "base/pool.h"
#include "base/ring.h"
#include "base/walk.h"
#include "world/event.h"

ID_TYPE(TimerId);

typedef enum {
    /* The subject is a link. */
    TIMER_REACH_BROKER,
    TIMER_REACH_CLIENT,
    TIMER_BROKER_GIVES_UP,
    TIMER_CLIENT_GIVES_UP,
    /* A client. */
    TIMER_RESUME,
    TIMER_SETUP,
    TIMER_PUBLISH,
    TIMER_CONFIRM,
    TIMER_EXIT,
    TIMER_FLUSH,
    /* A handler. */
    TIMER_HANDLER,
    /* A process. */
    TIMER_HEAL,
    /* None. */
    TIMER_BROKER_START,
    TIMER_ALARM_END,
} TimerKind;

/* When something was set or sent: the event in the upper half, its turn within it in the lower. */
typedef uint64_t Stamp;

#define STAMPS_PER_EVENT ((Stamp)1 << 32)

static inline EventNumber stamp_event(Stamp stamp) {
    return stamp / STAMPS_PER_EVENT;
}

typedef struct {
    TimerKind kind;
    uint32_t subject;
    uint32_t position; /* in the heap, unless it is unset or in the line */
    uint32_t cause;    /* the event that set it */
} Timer;

typedef struct {
    Micros at_us;
    Stamp stamp;
    TimerId timer;
} Alarm;

typedef struct {
    POOL(Timer) timers;
    ARRAY(Alarm) heap;
    RING(TimerId) line;
    Stamp stamp;
} Agenda;

/* A timer begins unset. Removing it cancels it. */
TimerId agenda_add(Agenda *agenda, TimerKind kind, uint32_t subject);
void agenda_remove(Agenda *agenda, TimerId timer);

static inline void agenda_begin_event(Agenda *agenda, EventNumber event) {
    agenda->stamp = event * STAMPS_PER_EVENT;
}

static inline Stamp agenda_stamp(Agenda *agenda) {
    return agenda->stamp++;
}

/* A time of NEVER cancels. The second form keeps the place of something that was sent earlier. */
void agenda_set(Agenda *agenda, TimerId timer, Micros at_us);
void agenda_set_stamped(Agenda *agenda, TimerId timer, Micros at_us, Stamp stamp);
void agenda_cancel(Agenda *agenda, TimerId timer);

/* At the back of the line; or at its front, for what has just fired and is not done. */
void agenda_line_up(Agenda *agenda, TimerId timer);
void agenda_continue(Agenda *agenda, TimerId timer);

/* NEVER unless it is set for a time. */
Micros agenda_due_us(const Agenda *agenda, TimerId timer);

/* The time of the earliest timer that is not in the line, or NEVER. */
static inline Micros agenda_next_us(const Agenda *agenda) {
    return agenda->heap.count ? agenda->heap.items[0].at_us : NEVER;
}

/* Unsets and returns the first timer. There is one. */
Timer agenda_take(Agenda *agenda);

void agenda_walk(Agenda *agenda, Walk *walk);

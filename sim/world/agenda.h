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

#define TIMER_UNSET NO_INDEX
#define TIMER_IN_LINE (NO_INDEX - 1)
#define TIMER_SOON (NO_INDEX - 2)

typedef struct {
    TimerKind kind;
    uint32_t subject;
    uint32_t position; /* among the later alarms, or one of the above */
    uint32_t cause;    /* the event that set it */
} Timer;

typedef struct {
    Micros at_us;
    Stamp stamp;
    TimerId timer;
} Alarm;

enum {
    MOST_SOON = 12
};

/* Most timers are set for just ahead, so the earliest few are kept sorted, where they are quicker
 * to add and to take than in a heap. */
typedef struct {
    POOL(Timer) timers;
    RING(TimerId) line;
    Alarm soon[1 + MOST_SOON]; /* latest first, after a copy of the first of `later` */
    uint32_t soonest;
    ARRAY(Alarm) later; /* a heap */
    Stamp stamp;
} Agenda;

void agenda_init(Agenda *agenda);
void agenda_walk(Agenda *agenda, Walk *walk);

/* A timer begins unset. Removing it cancels it. */
TimerId agenda_add(Agenda *agenda, TimerKind kind, uint32_t subject);
void agenda_remove(Agenda *agenda, TimerId timer);

/* NEVER unless it is set for a time. */
Micros agenda_due_us(const Agenda *agenda, TimerId timer);

/* The longer halves of the functions below. */
void agenda_unset(Agenda *agenda, TimerId timer);
void agenda_put_off(Agenda *agenda, Alarm alarm);
RARE void agenda_make_room(Agenda *agenda);
TimerId agenda_take_later(Agenda *agenda);

static inline Timer *agenda_timer(const Agenda *agenda, TimerId timer) {
    return pool_at(&agenda->timers, timer.index);
}

static inline bool alarm_earlier(const Alarm *a, const Alarm *b) {
    return a->at_us != b->at_us ? a->at_us < b->at_us : a->stamp < b->stamp;
}

static inline void agenda_begin_event(Agenda *agenda, EventNumber event) {
    agenda->stamp = event * STAMPS_PER_EVENT;
}

static inline Stamp agenda_stamp(Agenda *agenda) {
    return agenda->stamp++;
}

static inline void agenda_cancel(Agenda *agenda, TimerId timer) {
    if (agenda_timer(agenda, timer)->position != TIMER_UNSET) {
        agenda_unset(agenda, timer);
    }
}

/* For a timer that is unset. `stamp` gives it the place of something that was sent earlier. */
static inline void agenda_start(Agenda *agenda, TimerId timer, Micros at_us, Stamp stamp) {
    const Alarm alarm = {at_us, stamp, timer};
    if (agenda->soonest == MOST_SOON) {
        agenda_make_room(agenda);
    }
    agenda_timer(agenda, timer)->cause = (uint32_t)stamp_event(stamp);
    if (alarm_earlier(&alarm, &agenda->soon[0])) {
        agenda_timer(agenda, timer)->position = TIMER_SOON;
        Alarm *place = &agenda->soon[++agenda->soonest];
        for (; alarm_earlier(place - 1, &alarm); place--) {
            *place = place[-1];
        }
        *place = alarm;
    } else if (at_us != NEVER) {
        agenda_put_off(agenda, alarm);
    }
}

/* A time of NEVER cancels. */
static inline void agenda_set(Agenda *agenda, TimerId timer, Micros at_us) {
    agenda_cancel(agenda, timer);
    agenda_start(agenda, timer, at_us, agenda_stamp(agenda));
}

static inline void agenda_mark_in_line(Agenda *agenda, TimerId timer) {
    agenda_timer(agenda, timer)->position = TIMER_IN_LINE;
    agenda_timer(agenda, timer)->cause = (uint32_t)stamp_event(agenda->stamp);
}

/* At the back of the line. */
static inline void agenda_line_up(Agenda *agenda, TimerId timer) {
    agenda_cancel(agenda, timer);
    agenda_mark_in_line(agenda, timer);
    ring_push(&agenda->line, timer);
}

/* At its front, for what has just fired and is not done. */
static inline void agenda_continue(Agenda *agenda, TimerId timer) {
    agenda_mark_in_line(agenda, timer);
    ring_push_front(&agenda->line, timer);
}

/* The time of the earliest timer that is not in the line, or NEVER. */
static inline Micros agenda_next_us(const Agenda *agenda) {
    return agenda->soon[agenda->soonest].at_us;
}

/* These unset and return the first timer of the line, or the earliest of the others. */
static inline Timer *agenda_take_from_line(Agenda *agenda) {
    Timer *timer = agenda_timer(agenda, *ring_front(&agenda->line));
    ring_drop_front(&agenda->line);
    timer->position = TIMER_UNSET;
    return timer;
}

static inline Timer *agenda_take_earliest(Agenda *agenda) {
    Timer *timer = agenda_timer(agenda, agenda->soonest ? agenda->soon[agenda->soonest--].timer
                                                        : agenda_take_later(agenda));
    timer->position = TIMER_UNSET;
    return timer;
}

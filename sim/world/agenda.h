/* What is going to happen, and in what order.
 *
 * A timer belongs to one thing, such as a handler or one direction of a link, and is set at most
 * once at a time: setting it again moves it, so nothing that was cancelled lingers. Timers fire by
 * time, and then in the order they were set. */
#pragma once

#include "base/number.h"
#include "base/walk.h"
#include "world/event.h"

typedef enum {
    /* The subject is a handler. */
    TIMER_HANDLER,
    /* A link. */
    TIMER_REACH_BROKER,
    TIMER_REACH_CLIENT,
    TIMER_BROKER_GIVES_UP,
    TIMER_CLIENT_GIVES_UP,
    /* A client. */
    TIMER_PUBLISH,
    TIMER_RESUME,
    TIMER_SETUP,
    TIMER_CONFIRM,
    TIMER_EXIT,
    TIMER_FLUSH,
    /* A process. */
    TIMER_HEAL,
    /* None. */
    TIMER_BROKER_START,
    TIMER_ALARM_END,
    TIMER_KIND_COUNT,
} TimerKind;

typedef struct {
    TimerKind kind;
    uint32_t subject;
} Timer;

/* What takes no time is set for one of these in place of a time. They come before any other. */
#define AT_ONCE ((Micros)-1)
#define WITHOUT_A_BREAK ((Micros)-2) /* for what has just fired and is not done */
#define BEFORE_ALL ((Micros)-3)      /* for a fault that an event has sprung */

/* When something was set or sent: the event in the upper half, its turn within it in the lower. */
typedef uint64_t Stamp;

#define STAMPS_PER_EVENT ((Stamp)1 << 32)

typedef struct {
    Micros at_us;
    Stamp stamp;
    Timer timer;
} Alarm;

enum {
    MOST_SOON = 12
};

/* Most timers are set for just ahead, so the earliest few are kept sorted, where they are quicker
 * to add and to take than in a heap. */
typedef struct {
    Alarm soon[1 + MOST_SOON]; /* latest first, after a copy of the first of `later` */
    size_t soonest;
    Alarm jotted; /* not yet sorted in; its time is NEVER if there is none */
    Stamp stamp;
    ARRAY(Alarm) later;                       /* a heap */
    ARRAY(uint32_t) places[TIMER_KIND_COUNT]; /* in that heap, plus one, by subject */
} Agenda;

void agenda_init(Agenda *agenda);
void agenda_walk(Agenda *agenda, Walk *walk);

/* A time of NEVER cancels. */
APART void agenda_set(Agenda *agenda, Timer timer, Micros at_us);
APART void agenda_cancel(Agenda *agenda, Timer timer);

/* NEVER if it is not set. */
APART Micros agenda_due_us(const Agenda *agenda, Timer timer);

/* The longer halves of the functions below. */
APART void agenda_put_off(Agenda *agenda, Micros at_us, Stamp stamp, Timer timer);
RARE void agenda_make_room(Agenda *agenda);
APART void agenda_advance(Agenda *agenda);

static inline void agenda_begin_event(Agenda *agenda, EventNumber event) {
    agenda->stamp = event * STAMPS_PER_EVENT;
}

static inline Stamp agenda_stamp(Agenda *agenda) {
    return agenda->stamp++;
}

static inline bool alarm_before(const Alarm *alarm, Micros at_us, Stamp stamp) {
    return alarm->at_us <= at_us && (alarm->at_us < at_us || alarm->stamp < stamp);
}

/* For a timer that is not set. `stamp` gives it the place of something that was sent earlier. */
static inline void agenda_insert(Agenda *agenda, Timer timer, Micros at_us, Stamp stamp) {
    if (alarm_before(&agenda->soon[0], at_us, stamp)) {
        agenda_put_off(agenda, at_us, stamp, timer);
        return;
    }
    Alarm *place = &agenda->soon[agenda->soonest++];
    for (; alarm_before(place, at_us, stamp); place--) {
        place[1] = *place;
    }
    place[1] = (Alarm){at_us, stamp, timer};
    if (agenda->soonest == MOST_SOON) {
        agenda_make_room(agenda);
    }
}

/* As agenda_set, for a timer that is not set. */
static inline void agenda_start(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_insert(agenda, timer, at_us, agenda_stamp(agenda));
}

static inline void agenda_sort_jotted(Agenda *agenda) {
    if (agenda->jotted.at_us != NEVER) {
        agenda_insert(agenda, agenda->jotted.timer, agenda->jotted.at_us, agenda->jotted.stamp);
        agenda->jotted.at_us = NEVER;
    }
}

/* As agenda_start, for a time that has just been drawn. It is sorted in only when it must be, so
 * that the processor can go on with the next event while it works the draw out. */
static inline void agenda_jot(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_sort_jotted(agenda);
    agenda->jotted = (Alarm){at_us, agenda_stamp(agenda), timer};
}

/* NEVER if no timer is set. */
static inline Micros agenda_next_us(const Agenda *agenda) {
    return MIN(agenda->soon[agenda->soonest].at_us, agenda->jotted.at_us);
}

/* Its time is NEVER if no timer is set. */
static inline const Alarm *agenda_first(Agenda *agenda) {
    if (agenda->jotted.at_us <= agenda->soon[agenda->soonest].at_us) {
        agenda_sort_jotted(agenda);
    }
    return &agenda->soon[agenda->soonest];
}

/* The one that agenda_first has just returned. */
static inline void agenda_drop_first(Agenda *agenda) {
    if (agenda->soonest > 0) {
        agenda->soonest--;
    } else {
        agenda_advance(agenda);
    }
}

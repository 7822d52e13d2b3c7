/* What is going to happen, and in what order.
 *
 * A timer belongs to one thing, such as a handler or one direction of a link, and is set at most
 * once at a time: setting it again moves it, so nothing that was cancelled lingers. Timers fire by
 * time, and then in the order they were set. */
#pragma once

#include "base/number.h"
#include "world/calendar.h"
#include "world/event.h"

enum {
    MOST_SOON = 12
};

/* Most timers are set for just ahead, so the earliest few are kept sorted, where they are quicker
 * to add and to take than in the calendar. */
typedef struct {
    struct {
        Micros at_us[1 + MOST_SOON];
        Stamp stamp[1 + MOST_SOON];
        Timer timer[1 + MOST_SOON];
    } soon; /* latest first, after a copy of the first of `later` */
    size_t soonest;
    /* The latest of each to be set. Their times are hard to foresee, so they wait here, where
     * nothing is sorted around them. One that is not there has a time of NEVER. */
    Alarm work;
    Alarm publish;
    Micros horizon_us; /* before it nothing is due but the soon ones and `work` */
    Micros end_us;     /* from then on, something other than the agenda has a turn */
    Stamp stamp;
    Calendar later;
} Agenda;

void agenda_init(Agenda *agenda);

/* A time of NEVER cancels. */
APART void agenda_set(Agenda *agenda, Timer timer, Micros at_us);
APART void agenda_cancel(Agenda *agenda, Timer timer);

/* NEVER if it is not set. */
APART Micros agenda_due_us(const Agenda *agenda, Timer timer);

/* The longer halves of the functions below. */
APART void agenda_put_off(Agenda *agenda, Timer timer, Micros at_us, Stamp stamp);
RARE void agenda_make_room(Agenda *agenda);

static inline void agenda_begin_event(Agenda *agenda, EventNumber event) {
    agenda->stamp = event * STAMPS_PER_EVENT;
}

static inline Stamp agenda_stamp(Agenda *agenda) {
    return agenda->stamp++;
}

static inline Alarm agenda_soon(const Agenda *agenda, size_t place) {
    return (Alarm){agenda->soon.at_us[place], agenda->soon.stamp[place], agenda->soon.timer[place]};
}

static inline void agenda_put_soon(Agenda *agenda, size_t place, Alarm alarm) {
    agenda->soon.at_us[place] = alarm.at_us;
    agenda->soon.stamp[place] = alarm.stamp;
    agenda->soon.timer[place] = alarm.timer;
}

/* For a timer that is not set. `stamp` gives it the place of something that was sent earlier. */
static inline void agenda_insert(Agenda *agenda, Timer timer, Micros at_us, Stamp stamp) {
    size_t place = agenda->soonest;
    if (at_us >= agenda->soon.at_us[place] && alarm_before(agenda_soon(agenda, 0), at_us, stamp)) {
        agenda_put_off(agenda, timer, at_us, stamp);
        return;
    }
    const size_t soonest = agenda->soonest = place + 1;
    for (; alarm_before(agenda_soon(agenda, place), at_us, stamp); place--) {
        agenda_put_soon(agenda, place + 1, agenda_soon(agenda, place));
    }
    agenda_put_soon(agenda, place + 1, (Alarm){at_us, stamp, timer});
    if (soonest == MOST_SOON) {
        agenda_make_room(agenda);
    }
}

/* As agenda_set, for a timer that is not set. */
static inline void agenda_start(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_insert(agenda, timer, at_us, agenda_stamp(agenda));
}

/* For `work` or `publish`. */
static inline void agenda_sort_in(Agenda *agenda, Alarm *aside) {
    if (aside->at_us != NEVER) {
        agenda_insert(agenda, aside->timer, aside->at_us, aside->stamp);
        aside->at_us = NEVER;
    }
}

/* Something else may be due at that time. */
static inline void agenda_stop_before(Agenda *agenda, Micros at_us) {
    agenda->horizon_us = MIN(agenda->horizon_us, at_us);
}

static inline void agenda_end_at(Agenda *agenda, Micros end_us) {
    agenda->end_us = end_us;
    agenda_stop_before(agenda, end_us);
}

/* These are as agenda_start, for a handler that works and for a publisher's next message. */
static inline void agenda_start_work(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_sort_in(agenda, &agenda->work);
    agenda->work = (Alarm){at_us, agenda_stamp(agenda), timer};
}

static inline void agenda_start_publish(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_sort_in(agenda, &agenda->publish);
    agenda->publish = (Alarm){at_us, agenda_stamp(agenda), timer};
    agenda_stop_before(agenda, at_us);
}

/* NEVER if no timer is set. */
static inline Micros agenda_next_us(const Agenda *agenda) {
    const Micros aside_us = MIN(agenda->work.at_us, agenda->publish.at_us);
    return MIN(agenda->soon.at_us[agenda->soonest], aside_us);
}

/* Whether something that takes no time waits for its turn. */
static inline bool agenda_is_pressed(const Agenda *agenda) {
    return agenda->soon.at_us[agenda->soonest] <= AT_ONCE || agenda->publish.at_us <= AT_ONCE;
}

/* Sorts until the first of all is the soonest. Fails if that is not due before the end. */
APART bool agenda_bring_forward(Agenda *agenda);

static inline bool agenda_take_aside(Alarm *aside, Alarm *out) {
    *out = *aside;
    aside->at_us = NEVER;
    return true;
}

static inline bool agenda_take_soonest(Agenda *agenda, Alarm *out) {
    *out = agenda_soon(agenda, agenda->soonest--);
    return true;
}

/* Takes the first alarm, if it is due before the end and plainly the first. Ties and the calendar
 * are left to agenda_bring_forward. */
static inline bool agenda_take(Agenda *agenda, Alarm *out) {
    const Micros soonest_us = agenda->soon.at_us[agenda->soonest];
    const Micros publish_us = agenda->publish.at_us;
    if (soonest_us < agenda->horizon_us) {
        if (soonest_us < agenda->work.at_us) {
            return agenda_take_soonest(agenda, out);
        }
        if (agenda->work.at_us < soonest_us) {
            return agenda_take_aside(&agenda->work, out);
        }
    } else if (publish_us < soonest_us && publish_us < agenda->end_us) {
        if (publish_us < agenda->work.at_us) {
            agenda->horizon_us = MIN(agenda->end_us, agenda->soon.at_us[0]);
            return agenda_take_aside(&agenda->publish, out);
        }
        if (agenda->work.at_us < publish_us) {
            return agenda_take_aside(&agenda->work, out);
        }
    }
    return false;
}

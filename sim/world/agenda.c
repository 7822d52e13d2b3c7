#include "world/agenda.h"

/* The later ones. */

static void copy_first_of_later(Agenda *agenda) {
    agenda_put_soon(agenda, 0, calendar_first(&agenda->later));
    agenda_stop_before(agenda, agenda->soon.at_us[0]);
}

WHOLE void agenda_put_off(Agenda *agenda, Timer timer, Micros at_us, Stamp stamp) {
    if (at_us != NEVER) {
        calendar_add(&agenda->later, (Alarm){at_us, stamp, timer});
        copy_first_of_later(agenda);
    }
}

static void remove_later(Agenda *agenda, Timer timer) {
    calendar_remove(&agenda->later, timer);
    copy_first_of_later(agenda);
}

/* The soon ones. */

/* 0 if it is not there. */
static size_t find_soon(const Agenda *agenda, Timer timer) {
    size_t place = agenda->soonest;
    while (place > 0 && agenda->soon.timer[place].code != timer.code) {
        place--;
    }
    return place;
}

static void remove_soon(Agenda *agenda, size_t place) {
    for (; place < agenda->soonest; place++) {
        agenda_put_soon(agenda, place, agenda_soon(agenda, place + 1));
    }
    agenda->soonest--;
}

void agenda_make_room(Agenda *agenda) {
    const Alarm latest = agenda_soon(agenda, 1);
    agenda_put_off(agenda, latest.timer, latest.at_us, latest.stamp);
    remove_soon(agenda, 1);
}

/* All of them. */

/* The only place aside that can have it. */
#define aside_for(agenda, timer)                                                                   \
    (timer_kind(timer) == TIMER_PUBLISH ? &(agenda)->publish : &(agenda)->work)

void agenda_init(Agenda *agenda) {
    *agenda = (Agenda){.work.at_us = NEVER, .publish.at_us = NEVER};
    copy_first_of_later(agenda);
}

WHOLE bool agenda_bring_forward(Agenda *agenda) {
    const Micros next_us = agenda_next_us(agenda);
    if (next_us >= agenda->end_us) {
        return false;
    }
    if (agenda->work.at_us == next_us) {
        agenda_sort_in(agenda, &agenda->work);
    }
    if (agenda->publish.at_us == next_us) {
        agenda_sort_in(agenda, &agenda->publish);
    }
    if (agenda->soonest == 0) {
        agenda_put_soon(agenda, ++agenda->soonest, agenda_soon(agenda, 0));
        remove_later(agenda, agenda->soon.timer[0]);
    }
    const Micros others_us = MIN(agenda->soon.at_us[0], agenda->publish.at_us);
    agenda->horizon_us = MIN(others_us, agenda->end_us);
    return true;
}

void agenda_cancel(Agenda *agenda, Timer timer) {
    const size_t soon = find_soon(agenda, timer);
    if (soon) {
        remove_soon(agenda, soon);
    } else if (calendar_due_us(&agenda->later, timer) != NEVER) {
        remove_later(agenda, timer);
    } else if (aside_for(agenda, timer)->timer.code == timer.code) {
        aside_for(agenda, timer)->at_us = NEVER;
    }
}

void agenda_set(Agenda *agenda, Timer timer, Micros at_us) {
    agenda_cancel(agenda, timer);
    agenda_start(agenda, timer, at_us);
}

Micros agenda_due_us(const Agenda *agenda, Timer timer) {
    const size_t soon = find_soon(agenda, timer);
    const Micros due_us = soon ? agenda->soon.at_us[soon] : calendar_due_us(&agenda->later, timer);
    if (due_us != NEVER) {
        return due_us;
    }
    return aside_for(agenda, timer)->timer.code == timer.code ? aside_for(agenda, timer)->at_us
                                                              : NEVER;
}

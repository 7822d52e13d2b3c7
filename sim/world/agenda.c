#include "world/agenda.h"

#include <assert.h>

static_assert((int)TIMER_KIND_COUNT <= (int)TIMER_KINDS, "a kind fits beside its subject");

/* The heap of later alarms. A wide one has fewer levels, each of which may miss the cache. */

enum {
    BRANCHES = 4
};

static bool earlier(const Alarm *a, const Alarm *b) {
    return a->at_us == b->at_us ? a->stamp < b->stamp : a->at_us < b->at_us;
}

static uint32_t *place_of(const Agenda *agenda, Timer timer) {
    return &agenda->places[timer_kind(timer)].items[timer_subject(timer)];
}

static void put(Agenda *agenda, uint32_t position, const Alarm *alarm) {
    *place_of(agenda, alarm->timer) = position + 1;
    agenda->later.items[position] = *alarm;
}

static void rise(Agenda *agenda, uint32_t hole, const Alarm *alarm) {
    const Alarm *heap = agenda->later.items;
    while (hole > 0 && earlier(alarm, &heap[(hole - 1) / BRANCHES])) {
        put(agenda, hole, &heap[(hole - 1) / BRANCHES]);
        hole = (hole - 1) / BRANCHES;
    }
    put(agenda, hole, alarm);
}

static void copy_first_of_later(Agenda *agenda) {
    agenda_put_soon(agenda, 0,
                    agenda->later.count ? agenda->later.items[0] : (Alarm){.at_us = NEVER});
    agenda_stop_before(agenda, agenda->soon.at_us[0]);
}

void agenda_put_off(Agenda *agenda, Timer timer, Micros at_us, Stamp stamp) {
    if (at_us == NEVER) {
        return;
    }
    if (timer_subject(timer) >= agenda->places[timer_kind(timer)].count) {
        array_resize(&agenda->places[timer_kind(timer)], timer_subject(timer) + 1);
    }
    array_reserve(&agenda->later, agenda->later.count + 1);
    rise(agenda, agenda->later.count++, &(Alarm){at_us, stamp, timer});
    copy_first_of_later(agenda);
}

static uint32_t first_of_two(const Alarm *heap, uint32_t a, uint32_t b) {
    return a + (b - a) * earlier(&heap[b], &heap[a]);
}

/* Of the children from `eldest` on. */
static uint32_t first_among(const Alarm *heap, uint32_t eldest, uint32_t count) {
    const uint32_t last = count - 1;
    return first_of_two(heap, first_of_two(heap, eldest, MIN(eldest + 1, last)),
                        first_of_two(heap, MIN(eldest + 2, last), MIN(eldest + 3, last)));
}

/* The hole sinks to a leaf, from where the last alarm rises to its place. */
static void remove_later(Agenda *agenda, uint32_t hole) {
    const Alarm *heap = agenda->later.items;
    const uint32_t count = --agenda->later.count;
    *place_of(agenda, heap[hole].timer) = 0;
    if (hole < count) {
        while (BRANCHES * hole + 1 < count) {
            const uint32_t child = first_among(heap, BRANCHES * hole + 1, count);
            put(agenda, hole, &heap[child]);
            hole = child;
        }
        rise(agenda, hole, &heap[count]);
    }
    copy_first_of_later(agenda);
}

/* Its position plus one; 0 if it is not there. */
static uint32_t find_later(const Agenda *agenda, Timer timer) {
    return timer_subject(timer) < agenda->places[timer_kind(timer)].count ? *place_of(agenda, timer)
                                                                          : 0;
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

WHOLE bool agenda_bring_forward(Agenda *agenda, Micros end_us) {
    const Micros next_us = agenda_next_us(agenda);
    if (next_us >= end_us) {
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
        remove_later(agenda, 0);
    }
    const Micros others_us = MIN(agenda->soon.at_us[0], agenda->publish.at_us);
    agenda->horizon_us = MIN(others_us, end_us);
    return true;
}

void agenda_cancel(Agenda *agenda, Timer timer) {
    const size_t soon = find_soon(agenda, timer);
    const uint32_t later = find_later(agenda, timer);
    if (soon) {
        remove_soon(agenda, soon);
    } else if (later) {
        remove_later(agenda, later - 1);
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
    const uint32_t later = find_later(agenda, timer);
    if (soon || later) {
        return soon ? agenda->soon.at_us[soon] : agenda->later.items[later - 1].at_us;
    }
    return aside_for(agenda, timer)->timer.code == timer.code ? aside_for(agenda, timer)->at_us
                                                              : NEVER;
}

void agenda_walk(Agenda *agenda, Walk *walk) {
    walk_array(walk, &agenda->later);
    for (TimerKind kind = 0; kind < TIMER_KIND_COUNT; kind++) {
        walk_array(walk, &agenda->places[kind]);
    }
}

#include "world/agenda.h"

#include <string.h>

/* The heap of later alarms. */

static void put(Agenda *agenda, uint32_t position, Alarm alarm) {
    agenda->later.items[position] = alarm;
    agenda_timer(agenda, alarm.timer)->position = position;
}

static void rise(Agenda *agenda, uint32_t hole, Alarm alarm) {
    const Alarm *heap = agenda->later.items;
    while (hole > 0 && alarm_earlier(&alarm, &heap[(hole - 1) / 2])) {
        put(agenda, hole, heap[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    put(agenda, hole, alarm);
}

static void push_later(Agenda *agenda, Alarm alarm) {
    array_reserve(&agenda->later, agenda->later.count + 1);
    rise(agenda, agenda->later.count++, alarm);
}

/* The hole sinks to a leaf, from where the last alarm rises to its place. */
static void remove_later(Agenda *agenda, uint32_t hole) {
    const Alarm *heap = agenda->later.items;
    const uint32_t count = --agenda->later.count;
    if (hole == count) {
        return;
    }
    for (uint32_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && alarm_earlier(&heap[child + 1], &heap[child]);
        put(agenda, hole, heap[child]);
        hole = child;
    }
    rise(agenda, hole, heap[count]);
}

/* The soon ones. */

static uint32_t find_soon(const Agenda *agenda, TimerId timer) {
    uint32_t place = agenda->soonest;
    while (!id_equal(agenda->soon[place].timer, timer)) {
        place--;
    }
    return place;
}

static void remove_soon(Agenda *agenda, uint32_t place) {
    memmove(&agenda->soon[place], &agenda->soon[place + 1],
            (agenda->soonest-- - place) * sizeof(Alarm));
}

static void mark_horizon(Agenda *agenda) {
    agenda->soon[0] = agenda->later.count ? agenda->later.items[0] : (Alarm){.at_us = NEVER};
}

void agenda_put_off(Agenda *agenda, Alarm alarm) {
    push_later(agenda, alarm);
    mark_horizon(agenda);
}

void agenda_make_room(Agenda *agenda) {
    agenda_put_off(agenda, agenda->soon[1]);
    remove_soon(agenda, 1);
}

TimerId agenda_take_later(Agenda *agenda) {
    const TimerId timer = agenda->later.items[0].timer;
    remove_later(agenda, 0);
    mark_horizon(agenda);
    return timer;
}

static void leave_line(Agenda *agenda, TimerId timer) {
    uint32_t place = 0;
    while (!id_equal(*ring_at(&agenda->line, place), timer)) {
        place++;
    }
    for (; place > 0; place--) {
        *ring_at(&agenda->line, place) = *ring_at(&agenda->line, place - 1);
    }
    ring_drop_front(&agenda->line);
}

void agenda_unset(Agenda *agenda, TimerId timer) {
    const uint32_t position = agenda_timer(agenda, timer)->position;
    if (position == TIMER_IN_LINE) {
        leave_line(agenda, timer);
    } else if (position == TIMER_SOON) {
        remove_soon(agenda, find_soon(agenda, timer));
    } else {
        remove_later(agenda, position);
        mark_horizon(agenda);
    }
    agenda_timer(agenda, timer)->position = TIMER_UNSET;
}

void agenda_init(Agenda *agenda) {
    *agenda = (Agenda){0};
    mark_horizon(agenda);
}

TimerId agenda_add(Agenda *agenda, TimerKind kind, uint32_t subject) {
    const TimerId timer = {pool_take(&agenda->timers)};
    *agenda_timer(agenda, timer) =
        (Timer){.kind = kind, .subject = subject, .position = TIMER_UNSET};
    return timer;
}

void agenda_remove(Agenda *agenda, TimerId timer) {
    agenda_cancel(agenda, timer);
    pool_release(&agenda->timers, timer.index);
}

Micros agenda_due_us(const Agenda *agenda, TimerId timer) {
    const uint32_t position = agenda_timer(agenda, timer)->position;
    if (position == TIMER_SOON) {
        return agenda->soon[find_soon(agenda, timer)].at_us;
    }
    return position < agenda->later.count ? agenda->later.items[position].at_us : NEVER;
}

void agenda_walk(Agenda *agenda, Walk *walk) {
    walk_pool(walk, &agenda->timers);
    walk_array(walk, &agenda->later);
    walk_ring(walk, &agenda->line);
}

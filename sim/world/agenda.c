#include "world/agenda.h"

#define UNSET NO_INDEX
#define IN_LINE (NO_INDEX - 1)

static Timer *timer_at(const Agenda *agenda, TimerId timer) {
    return pool_at(&agenda->timers, timer.index);
}

static bool earlier(const Alarm *a, const Alarm *b) {
    return a->at_us < b->at_us || (a->at_us == b->at_us && a->stamp < b->stamp);
}

static void put(Agenda *agenda, uint32_t position, Alarm alarm) {
    agenda->heap.items[position] = alarm;
    timer_at(agenda, alarm.timer)->position = position;
}

static void rise(Agenda *agenda, uint32_t hole, Alarm alarm) {
    const Alarm *heap = agenda->heap.items;
    while (hole > 0 && earlier(&alarm, &heap[(hole - 1) / 2])) {
        put(agenda, hole, heap[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    put(agenda, hole, alarm);
}

/* The hole sinks to a leaf, from where the last alarm rises to its place. */
static void remove_alarm(Agenda *agenda, uint32_t hole) {
    const Alarm *heap = agenda->heap.items;
    const uint32_t count = --agenda->heap.count;
    if (hole == count) {
        return;
    }
    for (uint32_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && earlier(&heap[child + 1], &heap[child]);
        put(agenda, hole, heap[child]);
        hole = child;
    }
    rise(agenda, hole, heap[count]);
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

void agenda_cancel(Agenda *agenda, TimerId timer) {
    const uint32_t position = timer_at(agenda, timer)->position;
    if (position == UNSET) {
        return;
    }
    if (position == IN_LINE) {
        leave_line(agenda, timer);
    } else {
        remove_alarm(agenda, position);
    }
    timer_at(agenda, timer)->position = UNSET;
}

TimerId agenda_add(Agenda *agenda, TimerKind kind, uint32_t subject) {
    const TimerId timer = {pool_take(&agenda->timers)};
    *timer_at(agenda, timer) = (Timer){.kind = kind, .subject = subject, .position = UNSET};
    return timer;
}

void agenda_remove(Agenda *agenda, TimerId timer) {
    agenda_cancel(agenda, timer);
    pool_release(&agenda->timers, timer.index);
}

void agenda_set_stamped(Agenda *agenda, TimerId timer, Micros at_us, Stamp stamp) {
    agenda_cancel(agenda, timer);
    if (at_us != NEVER) {
        timer_at(agenda, timer)->cause = (uint32_t)stamp_event(stamp);
        array_reserve(&agenda->heap, agenda->heap.count + 1);
        rise(agenda, agenda->heap.count++, (Alarm){at_us, stamp, timer});
    }
}

void agenda_set(Agenda *agenda, TimerId timer, Micros at_us) {
    agenda_set_stamped(agenda, timer, at_us, agenda_stamp(agenda));
}

static void mark_in_line(Agenda *agenda, TimerId timer) {
    agenda_cancel(agenda, timer);
    timer_at(agenda, timer)->position = IN_LINE;
    timer_at(agenda, timer)->cause = (uint32_t)stamp_event(agenda->stamp);
}

void agenda_line_up(Agenda *agenda, TimerId timer) {
    mark_in_line(agenda, timer);
    ring_push(&agenda->line, timer);
}

void agenda_continue(Agenda *agenda, TimerId timer) {
    mark_in_line(agenda, timer);
    ring_push_front(&agenda->line, timer);
}

Micros agenda_due_us(const Agenda *agenda, TimerId timer) {
    const uint32_t position = timer_at(agenda, timer)->position;
    return position < agenda->heap.count ? agenda->heap.items[position].at_us : NEVER;
}

Timer agenda_take(Agenda *agenda) {
    Timer *first = NULL;
    if (agenda->line.count) {
        first = timer_at(agenda, *ring_front(&agenda->line));
        ring_drop_front(&agenda->line);
    } else {
        first = timer_at(agenda, agenda->heap.items[0].timer);
        remove_alarm(agenda, 0);
    }
    first->position = UNSET;
    return *first;
}

void agenda_walk(Agenda *agenda, Walk *walk) {
    walk_pool(walk, &agenda->timers);
    walk_array(walk, &agenda->heap);
    walk_ring(walk, &agenda->line);
}

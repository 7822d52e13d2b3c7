#include "world/calendar.h"

#include "base/number.h"

enum {
    BRANCHES = 4 /* a wide heap has fewer levels, each of which may miss the cache */
};

static bool earlier(const Alarm *a, const Alarm *b) {
    return alarm_before(*a, b->at_us, b->stamp);
}

static AlarmHeap *heap_for(const Calendar *calendar, Timer timer) {
    const bool arrival =
        timer_kind(timer) == TIMER_REACH_BROKER || timer_kind(timer) == TIMER_REACH_CLIENT;
    return (AlarmHeap *)(arrival ? &calendar->arrivals : &calendar->others);
}

static uint32_t *place_of(const Calendar *calendar, Timer timer) {
    return &calendar->places[timer_kind(timer)].items[timer_subject(timer)];
}

static void put(Calendar *calendar, Alarm *heap, uint32_t position, const Alarm *alarm) {
    *place_of(calendar, alarm->timer) = position + 1;
    heap[position] = *alarm;
}

static void rise(Calendar *calendar, Alarm *heap, uint32_t hole, const Alarm *alarm) {
    while (hole > 0 && earlier(alarm, &heap[(hole - 1) / BRANCHES])) {
        put(calendar, heap, hole, &heap[(hole - 1) / BRANCHES]);
        hole = (hole - 1) / BRANCHES;
    }
    put(calendar, heap, hole, alarm);
}

void calendar_add(Calendar *calendar, Alarm alarm) {
    const uint32_t subject = timer_subject(alarm.timer);
    if (subject >= calendar->places[timer_kind(alarm.timer)].count) {
        array_resize(&calendar->places[timer_kind(alarm.timer)], subject + 1);
    }
    AlarmHeap *heap = heap_for(calendar, alarm.timer);
    array_make_room(heap);
    rise(calendar, heap->items, heap->count++, &alarm);
}

/* By arithmetic, since which it is cannot be foreseen. Ties are rare. */
static uint32_t first_of_two(const Alarm *heap, uint32_t a, uint32_t b) {
    if (heap[a].at_us == heap[b].at_us) {
        return earlier(&heap[b], &heap[a]) ? b : a;
    }
    return a + (b - a) * (heap[b].at_us < heap[a].at_us);
}

static uint32_t first_child(const AlarmHeap *heap, uint32_t parent) {
    const uint32_t eldest = BRANCHES * parent + 1;
    const uint32_t last = heap->count - 1;
    return first_of_two(heap->items, first_of_two(heap->items, eldest, MIN(eldest + 1, last)),
                        first_of_two(heap->items, MIN(eldest + 2, last), MIN(eldest + 3, last)));
}

/* The hole sinks to a leaf, from where the last alarm rises to its place. */
void calendar_remove(Calendar *calendar, Timer timer) {
    AlarmHeap *heap = heap_for(calendar, timer);
    uint32_t hole = *place_of(calendar, timer) - 1;
    *place_of(calendar, timer) = 0;
    if (hole == --heap->count) {
        return;
    }
    while (BRANCHES * hole + 1 < heap->count) {
        const uint32_t child = first_child(heap, hole);
        put(calendar, heap->items, hole, &heap->items[child]);
        hole = child;
    }
    rise(calendar, heap->items, hole, &heap->items[heap->count]);
}

const Alarm *calendar_find(const Calendar *calendar, Timer timer) {
    const bool known = timer_subject(timer) < calendar->places[timer_kind(timer)].count;
    const uint32_t place = known ? *place_of(calendar, timer) : 0;
    return place > 0 ? &heap_for(calendar, timer)->items[place - 1] : NULL;
}

static const Alarm *top_of(const AlarmHeap *heap) {
    static const Alarm NONE = {.at_us = NEVER};
    return heap->count > 0 ? heap->items : &NONE;
}

Alarm calendar_first(const Calendar *calendar) {
    const Alarm *arrival = top_of(&calendar->arrivals);
    const Alarm *other = top_of(&calendar->others);
    return earlier(arrival, other) ? *arrival : *other;
}

void calendar_walk(Calendar *calendar, Walk *walk) {
    walk_array(walk, &calendar->arrivals);
    walk_array(walk, &calendar->others);
    for (TimerKind kind = 0; kind < TIMER_KIND_COUNT; kind++) {
        walk_array(walk, &calendar->places[kind]);
    }
}

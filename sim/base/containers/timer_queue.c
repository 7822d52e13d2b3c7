#include "base/containers/timer_queue.h"

#include <assert.h>

TimerQueue timers_new(void) {
    return (TimerQueue){.near.at_us = {NEVER}};
}

static TimerEntry get_near(const TimerQueue *queue, size_t at) {
    return (TimerEntry){queue->near.at_us[at], queue->near.sequence[at], queue->near.timer[at]};
}

static void put_near(TimerQueue *queue, size_t at, TimerEntry entry) {
    queue->near.at_us[at] = entry.at_us;
    queue->near.sequence[at] = entry.sequence;
    queue->near.timer[at] = entry.timer;
}

/* Returns 0 if the timer is not among the near ones. */
static size_t find_near(const TimerQueue *queue, Timer timer) {
    size_t at = queue->near.count;
    while (at > 0 && (queue->near.timer[at].kind != timer.kind ||
                      queue->near.timer[at].subject != timer.subject)) {
        at--;
    }
    return at;
}

static void remove_near(TimerQueue *queue, size_t at) {
    for (; at < queue->near.count; at++) {
        put_near(queue, at, get_near(queue, at + 1));
    }
    queue->near.count--;
}

/* Returns NULL if the timer has never been in the heap. */
static TimerSetting *find_setting(const TimerQueue *queue, Timer timer) {
    const bool known = timer.subject < queue->settings[timer.kind].count;
    return known ? &queue->settings[timer.kind].items[timer.subject] : NULL;
}

/* Drops the items of cancelled timers, so that moving a timer many times takes no more memory. */
static void rebuild_heap(TimerQueue *queue) {
    queue->heap.count = 0;
    for (uint32_t kind = 0; kind < MAX_TIMER_KINDS; kind++) {
        for (uint32_t subject = 0; subject < queue->settings[kind].count; subject++) {
            const TimerSetting setting = queue->settings[kind].items[subject];
            if (setting.at_us != NEVER) {
                heap_push(&queue->heap, (HeapItem){setting.at_us, setting.sequence, kind, subject});
            }
        }
    }
}

NOINLINE static void add_to_heap(TimerQueue *queue, Timer timer, Micros at_us, uint64_t sequence) {
    assert(timer.kind < MAX_TIMER_KINDS);
    while (timer.subject >= queue->settings[timer.kind].count) {
        array_push(&queue->settings[timer.kind], (TimerSetting){.at_us = NEVER});
        queue->settings_count++;
    }
    *find_setting(queue, timer) = (TimerSetting){at_us, sequence};
    heap_push(&queue->heap, (HeapItem){at_us, sequence, timer.kind, timer.subject});
    if (queue->heap.count > 2 * queue->settings_count) {
        rebuild_heap(queue);
    }
}

/* Moves the earliest timer of the heap into `near`, if that has become empty. */
static void refill_near(TimerQueue *queue) {
    while (queue->near.count == 0 && queue->heap.count > 0) {
        const HeapItem item = heap_pop(&queue->heap);
        TimerSetting *setting = &queue->settings[item.kind].items[item.subject];
        if (setting->at_us == item.at_us && setting->sequence == item.sequence) {
            setting->at_us = NEVER;
            put_near(queue, ++queue->near.count,
                     (TimerEntry){item.at_us, item.sequence, {item.kind, item.subject}});
        }
    }
}

NOINLINE static void move_latest_to_heap(TimerQueue *queue) {
    const TimerEntry latest = get_near(queue, 1);
    remove_near(queue, 1);
    add_to_heap(queue, latest.timer, latest.at_us, latest.sequence);
}

static bool near_fires_before(const TimerQueue *queue, size_t at, Micros at_us, uint64_t sequence) {
    const Micros near_us = queue->near.at_us[at];
    return near_us <= at_us && (near_us < at_us || queue->near.sequence[at] < sequence);
}

void timers_add(TimerQueue *queue, Timer timer, Micros at_us, uint64_t sequence) {
    size_t at = queue->near.count + 1;
    if (at_us >= timers_next_us(queue)) {
        if (at_us == NEVER) {
            return;
        }
        if (queue->heap.count > 0 && at_us >= heap_next_us(&queue->heap) &&
            near_fires_before(queue, 1, at_us, sequence)) {
            add_to_heap(queue, timer, at_us, sequence);
            return;
        }
        for (; near_fires_before(queue, at - 1, at_us, sequence); at--) {
            put_near(queue, at, get_near(queue, at - 1));
        }
    }
    put_near(queue, at, (TimerEntry){at_us, sequence, timer});
    if (++queue->near.count == MAX_NEAR_TIMERS) {
        move_latest_to_heap(queue);
    }
}

void timers_cancel(TimerQueue *queue, Timer timer) {
    const size_t at = find_near(queue, timer);
    if (at > 0) {
        remove_near(queue, at);
        refill_near(queue);
    } else if (find_setting(queue, timer)) {
        find_setting(queue, timer)->at_us = NEVER;
    }
}

Micros timers_due_us(const TimerQueue *queue, Timer timer) {
    const size_t at = find_near(queue, timer);
    const TimerSetting *setting = find_setting(queue, timer);
    return at == 0 && setting ? setting->at_us : queue->near.at_us[at];
}

TimerEntry timers_pop(TimerQueue *queue) {
    assert(queue->near.count > 0);
    const TimerEntry first = get_near(queue, queue->near.count--);
    refill_near(queue);
    return first;
}

void timers_visit_storage(TimerQueue *queue, StorageVisitor *visitor) {
    visit_array(visitor, &queue->heap);
    for (uint32_t kind = 0; kind < MAX_TIMER_KINDS; kind++) {
        visit_array(visitor, &queue->settings[kind]);
    }
}

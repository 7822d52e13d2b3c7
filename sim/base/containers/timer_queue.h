/* A priority queue of timers. The broker and the world both use it.
 *
 * A timer is named by a kind and a subject, such as "the handler with index 3". It is either set or
 * not set, so setting it again moves it. Timers fire in order of time, and then in order of the
 * sequence number that they were set with. */
#pragma once

#include "base/containers/heap.h"
#include "base/containers/storage_visitor.h"

enum {
    MAX_TIMER_KINDS = 24,
    MAX_NEAR_TIMERS = 12,
};

typedef struct {
    uint32_t kind;
    uint32_t subject;
} Timer;

typedef struct {
    Micros at_us;
    uint64_t sequence;
    Timer timer;
} TimerEntry;

typedef struct {
    Micros at_us; /* NEVER if the timer is not in the heap */
    uint64_t sequence;
} TimerSetting;

/* Most runs have only a few timers, so the earliest ones are kept in a small sorted array, which is
 * faster than a heap. All the later ones are in the heap. */
typedef struct {
    /* The latest is first. Item 0 is no timer, and its time is NEVER. There is at least one more
     * item unless no timer is set. */
    struct {
        Micros at_us[1 + MAX_NEAR_TIMERS];
        uint64_t sequence[1 + MAX_NEAR_TIMERS];
        Timer timer[1 + MAX_NEAR_TIMERS];
        size_t count;
    } near;

    /* A cancelled timer leaves its item in the heap. An item counts only if it equals the timer's
     * entry in `settings`. */
    Heap heap;
    ARRAY(TimerSetting) settings[MAX_TIMER_KINDS]; /* by kind, and then by subject */
    uint32_t settings_count;
} TimerQueue;

static inline Timer timer_for(uint32_t kind, uint32_t subject) {
    return (Timer){kind, subject};
}

/* An empty queue. It owns its arrays, and timers_visit_storage copies or frees them. */
TimerQueue timers_new(void);

/* Sets a timer that is not set. A time of NEVER does nothing. */
void timers_add(TimerQueue *queue, Timer timer, Micros at_us, uint64_t sequence);

/* Does nothing if the timer is not set. */
NOINLINE void timers_cancel(TimerQueue *queue, Timer timer);

/* Returns NEVER if the timer is not set. */
NOINLINE Micros timers_due_us(const TimerQueue *queue, Timer timer);

/* When the first timer is due, or NEVER if no timer is set. */
static inline Micros timers_next_us(const TimerQueue *queue) {
    return queue->near.at_us[queue->near.count];
}

/* The first timer. At least one timer is set. */
static inline Timer timers_first(const TimerQueue *queue) {
    return queue->near.timer[queue->near.count];
}

/* Whether the first timer of `a` fires before the first timer of `b`. */
static inline bool timers_before(const TimerQueue *a, const TimerQueue *b) {
    return timers_next_us(a) <= timers_next_us(b) &&
           (timers_next_us(a) < timers_next_us(b) ||
            a->near.sequence[a->near.count] < b->near.sequence[b->near.count]);
}

/* Removes and returns the first timer. At least one timer is set. */
TimerEntry timers_pop(TimerQueue *queue);

void timers_visit_storage(TimerQueue *queue, StorageVisitor *visitor);

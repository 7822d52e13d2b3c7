#include "base/containers/timer_queue.h"

#include "base/random.h"
#include "testing.h"

enum {
    TIMERS = 200
};

static Timer nth_timer(uint32_t index) {
    return timer_for(index % 4, index / 4);
}

static size_t walk_queue(TimerQueue *queue, StorageAction action) {
    StorageVisitor visitor = {.action = action};
    timers_visit_storage(queue, &visitor);
    return storage_visitor_end(&visitor);
}

static void assert_fires_next(TimerQueue *queue, Timer timer, Micros at_us) {
    assert_int_equal(timers_next_us(queue), at_us);
    const TimerEntry first = timers_pop(queue);
    assert_int_equal(first.timer.kind, timer.kind);
    assert_int_equal(first.timer.subject, timer.subject);
    assert_int_equal(timers_due_us(queue, timer), NEVER);
}

TEST(timers_fire_by_time_and_then_by_sequence_number) {
    TimerQueue queue = timers_new();
    /* 37 and TIMERS have no common factor, so this adds each timer once, out of order. */
    for (uint32_t i = 0; i < TIMERS; i++) {
        const uint32_t index = i * 37 % TIMERS;
        timers_add(&queue, nth_timer(index), index / 30, index);
    }
    for (uint32_t index = 0; index < TIMERS; index++) {
        assert_fires_next(&queue, nth_timer(index), index / 30);
    }
    assert_int_equal(timers_next_us(&queue), NEVER);
    walk_queue(&queue, STORAGE_FREE);
}

static uint32_t earliest(const TimerEntry *expected) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < TIMERS; i++) {
        const bool tied = expected[i].at_us == expected[first].at_us;
        if (tied ? expected[i].sequence < expected[first].sequence
                 : expected[i].at_us < expected[first].at_us) {
            first = i;
        }
    }
    return first;
}

TEST(a_timer_fires_only_as_it_was_last_set) {
    TimerQueue queue = timers_new();
    TimerEntry expected[TIMERS];
    for (uint32_t i = 0; i < TIMERS; i++) {
        expected[i] = (TimerEntry){.at_us = NEVER, .timer = nth_timer(i)};
    }
    Rng rng = {.seed = 1};
    for (uint64_t turn = 0; turn < 20000; turn++) {
        TimerEntry *first = &expected[earliest(expected)];
        TimerEntry *any = &expected[rng_below(&rng, TIMERS)];
        const bool filling = turn / 500 % 2;
        assert_int_equal(timers_due_us(&queue, any->timer), any->at_us);
        if (first->at_us != NEVER && rng_below(&rng, 4) < (filling ? 1 : 3)) {
            assert_fires_next(&queue, first->timer, first->at_us);
            first->at_us = NEVER;
        } else {
            any->at_us = rng_below(&rng, 8) ? rng_below(&rng, 10) : NEVER;
            any->sequence = (uint64_t)rng_below(&rng, 2) * TIMERS + (uint64_t)(any - expected);
            timers_cancel(&queue, any->timer);
            timers_add(&queue, any->timer, any->at_us, any->sequence);
        }
    }
    walk_queue(&queue, STORAGE_FREE);
}

TEST(a_timer_that_is_moved_again_and_again_takes_no_more_memory) {
    TimerQueue queue = timers_new();
    for (uint32_t i = 0; i < TIMERS; i++) {
        timers_add(&queue, nth_timer(i), i, i);
    }
    const size_t early_bytes = walk_queue(&queue, STORAGE_MEASURE);
    for (uint32_t turn = TIMERS; turn < 100 * TIMERS; turn++) {
        timers_cancel(&queue, nth_timer(TIMERS - 1));
        timers_add(&queue, nth_timer(TIMERS - 1), turn, turn);
    }
    assert_in_range(walk_queue(&queue, STORAGE_MEASURE), 1, 2 * early_bytes);
    for (uint32_t i = 0; i < TIMERS - 1; i++) {
        assert_fires_next(&queue, nth_timer(i), i);
    }
    assert_fires_next(&queue, nth_timer(TIMERS - 1), 100 * TIMERS - 1);
    walk_queue(&queue, STORAGE_FREE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_fire_by_time_and_then_by_sequence_number),
        cmocka_unit_test(a_timer_fires_only_as_it_was_last_set),
        cmocka_unit_test(a_timer_that_is_moved_again_and_again_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

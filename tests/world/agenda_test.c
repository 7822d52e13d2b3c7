/* The agenda against a plain list of what is set. */
#include "world/agenda.h"

#include "base/random.h"
#include "testing.h"

enum {
    TIMERS = 8 * MOST_SOON
};

static Timer timer_of(uint32_t index) {
    static const TimerKind KINDS[] = {TIMER_PUBLISH, TIMER_HANDLER, TIMER_REACH_BROKER,
                                      TIMER_REACH_CLIENT};
    return timer_for(KINDS[index % 4], index / 4);
}

static uint32_t first_of(const Alarm *list) {
    uint32_t first = 0;
    for (uint32_t i = 1; i < TIMERS; i++) {
        first = alarm_before(list[i], list[first].at_us, list[first].stamp) ? i : first;
    }
    return first;
}

static void take_first(Agenda *agenda, Alarm *list) {
    Alarm *expected = &list[first_of(list)];
    assert_int_equal(agenda_next_us(agenda), expected->at_us);
    if (expected->at_us != NEVER) {
        Alarm first = {0};
        if (!agenda_take(agenda, &first)) {
            assert_true(agenda_bring_forward(agenda));
            agenda_take_soonest(agenda, &first);
        }
        assert_int_equal(first.at_us, expected->at_us);
        assert_int_equal(first.stamp, expected->stamp);
        assert_int_equal(first.timer.code, expected->timer.code);
        expected->at_us = NEVER;
    }
}

TEST(timers_fire_by_time_and_then_as_they_were_set) {
    Agenda agenda;
    agenda_init(&agenda);
    agenda_end_at(&agenda, NEVER);
    Alarm list[TIMERS];
    for (uint32_t i = 0; i < TIMERS; i++) {
        list[i] = (Alarm){.at_us = NEVER};
    }
    Dice dice = {.seed = 1};
    for (int turn = 0; turn < 20000; turn++) {
        const uint32_t index = dice_roll(&dice, TIMERS);
        assert_int_equal(agenda_due_us(&agenda, timer_of(index)), list[index].at_us);
        const bool filling = turn / 200 % 2;
        if (dice_roll(&dice, 4) < (filling ? 1 : 3)) {
            take_first(&agenda, list);
        } else {
            const Micros at_us = dice_roll(&dice, 8) ? AT_ONCE + dice_roll(&dice, 10) : NEVER;
            list[index] = (Alarm){at_us, agenda.stamp, timer_of(index)};
            if (dice_roll(&dice, 2)) {
                agenda_set(&agenda, timer_of(index), at_us);
            } else {
                agenda_cancel(&agenda, timer_of(index));
                (index % 4 ? agenda_start_work : agenda_start_publish)(&agenda, timer_of(index),
                                                                       at_us);
            }
        }
    }
    Walk walk = {.action = WALK_FREE};
    calendar_walk(&agenda.later, &walk);
    walk_end(&walk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_fire_by_time_and_then_as_they_were_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

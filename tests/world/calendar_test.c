/* The calendar against a plain list, with enough alarms to fill several piles. */
#include "world/calendar.h"

#include "base/random.h"
#include "testing.h"

enum {
    TIMERS = 1500
};

typedef struct {
    Calendar calendar;
    Alarm list[TIMERS];
    Stamp stamp;
} Pair;

static Timer timer_of(uint32_t index) {
    return timer_for(index % 3 ? TIMER_HANDLER : TIMER_REACH_CLIENT, index);
}

static Pair *pair_new(void) {
    Pair *pair = calloc(1, sizeof *pair);
    for (uint32_t i = 0; i < TIMERS; i++) {
        pair->list[i].at_us = NEVER;
    }
    return pair;
}

static size_t walk_calendar(Calendar *calendar, WalkAction action) {
    Walk walk = {.action = action};
    calendar_walk(calendar, &walk);
    return walk_end(&walk);
}

static void pair_free(Pair *pair) {
    walk_calendar(&pair->calendar, WALK_FREE);
    free(pair);
}

static void cancel(Pair *pair, uint32_t index) {
    assert_int_equal(calendar_due_us(&pair->calendar, timer_of(index)), pair->list[index].at_us);
    if (pair->list[index].at_us != NEVER) {
        calendar_remove(&pair->calendar, timer_of(index));
        pair->list[index].at_us = NEVER;
    }
}

static void set(Pair *pair, uint32_t index, Micros at_us, Stamp stamp) {
    cancel(pair, index);
    pair->list[index] = (Alarm){at_us, stamp, timer_of(index)};
    calendar_add(&pair->calendar, pair->list[index]);
}

static uint64_t stamp_of(Alarm alarm) {
    return alarm.stamp;
}

/* Returns whether there was one. */
static bool take_first(Pair *pair) {
    const Alarm *first = pair->list;
    uint64_t stamps = 0;
    for (const Alarm *alarm = pair->list; alarm < pair->list + TIMERS; alarm++) {
        first = alarm_before(*alarm, first->at_us, first->stamp) ? alarm : first;
        stamps += alarm->at_us == NEVER ? 0 : alarm->stamp;
    }
    assert_int_equal(calendar_sum(&pair->calendar, stamp_of), stamps);
    assert_int_equal(calendar_first(&pair->calendar).at_us, first->at_us);
    if (first->at_us == NEVER) {
        return false;
    }
    assert_int_equal(calendar_first(&pair->calendar).timer.code, first->timer.code);
    cancel(pair, (uint32_t)(first - pair->list));
    return true;
}

static void assert_upcoming_are_set(const Pair *pair) {
    uint32_t subjects[MOST_UPCOMING];
    const uint32_t count = calendar_upcoming(&pair->calendar, TIMER_HANDLER, subjects);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_not_equal(pair->list[subjects[i]].at_us, NEVER);
        assert_int_equal(timer_kind(pair->list[subjects[i]].timer), TIMER_HANDLER);
    }
}

/* Times that scatter, tie, rise and fall. */
static Micros draw_time_us(Dice *dice, int turn) {
    const Micros times_us[] = {dice_roll(dice, 1000000), dice_roll(dice, 3), turn, 100000 - turn};
    return times_us[dice->seed % 4];
}

TEST(alarms_come_in_order_whatever_is_added_and_removed) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        Pair *pair = pair_new();
        Dice dice = {.seed = seed};
        for (int turn = 0; turn < 9000; turn++) {
            const uint32_t index = dice_roll(&dice, TIMERS);
            const Alarm alarm = pair->list[index];
            const uint32_t roll = dice_roll(&dice, 10);
            if (roll == 0) {
                take_first(pair);
            } else if (roll == 1 && alarm.at_us != NEVER) {
                set(pair, index, alarm.at_us, alarm.stamp);
            } else if (roll < (turn / 3000 == 1 ? 9 : 3)) {
                cancel(pair, index);
            } else {
                set(pair, index, draw_time_us(&dice, turn), ++pair->stamp);
            }
            assert_upcoming_are_set(pair);
        }
        Calendar original = pair->calendar;
        walk_calendar(&pair->calendar, WALK_DETACH);
        walk_calendar(&original, WALK_FREE);
        while (take_first(pair)) {
        }
        pair_free(pair);
    }
}

TEST(a_timer_that_is_moved_again_and_again_takes_no_more_room) {
    Pair *pair = pair_new();
    set(pair, 1, 1, ++pair->stamp);
    for (Micros at_us = 2; at_us < 20000; at_us++) {
        set(pair, 2, at_us, ++pair->stamp);
        set(pair, 3, at_us + 1, ++pair->stamp);
    }
    assert_in_range(walk_calendar(&pair->calendar, WALK_MEASURE), 0, 4096);
    pair_free(pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alarms_come_in_order_whatever_is_added_and_removed),
        cmocka_unit_test(a_timer_that_is_moved_again_and_again_takes_no_more_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

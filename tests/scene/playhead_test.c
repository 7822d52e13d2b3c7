/* Stepping back, where that is quick and where it takes a long replay. */
#include "scene/playhead.h"

#include "explain/sentence.h"
#include "world/generate.h"

static EventNumber moment_of(const History *history) {
    return world_events(history_world(history));
}

static Reel reel_of(const Rig *rig) {
    const Micros end_us = rig->scenario->duration_us;
    return (Reel){history_new(rig->scenario, (Faults){0}, end_us), {0}, {UINT64_MAX, end_us}};
}

static EventNumber visible_before(History *history, EventNumber moment) {
    while (--moment > 0) {
        const RecordSlice event = history_gist(history, moment);
        if (event_visible(event.items, event.count)) {
            break;
        }
    }
    return moment;
}

static void go_to(Playhead *playhead, EventNumber moment) {
    const Micros at_us = history_gist(playhead->reels->history, moment).items->at_us;
    playhead_seek_moment(playhead, 0, (Cue){moment, at_us});
    playhead_settle(playhead);
}

/* Its backlog leaves room for few checkpoints. */
static Rig *backlog(void) {
    return rig_new("{'duration': '70s', 'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', "
                   "'routing_key': 'q', 'count': 65000, 'every': '1ms'}]}");
}

TEST(a_long_step_back_takes_slices_and_shows_nothing_on_the_way) {
    Rig *rig = backlog();
    const Reel reel = reel_of(rig);
    Playhead playhead = {0};
    playhead_load(&playhead, &reel, 1, 0);
    go_to(&playhead, 129000);
    const EventNumber wanted = visible_before(reel.history, 129000);
    playhead_step_back(&playhead);
    assert_int_equal(playhead.motion, MOTION_BACKING);
    while (playhead.motion == MOTION_BACKING) {
        assert_int_equal(moment_of(reel.history), 129000);
        playhead_advance(&playhead, 0);
    }
    assert_int_equal(moment_of(reel.history), wanted);
    assert_true(playhead.recalled);
    history_free(reel.history);
    rig_free(rig);
}

TEST(steps_back_add_up_meanwhile_and_can_be_given_up) {
    Rig *rig = backlog();
    const Reel reel = reel_of(rig);
    Playhead playhead = {0};
    playhead_load(&playhead, &reel, 1, 0);
    go_to(&playhead, 129000);
    playhead_step_back(&playhead);
    playhead_halt(&playhead);
    playhead_advance(&playhead, 1);
    assert_int_equal(moment_of(reel.history), 129000);

    EventNumber wanted = 129000;
    for (int i = 0; i < 5; i++) {
        wanted = visible_before(reel.history, wanted);
    }
    for (int i = 0; i < 5; i++) {
        playhead_step_back(&playhead);
    }
    assert_int_equal(playhead.motion, MOTION_BACKING);
    playhead_settle(&playhead);
    assert_int_equal(moment_of(reel.history), wanted);
    history_free(reel.history);
    rig_free(rig);
}

TEST(two_runs_step_back_through_the_moments_that_they_stepped_on_to) {
    enum {
        STEPS = 25
    };
    const Seeds seeds = generate_seeds(15);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        Rig *rigs[] = {generate_rig(seed), generate_rig(seed + 1)};
        const Reel reels[] = {reel_of(rigs[0]), reel_of(rigs[1])};
        Playhead playhead = {0};
        playhead_load(&playhead, reels, 2, 0);
        EventNumber seen[STEPS][2];
        int steps = 0;
        for (; steps < STEPS && playhead_next_reel(&playhead); steps++) {
            seen[steps][0] = moment_of(reels[0].history);
            seen[steps][1] = moment_of(reels[1].history);
            playhead_step(&playhead);
            playhead_settle(&playhead);
        }
        for (steps = playhead_next_reel(&playhead) ? steps : 0; steps-- > 0;) {
            playhead_step_back(&playhead);
            assert_int_equal(moment_of(reels[0].history), seen[steps][0]);
            assert_int_equal(moment_of(reels[1].history), seen[steps][1]);
        }
        for (int i = 0; i < 2; i++) {
            history_free(reels[i].history);
            rig_free(rigs[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_step_back_takes_slices_and_shows_nothing_on_the_way),
        cmocka_unit_test(steps_back_add_up_meanwhile_and_can_be_given_up),
        cmocka_unit_test(two_runs_step_back_through_the_moments_that_they_stepped_on_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Stepping back, where that is quick and where it takes a long replay. */
#include "scene/playback/playhead.h"

#include "explain/events/event_text.h"
#include "world/support/random_scenarios.h"

static EventNumber moment_of(const History *history) {
    return world_events(history_world(history));
}

static Track reel_of(const WorldFixture *fixture) {
    const Micros end_us = fixture->scenario->duration_us;
    return (Track){history_new(fixture->scenario, (Faults){0}, end_us), {0}, {UINT64_MAX, end_us}};
}

static EventNumber visible_before(History *history, EventNumber moment) {
    while (--moment > 0) {
        const RecordSlice event = history_sample_records(history, moment);
        if (event_visible(event.items, event.count)) {
            break;
        }
    }
    return moment;
}

static void go_to(Playhead *playhead, EventNumber moment) {
    const Micros at_us = history_sample_records(playhead->tracks->history, moment).items->at_us;
    playhead_seek_moment(playhead, 0, (PlayPosition){moment, at_us});
    playhead_finish_move(playhead);
}

/* Its backlog leaves room for few checkpoints. */
static WorldFixture *backlog(void) {
    return fixture_new(
        "{'duration': '70s', 'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', "
        "'routing_key': 'q', 'count': 65000, 'every': '1ms'}]}");
}

TEST(a_long_step_back_takes_slices_and_shows_nothing_on_the_way) {
    WorldFixture *fixture = backlog();
    const Track track = reel_of(fixture);
    Playhead playhead = {0};
    playhead_load(&playhead, &track, 1, 0);
    go_to(&playhead, 129000);
    const EventNumber wanted = visible_before(track.history, 129000);
    playhead_step_back(&playhead);
    assert_int_equal(playhead.motion, PLAY_STATE_STEPPING_BACK);
    while (playhead.motion == PLAY_STATE_STEPPING_BACK) {
        assert_int_equal(moment_of(track.history), 129000);
        playhead_advance(&playhead, 0);
    }
    assert_int_equal(moment_of(track.history), wanted);
    assert_true(playhead.recent_loaded);
    history_free(track.history);
    fixture_free(fixture);
}

TEST(steps_back_add_up_meanwhile_and_can_be_given_up) {
    WorldFixture *fixture = backlog();
    const Track track = reel_of(fixture);
    Playhead playhead = {0};
    playhead_load(&playhead, &track, 1, 0);
    go_to(&playhead, 129000);
    playhead_step_back(&playhead);
    playhead_stop(&playhead);
    playhead_advance(&playhead, 1);
    assert_int_equal(moment_of(track.history), 129000);

    EventNumber wanted = 129000;
    for (int i = 0; i < 5; i++) {
        wanted = visible_before(track.history, wanted);
    }
    for (int i = 0; i < 5; i++) {
        playhead_step_back(&playhead);
    }
    assert_int_equal(playhead.motion, PLAY_STATE_STEPPING_BACK);
    playhead_finish_move(&playhead);
    assert_int_equal(moment_of(track.history), wanted);
    history_free(track.history);
    fixture_free(fixture);
}

TEST(two_runs_step_back_through_the_moments_that_they_stepped_on_to) {
    enum {
        STEPS = 25
    };
    const Seeds seeds = generate_seeds(15);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *rigs[] = {random_scenario_fixture(seed), random_scenario_fixture(seed + 1)};
        const Track tracks[] = {reel_of(rigs[0]), reel_of(rigs[1])};
        Playhead playhead = {0};
        playhead_load(&playhead, tracks, 2, 0);
        EventNumber seen[STEPS][2];
        int steps = 0;
        for (; steps < STEPS && playhead_next_track(&playhead); steps++) {
            seen[steps][0] = moment_of(tracks[0].history);
            seen[steps][1] = moment_of(tracks[1].history);
            playhead_step(&playhead);
            playhead_finish_move(&playhead);
        }
        for (steps = playhead_next_track(&playhead) ? steps : 0; steps-- > 0;) {
            playhead_step_back(&playhead);
            assert_int_equal(moment_of(tracks[0].history), seen[steps][0]);
            assert_int_equal(moment_of(tracks[1].history), seen[steps][1]);
        }
        for (int i = 0; i < 2; i++) {
            history_free(tracks[i].history);
            fixture_free(rigs[i]);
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

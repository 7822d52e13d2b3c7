/* Taking a learner through pages, by commands alone. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "scenario/reader/read.h"
#include "tutor/lesson_helpers.h"
#include "world/support/world_hash.h"

typedef struct {
    Lesson *lesson;
    Progress *progress;
    Player *player;
    const PlayerView *view;
} PlayerFixture;

static PlayerFixture sit(Lesson *lesson, uint32_t page) {
    PlayerFixture seat = {lesson, .progress = progress_open(NULL)};
    seat.player = player_new(lesson, seat.progress, page, 1);
    seat.view = player_view(seat.player);
    return seat;
}

static PlayerFixture sit_at(const char *path, uint32_t page) {
    return sit(lesson_load(path, NULL), page);
}

static void leave(PlayerFixture seat) {
    player_free(seat.player);
    progress_free(seat.progress);
    lesson_free(seat.lesson);
}

static const ProgressEntry *last_entry(PlayerFixture seat) {
    const ProgressEntries entries = progress_entries(seat.progress);
    return &entries.items[entries.count - 1];
}

static double measure(const PageRun *run, MetricField field) {
    history_seek(run->history, run->end);
    return world_metric(history_world(run->history), &(Metric){.field = field, .count = 1});
}

#define OPTIONS                                                                                    \
    "'options': [{'text': 'three', 'right': true, 'feedback': 'Two are held'},"                    \
    "{'text': 'none', 'feedback': 'Ready is {queues.orders.ready}', 'misconception': 'M'},"        \
    "{'text': 'five', 'feedback': 'No'}]"
#define PREDICTION "{'title': 'A', 'until': 'end', 'question': {'ask': 'Q', " OPTIONS "}}"

TEST(a_prediction_is_marked_only_after_it_has_been_watched) {
    const PlayerFixture seat = sit(load("a.json", WITH_PAGES(PREDICTION)), 0);
    assert_true(seat.view->future_hidden);
    assert_false(player_do(seat.player, (PlayerCommand){.kind = COMMAND_CONTINUE}));
    choose(seat.player, "five");
    choose(seat.player, "none");
    must_accept(seat.player, (PlayerCommand){.kind = COMMAND_CONTINUE});
    assert_int_equal(seat.view->phase, PHASE_WATCHING);
    assert_false(player_do(seat.player, (PlayerCommand){.kind = COMMAND_CHOOSE}));
    ARRAY_EACH (const OptionView, option, &seat.view->question.options) {
        assert_false(option->right);
    }
    assert_int_equal(progress_entries(seat.progress).count, 0);
    must_accept(seat.player, (PlayerCommand){.kind = COMMAND_WATCHED});
    assert_false(seat.view->question.right);
    assert_string_equal(last_entry(seat)->answer, "none");
    assert_string_equal(last_entry(seat)->feedback, "Ready is 3");
    assert_string_equal(last_entry(seat)->misconceptions.items[0], "M");
    press(seat.player);
    assert_true(seat.view->finished);
    leave(seat);
}

TEST(the_right_option_is_as_often_in_each_position) {
    const PlayerFixture seat = sit(load("a.json", WITH_PAGES(PREDICTION)), 0);
    uint32_t times[3] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Player *player = player_new(seat.lesson, seat.progress, 0, seed);
        must_accept(player, (PlayerCommand){.kind = COMMAND_REVEAL});
        for (uint32_t i = 0; i < 3; i++) {
            times[i] += player_view(player)->question.options.items[i].right;
        }
        player_free(player);
    }
    for (uint32_t i = 0; i < 3; i++) {
        assert_in_range(times[i], 75, 125);
    }
    assert_int_equal(progress_entries(seat.progress).count, 0);
    leave(seat);
}

TEST(several_choices_are_right_only_all_together) {
    const PlayerFixture seat =
        sit(load("a.json",
                 WITH_PAGES("{'title': 'A', 'question': {'kind': 'several', 'ask': 'Q', " OPTIONS
                            "}}")),
            0);
    choose(seat.player, "five");
    press(seat.player);
    assert_false(seat.view->question.right);
    assert_int_equal(seat.view->feedback.count, 2); /* for the one picked, and the one left out */
    must_accept(seat.player, (PlayerCommand){.kind = COMMAND_OPEN_PAGE});
    choose(seat.player, "five");
    choose(seat.player, "three");
    choose(seat.player, "five");
    press(seat.player);
    assert_true(seat.view->question.right);
    leave(seat);
}

TEST(a_number_gets_the_feedback_of_its_option) {
    static const struct {
        double number;
        const char *feedback;
    } cases[] = {{12, "frees no slot"}, {1, "prefetch 1"}, {7, "one of 10 slots"}, {10, NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const PlayerFixture seat = sit_at("tests/released/format-1/forgotten-ack.json", 1);
        must_accept(seat.player, (PlayerCommand){COMMAND_ENTER_NUMBER, .number = cases[i].number});
        press(seat.player);
        assert_int_equal(seat.view->question.right_number, 10);
        assert_int_equal(seat.view->question.right, cases[i].feedback == NULL);
        if (cases[i].feedback) {
            assert_contains(last_entry(seat)->feedback, cases[i].feedback);
        }
        leave(seat);
    }
}

TEST(numbers_are_read_as_people_type_them) {
    assert_true(number_from_text(" 12 ") == 12);
    assert_true(number_from_text("50,000") == 50000);
    assert_true(number_from_text("-.5") == -0.5);
    static const char *const others[] = {"", "ten", "1,5", "1 2", "1e3", "-", "1.2.3", ",100"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_true(isnan(number_from_text(others[i])));
    }
}

TEST(a_challenge_is_broken_by_the_search_and_then_mended) {
    const PlayerFixture seat = sit_at("tests/released/format-1/forgotten-ack.json", 4);
    const ChallengeView *challenge = &seat.view->challenge;
    assert_false(player_do(seat.player, (PlayerCommand){.kind = COMMAND_REMOVE_STEP}));
    assert_false(player_do(seat.player, (PlayerCommand){COMMAND_SET, 0, .to = 9}));
    must_accept(seat.player, (PlayerCommand){COMMAND_ADD_STEP, 0, .to = 0});
    press(seat.player);
    assert_int_equal(seat.view->phase, PHASE_EDITING);
    assert_int_equal(challenge->goals.items[0].state, GOAL_MET);
    assert_contains(challenge->goals.items[1].detail, "fails in");
    assert_string_equal(challenge->trials.items[challenge->replayed].word, "lost");
    assert_true(measure(seat.view->runs.items, METRIC_EFFECT_LOST) > 0);
    assert_contains(plain(seat.player, seat.view->feedback.items[0]), "Crash just after it");
    must_accept(seat.player, (PlayerCommand){COMMAND_REPLAY, .index = 0});
    assert_true(challenge->trials.items[0].holds);
    assert_true(measure(seat.view->runs.items, METRIC_EFFECT_LOST) == 0);
    must_accept(seat.player, (PlayerCommand){COMMAND_MOVE_STEP, 0, .to = 1});
    assert_int_equal(challenge->goals.items[1].state, GOAL_UNTRIED);
    press(seat.player);
    assert_int_equal(seat.view->phase, PHASE_DONE);
    assert_int_equal(last_entry(seat)->result, PAGE_RIGHT);
    leave(seat);
}

TEST(hints_end_in_the_solution_which_earns_less) {
    const PlayerFixture seat = sit_at("tests/released/format-1/forgotten-ack.json", 4);
    while (strcmp(seat.view->challenge.hint_button, "Hint") == 0) {
        must_accept(seat.player, (PlayerCommand){.kind = COMMAND_HINT});
    }
    assert_int_equal(seat.view->challenge.hints.count, 2);
    must_accept(seat.player, (PlayerCommand){.kind = COMMAND_HINT});
    press(seat.player);
    assert_null(seat.view->challenge.hint_button);
    assert_int_equal(last_entry(seat)->result, PAGE_SHOWN);
    leave(seat);
}

TEST(removing_the_only_step_with_an_effect_leaves_it_missing) {
    const PlayerFixture seat = sit_at("tests/released/format-1/idempotent-retries.json", 3);
    must_accept(seat.player, (PlayerCommand){COMMAND_REMOVE_STEP, .index = 1});
    press(seat.player);
    assert_contains(
        seat.view->challenge.goals.items[0].detail,
        "The \"charge\" step was not done for 1 message. The goal is to do it for all of them.");
    leave(seat);
}

TEST(settings_that_the_broker_would_refuse_are_explained) {
    const PlayerFixture seat = sit(
        load("a.json",
             WITH_PAGES("{'title': 'A', 'restart': {'queues.orders.arguments.x-queue-type': "
                        "'quorum'}, 'challenge': {'goals': [{'text': 'G', 'expect': {}}], "
                        "'start': {'settings': {'Type': 'q', 'Limit': 'none'}}, "
                        "'solution': {}, 'settings': ["
                        "{'label': 'Type', 'path': 'queues.orders.arguments.x-queue-type', "
                        "'choices': {'q': 'quorum', 'c': 'classic'}},"
                        "{'label': 'Limit', 'path': 'queues.orders.arguments.x-delivery-limit', "
                        "'choices': {'none': null, '3': 3}}]}}")),
        0);
    must_accept(seat.player, (PlayerCommand){COMMAND_SET, 0, .to = 1});
    must_accept(seat.player, (PlayerCommand){COMMAND_SET, 1, .to = 1});
    assert_false(seat.view->can_continue);
    assert_contains(plain(seat.player, seat.view->feedback.items[0]), "x-delivery-limit");
    must_accept(seat.player, (PlayerCommand){COMMAND_SET, 0, .to = 0});
    assert_true(seat.view->can_continue);
    leave(seat);
}

static Fault crash_of(const Scenario *scenario) {
    return (Fault){FAULT_CRASH,
                   .target = client_target(scenario, client_of_consumer(scenario, (ConsumerId){0})),
                   .for_us = NEVER};
}

TEST(an_experiment_forks_the_run_and_can_be_saved_or_dropped) {
    const PlayerFixture seat = sit(load("a.json", WITH_PAGES("{'title': 'A', 'until': '1s'}")), 0);
    const Fault crash = crash_of(seat.lesson->scenario);
    press(seat.player);
    must_accept(seat.player, (PlayerCommand){COMMAND_FORK, .fault = &crash, .at_us = SECOND});
    assert_true(measure(seat.view->runs.items, METRIC_EFFECT_DUPLICATED) == 2);
    assert_true(measure(seat.view->original, METRIC_EFFECT_DUPLICATED) == 0);

    history_seek(seat.view->runs.items->history,
                 history_moment_at(seat.view->runs.items->history, 100 * MILLISECOND));
    must_accept(seat.player,
                (PlayerCommand){COMMAND_FORK, .fault = &crash, .at_us = 100 * MILLISECOND});
    const Json *faults = json_get(seat.view->runs.items->json, "faults");
    assert_int_equal(faults->children.count, 1); /* the later one has been taken back */
    assert_string_equal(json_get_text(faults->children.items, "at"), "100ms");
    assert_true(measure(seat.view->runs.items, METRIC_CONSUMER_CRASHES) == 1);

    must_accept(seat.player, (PlayerCommand){.kind = COMMAND_DROP_FORK});
    assert_null(seat.view->original);
    leave(seat);
}

TEST(a_sweep_shows_once_its_question_is_answered) {
    const PlayerFixture seat = sit(
        load("a.json", WITH_PAGES("{'title': 'A', 'question': {'ask': 'Q', " OPTIONS
                                  "}, 'sweep': {'label': 'P', 'path': 'consumers.worker.prefetch', "
                                  "'values': [1, 3], 'plot': [{'label': 'L', 'metric': "
                                  "'effects.email.applied', 'per_second': true}]}}")),
        0);
    assert_null(seat.view->plot);
    choose(seat.player, "three");
    press(seat.player);
    assert_string_equal(seat.view->plot->points[1], "3");
    assert_true(seat.view->plot->curves[0].values[1] == 1);
    leave(seat);
}

TEST(only_declared_versions_can_be_picked) {
    const PlayerFixture seat = sit_at("tests/released/format-1/timeout-redelivery.json", 0);
    assert_false(
        player_do(seat.player, (PlayerCommand){COMMAND_SET_VERSION, .index = VERSION_4_3}));
    must_accept(seat.player, (PlayerCommand){COMMAND_SET_VERSION, .index = VERSION_3_13});
    must_accept(seat.player, (PlayerCommand){COMMAND_OPEN_PAGE, .index = 1});
    assert_int_equal(seat.view->runs.items->scenario->broker.version, VERSION_3_13);
    leave(seat);
}

TEST(a_page_that_cannot_run_says_why_and_can_be_passed) {
    const PlayerFixture seat =
        sit(load("a.json", WITH_PAGES("{'title': 'A', 'until': {'queues.orders.total': 9}}, "
                                      "{'title': 'B', 'restart': {}}")),
            0);
    assert_int_equal(seat.view->phase, PHASE_BROKEN);
    assert_contains(problems_text(seat.view->problems), "never reached");
    press(seat.player);
    assert_int_equal(seat.view->phase, PHASE_DONE);
    leave(seat);
}

TEST(a_reloaded_lesson_keeps_its_page_answer_and_time) {
    PlayerFixture seat = sit(load("a.json", WITH_PAGES(PREDICTION)), 0);
    choose(seat.player, "none");
    press(seat.player);
    History *history = seat.view->runs.items->history;
    history_seek(history, history_moment_at(history, 300 * MILLISECOND));
    const uint64_t before = world_hash(history_world(history));
    Lesson *edited = load("a.json", WITH_PAGES("{'title': 'New'}, " PREDICTION));
    player_reload(seat.player, edited);
    lesson_free(seat.lesson);
    seat.lesson = edited;
    assert_int_equal(seat.view->page_index, 1);
    assert_int_equal(seat.view->phase, PHASE_DONE);
    assert_string_equal(plain(seat.player, seat.view->feedback.items[0]), "Ready is 3");
    assert_int_equal(world_hash(history_world(seat.view->runs.items->history)), before);
    assert_int_equal(progress_entries(seat.progress).count, 1);
    leave(seat);
}

TEST(the_drill_deals_every_cause_with_fresh_numbers_and_hides_it_until_answered) {
    const PlayerFixture seat = sit_at("tests/released/format-1/diagnose.json", 0);
    press(seat.player);
    const char *last = "";
    uint64_t last_seed = 0;
    for (uint32_t deal = 0; !progress_of_lesson(seat.progress, seat.lesson).finished; deal++) {
        assert_true(deal < 40);
        assert_true(seat.view->on_call);
        assert_string_not_equal(seat.view->page->id, last);
        assert_int_not_equal(seat.view->runs.items->scenario->seed, last_seed);
        assert_false(player_do(seat.player, (PlayerCommand){COMMAND_OPEN_PAGE, .index = 2}));
        last = seat.view->page->id;
        last_seed = seat.view->runs.items->scenario->seed;
        ARRAY_EACH (const QuestionOption, option, &seat.view->page->question->options) {
            if (option->right) {
                choose(seat.player, option->text->text);
            }
        }
        press(seat.player);
        assert_false(seat.view->on_call);
        press(seat.player);
        assert_int_equal(seat.view->runs.items->scenario->seed, last_seed);
        must_accept(seat.player, (PlayerCommand){.kind = COMMAND_REVEAL});
        press(seat.player);
        assert_int_equal(seat.view->finished,
                         progress_of_lesson(seat.progress, seat.lesson).finished);
    }
    Player *again = player_new(seat.lesson, seat.progress, 1, 1);
    for (uint32_t page = 0; page < 4; page++) {
        must_accept(again, (PlayerCommand){.kind = COMMAND_REVEAL});
        press(again);
        assert_false(player_view(again)->finished);
    }
    player_free(again);
    leave(seat);
}

TEST(ordered_options_keep_their_order) {
    const PlayerFixture seat = sit_at("tests/released/format-1/nack-reject-requeue.json", 0);
    assert_true(seat.view->page->question->ordered);
    for (uint64_t seed = 0; seed < 8; seed++) {
        Player *player = player_new(seat.lesson, seat.progress, 0, seed);
        const PlayerView *view = player_view(player);
        for (uint32_t i = 0; i < view->question.options.count; i++) {
            assert_ptr_equal(view->question.options.items[i].text,
                             view->page->question->options.items[i].text);
        }
        player_free(player);
    }
    leave(seat);
}

TEST(random_commands_keep_the_view_sound) {
    static const char *const paths[] = {"lessons/idempotent-retries.json",
                                        "lessons/prefetch-starvation.json",
                                        "lessons/diagnose.json"};
    Rng rng = {.seed = 1};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const PlayerFixture seat = sit_at(paths[i], 0);
        for (uint32_t step = 0; step < 1500; step++) {
            const Fault crash = crash_of(seat.lesson->scenario);
            const PlayerCommand command = {
                rng_below(&rng, 4) ? rng_below(&rng, COMMAND_DROP_FORK + 1) : COMMAND_CONTINUE,
                rng_below(&rng, 7),
                rng_below(&rng, 4),
                3,
                &crash,
                .client = client_file_find(step % 2 ? "java" : "celery")};
            const PlayerView before = *seat.view;
            if (!player_do(seat.player, command)) {
                assert_int_equal(seat.view->generation, before.generation);
                assert_int_equal(seat.view->phase, before.phase);
            }
            assert_int_not_equal(seat.view->phase, PHASE_BROKEN);
            ARRAY_EACH (const PageRun, run, &seat.view->runs) {
                history_seek(
                    run->history,
                    run->start +
                        rng_below(&rng, (uint32_t)(page_run_end_moment(run) - run->start) + 1));
            }
            assert_lacks(plain(seat.player, seat.view->page->after), "{");
        }
        leave(seat);
    }
}

TEST(a_question_goes_on_record_with_the_numbers_that_it_had) {
    const PlayerFixture seat =
        sit(load("a.json", WITH_PAGES("{'title': 'A', 'until': 'end', 'question': "
                                      "{'ask': 'Ready is {queues.orders.ready}', " OPTIONS "}}")),
            0);
    choose(seat.player, "none");
    press(seat.player);
    assert_string_equal(last_entry(seat)->question, "Ready is 0");
    assert_string_equal(last_entry(seat)->feedback, "Ready is 3");
    leave(seat);
}

TEST(a_goal_that_breaks_after_the_duration_is_not_shown_as_met) {
    const PlayerFixture seat = sit(
        load("a.json", WITH_PAGES("{'title': 'A', 'restart': {'faults': [{'at': '2900ms',"
                                  " 'do': 'crash', 'target': 'worker'}]}, 'challenge': {'settings':"
                                  " [{'label': 'S', 'path': 'seed', 'choices': [1, 2]}],"
                                  " 'solution': {}, 'goals': [{'text': 'G', 'every_fault': true,"
                                  " 'expect': {'effects.email.duplicated': 0}}]}}")),
        0);
    press(seat.player);
    assert_int_equal(seat.view->phase, PHASE_EDITING);
    assert_int_equal(seat.view->challenge.goals.items[0].state, GOAL_UNMET);
    assert_contains(seat.view->challenge.goals.items[0].detail, "after its end");
    leave(seat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prediction_is_marked_only_after_it_has_been_watched),
        cmocka_unit_test(the_right_option_is_as_often_in_each_position),
        cmocka_unit_test(several_choices_are_right_only_all_together),
        cmocka_unit_test(a_number_gets_the_feedback_of_its_option),
        cmocka_unit_test(numbers_are_read_as_people_type_them),
        cmocka_unit_test(a_challenge_is_broken_by_the_search_and_then_mended),
        cmocka_unit_test(hints_end_in_the_solution_which_earns_less),
        cmocka_unit_test(removing_the_only_step_with_an_effect_leaves_it_missing),
        cmocka_unit_test(settings_that_the_broker_would_refuse_are_explained),
        cmocka_unit_test(an_experiment_forks_the_run_and_can_be_saved_or_dropped),
        cmocka_unit_test(a_sweep_shows_once_its_question_is_answered),
        cmocka_unit_test(only_declared_versions_can_be_picked),
        cmocka_unit_test(a_page_that_cannot_run_says_why_and_can_be_passed),
        cmocka_unit_test(a_reloaded_lesson_keeps_its_page_answer_and_time),
        cmocka_unit_test(
            the_drill_deals_every_cause_with_fresh_numbers_and_hides_it_until_answered),
        cmocka_unit_test(ordered_options_keep_their_order),
        cmocka_unit_test(random_commands_keep_the_view_sound),
        cmocka_unit_test(a_question_goes_on_record_with_the_numbers_that_it_had),
        cmocka_unit_test(a_goal_that_breaks_after_the_duration_is_not_shown_as_met),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Being the consumer, comparing, sweeping and recording. */
#include <math.h>

#include "tutor/check/lesson_check.h"
#include "window/app/open.h"
#include "window/common/scroll_area.h"
#include "window/sandbox_helpers.h"

static void settle(WindowDriver *driver, const char *how) {
    driver_click(driver, how);
    driver_wait(driver);
}

TEST(the_run_waits_for_each_delivery_to_be_settled_by_hand) {
    WindowDriver driver = open_sandbox();
    driver_click(&driver, "worker");
    settle(&driver, "Be the consumer");
    assert_int_equal(driver_now_us(&driver), 100 * MILLISECOND);
    settle(&driver, "Nack, requeue");
    assert_true(driver_metric(&driver, "consumers.worker.redelivered") == 1);
    settle(&driver, "Reject, no requeue");
    assert_true(driver_metric(&driver, "queues.parked.ready") == 1);
    settle(&driver, "Ack");
    assert_true(driver_metric(&driver, "consumers.worker.acked") == 1);
    assert_true(driver_now_us(&driver) < SECOND);

    driver_click(&driver, "Ack another tag");
    answer_prompt(&driver, "1");
    driver_wait(&driver);
    assert_shows(&driver, "406 PRECONDITION_FAILED - unknown delivery tag 1");
    driver_key(&driver, SDLK_RETURN);
    driver_wait(&driver);
    assert_true(driver_metric(&driver, "consumers.worker.acked") == 2);

    settle(&driver, "Give it back");
    assert_setting(&driver, "faults", "");
    assert_true(driver_metric(&driver, "consumers.worker.acked") == 20);
    driver_close(&driver);
}

TEST(a_lessons_consumer_is_taken_over_in_one_click) {
    WindowDriver driver = driver_with(scratch_file(
        "paged.json",
        "{\"format\": 1, \"pages\": [{\"title\": \"One\"}], \"scenario\": {\"queues\": [{\"name\": "
        "\"jobs\"}], \"publishers\": [{\"name\": \"app\", \"routing_key\": \"jobs\"}], "
        "\"consumers\": [{\"name\": \"worker\", \"queue\": \"jobs\", \"auto_ack\": true}]}}"));
    driver_click(&driver, "worker");
    settle(&driver, "Be the consumer");
    assert_true(driver_metric(&driver, "queues.jobs.unacked") == 1);
    settle(&driver, "Ack");
    assert_true(driver_metric(&driver, "queues.jobs.total") == 0);
    CLICK(&driver, "The lesson", "Discard");
    assert_string_equal(app_session(driver.app)->playback.player_view->page->title, "One");
    driver_close(&driver);
}

static uint32_t prefetch_of(const WindowDriver *driver, uint32_t run) {
    assert_int_equal(app_session(driver->app)->playback.player_view->runs.count, 2);
    return app_session(driver->app)
        ->playback.player_view->runs.items[run]
        .scenario->consumers.items[0]
        .prefetch;
}

TEST(two_values_run_side_by_side_and_leave_the_scenario_alone) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Compare", "Setting", "prefetch · worker", "First", "1", "Second");
    driver_click(&driver, "Type a value");
    answer_prompt(&driver, "many");
    assert_shows(&driver, "whole number");
    answer_prompt(&driver, "7");
    assert_int_equal(prefetch_of(&driver, 0), 1);
    assert_int_equal(prefetch_of(&driver, 1), 7);
    run_to(&driver, "3s");
    assert_shows(&driver, "unacked · orders");
    assert_hides(&driver, "not saved");

    CLICK(&driver, "Build", "Edit worker", "Remove");
    assert_int_equal(app_session(driver.app)->playback.player_view->runs.count, 1);
    driver_close(&driver);
}

TEST(edits_run_beside_a_pinned_scenario) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Compare", "Pin this scenario", "Build", "Edit worker", "prefetch", "20", "All");
    CLICK(&driver, "Add a fault", "crash", "All", "duration", "30s");
    assert_int_equal(prefetch_of(&driver, 0), 2);
    assert_int_equal(prefetch_of(&driver, 1), 20);
    assert_true(final_metric(&driver, "consumers.worker.crashes") == 0);
    CLICK(&driver, "Compare", "Stop comparing");
    assert_true(driver_metric(&driver, "consumers.worker.crashes") == 1);
    driver_close(&driver);
}

static double plotted_value(WindowDriver *driver, uint32_t point) {
    driver_wait(driver);
    return app_session(driver->app)->playback.player_view->plot->curves[0].values[point];
}

TEST(throughput_against_prefetch_is_one_click_and_follows_edits) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Sweep", "Throughput against prefetch");
    assert_true(app_busy(driver.app));
    assert_true(isnan(app_session(driver.app)->playback.player_view->plot->curves[0].values[6]));
    /* With prefetch 1, each message takes its work and a round trip. */
    assert_float_equal(plotted_value(&driver, 0), 1 / 0.35, 0.05);
    assert_float_equal(plotted_value(&driver, 6), 1 / 0.25, 0.05);
    assert_shows(&driver, "Throughput: messages handled per second");
    CLICK(&driver, "Build", "latency", "250ms");
    assert_float_equal(plotted_value(&driver, 0), 1 / 0.75, 0.05);
    driver_close(&driver);
}

TEST(any_field_is_swept_over_typed_values_for_any_metric) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Edit shop", "count", "Plot many values", "Metric", "applied · ship", "Values");
    answer_prompt(&driver, "3");
    assert_shows(&driver, "Give 2 to 16 values");
    answer_prompt(&driver, "3, 8,");
    assert_true(plotted_value(&driver, 0) == 3 && plotted_value(&driver, 1) == 8);
    driver_click(&driver, "Remove the plot");
    assert_null(app_session(driver.app)->playback.player_view->plot);
    driver_close(&driver);
}

static void inject_fault(WindowDriver *driver, SDL_Keycode menu, const char *label) {
    driver_key(driver, menu);
    driver_click(driver, label);
    driver_key(driver, SDLK_SPACE);
}

static uint64_t world_state_hash(const WindowDriver *driver) {
    return (uint64_t)(driver_metric(driver, "events") * 1e6 +
                      driver_metric(driver, "consumers.worker.redelivered") * 1e3 +
                      driver_metric(driver, "queues.orders.ready"));
}

static void watch_page(WindowDriver *driver, uint64_t seen) {
    driver_key(driver, SDLK_RETURN);
    driver_key(driver, SDLK_END);
    driver_wait(driver);
    assert_int_equal(world_state_hash(driver), seen);
}

TEST(a_recorded_lesson_passes_the_check_and_replays_what_was_seen) {
    const char *path = scratch_path("recorded.json");
    WindowDriver driver = open_sandbox();
    run_to(&driver, "1s");
    inject_fault(&driver, SDLK_p, "Publish a bad message");
    assert_non_null(app_session(driver.app)->playback.player_view->original);
    run_to(&driver, "2020ms");
    const uint64_t first = world_state_hash(&driver);
    CLICK(&driver, "Lesson", "Add a page up to here", "text");
    answer_prompt(&driver, "{queues.orders.ready} wait.");
    inject_fault(&driver, SDLK_b, "Restart the broker");
    run_to(&driver, "6s");
    const uint64_t second = world_state_hash(&driver);
    CLICK(&driver, "All", "Ask about this moment", "redelivered · worker", "feedback");
    answer_prompt(&driver, "Think again.");
    save_as(&driver, path);

    CLICK(&driver, "All", "Try the lesson");
    watch_page(&driver, first);
    driver_key(&driver, SDLK_RETURN);
    assert_shows(&driver, "how many redeliveries");
    assert_contains(file_text(path), "\"text\": \"RabbitMQ restarts. This happens at 2.02");
    driver_key(&driver, SDLK_1);
    watch_page(&driver, second);
    driver_key(&driver, SDLK_RETURN);
    driver_click(&driver, "Back to the sandbox");
    assert_true(shows_sandbox(&driver));
    assert_int_equal(world_state_hash(&driver), second);
    driver_close(&driver);

    Lesson *lesson = lesson_load(path, NULL);
    CheckResult proof = lesson_check(lesson);
    assert_int_equal(proof.problems.errors, 0);
    assert_int_equal(proof.predictions, 1);
    assert_contains(file_text(path), "Think again.");
    problems_free(&proof.problems);
    lesson_free(lesson);
}

TEST(a_recorded_fault_is_undone_like_any_edit) {
    WindowDriver driver = open_sandbox();
    run_to(&driver, "1s");
    inject_fault(&driver, SDLK_b, "Restart the broker");
    assert_setting(&driver, "faults.1.do", "\"restart_broker\"");
    driver_click(&driver, "Undo your experiment");
    assert_hides(&driver, "not saved");
    driver_click(&driver, "Undo");
    assert_true(final_metric(&driver, "consumers.worker.connections_lost") == 1);
    driver_click(&driver, "Undo");
    assert_true(driver_metric(&driver, "consumers.worker.connections_lost") == 0);
    driver_close(&driver);
}

TEST(compared_runs_stand_one_above_the_other) {
    WindowDriver driver = open_sandbox();
    const Scroll *scrolls = driver.app->ui.scrolls;
    CLICK(&driver, "Compare", "Pin this scenario");
    const SDL_Rect *first = &scrolls[SCROLL_STAGE].box;
    const SDL_Rect *second = &scrolls[SCROLL_SECOND_STAGE].box;
    assert_true(first->x == second->x && first->y + first->h <= second->y);

    driver_resize(&driver, 1440, 900);
    assert_true(first->x == second->x && first->y + first->h <= second->y);
    driver_click(&driver, "worker");
    assert_int_equal(app_session(driver.app)->playback.selection.run_index, 1);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_run_waits_for_each_delivery_to_be_settled_by_hand),
        cmocka_unit_test(a_lessons_consumer_is_taken_over_in_one_click),
        cmocka_unit_test(two_values_run_side_by_side_and_leave_the_scenario_alone),
        cmocka_unit_test(edits_run_beside_a_pinned_scenario),
        cmocka_unit_test(throughput_against_prefetch_is_one_click_and_follows_edits),
        cmocka_unit_test(any_field_is_swept_over_typed_values_for_any_metric),
        cmocka_unit_test(a_recorded_lesson_passes_the_check_and_replays_what_was_seen),
        cmocka_unit_test(a_recorded_fault_is_undone_like_any_edit),
        cmocka_unit_test(compared_runs_stand_one_above_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Building a scenario in the sandbox. */
#include "window/sandbox_helpers.h"

TEST(the_home_screen_opens_a_scenario_that_works) {
    WindowDriver driver = open_sandbox();
    assert_hides(&driver, "warning");
    assert_true(final_metric(&driver, "effects.ship.applied") == 20);
    driver_click(&driver, "Course");
    assert_null(driver.app->editor);
    assert_shows(&driver, "Reference");
    driver_close(&driver);
}

TEST(an_edit_runs_again_to_the_same_time_and_can_be_undone) {
    WindowDriver driver = open_sandbox();
    run_to(&driver, "4s");
    assert_true(driver_metric(&driver, "queues.orders.unacked") == 2);
    CLICK(&driver, "Edit worker", "prefetch", "100");
    assert_int_equal(driver_now_us(&driver), 4 * SECOND);
    assert_true(driver_metric(&driver, "queues.orders.ready") == 0);
    assert_shows(&driver, "not saved");

    driver_chord(&driver, KMOD_CTRL, SDLK_z);
    assert_true(driver_metric(&driver, "queues.orders.unacked") == 2);
    assert_hides(&driver, "not saved");
    driver_chord(&driver, KMOD_CTRL | KMOD_SHIFT, SDLK_z);
    assert_setting(&driver, "consumers.worker.prefetch", "100");
    driver_click(&driver, "Undo");
    driver_chord(&driver, KMOD_CTRL, SDLK_y);
    assert_setting(&driver, "consumers.worker.prefetch", "100");
    driver_close(&driver);
}

TEST(a_fanout_is_built_by_mouse_alone) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Add a queue", "All", "Add an exchange", "All", "Add a binding", "All");
    CLICK(&driver, "Add a binding", "destination", "orders", "All");
    CLICK(&driver, "Edit shop", "Default: \"\", the default exchange", "exchange", "All");
    CLICK(&driver, "Add a consumer", "The queue to consume from", "queue", "All");
    CLICK(&driver, "duration", "30s");
    assert_true(final_metric(&driver, "consumers.consumer.acked") == 20);
    assert_true(driver_metric(&driver, "consumers.worker.acked") == 20);

    CLICK(&driver, "Add a publisher", "All", "Add a policy", "max-length", "5", "All");
    assert_setting(&driver, "policies.policy.definition", "{\"max-length\": 5}");
    assert_true(final_metric(&driver, "publishers.publisher.published") == 5);
    CLICK(&driver, "Edit queue", "Remove");
    assert_shows(&driver, "also removed what needed it: 1 binding, 1 consumer.");
    driver_close(&driver);
}

static void press(WindowDriver *driver, const char *label) {
    driver_focus(driver, label);
    driver_key(driver, SDLK_RETURN);
}

TEST(the_keyboard_alone_adds_renames_and_changes) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_key(&driver, SDLK_s);
    press(&driver, "Edit orders");
    press(&driver, "name");
    answer_prompt(&driver, "jobs");
    assert_setting(&driver, "consumers.worker.queue", "\"jobs\"");
    press(&driver, "type");
    driver_key(&driver, SDLK_DOWN);
    driver_key(&driver, SDLK_DOWN);
    driver_key(&driver, SDLK_RETURN);
    assert_setting(&driver, "queues.jobs.type", "\"quorum\"");
    driver_key(&driver, SDLK_ESCAPE);
    press(&driver, "Add a fault");
    press(&driver, "crash");
    assert_true(final_metric(&driver, "consumers.worker.crashes") == 1);
    assert_true(driver_metric(&driver, "effects.ship.missing") == 0);
    driver_close(&driver);
}

TEST(steps_are_added_changed_moved_and_removed) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Edit worker", "ack", "Move up", "Move up");
    CLICK(&driver, "work 250ms", "work", "100ms", "effect ship", "once", "true");
    CLICK(&driver, "if label: bad", "redelivered", "true", "throw", "Remove the step");
    CLICK(&driver, "Add to else", "log", "Add to on_error", "crash");
    assert_setting(&driver, "consumers.worker.handler",
                   "[{\"work\": \"100ms\"}, \"ack\", {\"if\": {\"label\": \"bad\", "
                   "\"redelivered\": true}, \"then\": [], \"else\": [{\"log\": \"done\"}]}, "
                   "{\"effect\": {\"name\": \"ship\", \"once\": true}}]");
    assert_setting(&driver, "consumers.worker.on_error.2", "\"crash\"");
    driver_close(&driver);
}

TEST(a_card_offers_its_editor_and_stays_selected) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "worker", "Edit");
    assert_null(driver_find(&driver, "concurrency"));
    CLICK(&driver, "More", "concurrency", "2");
    assert_setting(&driver, "consumers.worker.concurrency", "2");
    driver_key(&driver, SDLK_e);
    assert_shows(&driver, "Be the consumer");
    driver_close(&driver);
}

TEST(a_refused_edit_changes_nothing_and_says_why) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "latency", "Type a value");
    answer_prompt(&driver, "5");
    assert_shows(&driver, "unit");
    assert_setting(&driver, "latency", "\"50ms\"");
    answer_prompt(&driver, " 5 ms ");
    assert_setting(&driver, "latency", "\"5 ms\"");

    CLICK(&driver, "Edit parked", "type", "quorum", "Show or hide the settings of a queue that",
          "durable", "false");
    assert_shows(&driver, "Your change was not made");
    assert_setting(&driver, "queues.parked.durable", "");
    driver_click(&driver, "name");
    answer_prompt(&driver, "orders");
    assert_int_equal(driver.app->overlay.dialog, DIALOG_PROMPT);
    assert_setting(&driver, "queues.2.name", "\"parked\"");
    driver_close(&driver);
}

TEST(a_setting_with_no_effect_is_warned_of_on_that_version_only) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "consumer_timeout", "5s", "1 warning");
    assert_shows(&driver, "has no effect");
    CLICK(&driver, "Close", "RabbitMQ 4.3", "RabbitMQ 4.2");
    assert_setting(&driver, "broker.version", "\"4.2\"");
    assert_hides(&driver, "warning");
    driver_close(&driver);
}

TEST(an_edit_or_a_fork_late_in_a_long_run_catches_up_in_slices) {
    WindowDriver driver = driver_with(scratch_file(
        "long.json",
        "{\"format\": 1, \"scenario\": {\"duration\": \"300s\", \"queues\": [{\"name\": "
        "\"jobs\"}], "
        "\"publishers\": [{\"name\": \"app\", \"routing_key\": \"jobs\"}], \"consumers\": "
        "[{\"name\": "
        "\"worker\", \"queue\": \"jobs\", \"handler\": [{\"nack\": {\"requeue\": true}}]}]}}"));
    Playhead *playhead = &app_session(driver.app)->playback.playhead;
    run_to(&driver, "250s");
    const EventNumber moment = world_events(playback_world(&app_session(driver.app)->playback));

    app_act(driver.app, action_of(ACTION_SET_VERSION, VERSION_3_13));
    assert_int_equal(playhead->motion, PLAY_STATE_SEEKING);
    app_act(driver.app, action_of(ACTION_UNDO, -1));
    driver_pass(&driver, 0);
    assert_shows(&driver, "Jumping");
    driver_wait(&driver);
    assert_int_equal(driver_now_us(&driver), 250 * SECOND);
    assert_int_equal(world_events(playback_world(&app_session(driver.app)->playback)), moment);

    driver_key(&driver, SDLK_b);
    driver_focus(&driver, "Stop gracefully");
    driver_key(&driver, SDLK_RETURN);
    assert_shows(&driver, "Jumping");
    while (playhead->motion == PLAY_STATE_SEEKING) {
        driver_pass(&driver, 0);
    }
    assert_int_equal(playhead->motion, PLAY_STATE_PLAYING);
    assert_int_equal(driver_now_us(&driver), 250 * SECOND);
    assert_true(final_metric(&driver, "queues.jobs.consumers") == 0);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_home_screen_opens_a_scenario_that_works),
        cmocka_unit_test(an_edit_runs_again_to_the_same_time_and_can_be_undone),
        cmocka_unit_test(a_fanout_is_built_by_mouse_alone),
        cmocka_unit_test(the_keyboard_alone_adds_renames_and_changes),
        cmocka_unit_test(steps_are_added_changed_moved_and_removed),
        cmocka_unit_test(a_card_offers_its_editor_and_stays_selected),
        cmocka_unit_test(a_refused_edit_changes_nothing_and_says_why),
        cmocka_unit_test(a_setting_with_no_effect_is_warned_of_on_that_version_only),
        cmocka_unit_test(an_edit_or_a_fork_late_in_a_long_run_catches_up_in_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Moving through time, inspecting and causing faults, by keys and clicks. */
#include "window/driver.h"
#include "window/session/actions.h"
#include "world/support/world_hash.h"

static const char RETRIES[] = SOURCE_DIR "/tests/window/retries.json";

static void press(WindowDriver *driver, SDL_Keycode key) {
    driver_key(driver, key);
    driver_wait(driver);
}

static EventNumber moment(const WindowDriver *driver) {
    return world_events(playback_world(&app_session(driver->app)->playback));
}

static void run_until(WindowDriver *driver, const char *goal) {
    driver_key(driver, SDLK_u);
    driver_type(driver, goal);
    press(driver, SDLK_RETURN);
}

static SDL_Point on_track(WindowDriver *driver, double share) {
    const SDL_Rect box = driver_find(driver, "track")->box;
    return (SDL_Point){box.x + (int)(share * box.w + 0.5), box.y + box.h / 2};
}

static void assert_clipboard(const char *part) {
    char *text = SDL_GetClipboardText();
    assert_contains(text, part);
    SDL_free(text);
}

TEST(steps_by_event_and_by_frame) {
    WindowDriver driver = driver_with(RETRIES);
    run_until(&driver, "effects.charge.applied = 1");
    const EventNumber charged = moment(&driver);
    assert_shows(&driver, "does the \"charge\" step for message 1");
    press(&driver, SDLK_RIGHT);
    assert_shows(&driver, "biller acks delivery tag 1 (message 1)");

    const Micros acked_us = driver_now_us(&driver);
    press(&driver, SDLK_PERIOD);
    assert_in_range(driver_now_us(&driver), acked_us + 1, acked_us + MILLISECOND / 10);
    press(&driver, SDLK_COMMA);
    assert_int_equal(driver_now_us(&driver), acked_us);
    press(&driver, SDLK_LEFT);
    assert_int_equal(moment(&driver), charged);

    press(&driver, SDLK_END);
    assert_int_equal(driver_now_us(&driver), 12 * SECOND);
    press(&driver, SDLK_HOME);
    assert_int_equal(moment(&driver), 0);
    driver_close(&driver);
}

TEST(plays_at_a_fixed_speed_and_pauses) {
    WindowDriver driver = driver_with(RETRIES);
    driver_click(&driver, "Speed");
    driver_click(&driver, "4×");
    driver_key(&driver, SDLK_SPACE);
    driver_pass(&driver, 0.5);
    assert_int_equal(driver_now_us(&driver), 2 * SECOND);
    driver_key(&driver, SDLK_SPACE);
    driver_pass(&driver, 0.5);
    assert_int_equal(driver_now_us(&driver), 2 * SECOND);
    driver_close(&driver);
}

TEST(jumps_to_landmarks) {
    WindowDriver driver = driver_with(RETRIES);
    press(&driver, SDLK_f);
    assert_shows(&driver, "biller crashes");
    assert_shows(&driver, "the crash was here");
    press(&driver, SDLK_r);
    assert_true(driver_metric(&driver, "messages.shop-5.deliveries") >= 2);
    driver_click(&driver, "Speed");
    driver_click(&driver, "Jump to…");
    driver_click(&driver, "Next duplicate");
    driver_wait(&driver);
    assert_true(driver_metric(&driver, "effects.charge.duplicated") == 1);
    press(&driver, SDLK_l);
    assert_int_equal(driver_now_us(&driver), 5 * SECOND);
    driver_chord(&driver, KMOD_SHIFT, SDLK_t);
    driver_wait(&driver);
    assert_shows(&driver, "billing.retry");
    assert_true(driver_now_us(&driver) < 5 * SECOND);

    const EventNumber before = moment(&driver);
    driver_chord(&driver, KMOD_SHIFT, SDLK_l);
    assert_shows(&driver, "There is no earlier loss.");
    assert_int_equal(moment(&driver), before);
    driver_close(&driver);
}

TEST(run_until_says_what_it_cannot_read) {
    WindowDriver driver = driver_with(RETRIES);
    run_until(&driver, "queues.biling.ready > 2");
    assert_shows(&driver, "billing");
    assert_int_equal(moment(&driver), 0);
    driver_key(&driver, SDLK_ESCAPE);
    run_until(&driver, "queues.billing.ready > 2 and events >= 10");
    assert_true(driver_metric(&driver, "queues.billing.ready") == 3);
    run_until(&driver, " 1.5 s");
    assert_int_equal(driver_now_us(&driver), 1500 * MILLISECOND);
    driver_close(&driver);
}

TEST(every_way_to_a_moment_gives_the_same_world_and_picture) {
    WindowDriver driver = driver_with(RETRIES);
    press(&driver, SDLK_END); /* from now on the page is done, and its button says so */
    press(&driver, SDLK_HOME);
    while (driver_now_us(&driver) < 600 * MILLISECOND) {
        press(&driver, SDLK_RIGHT);
    }
    const EventNumber goal = moment(&driver);
    const uint64_t world = world_hash(playback_world(&app_session(driver.app)->playback));
    const uint64_t picture = driver_pixel_hash(&driver);
    const Micros goal_us = driver_now_us(&driver);

    for (int way = 0; way < 3; way++) {
        press(&driver, SDLK_HOME);
        if (way == 0) {
            driver_key(&driver, SDLK_SPACE);
            while (moment(&driver) <= goal) {
                driver_pass(&driver, 2);
            }
        } else if (way == 1) {
            driver_drag(&driver, on_track(&driver, 0.9), on_track(&driver, 0.07));
        } else {
            driver_key(&driver, SDLK_b);
            driver_click(&driver, "Restart the broker");
            driver_pass(&driver, 5);
            driver_click(&driver, "Undo your experiment");
            driver_click_at(&driver, on_track(&driver, 0.07));
        }
        while (moment(&driver) > goal || driver_now_us(&driver) > goal_us) {
            press(&driver, SDLK_LEFT);
        }
        assert_int_equal(world_hash(playback_world(&app_session(driver.app)->playback)), world);
        assert_int_equal(driver_pixel_hash(&driver), picture);
    }
    driver_close(&driver);
}

TEST(inspects_a_queue_a_message_and_an_event) {
    WindowDriver driver = driver_with(RETRIES);
    run_until(&driver, "2s");
    driver_click(&driver, "billing.retry");
    assert_shows(&driver, "message-ttl: 2000");
    assert_shows(&driver, "from the policy backoff");
    assert_shows(&driver, "There are no consumers.");

    driver_click(&driver, "shop-2");
    assert_shows(&driver, "x-death");
    assert_shows(&driver, "\"rejected\"");
    driver_chord(&driver, KMOD_SHIFT, SDLK_RIGHT);
    driver_wait(&driver);
    assert_true(driver_now_us(&driver) > 2 * SECOND);

    driver_click(&driver, "The consumer biller receives message 2");
    assert_shows(&driver, "ITS CAUSE");
    driver_click(&driver, "Go to this moment");
    assert_in_range(driver_now_us(&driver), 500 * MILLISECOND, 510 * MILLISECOND);
    driver_key(&driver, SDLK_ESCAPE);

    driver_click(&driver, "biller");
    assert_shows(&driver, "shop-2: ");
    driver_click(&driver, "events");
    assert_shows(&driver, "→ audit");
    driver_click(&driver, "ledger");
    assert_shows(&driver, "EVERY MESSAGE");
    driver_close(&driver);
}

TEST(shows_and_copies_code_and_diagrams) {
    const char *data = scratch_path("data");
    WindowDriver driver = driver_open(data, 1440, 900);
    driver_drop(&driver, RETRIES);
    run_until(&driver, "consumers.biller.acked = 1");
    driver_click(&driver, "Python");
    driver_click(&driver, "Go");
    driver_click(&driver, "Copy");
    assert_clipboard(".Ack(false)");

    driver_click(&driver, "Sequence");
    assert_shows(&driver, "delivers shop-1");
    driver_click(&driver, "Copy as Mermaid");
    assert_clipboard("sequenceDiagram");
    driver_close(&driver);

    driver = driver_open(data, 1440, 900);
    driver_drop(&driver, RETRIES);
    driver_click(&driver, "Copy");
    assert_clipboard(".Ack(false)");
    driver_close(&driver);
}

static void press_in_inspector(WindowDriver *driver, const char *thing, const char *button) {
    press(driver, SDLK_ESCAPE);
    driver_click(driver, thing);
    driver_click(driver, button);
    driver_key(driver, SDLK_SPACE);
}

TEST(acts_from_the_object_and_keeps_the_old_run) {
    static const struct {
        const char *thing;
        const char *button;
        const char *metric;
    } DEEDS[] = {
        {"shop", "Publish a message", "publishers.shop.published"},
        {"shop", "Publish a bad message", "queues.billing.dead_lettered"},
        {"biller", "Crash", "consumers.biller.crashes"},
        {"biller", "Hang", "consumers.biller.acked"},
        {"biller", "Disconnect", "consumers.biller.connections_lost"},
        {"biller", "Stop gracefully", "consumers.biller.acked"},
        {"biller", "Restart", "consumers.biller.redelivered"},
        {"broker", "Restart the broker", "consumers.biller.connections_lost"},
    };
    WindowDriver driver = driver_with(RETRIES);
    driver_click(&driver, "ledger");
    for (size_t i = 0; i < sizeof DEEDS / sizeof *DEEDS; i++) {
        run_until(&driver, "2.2s");
        const double usual = driver_metric(&driver, DEEDS[i].metric);
        run_until(&driver, "100ms");
        press_in_inspector(&driver, DEEDS[i].thing, DEEDS[i].button);
        run_until(&driver, "2.2s");
        assert_true(driver_metric(&driver, DEEDS[i].metric) != usual);
        assert_non_null(app_session(driver.app)->playback.player_view->original);
        driver_click(&driver, "Undo your experiment");
        driver_click(&driver, "ledger");
    }
    driver_close(&driver);
}

TEST(settling_by_hand_has_the_real_consequences) {
    WindowDriver driver = driver_with(RETRIES);
    run_until(&driver, "100ms");
    driver_click(&driver, "biller");
    driver_click(&driver, "Reject, no requeue");
    run_until(&driver, "200ms");
    assert_true(driver_metric(&driver, "queues.billing.retry.ready") == 1);
    run_until(&driver, "450ms");
    assert_shows(&driver, "406 PRECONDITION_FAILED - unknown delivery tag 1");
    driver_close(&driver);
}

TEST(a_long_run_opens_without_being_run) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_drop(
        &driver,
        scratch_file(
            "long.json",
            "{\"format\": 1, \"title\": \"For ever\", \"scenario\": {\"duration\": \"300d\", "
            "\"queues\": [{\"name\": \"q\"}], \"publishers\": [{\"name\": \"p\", \"routing_key\": "
            "\"q\"}], "
            "\"consumers\": [{\"name\": \"c\", \"queue\": \"q\", \"handler\": [{\"nack\": "
            "{\"requeue\": true}}]}]}}"));
    driver_key(&driver, SDLK_END);
    assert_shows(&driver, "Jumping");
    driver_key(&driver, SDLK_HOME);
    assert_int_equal(moment(&driver), 0);
    driver_close(&driver);
}

TEST(the_clock_stops_where_a_run_passes_a_limit) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_drop(&driver, SOURCE_DIR "/tests/window/runaway.json");
    driver_key(&driver, SDLK_END);
    session_finish_seek(app_session(driver.app));
    driver_resize(&driver, 1440, 900);
    assert_shows(&driver, "The run has stopped");
    assert_true(driver_now_us(&driver) < SECOND);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_by_event_and_by_frame),
        cmocka_unit_test(plays_at_a_fixed_speed_and_pauses),
        cmocka_unit_test(jumps_to_landmarks),
        cmocka_unit_test(a_long_run_opens_without_being_run),
        cmocka_unit_test(run_until_says_what_it_cannot_read),
        cmocka_unit_test(every_way_to_a_moment_gives_the_same_world_and_picture),
        cmocka_unit_test(inspects_a_queue_a_message_and_an_event),
        cmocka_unit_test(shows_and_copies_code_and_diagrams),
        cmocka_unit_test(acts_from_the_object_and_keeps_the_old_run),
        cmocka_unit_test(settling_by_hand_has_the_real_consequences),
        cmocka_unit_test(the_clock_stops_where_a_run_passes_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

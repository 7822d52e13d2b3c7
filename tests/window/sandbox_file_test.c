/* Opening, saving and leaving the sandbox. */
#include "platform/file.h"
#include "window/app/open.h"
#include "window/sandbox_helpers.h"

#define SCENARIO(count)                                                                            \
    "\"scenario\": {\"duration\": \"2s\", \"queues\": [{\"name\": \"jobs\", \"comment\": "         \
    "\"ours\"}],"                                                                                  \
    "\"publishers\": [{\"name\": \"app\", \"routing_key\": \"jobs\", \"count\": " #count "}]}"

static const char *const BARE = "{\"format\": 1, " SCENARIO(3) "}";

static void wait_for_file_check(WindowDriver *driver) {
    driver->window.stale = app_reload_file(driver->app);
    driver_pass(driver, 0);
    driver_wait(driver);
}

TEST(a_lesson_opens_at_its_moment_and_is_there_on_return) {
    WindowDriver driver = driver_with("tests/window/lesson.json");
    while (app_session(driver.app)->playback.player_view->phase != PHASE_ASKING) {
        driver_key(&driver, SDLK_RETURN);
        driver_wait(&driver);
    }
    CLICK(&driver, "More", "Open this moment in the sandbox");
    assert_shows(&driver, "Answer the question first");
    session_do(app_session(driver.app), (PlayerCommand){.kind = COMMAND_REVEAL});
    driver_key(&driver, SDLK_END);
    driver_key(&driver, SDLK_LEFT);
    driver_key(&driver, SDLK_b);
    driver_click(&driver, "Restart the broker");
    driver_key(&driver, SDLK_SPACE);
    driver_key(&driver, SDLK_RIGHT);
    driver_wait(&driver);
    const uint64_t picture = driver_pixel_hash(&driver);
    const Micros now_us = driver_now_us(&driver);
    const double events = driver_metric(&driver, "events");

    CLICK(&driver, "More", "Open this moment in the sandbox");
    assert_setting(&driver, "faults.1.do", "\"crash\"");
    assert_setting(&driver, "faults.2.do", "\"restart_broker\"");
    assert_int_equal(driver_now_us(&driver), now_us);
    assert_true(driver_metric(&driver, "events") == events);
    driver_click(&driver, "The lesson");
    assert_int_equal(driver_pixel_hash(&driver), picture);
    driver_close(&driver);
}

TEST(what_is_saved_opens_again_by_key_by_drop_and_from_the_menu) {
    const char *path = scratch_path("mine.json");
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "Edit worker", "prefetch", "5");
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    assert_shows(&driver, "my-scenario.json");
    answer_prompt(&driver, scratch_path("mine"));
    assert_hides(&driver, "not saved");
    CLICK(&driver, "prefetch", "10", "Save");
    assert_contains(file_text(path), "\"prefetch\": 10");
    CLICK(&driver, "prefetch", "1", "File", "mine.json", "Discard");
    assert_setting(&driver, "consumers.worker.prefetch", "10");

    driver_click(&driver, "Course");
    driver_chord(&driver, KMOD_CTRL, SDLK_o);
    answer_prompt(&driver, scratch_path("absent.json"));
    assert_shows(&driver, "no such file");
    answer_prompt(&driver, path);
    assert_setting(&driver, "consumers.worker.prefetch", "10");
    driver_key(&driver, SDLK_ESCAPE);
    driver_drop(&driver, path);
    assert_true(shows_sandbox(&driver));
    driver_close(&driver);
}

TEST(keys_that_it_does_not_edit_survive) {
    const char *path = scratch_file(
        "whole.json",
        "{\"$schema\": \"s\", \"comment\": \"c\", \"format\": 1, " SCENARIO(
            3) ","
               "\"expect\": {\"queues.jobs.ready\": 3}, \"pages\": [{\"title\": \"One\"}]}");
    WindowDriver driver = open_sandbox();
    driver_drop(&driver, path);
    CLICK(&driver, "seed", "5", "Save");
    const char *const kept[] = {"\"$schema\": \"s\"",
                                "\"comment\": \"c\"",
                                "\"comment\": \"ours\"",
                                "\"queues.jobs.ready\": 3",
                                "\"title\": \"One\"",
                                "\"seed\": 5",
                                NULL};
    for (const char *const *part = kept; *part; part++) {
        assert_contains(file_text(path), *part);
    }
    assert_hides(&driver, "acklab check");
    CLICK(&driver, "Edit app", "count", "5", "Save");
    assert_shows(&driver, "This lesson does not pass");
    driver_close(&driver);
}

TEST(another_file_is_replaced_only_when_told) {
    const char *path = scratch_file("theirs.json", "precious");
    WindowDriver driver = open_sandbox();
    save_as(&driver, path);
    assert_shows(&driver, "already exists");
    driver_key(&driver, SDLK_RETURN);
    assert_string_equal(file_text(path), "precious");
    save_as(&driver, path);
    driver_click(&driver, "Replace");
    assert_contains(file_text(path), "\"orders\"");
    driver_close(&driver);
}

TEST(a_failed_save_is_reported_and_does_not_quit) {
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "seed", "5");
    driver_send(&driver, (SDL_Event){.type = SDL_QUIT});
    driver_click(&driver, "Save");
    answer_prompt(&driver, scratch_path("no/such/folder.json"));
    assert_shows(&driver, "cannot write the file: No such file or directory");
    assert_false(driver.app->quitting);
    answer_prompt(&driver, scratch_path("kept.json"));
    assert_true(driver.app->quitting);
    assert_contains(file_text(scratch_path("kept.json")), "\"seed\": 5");
    driver_close(&driver);
}

static void assert_asks_and_cancel(WindowDriver *driver) {
    assert_shows(driver, "Save your work?");
    driver_key(driver, SDLK_ESCAPE);
    assert_false(driver->app->quitting);
    assert_setting(driver, "seed", "5");
}

TEST(every_way_out_asks_about_unsaved_work) {
    const char *other = scratch_file("other.json", BARE);
    WindowDriver driver = open_sandbox();
    CLICK(&driver, "seed", "5", "Course");
    assert_asks_and_cancel(&driver);
    driver_key(&driver, SDLK_ESCAPE);
    assert_asks_and_cancel(&driver);
    driver_drop(&driver, other);
    assert_asks_and_cancel(&driver);
    driver_drop(&driver, "lessons");
    assert_asks_and_cancel(&driver);
    driver_chord(&driver, KMOD_CTRL, SDLK_o);
    answer_prompt(&driver, other);
    assert_asks_and_cancel(&driver);
    driver_chord(&driver, KMOD_CTRL, SDLK_q);
    assert_asks_and_cancel(&driver);

    driver_drop(&driver, scratch_file("broken.json", "{"));
    CLICK(&driver, "Discard", "Close");
    assert_setting(&driver, "seed", "5");
    save_as(&driver, scratch_path("after-cancel.json"));
    assert_false(driver.app->quitting);
    driver_drop(&driver, other);
    assert_setting(&driver, "publishers.app.count", "3");
    driver_close(&driver);
}

TEST(a_changed_file_reloads_unless_there_are_unsaved_edits) {
    const char *path = scratch_file("live.json", BARE);
    WindowDriver driver = driver_with(path);
    run_to(&driver, "1s");
    scratch_file("live.json", "{\"format\": 1, " SCENARIO(14) "}");
    wait_for_file_check(&driver);
    assert_true(driver_metric(&driver, "queues.jobs.ready") == 14);
    scratch_file("live.json", "{\"format\": 1,");
    wait_for_file_check(&driver);
    assert_shows(&driver, "The file has errors");

    CLICK(&driver, "seed", "5");
    scratch_file("live.json", "{\"format\": 1, " SCENARIO(200) "}");
    wait_for_file_check(&driver);
    assert_setting(&driver, "publishers.app.count", "14");
    driver_click(&driver, "Save");
    assert_shows(&driver, "has changed since you opened it");
    assert_contains(file_text(path), "200");
    driver_close(&driver);
}

TEST(an_export_is_imported_with_its_traps_and_without_its_secrets) {
    const char *path = scratch_file(
        "export.json",
        "{\"rabbit_version\": \"4.2.0\", \"users\": [{\"name\": \"root\", \"password_hash\": "
        "\"hush\"}],"
        "\"queues\": [{\"name\": \"jobs\", \"vhost\": \"/\", \"arguments\": "
        "{\"x-dead-letter-exchange\": \"nowhere\"}},"
        "{\"name\": \"tape\", \"vhost\": \"/\", \"arguments\": {\"x-queue-type\": \"stream\"}}]}");
    WindowDriver driver = driver_with(path);
    assert_shows(&driver, "nowhere");
    assert_shows(&driver, "tape");
    driver_click(&driver, "Close");
    assert_true(final_metric(&driver, "events") > 10);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    answer_prompt(&driver, scratch_path("imported.json"));
    assert_lacks(file_text(scratch_path("imported.json")), "hush");
    assert_contains(file_text(path), "hush");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesson_opens_at_its_moment_and_is_there_on_return),
        cmocka_unit_test(what_is_saved_opens_again_by_key_by_drop_and_from_the_menu),
        cmocka_unit_test(keys_that_it_does_not_edit_survive),
        cmocka_unit_test(another_file_is_replaced_only_when_told),
        cmocka_unit_test(a_failed_save_is_reported_and_does_not_quit),
        cmocka_unit_test(every_way_out_asks_about_unsaved_work),
        cmocka_unit_test(a_changed_file_reloads_unless_there_are_unsaved_edits),
        cmocka_unit_test(an_export_is_imported_with_its_traps_and_without_its_secrets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

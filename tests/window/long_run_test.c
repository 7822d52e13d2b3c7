/* A lesson too long to run between two frames: each input returns with its work unfinished, and the
 * work ends as it would have at once. */
#include <string.h>

#include "platform/file.h"
#include "window/editor/background_work.h"
#include "window/sandbox_helpers.h"

#define LONG_LESSON "tests/window/long.json"
#define OLD_ANSWER "{\"publishers.shop.published\": 1}, \"right\""
#define NEW_ANSWER "{\"publishers.shop.published\": 3}, \"right\""

static PlayerPhase phase_of(const WindowDriver *driver) {
    return app_session(driver->app)->playback.player_view->phase;
}

/* Like a frame with time to spare, it does many ticks of work before it draws. */
static void work_while(WindowDriver *driver, bool (*goes_on)(const App *)) {
    while (goes_on(driver->app)) {
        app_tick(driver->app, 0);
    }
    driver->window.stale = true;
    driver_pass(driver, 0);
}

static bool is_preparing(const App *app) {
    return shown_session(app)->playback.player_view->phase == PHASE_PREPARING;
}

static bool is_updating_answers(const App *app) {
    return document_updating_answers(&app->editor->document);
}

static bool is_waiting(const App *app) {
    return overlay_is_open(&app->overlay);
}

TEST(a_page_far_into_the_run_is_prepared_in_slices) {
    WindowDriver driver = driver_with(LONG_LESSON);
    driver_click(&driver, "3. Later");
    assert_int_equal(phase_of(&driver), PHASE_PREPARING);
    assert_shows(&driver, "Preparing this page");
    driver_key(&driver, SDLK_RETURN);
    driver_key(&driver, SDLK_s);
    assert_null(driver.app->editor);
    work_while(&driver, is_preparing);
    assert_int_equal(phase_of(&driver), PHASE_READY);
    assert_int_equal(driver_now_us(&driver), 180 * SECOND);
    driver_key(&driver, SDLK_END);
    driver_wait(&driver);
    assert_shows(&driver, "It ends at 4 min 20 s");
    driver_close(&driver);
}

TEST(a_challenge_stays_editable_while_an_attempt_is_prepared) {
    WindowDriver driver = driver_with(LONG_LESSON);
    driver_click(&driver, "4. Mend");
    work_while(&driver, is_preparing);
    CLICK(&driver, "two", "one", "two");
    assert_int_equal(phase_of(&driver), PHASE_PREPARING);
    assert_false(app_session(driver.app)->playback.player_view->can_continue);
    work_while(&driver, is_preparing);
    driver_click(&driver, "Try it");
    driver_key(&driver, SDLK_END);
    driver_wait(&driver);
    assert_shows(&driver, "You solved it");
    driver_close(&driver);
}

static void rewrite(WindowDriver *driver, const char *path, const char *old, const char *new) {
    Text text = {0};
    const char *before = file_text(path);
    const char *found = strstr(before, old);
    assert_non_null(found);
    text_format(&text, "%.*s%s%s", (int)(found - before), before, new, found + strlen(old));
    assert_true(file_replace(path, text.items, text.count, NULL));
    array_free(&text);
    assert_true(app_reload_file(driver->app));
}

TEST(reloads_in_quick_succession_keep_the_moment_and_are_checked_afterwards) {
    const char *path = scratch_file("reloaded.json", file_text(LONG_LESSON));
    WindowDriver driver = driver_with(path);
    driver_click(&driver, "3. Later");
    work_while(&driver, is_preparing);
    run_to(&driver, "200s");
    rewrite(&driver, path, "Later", "Much later");
    assert_int_equal(phase_of(&driver), PHASE_PREPARING);
    rewrite(&driver, path, "total\": 1", "total\": 22");
    work_while(&driver, app_working);
    assert_int_equal(driver_now_us(&driver), 200 * SECOND);
    assert_shows(&driver, "acklab check finds errors");
    driver_close(&driver);
}

static WindowDriver edited(const char *path) {
    WindowDriver driver = driver_open(NULL, 1440, 900);
    app_edit_path(driver.app, path);
    driver_key(&driver, SDLK_HOME);
    CLICK(&driver, "Edit shop", "count", "Type a value");
    answer_prompt(&driver, "3");
    assert_setting(&driver, "publishers.shop.count", "3");
    assert_shows(&driver, "Updating the recorded answers");
    return driver;
}

TEST(a_save_is_written_at_once_and_again_with_its_answers_and_then_checked) {
    const char *path = scratch_file("saved.json", file_text(LONG_LESSON));
    WindowDriver driver = edited(path);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    assert_contains(file_text(path), "\"count\": 3");
    assert_contains(file_text(path), OLD_ANSWER);
    work_while(&driver, is_updating_answers);
    assert_contains(file_text(path), NEW_ANSWER);
    assert_shows(&driver, "Running acklab check");
    assert_hides(&driver, "not saved");
    work_while(&driver, app_working);
    assert_shows(&driver, "but it does not pass acklab check");
    assert_shows(&driver, "jobs.total is 3, and the expected value is 1");
    driver_close(&driver);
}

TEST(quitting_waits_for_the_saved_answers) {
    const char *path = scratch_file("quit.json", file_text(LONG_LESSON));
    WindowDriver driver = edited(path);
    driver_send(&driver, (SDL_Event){.type = SDL_QUIT});
    driver_click(&driver, "Save");
    assert_shows(&driver, "Finishing the save");
    assert_false(driver.app->quitting);
    work_while(&driver, is_waiting);
    assert_true(driver.app->quitting);
    assert_contains(file_text(path), NEW_ANSWER);
    driver_close(&driver);
}

TEST(an_edit_after_a_save_stays_out_of_the_file_and_both_get_their_answers) {
    const char *path = scratch_file("twice.json", file_text(LONG_LESSON));
    WindowDriver driver = edited(path);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    CLICK(&driver, "count", "Type a value");
    answer_prompt(&driver, "2");
    assert_true(driver.app->editor->document.saved_stale_answers);
    work_while(&driver, is_updating_answers);
    assert_contains(file_text(path), NEW_ANSWER);
    assert_shows(&driver, "not saved");
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    assert_contains(file_text(path), "{\"publishers.shop.published\": 2}, \"right\"");
    driver_close(&driver);
}

TEST(answers_do_not_overwrite_what_another_program_has_written_since) {
    const char *path = scratch_file("raced.json", file_text(LONG_LESSON));
    WindowDriver driver = edited(path);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    driver_send(&driver, (SDL_Event){.type = SDL_QUIT});
    assert_true(file_replace(path, "theirs", 6, NULL));
    work_while(&driver, is_waiting);
    assert_false(driver.app->quitting);
    assert_string_equal(file_text(path), "theirs");
    assert_shows(&driver, "not saved");
    driver_close(&driver);
}

TEST(a_save_under_another_name_first_finishes_the_last) {
    const char *first = scratch_file("first.json", file_text(LONG_LESSON));
    const char *second = scratch_path("second.json");
    WindowDriver driver = edited(first);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    save_as(&driver, second);
    assert_false(is_waiting(driver.app));
    assert_contains(file_text(first), NEW_ANSWER);
    assert_contains(file_text(second), NEW_ANSWER);
    driver_close(&driver);
}

TEST(trying_and_recording_wait_for_their_runs) {
    WindowDriver driver = edited(scratch_file("tried.json", file_text(LONG_LESSON)));
    CLICK(&driver, "All", "Lesson", "Try the lesson");
    assert_shows(&driver, "Please wait");
    work_while(&driver, is_waiting);
    assert_false(shows_sandbox(&driver));
    driver_click(&driver, "2. Predict");
    work_while(&driver, is_preparing);
    assert_non_null(driver_find(&driver, "3"));

    CLICK(&driver, "Sandbox", "Add a page up to here", "Cancel");
    assert_null(driver.app->editor->new_page.lesson);
    assert_int_equal(json_count(list_get(editor_json(driver.app->editor), LIST_PAGES)), 4);
    driver_click(&driver, "Add a page up to here");
    work_while(&driver, is_waiting);
    assert_int_equal(json_count(list_get(editor_json(driver.app->editor), LIST_PAGES)), 5);
    driver_close(&driver);
}

TEST(a_reload_while_a_page_gets_ready_opens_it_at_its_start) {
    const char *path = scratch_file("early.json", file_text(LONG_LESSON));
    WindowDriver driver = driver_with(path);
    driver_click(&driver, "3. Later");
    assert_int_equal(phase_of(&driver), PHASE_PREPARING);
    rewrite(&driver, path, "Later", "Much later");
    work_while(&driver, is_preparing);
    driver_wait(&driver);
    assert_int_equal(driver_now_us(&driver), 180 * SECOND);
    driver_close(&driver);
}

TEST(a_dropped_file_ends_the_wait_for_a_recording) {
    WindowDriver driver = edited(scratch_file("dropped.json", file_text(LONG_LESSON)));
    CLICK(&driver, "All", "Lesson", "Add a page up to here");
    assert_shows(&driver, "Please wait");
    app_open_path(driver.app, LONG_LESSON);
    assert_null(driver.app->editor->new_page.lesson);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_far_into_the_run_is_prepared_in_slices),
        cmocka_unit_test(a_challenge_stays_editable_while_an_attempt_is_prepared),
        cmocka_unit_test(reloads_in_quick_succession_keep_the_moment_and_are_checked_afterwards),
        cmocka_unit_test(a_save_is_written_at_once_and_again_with_its_answers_and_then_checked),
        cmocka_unit_test(quitting_waits_for_the_saved_answers),
        cmocka_unit_test(an_edit_after_a_save_stays_out_of_the_file_and_both_get_their_answers),
        cmocka_unit_test(answers_do_not_overwrite_what_another_program_has_written_since),
        cmocka_unit_test(a_save_under_another_name_first_finishes_the_last),
        cmocka_unit_test(trying_and_recording_wait_for_their_runs),
        cmocka_unit_test(a_reload_while_a_page_gets_ready_opens_it_at_its_start),
        cmocka_unit_test(a_dropped_file_ends_the_wait_for_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

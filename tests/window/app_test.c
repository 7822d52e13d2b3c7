/* The window as a whole: the home screen, the view preferences, reloading files, and staying idle.
 */
#include <string.h>

#include "platform/file.h"
#include "window/driver.h"

static const char LESSON[] = SOURCE_DIR "/tests/window/lesson.json";

/* The tests' lesson with one change, as a scratch file. */
static const char *edited_lesson(const char *name, const char *old, const char *new) {
    Text text = {0};
    Text edited = {0};
    assert_true(file_read(LESSON, 1 << 20, &text, NULL));
    const char *place = strstr(text_string(&text), old);
    assert_non_null(place);
    text_format(&edited, "%.*s%s%s", (int)(place - text.items), text.items, new,
                place + strlen(old));
    const char *path = scratch_file(name, text_string(&edited));
    array_free(&text);
    array_free(&edited);
    return path;
}

static void wait_for_file_check(WindowDriver *driver) {
    assert_true(app_reload_file(driver->app));
    driver->window.stale = true;
    driver_pass(driver, 0);
}

TEST(the_keyboard_alone_reaches_a_lesson_and_answers) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_focus(&driver, "Why is Unacked growing?");
    driver_key(&driver, SDLK_RETURN);
    driver_focus(&driver, "The forgotten ack");
    driver_key(&driver, SDLK_RETURN);
    assert_shows(&driver, "1 OF ");
    driver_key(&driver, SDLK_ESCAPE);
    assert_shows(&driver, "All chapters");

    driver_drop(&driver, LESSON);
    for (int i = 0; i < 3; i++) {
        driver_key(&driver, SDLK_PAGEDOWN);
    }
    assert_shows(&driver, "What becomes of them?");
    driver_key(&driver, SDLK_1);
    assert_true(app_session(driver.app)->playback.player_view->question.options.items[0].chosen);
    driver_key(&driver, SDLK_PAGEUP);
    assert_shows(&driver, "Three orders");
    driver_close(&driver);
}

TEST(every_incident_opens_from_the_gallery) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_click(&driver, "Incidents");
    const Course *incidents = app_course(driver.app, COURSE_INCIDENTS);
    assert_true(incidents->lessons.count >= 19);
    ARRAY_EACH (Lesson *const, lesson, &incidents->lessons) {
        driver_click(&driver, (*lesson)->title);
        assert_string_equal(app_session(driver.app)->playback.player_view->lesson->id,
                            (*lesson)->id);
        assert_int_not_equal(app_session(driver.app)->playback.player_view->phase, PHASE_BROKEN);
        driver_key(&driver, SDLK_ESCAPE);
    }
    driver_close(&driver);
}

TEST(a_broken_lesson_does_not_stop_the_others) {
    assert_true(folder_create(scratch_path("course"), NULL));
    edited_lesson("course/good.json", "", "");
    edited_lesson("course/bad.json", "\"prefetch\"", "\"prefech\"");
    WindowDriver driver = driver_with(scratch_path("course"));
    assert_shows(&driver, "has errors");
    const Course *course = app_course(driver.app, COURSE_LESSONS);
    app_act(driver.app, action_with(ACTION_OPEN_LESSON, COURSE_LESSONS,
                                    lesson_usable(course->lessons.items[0])));
    driver_key(&driver, SDLK_LSHIFT);
    assert_shows(&driver, "bad.json:11:44: error:");
    driver_key(&driver, SDLK_ESCAPE);
    driver_click(&driver, "Start");
    assert_shows(&driver, "Three orders");
    driver_close(&driver);
}

TEST(a_saved_file_reloads_at_the_same_page_and_moment) {
    WindowDriver driver = driver_with(edited_lesson("live.json", "", ""));
    driver_click(&driver, "2. A crash");
    driver_key(&driver, SDLK_LEFT);
    driver_key(&driver, SDLK_LEFT);
    const Micros now_us = driver_now_us(&driver);
    const EventNumber moment = world_events(playback_world(&app_session(driver.app)->playback));

    edited_lesson("live.json", "What becomes of them?", "Where are they now?");
    wait_for_file_check(&driver);
    assert_shows(&driver, "Where are they now?");
    assert_int_equal(driver_now_us(&driver), now_us);
    assert_int_equal(world_events(playback_world(&app_session(driver.app)->playback)), moment);

    edited_lesson("live.json", "\"1s\"", "1");
    wait_for_file_check(&driver);
    assert_shows(&driver, "last good version");
    assert_shows(&driver, "live.json:11:");
    assert_shows(&driver, "Where are they now?");

    edited_lesson("live.json", "ready\": 3", "ready\": 2");
    wait_for_file_check(&driver);
    assert_shows(&driver, "acklab check finds errors");
    assert_shows(&driver, "queues.orders.ready is 3");

    edited_lesson("live.json", "", "");
    wait_for_file_check(&driver);
    assert_hides(&driver, "acklab check finds errors");
    assert_hides(&driver, "last good version");
    driver_close(&driver);
}

TEST(view_preferences_change_and_are_remembered) {
    const char *data = scratch_path("looks");
    WindowDriver driver = driver_open(data, 1440, 900);
    const uint64_t dark = driver_pixel_hash(&driver);
    driver_click(&driver, "More");
    driver_click(&driver, "Light theme");
    const uint64_t light = driver_pixel_hash(&driver);
    assert_int_not_equal(light, dark);
    driver_chord(&driver, KMOD_CTRL, SDLK_EQUALS);
    driver_wait(&driver);
    const uint64_t zoomed = driver_pixel_hash(&driver);
    assert_int_not_equal(zoomed, light);
    driver_close(&driver);

    driver = driver_open(data, 1440, 900);
    assert_int_equal(driver_pixel_hash(&driver), zoomed);
    driver_key(&driver, SDLK_F11);
    assert_true(SDL_GetWindowFlags(driver.window.sdl_window) & SDL_WINDOW_FULLSCREEN);
    driver_type(&driver, "?");
    assert_shows(&driver, "Step by one event");
    driver_close(&driver);
}

TEST(reduced_motion_holds_frames_still) {
    WindowDriver driver = driver_with(LESSON);
    driver_key(&driver, SDLK_RIGHT);
    driver_wait(&driver);
    for (int reduced = 0; reduced < 2; reduced++) {
        while (!driver_find(&driver, "shop-1: on its way")) {
            driver_key(&driver, SDLK_PERIOD);
        }
        const int x = driver_find(&driver, "shop-1: on its way")->box.x;
        for (int i = 0; i < 10; i++) {
            driver_key(&driver, SDLK_PERIOD);
        }
        assert_int_equal(driver_find(&driver, "shop-1: on its way")->box.x == x, reduced);
        driver_click(&driver, "More");
        driver_click(&driver, "Reduced motion");
    }
    driver_close(&driver);
}

TEST(a_term_leads_to_the_glossary) {
    WindowDriver driver = driver_with(LESSON);
    driver_click(&driver, "prefetch");
    assert_shows(&driver, "Glossary");
    assert_string_equal(driver.app->reference.glossary.items[driver.app->overlay.about].name,
                        "prefetch");
    driver_close(&driver);
}

TEST(a_still_window_draws_nothing) {
    WindowDriver driver = driver_with(LESSON);
    const uint64_t frames = driver.window.frames;
    for (int i = 0; i < 10; i++) {
        driver_pass(&driver, 1);
    }
    assert_int_equal(driver.window.frames, frames);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keyboard_alone_reaches_a_lesson_and_answers),
        cmocka_unit_test(every_incident_opens_from_the_gallery),
        cmocka_unit_test(a_broken_lesson_does_not_stop_the_others),
        cmocka_unit_test(a_saved_file_reloads_at_the_same_page_and_moment),
        cmocka_unit_test(view_preferences_change_and_are_remembered),
        cmocka_unit_test(reduced_motion_holds_frames_still),
        cmocka_unit_test(a_term_leads_to_the_glossary),
        cmocka_unit_test(a_still_window_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

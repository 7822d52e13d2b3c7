/* Whole lessons, taken in the window. */
#include "window/driver.h"

static const char LESSON[] = SOURCE_DIR "/tests/window/lesson.json";

static void go_on(WindowDriver *driver) {
    driver_key(driver, SDLK_RETURN);
    driver_wait(driver);
}

static void watch_first_page(WindowDriver *driver) {
    assert_shows(driver, "Three orders");
    assert_hides(driver, "Two are stuck");
    go_on(driver);
    assert_shows(driver, "Two are stuck");
    assert_true(driver_metric(driver, "queues.orders.unacked") == 2);
    go_on(driver);
}

static void predict_wrongly(WindowDriver *driver) {
    const Micros start_us = driver_now_us(driver);
    go_on(driver);
    driver_key(driver, SDLK_END);
    assert_shows(driver, "Make your prediction first");
    assert_int_equal(driver_now_us(driver), start_us);

    driver_click(driver, "They are gone");
    driver_click(driver, "Run it and see");
    assert_hides(driver, "Your answer is not correct");
    driver_wait(driver);
    assert_shows(driver, "Your answer is not correct");
    assert_shows(driver, "The broker kept its copies.");
    go_on(driver);
}

static void predict_a_number(WindowDriver *driver) {
    driver_type(driver, "37");
    driver_key(driver, SDLK_BACKSPACE);
    driver_click(driver, "9");
    driver_click(driver, "Delete");
    go_on(driver);
    assert_shows(driver, "your answer");
    assert_shows(driver, "Your answer is correct");
    go_on(driver);
}

static void click_the_thing(WindowDriver *driver) {
    driver_click(driver, "orders");
    go_on(driver);
    assert_shows(driver, "Your answer is correct");
    go_on(driver);
}

static void solve_the_challenge(WindowDriver *driver) {
    driver_click(driver, "ack");
    driver_click(driver, "Move up");
    driver_click(driver, "Try to break it");
    driver_wait(driver);
    assert_shows(driver, "This does not solve it yet");
    assert_shows(driver, "worker crashes");
    driver_click(driver, "lost");
    driver_wait(driver);
    assert_true(driver_metric(driver, "effects.email.lost") >= 1);

    driver_click(driver, "Hint");
    assert_shows(driver, "Work first.");
    driver_drag(driver, driver_centre(driver, "ack"), driver_centre(driver, "send the email"));
    go_on(driver);
    assert_shows(driver, "You solved it");
    assert_shows(driver, "Ack last.");
}

TEST(takes_a_lesson_and_remembers_it) {
    const char *data = scratch_path("data");
    WindowDriver driver = driver_open(data, 1024, 640);
    driver_drop(&driver, LESSON);
    watch_first_page(&driver);
    predict_wrongly(&driver);
    driver_close(&driver);

    driver = driver_open(data, 1440, 900);
    driver_drop(&driver, SOURCE_DIR "/tests/window");
    driver_click(&driver, "Progress");
    assert_shows(&driver, "A crash loses unacked messages");
    driver_drop(&driver, LESSON);
    assert_shows(&driver, "3 OF 5");
    predict_a_number(&driver);
    click_the_thing(&driver);
    solve_the_challenge(&driver);
    driver_click(&driver, "Finish");
    assert_shows(&driver, "YOU FINISHED THIS LESSON");
    driver_close(&driver);
}

static void judge(WindowDriver *driver) {
    driver_click(driver, "Try to break it");
    while (app_session(driver->app)->playback.player_view->phase == PHASE_JUDGING) {
        driver_pass(driver, 0);
    }
    assert_int_equal(app_session(driver->app)->playback.playhead.motion, PLAY_STATE_PLAYING);
}

TEST(a_verdict_waits_for_the_end_of_its_replay) {
    WindowDriver driver = driver_with(LESSON);
    driver_click(&driver, "5. A fix");
    driver_click(&driver, "ack");
    driver_click(&driver, "Move up");
    judge(&driver);
    assert_hides(&driver, "This does not solve it yet");
    assert_hides(&driver, "Too early.");
    assert_hides(&driver, "fails in");
    assert_null(driver_find(&driver, "lost"));
    driver_click(&driver, "Skip ahead");
    assert_shows(&driver, "Too early.");
    assert_shows(&driver, "fails in");
    driver_click(&driver, "lost");
    assert_shows(&driver, "This does not solve it yet");

    driver_click(&driver, "Move down");
    judge(&driver);
    assert_hides(&driver, "You solved it");
    assert_shows(&driver, "Hint");
    driver_wait(&driver);
    assert_shows(&driver, "You solved it");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_a_lesson_and_remembers_it),
        cmocka_unit_test(a_verdict_waits_for_the_end_of_its_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

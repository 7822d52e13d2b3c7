/* The home screen: chapters, the tour, Open, and the learner's progress. */
#include <string.h>

#include "platform/file.h"
#include "window/common/scroll_area.h"
#include "window/driver.h"

static const char RELEASED_LESSON[] = SOURCE_DIR "/tests/released/progress/course/intro.json";

/* A lesson of one page, "Page N", whose worker fails on its first message. `keys` ends in a comma
 * unless it is empty. */
static void write_lesson(const char *folder, int number, const char *keys) {
    Arena arena = {0};
    assert_true(folder_create(scratch_path(folder), NULL));
    scratch_file(
        arena_format(&arena, "%s/%d.json", folder, number),
        arena_format(&arena,
                     "{\"format\": 1, \"title\": \"Lesson %d.\", \"order\": %d, \"minutes\": %d, %s"
                     "\"scenario\": {\"queues\": [{\"name\": \"inbox%d\"}], \"publishers\": "
                     "[{\"name\": \"app\", \"routing_key\": \"inbox%d\", \"count\": 3}], "
                     "\"consumers\": [{\"name\": \"mailer\", \"queue\": \"inbox%d\", \"handler\": "
                     "[\"throw\"]}]}, \"pages\": [{\"title\": \"Page %d\", \"text\": \"Read.\"}]}",
                     number, number, number, keys, number, number, number, number));
    arena_free(&arena);
}

static WindowDriver open_course(const char *folder) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_drop(&driver, scratch_path(folder));
    return driver;
}

static WindowDriver open_course_with_tour(void) {
    write_lesson("tour", 1, "\"chapter\": \"A\", \"tour\": true,");
    write_lesson("tour", 2, "\"chapter\": \"A\",");
    write_lesson("tour", 3,
                 "\"chapter\": \"B\", \"tour\": true, "
                 "\"chapter_card\": {\"question\": \"Why B?\", \"picture\": \"loop\"},");
    return open_course("tour");
}

static void finish_lesson(WindowDriver *driver, const char *page) {
    assert_shows(driver, page);
    while (!driver->app->lesson.playback.player_view->finished) {
        assert_true(session_do(&driver->app->lesson, (PlayerCommand){.kind = COMMAND_CONTINUE}));
    }
    app_act(driver->app, action_of(ACTION_NEXT_LESSON, 0));
    driver_key(driver, SDLK_LSHIFT);
}

TEST(a_chapter_opens_to_its_lessons_and_escape_returns_to_its_card) {
    WindowDriver driver = open_course_with_tour();
    assert_null(driver_find(&driver, "Lesson 3."));
    driver_focus(&driver, "Why B?");
    const Action card = driver.app->ui.focused;
    driver_key(&driver, SDLK_RETURN);
    assert_null(driver_find(&driver, "Lesson 1."));
    driver_click(&driver, "Start");
    assert_shows(&driver, "Page 3");
    driver_key(&driver, SDLK_ESCAPE);
    driver_focus(&driver, "Lesson 3.");
    driver_key(&driver, SDLK_ESCAPE);
    assert_true(action_equal(driver.app->ui.focused, card));
    driver_close(&driver);
}

TEST(the_tour_has_its_true_length_and_skips_the_other_lessons) {
    WindowDriver driver = open_course_with_tour();
    driver_click(&driver, "or take the 4-minute tour");
    finish_lesson(&driver, "Page 1");
    driver_key(&driver, SDLK_ESCAPE);
    assert_shows(&driver, "CONTINUE THE TOUR");
    driver_click(&driver, "Continue");
    finish_lesson(&driver, "Page 3");
    assert_null(driver.app->lesson.player);
    assert_null(driver_find(&driver, "or take the"));
    driver_click(&driver, "Continue");
    assert_shows(&driver, "Page 2");
    driver_close(&driver);
}

TEST(outside_the_tour_each_lesson_leads_to_the_next_one) {
    WindowDriver driver = open_course_with_tour();
    driver_key(&driver, SDLK_RETURN);
    finish_lesson(&driver, "Page 1");
    finish_lesson(&driver, "Page 2");
    finish_lesson(&driver, "Page 3");
    assert_shows(&driver, "You have finished the course");
    driver_close(&driver);
}

TEST(the_picture_is_from_the_lesson_that_continue_opens) {
    WindowDriver driver = open_course_with_tour();
    assert_shows(&driver, "inbox1");
    assert_shows(&driver, "mailer");
    assert_shows(&driver, "Exception");
    driver_click(&driver, "Start");
    finish_lesson(&driver, "Page 1");
    driver_key(&driver, SDLK_ESCAPE);
    assert_shows(&driver, "inbox2");
    driver_close(&driver);
}

TEST(one_chapter_shows_its_lessons_and_thirty_can_all_be_reached) {
    write_lesson("one", 1, "");
    write_lesson("one", 2, "");
    WindowDriver driver = open_course("one");
    assert_null(driver_find(&driver, "or take the"));
    driver_click(&driver, "Lesson 2.");
    assert_shows(&driver, "Page 2");

    for (int i = 1; i <= 30; i++) {
        write_lesson("thirty", i, ui_format(&driver.app->ui, "\"chapter\": \"Part %d.\",", i));
    }
    driver_drop(&driver, scratch_path("thirty"));
    driver_click(&driver, "Part 30.");
    driver_click(&driver, "Lesson 30.");
    assert_shows(&driver, "Page 30");
    driver_close(&driver);
}

TEST(the_bundled_course_fits_both_window_sizes_without_scrolling) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    for (int i = 0; i < 2; i++) {
        assert_true(driver.app->ui.scrolls[SCROLL_HOME].most.y < 1);
        driver_resize(&driver, 1440, 900);
    }
    driver_close(&driver);
}

static void open_path(WindowDriver *driver, const char *path) {
    driver_click(driver, "Open…");
    driver_chord(driver, KMOD_CTRL, SDLK_a);
    driver_type(driver, path);
    driver_key(driver, SDLK_RETURN);
}

TEST(open_takes_a_lesson_a_folder_and_an_export) {
    write_lesson("opened", 7, "");
    WindowDriver driver = driver_open(NULL, 1024, 640);
    open_path(&driver, scratch_path("nothing"));
    assert_shows(&driver, "There is no such file or folder.");
    driver_key(&driver, SDLK_ESCAPE);

    open_path(&driver, scratch_path("opened/7.json"));
    assert_null(driver.app->editor);
    assert_shows(&driver, "Page 7");
    driver_key(&driver, SDLK_ESCAPE);

    open_path(&driver, scratch_path("opened"));
    assert_non_null(driver_find(&driver, "Lesson 7."));
    driver_click(&driver, "Back to acklab's own course");
    assert_non_null(driver_find(&driver, "Incidents"));

    open_path(&driver, scratch_file("export.json", "{\"rabbit_version\": \"4.2.0\", \"queues\": "
                                                   "[{\"name\": \"q\", \"vhost\": \"/\"}]}"));
    assert_non_null(driver.app->editor);
    assert_int_equal(driver.app->overlay.dialog, DIALOG_IMPORT);
    driver_close(&driver);
}

static void record_answer(WindowDriver *driver, PageState result) {
    const Lesson *lesson = app_course(driver->app, COURSE_LESSONS)->lessons.items[0];
    progress_add_for_page(driver->app->progress, lesson, &lesson->pages.items[1],
                          (ProgressEntry){.result = result, .question = "How many emails?"});
    driver_key(driver, SDLK_LSHIFT);
}

TEST(progress_shows_successes_as_well_as_mistakes) {
    Arena arena = {0};
    WindowDriver driver = driver_with(path_folder(&arena, RELEASED_LESSON));
    driver_click(&driver, "Progress");
    record_answer(&driver, PAGE_WRONG);
    assert_shows(&driver, "Correct answers: 0 of 1");
    assert_shows(&driver, "Not corrected yet");
    record_answer(&driver, PAGE_RIGHT);
    assert_shows(&driver, "Correct answers: 1 of 1");
    assert_hides(&driver, "Not corrected yet");
    assert_shows(&driver, "Corrected");
    driver_click(&driver, "Reset progress…");
    driver_click(&driver, "Reset");
    assert_hides(&driver, "Correct answers: ");
    driver_close(&driver);
    arena_free(&arena);
}

TEST(the_keyboard_opens_a_lesson_from_the_cheat_sheet) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_click(&driver, "Reference");
    driver_focus(&driver, "poison-loop");
    driver_key(&driver, SDLK_RETURN);
    assert_string_equal(driver.app->lesson.lesson->id, "poison-loop");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chapter_opens_to_its_lessons_and_escape_returns_to_its_card),
        cmocka_unit_test(the_tour_has_its_true_length_and_skips_the_other_lessons),
        cmocka_unit_test(outside_the_tour_each_lesson_leads_to_the_next_one),
        cmocka_unit_test(the_picture_is_from_the_lesson_that_continue_opens),
        cmocka_unit_test(one_chapter_shows_its_lessons_and_thirty_can_all_be_reached),
        cmocka_unit_test(the_bundled_course_fits_both_window_sizes_without_scrolling),
        cmocka_unit_test(open_takes_a_lesson_a_folder_and_an_export),
        cmocka_unit_test(progress_shows_successes_as_well_as_mistakes),
        cmocka_unit_test(the_keyboard_opens_a_lesson_from_the_cheat_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

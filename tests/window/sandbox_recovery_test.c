/* Unsaved work outlives its window. Closing a driver is like a signal: it asks nothing. */
#include "platform/file.h"
#include "window/app/recovery.h"
#include "window/sandbox_helpers.h"

static const char MINE[] =
    "{\"format\":1,\"title\":\"Mine\",\n\n\t\"scenario\":{\"queues\":[{\"name\":\"jobs\"}]}}";

static WindowDriver start(const char *data) {
    WindowDriver driver = driver_open(scratch_path(data), 1024, 640);
    app_offer_recovery(driver.app);
    driver_pixel_hash(&driver);
    return driver;
}

/* With no path, in the sandbox that the home screen opens. */
static WindowDriver start_editing(const char *data, const char *path) {
    WindowDriver driver = driver_open(scratch_path(data), 1024, 640);
    if (path) {
        driver_drop(&driver, path);
    } else {
        driver_click(&driver, "Sandbox");
    }
    CLICK(&driver, "seed", "5");
    return driver;
}

static void leave_work(const char *data, const char *path) {
    WindowDriver driver = start_editing(data, path);
    driver_close(&driver);
}

/* Copies and their locks. */
static uint32_t files_in(WindowDriver *driver) {
    if (driver->app->editor) {
        autosave_flush(&driver->app->editor->autosave);
    }
    Arena arena = {0};
    Paths paths;
    folder_list(&arena, path_join(&arena, driver->app->setup.data, "recovery"), &paths, NULL);
    arena_free(&arena);
    return paths.count;
}

TEST(work_is_offered_until_it_is_restored_and_saved) {
    const char *path = scratch_file("offered.json", MINE);
    leave_work("offered", path);
    WindowDriver driver = start("offered");
    assert_shows(&driver, "offered.json");
    driver_key(&driver, SDLK_ESCAPE);
    driver_close(&driver);

    driver = start("offered");
    driver_focus(&driver, "Restore");
    driver_key(&driver, SDLK_RETURN);
    assert_setting(&driver, "seed", "5");
    assert_shows(&driver, "not saved");
    assert_string_equal(file_text(path), MINE);
    driver_close(&driver);

    driver = start("offered");
    CLICK(&driver, "Restore", "Undo");
    assert_setting(&driver, "seed", "");
    assert_int_equal(files_in(&driver), 0);
    CLICK(&driver, "Redo");
    assert_int_equal(files_in(&driver), 2);
    CLICK(&driver, "Save");
    assert_contains(file_text(path), "\"seed\": 5");
    assert_int_equal(files_in(&driver), 0);
    driver_close(&driver);
}

TEST(a_file_that_has_changed_since_is_replaced_only_when_told) {
    const char *path = scratch_file("changed.json", MINE);
    leave_work("changed", path);
    static const char NEWER[] = "{\"format\": 1, \"scenario\": {\"seed\": 9}}";
    scratch_file("changed.json", NEWER);
    WindowDriver driver = start("changed");
    assert_shows(&driver, "has been changed or removed");
    CLICK(&driver, "Restore");
    app_reload_file(driver.app);
    assert_setting(&driver, "seed", "5");
    CLICK(&driver, "Save");
    assert_shows(&driver, "Replace the file?");
    assert_string_equal(file_text(path), NEWER);
    CLICK(&driver, "Replace");
    assert_contains(file_text(path), "\"seed\": 5");
    driver_close(&driver);
}

TEST(discarding_removes_the_copy_unless_the_work_stays_open) {
    WindowDriver driver = start_editing("discarded", NULL);
    driver_drop(&driver, scratch_file("broken.json", "{"));
    CLICK(&driver, "Discard", "Close");
    assert_int_equal(files_in(&driver), 2);
    CLICK(&driver, "Course", "Discard");
    assert_int_equal(files_in(&driver), 0);
    CLICK(&driver, "Sandbox", "seed", "5");
    driver_chord(&driver, KMOD_CTRL, SDLK_q);
    CLICK(&driver, "Discard");
    assert_int_equal(files_in(&driver), 0);
    driver_close(&driver);
}

TEST(work_in_a_sandbox_opened_from_a_lesson_is_kept) {
    WindowDriver driver = driver_open(scratch_path("from-lesson"), 1024, 640);
    driver_drop(&driver, "tests/window/lesson.json");
    driver_wait(&driver);
    CLICK(&driver, "More", "Open this moment in the sandbox", "seed", "5");
    driver_close(&driver);
    driver = start("from-lesson");
    assert_shows(&driver, "A lesson for the tests");
    CLICK(&driver, "Restore");
    assert_setting(&driver, "seed", "5");
    CLICK(&driver, "Course");
    assert_shows(&driver, "Save your work?");
    driver_close(&driver);
}

TEST(every_copy_is_offered_and_a_damaged_one_is_kept) {
    leave_work("several", NULL);
    leave_work("several", scratch_file("several.json", MINE));
    const char *damaged = scratch_file("several/recovery/9.json", "{\"format\": 1, \"less");
    WindowDriver driver = start("several");
    assert_shows(&driver, "A damaged copy");
    assert_shows(&driver, "Mine");
    CLICK(&driver, "Restore", "File", "Recover unsaved work…");
    assert_setting(&driver, "queues.orders.name", "\"orders\"");
    assert_int_equal(driver.app->recovery.leftovers.list.count, 2);
    CLICK(&driver, "Restore");
    assert_shows(&driver, "Save your work?");
    CLICK(&driver, "Cancel", "File", "Recover unsaved work…");
    const SDL_Point discard = driver_centre(&driver, "Discard");
    driver_click_at(&driver, discard);
    driver_click_at(&driver, discard);
    assert_shows(&driver, "Discarded");
    assert_int_equal(files_in(&driver), 4);
    assert_int_equal(path_kind(damaged), PATH_FILE);
    driver_close(&driver);
}

TEST(work_that_another_window_holds_is_not_offered_or_removed) {
    leave_work("shared", NULL);
    RecoveredWorkList other = {0};
    recovered_work_list_find(&other, scratch_path("shared"));
    WindowDriver driver = start("shared");
    CLICK(&driver, "Restore");
    Problems problems = {0};
    assert_false(recovered_work_discard(&other.list.items[0], &problems));
    assert_contains(problems_first(&problems), "Another acklab window");
    problems_free(&problems);
    recovered_work_list_find(&other, scratch_path("shared"));
    assert_int_equal(other.list.count, 0);
    recovered_work_list_free(&other);
    driver_close(&driver);
}

TEST(a_data_folder_that_cannot_be_written_is_reported_once) {
    scratch_file("a-file", "");
    WindowDriver driver = start_editing("a-file/data", NULL);
    while (app_working(driver.app)) {
        driver_pass(&driver, 0);
    }
    assert_shows(&driver, "cannot keep a recovery copy");
    driver_wait(&driver);
    CLICK(&driver, "Edit worker", "prefetch", "5");
    while (app_working(driver.app)) {
        driver_pass(&driver, 0);
    }
    assert_hides(&driver, "cannot keep a recovery copy");
    driver_close(&driver);
}

TEST(a_save_with_no_edit_writes_nothing) {
    const char *path = scratch_file("untouched.json", MINE);
    const uint64_t stamp = file_stamp(path);
    WindowDriver driver = driver_with(path);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    assert_shows(&driver, "no changes to save");
    CLICK(&driver, "seed", "5", "Undo", "Save");
    save_as(&driver, path);
    assert_false(overlay_is_open(&driver.app->overlay));
    assert_int_equal(file_stamp(path), stamp);
    assert_string_equal(file_text(path), MINE);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_offered_until_it_is_restored_and_saved),
        cmocka_unit_test(a_file_that_has_changed_since_is_replaced_only_when_told),
        cmocka_unit_test(discarding_removes_the_copy_unless_the_work_stays_open),
        cmocka_unit_test(work_in_a_sandbox_opened_from_a_lesson_is_kept),
        cmocka_unit_test(every_copy_is_offered_and_a_damaged_one_is_kept),
        cmocka_unit_test(work_that_another_window_holds_is_not_offered_or_removed),
        cmocka_unit_test(a_data_folder_that_cannot_be_written_is_reported_once),
        cmocka_unit_test(a_save_with_no_edit_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

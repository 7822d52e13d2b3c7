/* The window as another platform would use it: this program has its own file dialog, and calls the
 * step function in place of the desktop's loop. */
#include "platform/file.h"
#include "platform/file_dialog.h"
#include "window/sandbox_helpers.h"

static struct {
    FilePurpose purpose;
    FileChosen *chosen;
    void *context;
} dialog;

void file_dialog_open(FilePurpose purpose, const char *suggested_path, FileChosen *chosen,
                      void *context) {
    assert_true(*suggested_path);
    dialog.purpose = purpose;
    dialog.chosen = chosen;
    dialog.context = context;
}

const char *file_dialog_typed_path(Arena *arena, const char *typed) {
    return arena_string(arena, typed);
}

static void choose(WindowDriver *driver, FilePurpose purpose, const char *path) {
    assert_int_equal(dialog.purpose, purpose);
    dialog.purpose = FILE_NOT_WANTED;
    dialog.chosen(dialog.context, path);
    driver_key(driver, SDLK_LSHIFT);
    assert_false(overlay_is_open(&driver->app->overlay));
}

TEST(a_file_dialog_saves_opens_and_cancels) {
    const char *path = scratch_path("chosen.json");
    WindowDriver driver = open_sandbox();
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    choose(&driver, FILE_TO_SAVE, NULL);
    assert_int_equal(path_kind(path), PATH_MISSING);
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    choose(&driver, FILE_TO_SAVE, path);
    assert_int_equal(path_kind(path), PATH_FILE);

    driver_click(&driver, "Course");
    assert_false(shows_sandbox(&driver));
    driver_chord(&driver, KMOD_CTRL, SDLK_o);
    choose(&driver, FILE_TO_OPEN, path);
    assert_true(shows_sandbox(&driver));
    assert_shows(&driver, "chosen.json");
    driver_close(&driver);
}

TEST(each_step_says_when_the_next_is_wanted) {
    WindowDriver driver = open_sandbox();
    driver_wait(&driver);
    assert_int_equal(app_window_step(&driver.window), LOOP_IDLE);
    driver_key(&driver, SDLK_SPACE);
    assert_int_equal(app_window_step(&driver.window), LOOP_NEXT_FRAME);
    driver_chord(&driver, KMOD_CTRL, SDLK_q);
    assert_int_equal(app_window_step(&driver.window), LOOP_QUIT);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_dialog_saves_opens_and_cancels),
        cmocka_unit_test(each_step_says_when_the_next_is_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

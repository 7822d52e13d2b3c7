/* What a trainer does in the window: browsing folders, exporting, and importing one queue. */
#include "platform/file.h"
#include "window/sandbox_helpers.h"

#define LESSON "tests/window/lesson.json"

static const char *folder(const char *name) {
    assert_true(folder_create(scratch_path(name), NULL));
    return scratch_path(name);
}

static void export_to(WindowDriver *driver, const char *name) {
    driver_key(driver, SDLK_RETURN);
    answer_prompt(driver, scratch_path(name));
    driver_wait(driver);
}

TEST(open_and_save_browse_folders) {
    folder("browse");
    folder("browse/week one");
    scratch_file("browse/notes.txt", "");
    WindowDriver driver = open_sandbox();
    driver_chord(&driver, KMOD_CTRL, SDLK_s);
    driver_chord(&driver, KMOD_CTRL, SDLK_a);
    driver_type(&driver, scratch_path("browse/mine"));
    assert_hides(&driver, "notes.txt");
    CLICK(&driver, "week one");
    driver_key(&driver, SDLK_RETURN);
    assert_contains(file_text(scratch_path("browse/week one/mine.json")), "\"scenario\"");

    driver_click(&driver, "Course");
    driver_chord(&driver, KMOD_CTRL, SDLK_o);
    CLICK(&driver, "Up");
    assert_null(driver_find(&driver, "mine.json"));
    CLICK(&driver, "week one", "mine.json");
    assert_true(shows_sandbox(&driver));
    driver_close(&driver);
}

TEST(the_window_saves_a_diagram_and_asks_before_it_replaces_a_file) {
    WindowDriver driver = driver_with(LESSON);
    driver_key(&driver, SDLK_END);
    driver_chord(&driver, KMOD_CTRL, SDLK_e);
    CLICK(&driver, "Mermaid text");
    scratch_file("run.mmd", "old");
    export_to(&driver, "run");
    assert_shows(&driver, "run.mmd already exists");
    assert_string_equal(file_text(scratch_path("run.mmd")), "old");
    CLICK(&driver, "Replace");
    driver_wait(&driver);
    assert_contains(file_text(scratch_path("run.mmd")), "sequenceDiagram");
    driver_close(&driver);
}

TEST(the_window_saves_an_animation_and_can_cancel_it) {
    WindowDriver driver = driver_with(LESSON);
    driver_chord(&driver, KMOD_CTRL, SDLK_e);
    CLICK(&driver, "An animation (GIF)");
    app_act(driver.app, action_of(ACTION_ASK_EXPORT_PATH, 0));
    textbox_set(&driver.app->overlay.answer, scratch_path("cancelled"));
    app_act(driver.app, driver.app->overlay.accept);
    app_tick(driver.app, 0);
    assert_true(app_working(driver.app));
    driver_key(&driver, SDLK_ESCAPE);
    driver_wait(&driver);
    assert_int_equal(path_kind(scratch_path("cancelled.gif")), PATH_MISSING);

    driver_chord(&driver, KMOD_CTRL, SDLK_e);
    export_to(&driver, "whole");
    assert_contains(file_text(scratch_path("whole.gif")), "GIF89a");
    driver_close(&driver);
}

TEST(exporting_every_page_changes_neither_the_page_nor_the_progress) {
    WindowDriver driver = driver_with(LESSON);
    driver_chord(&driver, KMOD_CTRL, SDLK_e);
    CLICK(&driver, "Every page");
    export_to(&driver, "page.png");
    assert_contains(file_text(scratch_path("page-1.png")), "PNG");
    assert_contains(file_text(scratch_path("page-5.png")), "PNG");
    assert_int_equal(app_session(driver.app)->playback.player_view->page_index, 0);
    assert_int_equal(progress_entries(driver.app->progress).count, 0);

    app_act(driver.app, action_of(ACTION_OPEN_PAGE, 1));
    driver_chord(&driver, KMOD_CTRL, SDLK_e);
    assert_shows(&driver, "Answer the question first");
    driver_close(&driver);
}

static SDL_Point centre_of(const WindowDriver *driver, SelectionKind kind, const char *name) {
    ARRAY_EACH (const Region, region, &driver->app->ui.regions) {
        if (region->action.verb == ACTION_SELECT && selection_of(region->action).kind == kind &&
            region->label && strstr(region->label, name) && !SDL_RectEmpty(&region->visible)) {
            return (SDL_Point){region->visible.x + region->visible.w / 2, region->visible.y + 8};
        }
    }
    fail_msg("%s is not in view", name);
    return (SDL_Point){0};
}

TEST(an_import_is_narrowed_to_one_queue_and_a_drag_binds_it) {
    WindowDriver driver = driver_with("tests/scenario/definitions.json");
    CLICK(&driver, "Import only one queue…", "orders");
    driver_key(&driver, SDLK_ESCAPE);
    assert_setting(&driver, "queues.parked.name", "\"parked\"");
    assert_setting(&driver, "queues.invoices.name", "");
    assert_setting(&driver, "bindings.3", "");
    driver_drag(&driver, centre_of(&driver, SELECT_EXCHANGE, "events"),
                centre_of(&driver, SELECT_QUEUE, "parked"));
    assert_setting(&driver, "bindings.3.source", "\"events\"");
    assert_setting(&driver, "bindings.3.destination", "\"parked\"");
    driver_close(&driver);
}

TEST(a_learner_gives_a_name_and_exports_their_progress) {
    WindowDriver driver = driver_open(folder("data"), 1440, 900);
    driver_drop(&driver, LESSON);
    driver_key(&driver, SDLK_END);
    CLICK(&driver, "Course", "Progress", "Give your name…");
    answer_prompt(&driver, "Ada L.");
    CLICK(&driver, "Export progress…");
    assert_shows(&driver, "progress-Ada-L-.json");
    answer_prompt(&driver, scratch_path("handed-in"));
    assert_contains(file_text(scratch_path("handed-in.json")), "\"Ada L.\"");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_and_save_browse_folders),
        cmocka_unit_test(the_window_saves_a_diagram_and_asks_before_it_replaces_a_file),
        cmocka_unit_test(the_window_saves_an_animation_and_can_cancel_it),
        cmocka_unit_test(exporting_every_page_changes_neither_the_page_nor_the_progress),
        cmocka_unit_test(an_import_is_narrowed_to_one_queue_and_a_drag_binds_it),
        cmocka_unit_test(a_learner_gives_a_name_and_exports_their_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "window/sandbox_helpers.h"

#include "platform/file.h"
#include "scenario/reader/read.h"
#include "window/editor/background_work.h"

WindowDriver open_sandbox(void) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_click(&driver, "Sandbox");
    return driver;
}

bool shows_sandbox(const WindowDriver *driver) {
    return shown_session(driver->app)->playback.purpose == PLAYBACK_PREVIEW;
}

void click_all(WindowDriver *driver, const char *const *labels) {
    for (; *labels; labels++) {
        driver_click(driver, *labels);
    }
}

void answer_prompt(WindowDriver *driver, const char *text) {
    driver_chord(driver, KMOD_CTRL, SDLK_a);
    driver_key(driver, SDLK_BACKSPACE);
    driver_type(driver, text);
    driver_key(driver, SDLK_RETURN);
}

void run_to(WindowDriver *driver, const char *time) {
    driver_key(driver, SDLK_u);
    answer_prompt(driver, time);
    driver_wait(driver);
}

double final_metric(WindowDriver *driver, const char *path) {
    driver_key(driver, SDLK_END);
    driver_wait(driver);
    return driver_metric(driver, path);
}

void save_as(WindowDriver *driver, const char *path) {
    driver_chord(driver, KMOD_CTRL | KMOD_SHIFT, SDLK_s);
    answer_prompt(driver, path);
}

void assert_setting(const WindowDriver *driver, const char *path, const char *json) {
    const Json *value = scenario_get(document_scenario(&driver->app->editor->document), path);
    Text text = {0};
    if (value) {
        json_print_line(value, &text);
    }
    assert_string_equal(text_string(&text), json);
    array_free(&text);
}

const char *file_text(const char *path) {
    static Text text;
    text_clear(&text);
    assert_true(file_read(path, MAX_FILE_BYTES, &text, NULL));
    return text_string(&text);
}

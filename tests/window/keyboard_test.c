/* Keyboard layouts and input methods. The events are those that SDL sends for each layout. */
#include "base/memory.h"
#include "window/common/shortcuts.h"
#include "window/driver.h"

static const char LESSON[] = SOURCE_DIR "/tests/window/lesson.json";

typedef struct {
    SDL_Keysym key;
    const char *text;
} KeyPress;

static void send_text(WindowDriver *driver, Uint32 type, const char *text) {
    SDL_Event event = {.type = type};
    SDL_strlcpy(type == SDL_TEXTINPUT ? event.text.text : event.edit.text, text,
                sizeof event.text.text);
    driver_send(driver, event);
}

static void press(WindowDriver *driver, KeyPress press) {
    driver_send(driver, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = press.key}});
    if (press.text) {
        send_text(driver, SDL_TEXTINPUT, press.text);
    }
    driver_send(driver, (SDL_Event){.key = {.type = SDL_KEYUP, .keysym = press.key}});
}

/* The picture after one key press, in the middle of a run. */
static uint64_t picture_after(KeyPress key) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    driver_drop(&driver, LESSON);
    driver_key(&driver, SDLK_RIGHT);
    driver_wait(&driver);
    press(&driver, key);
    driver_wait(&driver);
    const uint64_t hash = driver_pixel_hash(&driver);
    driver_close(&driver);
    return hash;
}

static void assert_all_do_the_same(const KeyPress *keys, size_t count) {
    const uint64_t expected = picture_after(keys[0]);
    assert_int_not_equal(expected, picture_after((KeyPress){0}));
    for (size_t i = 1; i < count; i++) {
        assert_int_equal(picture_after(keys[i]), expected);
    }
}

TEST(a_bracket_zooms_the_stage_once_on_every_layout) {
    const KeyPress keys[] = {
        {{.sym = ']'}, NULL},
        {{SDL_SCANCODE_RIGHTBRACKET, ']', .mod = KMOD_NONE}, "]"},   /* US */
        {{SDL_SCANCODE_9, '9', .mod = KMOD_RALT}, "]"},              /* German */
        {{SDL_SCANCODE_MINUS, ')', .mod = KMOD_MODE}, "]"},          /* French */
        {{SDL_SCANCODE_RIGHTBRACKET, 0x44a, .mod = KMOD_NONE}, "ъ"}, /* Russian */
    };
    assert_all_do_the_same(keys, COUNT_OF(keys));
}

TEST(a_full_stop_steps_one_frame_on_every_layout) {
    const KeyPress keys[] = {
        {{.sym = '.'}, NULL},
        {{SDL_SCANCODE_PERIOD, '.', .mod = KMOD_NONE}, "."},  /* US */
        {{SDL_SCANCODE_COMMA, ';', .mod = KMOD_LSHIFT}, "."}, /* French */
        {{SDL_SCANCODE_SLASH, '.', .mod = KMOD_NONE}, "."},   /* Russian */
    };
    assert_all_do_the_same(keys, COUNT_OF(keys));
}

TEST(a_question_mark_lists_the_keys_on_every_layout) {
    const KeyPress keys[] = {
        {{.sym = SDLK_F1}, NULL},
        {{SDL_SCANCODE_M, ',', .mod = KMOD_LSHIFT}, "?"}, /* French */
        {{SDL_SCANCODE_7, '7', .mod = KMOD_LSHIFT}, "?"}, /* Russian */
    };
    assert_all_do_the_same(keys, COUNT_OF(keys));
}

TEST(a_latin_letter_counts_wherever_it_is_and_another_letter_by_its_place) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    assert_int_equal(shortcut_key((SDL_Keysym){SDL_SCANCODE_Y, .sym = 'z'}).sym, 'z');
    assert_int_equal(shortcut_key((SDL_Keysym){SDL_SCANCODE_Q, .sym = '\''}).sym, '\'');
    assert_int_equal(shortcut_key((SDL_Keysym){SDL_SCANCODE_S, .sym = 0x44b}).sym, 's');
    assert_int_equal(shortcut_key((SDL_Keysym){SDL_SCANCODE_2, .sym = 0xe9}).sym, '2');
    driver_close(&driver);
}

TEST(the_letter_that_opens_a_prompt_is_not_typed_into_it) {
    WindowDriver driver = driver_with(LESSON);
    const KeyPress russian_u = {{SDL_SCANCODE_U, 0x433, .mod = KMOD_NONE}, "г"};
    press(&driver, russian_u);
    assert_int_equal(driver.app->overlay.dialog, DIALOG_PROMPT);
    assert_lacks(overlay_answer(&driver.app->overlay), "г");
    press(&driver, russian_u);
    assert_string_equal(overlay_answer(&driver.app->overlay), "г");
    driver_close(&driver);
}

TEST(a_composition_is_shown_but_is_not_text_until_it_is_committed) {
    WindowDriver driver = driver_open(NULL, 1024, 640);
    const Overlay *overlay = &driver.app->overlay;
    driver_chord(&driver, KMOD_CTRL, SDLK_o);
    textbox_set(&driver.app->overlay.answer, "a.json");
    driver_key(&driver, SDLK_HOME);
    send_text(&driver, SDL_TEXTEDITING, "にほん");
    assert_shows(&driver, "にほんa.json");
    assert_string_equal(overlay_answer(overlay), "a.json");
    driver_key(&driver, SDLK_RETURN);
    assert_int_equal(overlay->error.count, 0);

    send_text(&driver, SDL_TEXTINPUT, "日本");
    assert_string_equal(overlay_answer(overlay), "日本a.json");
    assert_hides(&driver, "にほん");
    send_text(&driver, SDL_TEXTEDITING, "ご");
    driver_key(&driver, SDLK_ESCAPE);
    assert_shows(&driver, "日本a.json");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bracket_zooms_the_stage_once_on_every_layout),
        cmocka_unit_test(a_full_stop_steps_one_frame_on_every_layout),
        cmocka_unit_test(a_question_mark_lists_the_keys_on_every_layout),
        cmocka_unit_test(a_latin_letter_counts_wherever_it_is_and_another_letter_by_its_place),
        cmocka_unit_test(the_letter_that_opens_a_prompt_is_not_typed_into_it),
        cmocka_unit_test(a_composition_is_shown_but_is_not_text_until_it_is_committed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

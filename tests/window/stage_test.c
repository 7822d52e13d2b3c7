/* What the stage shows of a page: its details, its action and its callout. */
#include "window/driver.h"

#define STAGE_LESSON "tests/window/stage.json"

static void finish_first_page(WindowDriver *driver) {
    driver_key(driver, SDLK_RETURN);
    driver_wait(driver);
}

TEST(a_word_appears_only_when_the_page_has_its_detail) {
    static const char *const WORDS[] = {"Prefetch: 1 of 1", "tag 1", "channel", "charge()",
                                        "Card charges"};
    WindowDriver driver = driver_with(STAGE_LESSON);
    finish_first_page(&driver);
    assert_shows(&driver, "Holds 1 payment");
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        assert_hides(&driver, WORDS[i]);
    }
    driver_key(&driver, SDLK_RETURN);
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        assert_shows(&driver, WORDS[i]);
    }
    driver_close(&driver);
}

TEST(the_action_stands_under_its_part_and_leads_to_the_callout) {
    WindowDriver driver = driver_with(STAGE_LESSON);
    finish_first_page(&driver);
    const SDL_Rect before = driver_find(&driver, "worker")->box;
    driver_key(&driver, SDLK_RETURN);
    const SDL_Rect worker = driver_find(&driver, "worker")->box;
    assert_int_equal(worker.x, before.x);

    const SDL_Rect button = ui_find(&driver.app->ui, action_of(ACTION_GO_ON, 1))->box;
    assert_in_range(button.y - (worker.y + worker.h), 1, 30);
    assert_in_range(button.x + button.w / 2, worker.x, worker.x + worker.w);
    assert_hides(&driver, "One charge too many");
    driver_click_at(&driver, (SDL_Point){button.x + button.w / 2, button.y + button.h / 2});
    driver_wait(&driver);
    assert_shows(&driver, "One charge too many");
    assert_shows(&driver, "2nd delivery");
    assert_shows(&driver, "twice");
    assert_shows(&driver, "Payments 2 and 3");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_word_appears_only_when_the_page_has_its_detail),
        cmocka_unit_test(the_action_stands_under_its_part_and_leads_to_the_callout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

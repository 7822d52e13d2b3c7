/* "Try to break it". */
#include "window/editor/background_work.h"
#include "window/sandbox_helpers.h"

#define WORKER(handler)                                                                            \
    "\"queues\": [{\"name\": \"jobs\"}], \"consumers\": [{\"name\": \"worker\", \"queue\": "       \
    "\"jobs\", \"prefetch\": 1, \"restart_after\": \"2s\", \"reconnect_after\": \"1s\", "          \
    "\"handler\": " handler "}],"
#define SHOP(count)                                                                                \
    "\"publishers\": [{\"name\": \"shop\", \"routing_key\": \"jobs\", \"count\": " #count "}]"
#define CHARGE "[{\"work\": \"100ms\"}, {\"effect\": \"charge\"}, {\"work\": \"100ms\"}, \"ack\"]"

/* It accepts a second charge, and asks only about crashes. */
static const char AT_LEAST_ONCE[] =
    "{\"format\": 1, \"expect\": {\"effects.charge.missing\": 0},"
    "\"search\": {\"kinds\": [\"crash\"], \"targets\": [\"worker\"]},"
    "\"scenario\": {" WORKER(CHARGE) SHOP(2) "}}";

static const char SHORT_RUN[] = "{\"format\": 1, \"search\": {\"targets\": [\"worker\"]},"
                                "\"scenario\": {\"duration\": \"1s\"," WORKER(CHARGE) SHOP(2) "}}";

static WindowDriver searched(const char *lesson) {
    WindowDriver driver = driver_with(scratch_file("break.json", lesson));
    driver_click(&driver, "Try to break it");
    driver_wait(&driver);
    return driver;
}

static const char *result_of(const WindowDriver *driver, const char *label) {
    ARRAY_EACH (const BreakRow, row, &driver->app->editor->search.rows) {
        if (strcmp(row->summary.label, label) == 0) {
            assert_shows(driver, label);
            assert_shows(driver, row->summary.result);
            return row->summary.result;
        }
    }
    return "";
}

TEST(the_default_sandbox_is_searched_by_keyboard_alone) {
    WindowDriver driver = open_sandbox();
    driver_chord(&driver, KMOD_SHIFT, SDLK_b);
    driver_wait(&driver);
    assert_shows(&driver, "The goal fails in");
    assert_string_equal(result_of(&driver, "Client crash"), "twice");
    assert_string_equal(result_of(&driver, "Graceful stop"), "ok");
    assert_shows(&driver, "before the ack");
    assert_shows(&driver, "Fix: ");
    assert_shows(&driver, "were not tried");
    driver_focus(&driver, "Client crash");
    driver_key(&driver, SDLK_RETURN);
    assert_setting(&driver, "faults.1.do", "\"crash\"");
    assert_true(final_metric(&driver, "effects.ship.duplicated") > 0);
    driver_close(&driver);
}

TEST(a_failing_run_goes_on_the_stage_and_one_undo_takes_it_back) {
    WindowDriver driver = searched(SHORT_RUN);
    CLICK(&driver, "Lost connection", "Client crash");
    assert_setting(&driver, "faults.1.do", "\"crash\"");
    assert_setting(&driver, "faults.2.do", "");
    assert_true(final_metric(&driver, "effects.charge.duplicated") == 1);
    assert_true(driver_now_us(&driver) > 2 * SECOND);
    assert_shows(&driver, "The stage shows the marked run");
    CLICK(&driver, "Undo");
    assert_false(document_edited(&driver.app->editor->document));
    assert_string_equal(result_of(&driver, "Client crash"), "twice");
    driver_close(&driver);
}

TEST(the_next_search_leaves_out_the_fault_that_was_watched) {
    WindowDriver driver = searched(SHORT_RUN);
    CLICK(&driver, "Client crash", "Build", "Edit worker", "prefetch", "5", "Try to break it");
    assert_setting(&driver, "faults", "");
    assert_setting(&driver, "duration", "\"1s\"");
    assert_setting(&driver, "consumers.worker.prefetch", "5");
    driver_close(&driver);
}

TEST(it_uses_the_files_goal_and_plan_and_an_edit_hides_the_result) {
    WindowDriver driver = searched(AT_LEAST_ONCE);
    assert_shows(&driver, "The goal holds in");
    assert_string_equal(result_of(&driver, "Client crash"), "ok");
    assert_int_equal(driver.app->editor->search.rows.count, 1);
    CLICK(&driver, "Build", "seed", "5", "Search");
    assert_shows(&driver, "no longer applies");
    assert_hides(&driver, "The goal holds in");
    assert_hides(&driver, "Client crash");
    CLICK(&driver, "Undo");
    assert_shows(&driver, "The goal holds in");
    driver_close(&driver);
}

TEST(a_long_search_shows_progress_and_stops_on_cancel_or_an_edit) {
    WindowDriver driver = driver_with(scratch_file(
        "long.json", "{\"format\": 1, \"scenario\": {" WORKER(CHARGE) SHOP(2000) "}}"));
    CLICK(&driver, "Try to break it");
    assert_shows(&driver, "Searching:");
    CLICK(&driver, "Cancel");
    assert_false(editor_working(driver.app->editor));
    CLICK(&driver, "Try to break it", "Build", "seed", "5", "Search");
    assert_false(editor_working(driver.app->editor));
    assert_shows(&driver, "no longer applies");
    driver_close(&driver);
}

TEST(a_scenario_that_fails_by_itself_or_has_no_goal_says_so) {
    WindowDriver driver = searched("{\"format\": 1, \"scenario\": {" WORKER(
        "[\"ack\", \"throw\", {\"effect\": \"charge\"}]") SHOP(2) "}}");
    assert_contains(result_of(&driver, "No fault added"), "lost");
    driver_close(&driver);
    driver = searched("{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"jobs\"}]}}");
    assert_shows(&driver, "no goal to test");
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_sandbox_is_searched_by_keyboard_alone),
        cmocka_unit_test(a_failing_run_goes_on_the_stage_and_one_undo_takes_it_back),
        cmocka_unit_test(the_next_search_leaves_out_the_fault_that_was_watched),
        cmocka_unit_test(it_uses_the_files_goal_and_plan_and_an_edit_hides_the_result),
        cmocka_unit_test(a_long_search_shows_progress_and_stops_on_cancel_or_an_edit),
        cmocka_unit_test(a_scenario_that_fails_by_itself_or_has_no_goal_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

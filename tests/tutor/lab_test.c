/* The labs in the model, and their progress. tests/clients/labs.py runs their real programs. */
#include "testing.h"
#include "tutor/labs/lab.h"

enum {
    DAY_S = 86400
};

static int load_labs(void **state) {
    static Labs labs;
    Problems problems = {0};
    labs_load(&labs, SOURCE_DIR, &problems);
    *state = &labs;
    return problems.errors == 0 && labs.list.count >= 5 ? 0 : -1;
}

static int free_labs(void **state) {
    labs_free(*state);
    return 0;
}

static Verdict verdict_of(const Lesson *test) {
    if (test->problems.list.count > 0) {
        fail_msg("%s", test->problems.list.items->message);
    }
    FaultSearch *search = search_new(test->scenario, test->expect, &test->search);
    while (!search_run_some(search, &(Budget){1000000})) {
    }
    const Verdict verdict = search_results(search).verdict;
    search_free(search);
    return verdict;
}

static void each_starter_fails_and_each_solution_holds(void **state) {
    const Labs *labs = *state;
    Arena arena = {0};
    ARRAY_EACH (const Lab, lab, &labs->list) {
        Lesson *starter = lab_open_test(&arena, lab, true);
        Lesson *solution = lab_open_test(&arena, lab, false);
        print_message("%s\n", lab->id);
        assert_int_equal(verdict_of(starter), VERDICT_FAILS);
        assert_int_equal(verdict_of(solution), VERDICT_HOLDS);
        lesson_free(starter);
        lesson_free(solution);
    }
    arena_free(&arena);
}

static void each_lab_follows_a_bundled_lesson(void **state) {
    const Labs *labs = *state;
    Arena arena = {0};
    ARRAY_EACH (const Lab, lab, &labs->list) {
        Lesson *lesson =
            lesson_load(arena_format(&arena, SOURCE_DIR "/lessons/%s.json", lab->lesson), NULL);
        assert_true(lesson_usable(lesson));
        assert_ptr_equal(lab_after(labs, lesson), lab);
        lesson_free(lesson);
    }
    arena_free(&arena);
}

static void a_pass_after_the_solution_counts_on_a_later_day(void **state) {
    const Labs *labs = *state;
    const Lab *lab = lab_find(labs, "poison-loop");
    Progress *progress = progress_open(NULL);
    progress_set_now(progress, (time_t)20000 * DAY_S);
    assert_int_equal(lab_record(progress, lab, PAGE_SHOWN), PAGE_SHOWN);
    assert_int_equal(lab_record(progress, lab, PAGE_RIGHT), PAGE_SHOWN);
    progress_set_now(progress, (time_t)20001 * DAY_S);
    assert_int_equal(lab_record(progress, lab, PAGE_RIGHT), PAGE_RIGHT);
    assert_int_equal(lab_record(progress, lab, PAGE_SHOWN), PAGE_RIGHT);
    assert_int_equal(lab_state(progress, lab_find(labs, "forgotten-ack")), PAGE_NEW);
    progress_free(progress);
}

static void a_pass_is_saved_in_format_1_and_an_open_window_sees_it(void **state) {
    const Lab *lab = lab_find(*state, "poison-loop");
    const char *folder = scratch_path("data");
    const char *path = scratch_path("data/progress.json");
    Progress *window = progress_open(folder);
    Progress *terminal = progress_open(folder);
    assert_false(progress_reload(window));
    lab_record(terminal, lab, PAGE_RIGHT);
    assert_true(progress_reload(window));
    assert_int_equal(lab_state(window, lab), PAGE_RIGHT);
    Arena arena = {0};
    Problems problems = {0};
    const Json *file = json_load(&(JsonReader){&arena, &problems, NULL}, path);
    assert_int_equal(json_get(file, "format")->number, 1);
    arena_free(&arena);
    progress_free(window);
    progress_free(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_starter_fails_and_each_solution_holds),
        cmocka_unit_test(each_lab_follows_a_bundled_lesson),
        cmocka_unit_test(a_pass_after_the_solution_counts_on_a_later_day),
        cmocka_unit_test(a_pass_is_saved_in_format_1_and_an_open_window_sees_it),
    };
    return cmocka_run_group_tests(tests, load_labs, free_labs);
}

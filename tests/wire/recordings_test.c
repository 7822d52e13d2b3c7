/* Every recording of a real broker, played on the model step for step. */
#include "platform/file.h"
#include "testing.h"
#include "wire/testcase.h"

static uint32_t count_differences(const Testcases *testcases) {
    uint32_t differences = 0;
    ARRAY_EACH (const Testcase, testcase, testcases) {
        Arena arena = {0};
        ContentStore *contents = content_store_new();
        const Json *recorded = json_get(testcase->json, "steps");
        const Json played = testcase_play(testcase, MINUTE, contents, &arena);
        const uint32_t step = first_difference(recorded, &played);
        if (step != NO_INDEX) {
            Text report = {0};
            difference_describe(testcase, step, recorded, &played, &report);
            print_error("%s: %s", version_name(testcase->script.version), text_string(&report));
            array_free(&report);
            differences++;
        }
        content_store_free(contents);
        arena_free(&arena);
    }
    return differences;
}

TEST(every_recording_matches) {
    Arena arena = {0};
    Paths paths;
    assert_true(folder_list(&arena, "tests/recordings", &paths, NULL));
    assert_true(paths.count >= VERSION_COUNT);
    ARRAY_EACH (const char *const, path, &paths) {
        Problems problems = {0};
        Testcases testcases = {0};
        assert_true(testcases_load(&(JsonReader){&arena, &problems, NULL}, *path, VERSION_COUNT,
                                   &testcases));
        assert_true(testcases.count > 0);
        assert_int_equal(count_differences(&testcases), 0);
        array_free(&testcases);
        problems_free(&problems);
    }
    arena_free(&arena);
}

static uint32_t step_that_differs(const char *recording) {
    Arena arena = {0};
    Problems problems = {0};
    const JsonReader reader = {&arena, &problems, NULL};
    Testcase testcase;
    assert_true(
        testcase_read(&reader, json_parse(&reader, "script", recording), VERSION_4_2, &testcase));
    ContentStore *contents = content_store_new();
    const Json played = testcase_play(&testcase, MINUTE, contents, &arena);
    const uint32_t step = first_difference(json_get(testcase.json, "steps"), &played);
    content_store_free(contents);
    problems_free(&problems);
    arena_free(&arena);
    return step;
}

#define DECLARED(result)                                                                           \
    "{\"steps\": [{\"op\": \"queue.declare\", \"ch\": \"p\", \"queue\": \"q\", " result "}]}"

TEST(the_comparison_sees_each_kind_of_difference) {
    assert_int_equal(
        step_that_differs(DECLARED("\"frames\": {}, \"queues\": {\"q\": {\"ready\": 0}}")),
        NO_INDEX);
    assert_int_equal(
        step_that_differs(DECLARED("\"frames\": {}, \"queues\": {\"q\": {\"ready\": 1}}")), 0);
    assert_int_equal(step_that_differs(DECLARED("\"frames\": {}, \"queues\": {}")), 0);
    assert_int_equal(
        step_that_differs(DECLARED("\"frames\": {\"p\": [{}]}, \"queues\": {\"q\": {}}")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recording_matches),
        cmocka_unit_test(the_comparison_sees_each_kind_of_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

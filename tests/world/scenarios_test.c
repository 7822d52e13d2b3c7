/* The scenario files with known results. */
#include "platform/file.h"
#include "world/support/fixture.h"

TEST(every_file_meets_its_expect) {
    Arena arena = {0};
    Paths paths;
    assert_true(folder_list(&arena, "tests/scenarios", &paths, NULL));
    assert_true(paths.count >= 9);
    ARRAY_EACH (const char *const, path, &paths) {
        const char *expect = NULL;
        WorldFixture *fixture = fixture_for_file(*path, &expect);
        fixture_run(fixture);
        fixture_expect(fixture, expect);
        fixture_free(fixture);
    }
    arena_free(&arena);
}

TEST(an_ack_timeout_waits_for_the_one_minute_check) {
    const char *expect = NULL;
    WorldFixture *fixture = fixture_for_file("tests/scenarios/ack-timeout.json", &expect);
    fixture_run_until(fixture, MINUTE);
    fixture_expect(fixture, "{'consumers.worker1.unacked': 1, 'consumers.worker2.delivered': 0}");
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_meets_its_expect),
        cmocka_unit_test(an_ack_timeout_waits_for_the_one_minute_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

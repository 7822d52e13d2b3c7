/* The recording of a real program: it plays with no program, and a damaged one does no harm. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "cli/shell.h"
#include "platform/file.h"

/* A pika worker that crashed between its charge and its ack. */
#define RECORDING "tests/programs/recording.json"

enum {
    DAMAGED_FILES = 25,
    CHANGES_IN_A_FILE = 3,
};

static ShellResult run_edited(const char *sed_script) {
    return shell("sed '%s' " RECORDING " >$SCRATCH/edited.json; acklab run $SCRATCH/edited.json",
                 sed_script);
}

TEST(it_plays_with_no_program) {
    const ShellResult run = shell("acklab run " RECORDING " --trace");
    assert_status(run, 1);
    assert_contains(run.out, "The worker asks for the effect charge for message 1");
    assert_contains(run.out, "The worker crashed after the \"charge\" step and before its ack");
    assert_contains(run.err, "effects.charge.duplicated is 1");
}

TEST(it_has_a_page_to_watch) {
    const ShellResult played = shell("yes '' | acklab play " RECORDING);
    assert_status(played, 0);
    assert_contains(played.out, "This is a recording.");
    assert_contains(played.out, "\"charge\" is done again for message 1");
    assert_status(shell("acklab render " RECORDING " --page 1 --at end --out $SCRATCH/end.png"), 0);
}

TEST(it_is_true_only_for_its_own_scenario_and_faults) {
    const ShellResult changed = shell("acklab run " RECORDING " --set publishers.shop.count=2");
    assert_status(changed, 2);
    assert_contains(changed.err, "the scenario has changed since this recording was made");
    const ShellResult searched = shell("acklab explore " RECORDING);
    assert_status(searched, 2);
    assert_contains(searched.err, "cannot show what the program would do after other faults");
}

TEST(a_mistake_is_located) {
    static const char *const CASES[][2] = {
        {"s/\"basic.qos\"/\"basic.deliver\"/", "needs a \"method\" that a client can send"},
        {"s/\"do\": \"effect\", \"effect\": \"charge\"/\"do\": \"effect\"/", "needs \"effect\""},
        {"s/\"effect\": \"charge\", \"message\": 0/\"effect\": \"charge\", \"message\": 99999/",
         "needs a \"message\" that the run can have"},
        {"s/\"client\": \"worker\"/\"client\": \"nobody\"/", "\"nobody\""},
        {"s/\"client\": \"worker\"/&, \"command\": \"true\"/", "\"command\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const ShellResult run = run_edited(CASES[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, "edited.json:");
        assert_contains(run.err, CASES[i][1]);
    }
}

TEST(an_effect_may_name_a_message_that_was_never_published) {
    const ShellResult run = run_edited("s/\"message\": 0/\"message\": 9/");
    assert_status(run, 1);
    assert_contains(run.err, "effects.charge.missing is 1");
}

/* Other digits give inputs in the wrong order, on wrong sockets and channels, with wrong tags. */
TEST(wrong_numbers_never_crash_it) {
    Rng rng = {.seed = 1};
    for (uint32_t i = 0; i < DAMAGED_FILES; i++) {
        Text text = {0};
        assert_true(file_read(RECORDING, UINT16_MAX, &text, NULL));
        char *inputs = strstr(text.items, "\"inputs\"");
        for (uint32_t changes = 0; changes < CHANGES_IN_A_FILE;) {
            char *digit = inputs + rng_below(&rng, (uint32_t)strlen(inputs));
            if (*digit >= '0' && *digit <= '9') {
                *digit = (char)('1' + rng_below(&rng, 9));
                changes++;
            }
        }
        const ShellResult run =
            shell("acklab run --trace %s", scratch_file("bad.json", text.items));
        array_free(&text);
        assert_in_range(run.status, 0, 2);
        assert_lacks(run.err, "Sanitizer");
        assert_lacks(run.err, "runtime error");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_plays_with_no_program),
        cmocka_unit_test(it_has_a_page_to_watch),
        cmocka_unit_test(it_is_true_only_for_its_own_scenario_and_faults),
        cmocka_unit_test(a_mistake_is_located),
        cmocka_unit_test(an_effect_may_name_a_message_that_was_never_published),
        cmocka_unit_test(wrong_numbers_never_crash_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

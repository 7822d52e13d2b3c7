/* The lesson files of earlier releases, which are kept unchanged under tests/released. People have
 * copied and adapted them, so they must go on passing `acklab check`. */
#include <string.h>

#include "shell.h"

static uint32_t count_in(const char *text, const char *part) {
    uint32_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

TEST(the_lessons_of_format_1_pass_check) {
    const ShellResult outcome = shell("acklab check tests/released/format-1");
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    assert_int_equal(count_in(outcome.out, ".json: ok on "), 44);
}

/* The checksum is that of the files as they were released. */
TEST(the_lessons_of_format_1_are_unchanged) {
    assert_string_equal(
        shell("cd tests/released/format-1 && export LC_ALL=C && cat *.json */*.json | cksum").out,
        "347857848 377559\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lessons_of_format_1_pass_check),
        cmocka_unit_test(the_lessons_of_format_1_are_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

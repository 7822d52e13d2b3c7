#include <string.h>

#include "base/memory.h"
#include "cli/command_table.h"
#include "shell.h"

TEST(help_names_every_command_and_option) {
    EACH_COMMAND (command) {
        assert_contains(shell("acklab --help").out, command->about);
        const ShellResult help = shell("acklab %s --help", command->name);
        assert_status(help, 0);
        EACH_FLAG (flag, command) {
            assert_true(!*command->name || strstr(help.out, (*flag)->name));
        }
    }
    assert_contains(shell("acklab help run").out, "usage: acklab run LESSON");
    assert_string_equal(shell("acklab --version").out, "acklab " ACKLAB_VERSION "\n");
}

TEST(bad_usage_names_the_cause) {
    static const char *const CASES[][2] = {
        {"run", "missing LESSON\nusage: acklab run LESSON"},
        {"run a b", "one argument too many: b"},
        {"schema extra", "one argument too many: extra"},
        {"rnu x", "did you mean \"run\"?"},
        {"run poison-loop --jsno", "did you mean \"--json\"?"},
        {"run poison-loop --json=yes", "--json takes no value"},
        {"run poison-loop --until", "--until needs a value"},
        {"run poison-loop --until 5", "takes a time with a unit"},
        {"run poison-loop --until -5s", "takes a time with a unit"},
        {"explore poison-loop --faults 3", "from 1 to 2, not \"3\""},
        {"explore poison-loop --faults 99999999999999999999999", "from 1 to 2"},
        {"run poison-lop", "did you mean \"poison-loop\"?"},
        {"run nowhere/at-all.json", "nowhere/at-all.json: error: there is no such file"},
        {"run tests/scenario/definitions.json", "looks like a definitions export"},
        {"run lessons", "Is a directory"},
        {"run poison-loop --set prefetch", "a setting is PATH=VALUE"},
        {"run poison-loop --set duration=5", "--set duration=5: error: a time needs a unit"},
        {"run poison-loop --set consumers.wroker.prefetch=1", "did you mean \"worker\"?"},
        {"run poison-loop --set 'consumers.worker.handler=[ack]'", "is not valid JSON"},
        {"new \"$SCRATCH/x.json\" --vhost a", "--from"},
        {"completion tcsh", "bash, zsh or fish"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const ShellResult outcome = shell("acklab %s", CASES[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i][1]);
        assert_string_equal(outcome.out, "");
    }
}

TEST(options_go_anywhere_and_take_an_equals_sign) {
    const ShellResult outcome =
        shell("acklab run --until=1.5s --set publishers.shop.count=7 --json -- poison-loop");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\"time_ms\":1500");
    assert_contains(outcome.out, "\"published\":7");
}

TEST(a_setting_may_remove_what_is_expected_of) {
    const char *arguments = "tests/scenarios/poison-loop.json --set 'consumers=[]'";
    const ShellResult run = shell("acklab run %s", arguments);
    assert_status(run, 0);
    assert_contains(run.err, "\"expect\" cannot be used: no consumer is named");
    assert_status(shell("acklab explore %s", arguments), 2);
}

TEST(a_bundled_lesson_is_found_from_any_folder) {
    assert_status(shell("cd / && acklab run forgotten-ack"), 0);
}

TEST(a_moment_may_be_the_end) {
    const ShellResult outcome =
        shell("cd \"$SCRATCH\" && acklab render poison-loop --at end --out a.png && acklab render "
              "poison-loop --at 1d --out b.png 2>/dev/null && cmp a.png b.png");
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
}

TEST(a_failed_write_is_reported) {
    const ShellResult full = shell("acklab schema >/dev/full");
    assert_status(full, 2);
    assert_contains(full.err, "cannot write to standard output: No space left on device");
    const ShellResult closed =
        shell("{ acklab run poison-loop --trace --until 1d; echo \"exit $?\" >&2; }"
              " | head -n 1");
    assert_contains(closed.err, "Broken pipe");
    assert_contains(closed.err, "exit 2");
}

TEST(control_characters_never_reach_the_terminal) {
    scratch_file("escape.json",
                 "{\"format\": 1, \"title\": \"T\\u001b[2J\", \"scenario\": {"
                 "\"queues\": [{\"name\": \"q\\u001b]0;x\\u0007\", \"\\u009b\": 1}],"
                 "\"publishers\": [{\"name\": \"p\\r\", \"label\": \"\\u001b[31m\","
                 "\"routing_key\": \"q\\u001b]0;x\\u0007\"}],"
                 "\"consumers\": [{\"name\": \"c\\u202e\", \"queue\": \"q\\u001b]0;x\\u0007\","
                 "\"handler\": [{\"log\": \"\\u001b[1m\"}, {\"effect\": \"\\b\"}]}]},"
                 "\"expect\": {\"effects.\\b.applied\": 2}}");
    static const char *const COMMANDS_TRIED[] = {"run",     "run --trace", "run --trace --json",
                                                 "explore", "check",       "export"};
    for (size_t i = 0; i < COUNT_OF(COMMANDS_TRIED); i++) {
        const ShellResult outcome =
            shell("acklab %s \"$SCRATCH/escape.json\" 2>&1", COMMANDS_TRIED[i]);
        assert_true(outcome.status <= 1);
        assert_contains(outcome.out, "\\u009b");
        assert_null(strpbrk(outcome.out, "\033\a\b\r"));
        assert_lacks(outcome.out, "\xc2\x9b");
        assert_lacks(outcome.out, "\xe2\x80\xae"); /* NOLINT(misc-misleading-bidirectional) */
    }
}

static const char *bash_completes(const char *words, int position) {
    return shell("bash -c 'eval \"$(acklab completion bash)\"; COMP_WORDS=(%s); COMP_CWORD=%d; "
                 "_acklab; echo \"${COMPREPLY[@]}\"'",
                 words, position)
        .out;
}

TEST(bash_completes_commands_options_and_lessons) {
    assert_string_equal(bash_completes("acklab schem", 1), "schema\n");
    assert_string_equal(bash_completes("acklab run poison-l", 2), "poison-loop\n");
    assert_string_equal(bash_completes("acklab run x --t", 3), "--trace\n");
    assert_string_equal(bash_completes("acklab completion z", 2), "zsh\n");
}

TEST(the_man_page_and_the_docs_have_every_command) {
    Text usage = {0};
    EACH_COMMAND (command) {
        assert_contains(shell("acklab manual | sed 's/\\\\-/-/g'").out, command->about);
        text_clear(&usage);
        command_usage(command, &usage);
        assert_contains(shell("sed 's/\\\\|/|/g' docs/command-line.md").out, text_string(&usage));
    }
    array_free(&usage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_names_every_command_and_option),
        cmocka_unit_test(bad_usage_names_the_cause),
        cmocka_unit_test(options_go_anywhere_and_take_an_equals_sign),
        cmocka_unit_test(a_setting_may_remove_what_is_expected_of),
        cmocka_unit_test(a_bundled_lesson_is_found_from_any_folder),
        cmocka_unit_test(a_moment_may_be_the_end),
        cmocka_unit_test(a_failed_write_is_reported),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(bash_completes_commands_options_and_lessons),
        cmocka_unit_test(the_man_page_and_the_docs_have_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

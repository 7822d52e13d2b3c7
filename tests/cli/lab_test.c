/* acklab lab and acklab code. tests/clients/labs.py runs each lab in each language. */
#include "cli/shell.h"

#define IN_SCRATCH "cd \"$SCRATCH\" && export PATH=/usr/bin:$PATH && "
/* Waits until the lab has printed that many verdicts of failure. */
#define AWAIT_FAILURES(count)                                                                      \
    "until [ \"$(grep -c 'Not passed yet' out)\" = " #count " ]; do kill -0 $lab || exit 9; "      \
    "sleep 0.05; done; "

TEST(each_save_is_tested_until_the_program_passes) {
    const ShellResult done = shell(
        IN_SCRATCH
        "folder=\"a b'\\$c\" && : >out; "
        "timeout 300 acklab lab prefetch-starvation --folder \"$folder\" >out & "
        "lab=$!; " AWAIT_FAILURES(1) "echo '# saved' >>\"$folder/worker.py\"; " AWAIT_FAILURES(
            2) "sed -i 's/^    ch.basic_consume/    ch.basic_qos(0, 1)\\n&/' "
               "\"$folder/worker.py\"; "
               "wait $lab && cat out");
    assert_status(done, 0);
    assert_contains(done.out, "consumers.spare.finished is 0");
    assert_contains(done.out, "Hint: With no prefetch limit");
    assert_contains(done.out, "You have passed this lab.");
    assert_contains(shell("acklab list | grep 'Share the work'").out, "passed");
    assert_contains(shell("acklab progress").out, "Share the work: passed");
}

TEST(the_learners_work_is_never_overwritten) {
    const ShellResult kept = shell(
        IN_SCRATCH "mkdir poison-loop-python && echo 'exit(7)' >poison-loop-python/worker.py && "
                   "acklab lab poison-loop --once");
    assert_status(kept, 2);
    assert_contains(kept.out, "has kept the program");
    assert_contains(kept.err, "status 7");
    assert_status(shell(IN_SCRATCH "acklab lab poison-loop --solution --folder poison-loop-python"),
                  2);
    assert_status(shell(IN_SCRATCH "acklab code poison-loop --out poison-loop-python"), 2);
    assert_string_equal(shell(IN_SCRATCH "cat poison-loop-python/worker.py").out, "exit(7)\n");
}

TEST(auto_ack_does_not_pass) {
    const ShellResult early =
        shell(IN_SCRATCH
              "acklab lab forgotten-ack --once >/dev/null; cd forgotten-ack-python && "
              "sed -i 's/auto_ack=False/auto_ack=True/; s/ch.basic_n*ack.*/pass/' worker.py && "
              "acklab lab forgotten-ack --once -- python3 worker.py");
    assert_status(early, 1);
    assert_contains(early.out, "lost in");
}

TEST(a_solution_is_no_pass) {
    assert_status(shell(IN_SCRATCH "acklab lab ack-timeout --solution"), 0);
    assert_contains(shell("acklab lab | grep ack-timeout").out, "solution shown");
}

TEST(mistakes_are_named) {
    assert_contains(shell("acklab lab poison-lop").err, "poison-loop");
    assert_contains(shell("acklab lab poison-loop --language cobol").err, "python, php, go");
    assert_contains(shell("acklab lab poison-loop --solution -- true").err, "writes no program");
    assert_contains(shell(IN_SCRATCH "acklab code poison-loop --out x --as shop").err,
                    "is a publisher");
    assert_contains(shell(IN_SCRATCH "acklab code poison-loop --out y "
                                     "--set consumers.worker.handler_timeout=5s")
                        .err,
                    "does not follow the consumer's \"handler_timeout\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_save_is_tested_until_the_program_passes),
        cmocka_unit_test(the_learners_work_is_never_overwritten),
        cmocka_unit_test(auto_ack_does_not_pass),
        cmocka_unit_test(a_solution_is_no_pass),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

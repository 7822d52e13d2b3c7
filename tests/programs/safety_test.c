/* What acklab says about a program that does not work, and what it leaves behind. */
#include "programs/programs.h"

static void assert_refused(ShellResult result, const char *cause) {
    assert_status(result, 2);
    assert_contains(result.err, cause);
    assert_string_equal(result.out, "");
}

TEST(a_program_that_cannot_work_gets_its_cause_named) {
    assert_refused(shell("acklab explore " PAYMENTS " -- no-such-worker"),
                   "cannot start \"no-such-worker\": there is no such command");
    assert_refused(shell("acklab explore " PAYMENTS " -- $UNSET"), "-- needs a command after it");
    const ShellResult early = shell("acklab run " PAYMENTS " -- sh -c 'echo no config; exit 3'");
    assert_refused(early, "exited with status 3 before it had connected");
    assert_contains(early.err, "| no config");
    const ShellResult looping = shell("acklab explore " PAYMENTS " -- " WORKER " wrong_queue");
    assert_refused(looping, "keeps exiting before it has had a message");
    assert_contains(looping.err, "the broker's last error was 404 NOT_FOUND");
}

TEST(a_program_that_never_connects_is_given_up) {
    assert_refused(shell("acklab run " PAYMENTS " -- sleep 600"), "did not connect within 30 s");
}

TEST(a_bad_reset_or_ledger_gives_no_verdict) {
    assert_refused(shell("acklab explore " PAYMENTS " --reset 'echo locked >&2; false' -- true"),
                   "the --reset command exited with status 1: locked");
    assert_refused(shell("acklab run " PAYMENTS " --ledger 'echo; echo charge shop-7' -- " WORKER
                         " own_ledger"),
                   "line 2 of the output of --ledger: no message has the id \"shop-7\"");
}

TEST(a_line_of_a_ledger_is_an_effect) {
    const ShellResult run = shell("acklab run " PAYMENTS " --json --ledger 'cat $ACKLAB_DIR/ledger'"
                                  " -- " WORKER " own_ledger");
    assert_status(run, 0);
    assert_contains(run.out, "\"applied\":1,\"duplicated\":0,\"lost\":0,\"missing\":0");
}

TEST(a_call_with_a_wrong_name_or_url_applies_nothing) {
    const ShellResult misspelled = shell("acklab run " PAYMENTS " -- " WORKER " wrong_effect");
    assert_status(misspelled, 1);
    assert_contains(misspelled.err, "status 404: the scenario has no effect \"chrage\"");
    const ShellResult guessed =
        shell("acklab run " PAYMENTS " --json --quiet 100ms -- " WORKER " guesses_url");
    assert_contains(guessed.out, "\"applied\":0");
    assert_contains(guessed.err, "the program never called ACKLAB_EFFECTS");
}

TEST(a_call_fails_during_an_outage) {
    const ShellResult run =
        shell("acklab run " PAYMENTS " --trace --set 'faults=[{\"at\": \"0s\", \"do\": \"outage\","
              " \"target\": \"effects.charge\", \"for\": \"2s\"}]' -- " WORKER " nacks_errors");
    assert_status(run, 0);
    assert_contains(run.out, "The worker gets the answer 503 for message 1");
    assert_contains(run.out, "The worker gets the answer 200 for message 1");
}

TEST(a_frame_after_a_pause_is_heard) {
    const ShellResult run = shell("acklab run " PAYMENTS " -- " WORKER " late_ack");
    assert_contains(run.out, "shop-1: The worker acked it.");
}

/* The program starts a daemon, and fills its folder. Afterward the script waits up to a minute for
 * all of that to go, because after SIGKILL a helper process does the work. */
static ShellResult end_with_signal(const char *name) {
    return shell(
        "export TMPDIR=$SCRATCH/tmp IDS=$SCRATCH/ids; mkdir -p $TMPDIR; rm -f $IDS\n"
        "acklab run " PAYMENTS " -- sh -c 'mkdir -m 500 $ACKLAB_DIR/data; setsid sh -c "
        "\"echo $$ \\$\\$ >$IDS; exec sleep 600\" & exec sleep 600' &\n"
        "until [ -s $IDS ]; do kill -0 $! || exit 9; sleep 0.1; done\n"
        "kill -%s $!; wait $!; status=$?\n"
        "left() { ls $TMPDIR; for id in $(cat $IDS); do grep -s . /proc/$id/cmdline; done; }\n"
        "for try in $(seq 600); do [ -n \"$(left 2>&1)\" ] || break; sleep 0.1; done\n"
        "left 2>&1; exit $status",
        name);
}

TEST(nothing_outlives_acklab) {
    assert_refused(end_with_signal("INT"), "interrupted; the program has been stopped");
    assert_refused(end_with_signal("TERM"), "interrupted; the program has been stopped");
    const ShellResult killed = end_with_signal("KILL");
    assert_status(killed, 137);
    assert_string_equal(killed.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_that_cannot_work_gets_its_cause_named),
        cmocka_unit_test(a_program_that_never_connects_is_given_up),
        cmocka_unit_test(a_bad_reset_or_ledger_gives_no_verdict),
        cmocka_unit_test(a_line_of_a_ledger_is_an_effect),
        cmocka_unit_test(a_call_with_a_wrong_name_or_url_applies_nothing),
        cmocka_unit_test(a_call_fails_during_an_outage),
        cmocka_unit_test(a_frame_after_a_pause_is_heard),
        cmocka_unit_test(nothing_outlives_acklab),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

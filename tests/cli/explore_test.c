#include <string.h>

#include "cli/shell.h"

#define GAP "{\"work\": \"300ms\"}, {\"effect\": \"charge\"}, \"ack\""
#define ONE_TRANSACTION "{\"effect\": {\"name\": \"charge\", \"once\": true}}, \"ack\""
#define RECOVERS "\"restart_after\": \"2s\", \"reconnect_after\": \"2s\","

static const char *payments(const char *recovery, const char *handler, const char *faults) {
    Text text = {0};
    text_format(&text,
                "{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"payments\"}],"
                " \"publishers\": [{\"name\": \"shop\", \"routing_key\": \"payments\"}],"
                " \"consumers\": [{\"name\": \"worker\", \"queue\": \"payments\", %s"
                " \"on_error\": [{\"nack\": {\"requeue\": true}}],"
                " \"handler\": [%s]}], \"faults\": %s}, \"search\": {\"targets\": [\"worker\"]},"
                " \"expect\": {\"effects.charge.missing\": 0, \"effects.charge.duplicated\": 0}}",
                recovery, handler, faults);
    const char *path = scratch_file("payments.json", text_string(&text));
    array_free(&text);
    return path;
}

TEST(a_failure_is_told_as_a_story) {
    const ShellResult found = shell("acklab explore %s", payments(RECOVERS, GAP, "[]"));
    assert_status(found, 1);
    assert_contains(found.out, "after the \"charge\" step and before the ack");
    assert_contains(found.out, "twice in 1 run (worker)");
    assert_contains(found.out, "The worker does the \"charge\" step for message 1 again");
    assert_contains(found.out, "effects.charge.duplicated is 1, and the expected value is 0");
}

TEST(the_offered_command_replays_the_failure) {
    const ShellResult found =
        shell("acklab explore %s --set seed=7", payments(RECOVERS, GAP, "[]"));
    Text arguments = {0};
    text_add(&arguments,
             strstr(found.out, "To watch it:\n  acklab") + strlen("To watch it:\n  acklab"));
    assert_contains(text_string(&arguments), "--set seed=7");
    const ShellResult replay = shell("acklab run --json %s", text_string(&arguments));
    assert_status(replay, 0);
    assert_contains(replay.out, "\"duplicated\":1");
    array_free(&arguments);
}

TEST(a_counterexample_fails_when_pasted_into_faults) {
    static const char OWN[] = "[{\"at\": \"100ms\", \"do\": \"crash\", \"target\": \"worker\"}]";
    assert_status(shell("acklab run %s", payments(RECOVERS, GAP, OWN)), 0);
    const ShellResult found = shell("acklab explore %s --json", payments(RECOVERS, GAP, OWN));
    assert_status(found, 1);
    assert_contains(found.out, "{\"verdict\": \"fails\", \"runs\": ");
    const char *list = strchr(found.out, '[');
    Text faults = {0};
    text_add_bytes(&faults, list,
                   (size_t)(strstr(list, "}], \"seed\": 1, \"duration\": ") + 2 - list));
    assert_contains(text_string(&faults), "\"100ms\"");
    assert_status(shell("acklab run %s", payments(RECOVERS, GAP, text_string(&faults))), 1);
    array_free(&faults);
}

TEST(holding_is_stated_with_its_seed_and_runs) {
    const char *path = payments(RECOVERS, ONE_TRANSACTION, "[]");
    ShellResult found = shell("acklab explore %s --faults 2", path);
    assert_status(found, 0);
    assert_contains(found.out, "The goal holds in ");
    assert_contains(found.out, "used seed 1, and added at most two faults");
    assert_contains(found.out, "not a proof");
    found = shell("acklab explore %s --json", path);
    assert_contains(found.out, "\"failing\": 0, \"counterexample\": null, ");
    assert_contains(found.out, "{\"kind\": \"drain\", \"result\": [\"ok\"]");
}

TEST(a_client_that_never_comes_back_is_pointed_out) {
    const ShellResult found = shell("acklab explore %s", payments("", ONE_TRANSACTION, "[]"));
    assert_status(found, 1);
    assert_contains(found.out, "set \"restart_after\": \"2s\" on worker.");
    assert_contains(found.out, "set \"reconnect_after\": \"2s\" on worker.");
}

TEST(a_client_that_comes_back_with_its_process_is_not) {
    const ShellResult found =
        shell("sed 's/\"targets\"/\"kinds\": [\"crash\"], &/' %s > $SCRATCH/shared.json &&"
              " acklab explore $SCRATCH/shared.json --set publishers.shop.connection=app"
              " --set publishers.shop.restart_after=1s",
              payments("\"connection\": \"app\",", GAP, "[]"));
    assert_contains(found.out, "The shortest failing run: The worker crashes");
    assert_lacks(found.out, "never starts again");
}

TEST(a_failure_past_the_duration_says_when_it_is_judged) {
    const ShellResult found =
        shell("acklab explore %s --set duration=500ms", payments(RECOVERS, GAP, "[]"));
    assert_contains(found.out, "What fails at 605 ms");
}

TEST(the_broker_is_a_target_and_the_file_limits_the_seeds) {
    const char *path = scratch_file(
        "broker.json", "{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"payments\"}],"
                       " \"publishers\": [{\"name\": \"shop\", \"routing_key\": \"payments\"}],"
                       " \"consumers\": [{\"name\": \"worker\", \"queue\": \"payments\", " RECOVERS
                       " \"handler\": [{\"work\": {\"min\": \"1s\", \"max\": \"2s\"}}, " GAP "]}]},"
                       " \"search\": {\"targets\": [\"broker\"], \"seeds\": 3}}");
    const ShellResult found = shell("acklab explore %s", path);
    assert_status(found, 1);
    assert_contains(found.out, "seeds 1 to 3,");
    assert_contains(found.out, "restart_broker)");
    assert_lacks(found.out, "(crash)");
}

TEST(a_handler_whose_calls_all_fail_is_not_said_to_be_idle) {
    const char *path =
        scratch_file("outage.json",
                     "{\"format\": 1, \"scenario\": {\"queues\": [{\"name\": \"q\"}],"
                     " \"publishers\": [{\"name\": \"shop\", \"routing_key\": \"q\"}],"
                     " \"consumers\": [{\"name\": \"worker\", \"queue\": \"q\", " RECOVERS
                     " \"handler\": [{\"effect\": \"e\"}, \"ack\"]}], \"faults\": [{\"at\": \"0s\","
                     " \"do\": \"outage\", \"target\": \"effects.e\", \"for\": \"1h\"}]},"
                     " \"expect\": {\"effects.e.duplicated\": 0},"
                     " \"search\": {\"targets\": [\"worker\"], \"kinds\": [\"crash\"]}}");
    const ShellResult found = shell("acklab explore %s", path);
    assert_status(found, 1);
    assert_contains(found.out, "The result is inconclusive");
    assert_contains(found.out, "every attempt failed in an outage");
    assert_lacks(found.out, "never ran");
}

TEST(there_must_be_something_to_search_against) {
    const ShellResult found =
        shell("acklab explore %s", scratch_file("bare.json", "{\"format\": 1, \"scenario\": {}}"));
    assert_status(found, 2);
    assert_contains(found.err, "no \"expect\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_told_as_a_story),
        cmocka_unit_test(the_offered_command_replays_the_failure),
        cmocka_unit_test(a_counterexample_fails_when_pasted_into_faults),
        cmocka_unit_test(holding_is_stated_with_its_seed_and_runs),
        cmocka_unit_test(a_client_that_never_comes_back_is_pointed_out),
        cmocka_unit_test(a_client_that_comes_back_with_its_process_is_not),
        cmocka_unit_test(a_failure_past_the_duration_says_when_it_is_judged),
        cmocka_unit_test(the_broker_is_a_target_and_the_file_limits_the_seeds),
        cmocka_unit_test(a_handler_whose_calls_all_fail_is_not_said_to_be_idle),
        cmocka_unit_test(there_must_be_something_to_search_against),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

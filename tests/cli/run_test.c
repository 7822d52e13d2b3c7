#include <string.h>

#include "cli/shell.h"
#include "platform/file.h"

#define CHARGED_TWICE "tests/scenarios/charged-twice.json"

static uint32_t count_in(const char *text, const char *part) {
    uint32_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part)) {
        count++;
    }
    return count;
}

TEST(the_report_ends_with_the_account_of_every_message) {
    static const char ENDING[] =
        "Diagnosis\n"
        "  charge (duplicated): The \"charge\" step was done twice for message 2. The worker "
        "crashed after the "
        "\"charge\" step and before its ack, so RabbitMQ delivered the message again.\n"
        "    Why: RabbitMQ cannot see how far a handler got. When a channel closes, it requeues "
        "every message that has no ack.\n"
        "    Fix: Make the effect idempotent: record the message id in the same transaction, or "
        "send the id as an idempotency key.\n"
        "    Lesson: acklab idempotent-retries\n"
        "\n"
        "Messages\n"
        "  shop-1, shop-3: The worker acked each of them.\n"
        "  shop-2: The worker acked it. It was delivered twice, the last time after a lost "
        "connection. The \"charge\" step was done twice.\n";
    const ShellResult run = shell("acklab run " CHARGED_TWICE);
    assert_status(run, 0);
    assert_string_equal(run.err, "");
    assert_contains(run.out, "It met 3 of 3 expectations.");
    assert_string_equal(strstr(run.out, "Diagnosis"), ENDING);
}

TEST(json_has_every_metric_under_its_path) {
    const ShellResult run =
        shell("acklab run " CHARGED_TWICE " --json --set consumers.worker.instances=2");
    assert_status(run, 0);
    assert_int_equal(count_in(run.out, "\n"), 1);
    assert_contains(run.out, "{\"time_ms\":60000,\"events\":");
    assert_contains(run.out, "\"queues\":{\"jobs\":{\"ready\":0,\"unacked\":0,\"total\":0,");
    assert_contains(run.out, "\"consumers\":{\"worker\":{\"delivered\":4,");
    assert_contains(run.out, "\"worker-2\":{");
    assert_contains(
        run.out,
        "\"charge\":{\"applied\":4,\"duplicated\":1,\"lost\":0,\"missing\":0,\"out_of_order\":0}");
}

TEST(a_trace_has_a_line_for_each_event) {
    ShellResult run = shell("acklab run " CHARGED_TWICE " --trace --json");
    assert_contains(run.out, "\"events\":37,");
    assert_int_equal(count_in(run.out, "\n"), 38);
    assert_contains(run.out,
                    "{\"event\":21,\"time_ms\":604.000,\"cause\":20,\"kind\":\"fault\","
                    "\"name\":\"crash\",\"client\":\"worker\",\"text\":\"The worker crashes\"");
    run = shell("acklab run " CHARGED_TWICE " --trace");
    assert_int_equal(count_in(run.out, " s  "), 37);
    assert_int_equal(count_in(run.out, "An ack has no effect until it reaches RabbitMQ"), 1);
}

TEST(an_unmet_expectation_is_located_and_exits_1) {
    ShellResult run =
        shell("sed 's/\"effects.charge.applied\": 4/\"effects.charge.applied\": 3/' " CHARGED_TWICE
              " > $SCRATCH/wrong.json && acklab run $SCRATCH/wrong.json");
    assert_status(run, 1);
    assert_contains(run.err, "wrong.json:");
    assert_contains(run.err, ": error: effects.charge.applied is 4, and the expected value is 3");
    assert_contains(run.out, "It met 2 of 3 expectations.");
    assert_status(shell("acklab run $SCRATCH/wrong.json --json"), 1);
    assert_status(shell("acklab run $SCRATCH/wrong.json --until 60s"), 0);
    assert_status(shell("acklab run $SCRATCH/wrong.json --set seed=1"), 0);
}

TEST(bad_input_exits_2_and_prints_no_report) {
    const ShellResult run = shell("acklab run " CHARGED_TWICE " --set consumers.worker.prefech=1");
    assert_status(run, 2);
    assert_contains(run.err, "prefetch");
    assert_string_equal(run.out, "");
    assert_status(shell("acklab run no-such-lesson"), 2);
}

TEST(warns_of_a_fault_that_does_nothing) {
    ShellResult run = shell("acklab run " CHARGED_TWICE " --until 100ms");
    assert_status(run, 0);
    assert_contains(run.err, "warning: this crash fault never happened");
    run = shell("acklab run " CHARGED_TWICE
                " --set 'faults=[{\"at\": \"9s\", \"do\": \"hang\", \"target\": \"worker\"}]'");
    assert_contains(run.err, "warning: this hang fault did nothing");
}

TEST(warns_only_of_a_timeout_that_would_strike) {
    ShellResult run = shell("acklab run tests/scenarios/ack-timeout.json --until 60s --json");
    assert_status(run, 0);
    assert_contains(run.err, "timeout still pending");
    assert_lacks(run.out, "\"redelivered\":1");
    run = shell("acklab run " CHARGED_TWICE " --until 100ms");
    assert_lacks(run.err, "timeout");
    run =
        shell("acklab run nack-comes-straight-back --set "
              "'consumers.idler={\"queue\": \"jobs\", \"handler\": [\"hang\"], \"prefetch\": 1}'");
    assert_contains(run.err, "(idler holds a delivery that it will not ack)");
}

TEST(a_crowd_of_instances_takes_a_few_lines) {
    const ShellResult run = shell("acklab run tests/scenarios/forgotten-ack.json --set "
                                  "consumers.worker.instances=200 --set publishers.shop.count=600");
    assert_contains(run.out, "199 more instances have the same status.");
    assert_true(count_in(run.out, "\n") < 30);
}

TEST(a_control_character_never_reaches_the_terminal) {
    static const char *const FLAGS[] = {"--trace", "--trace --json"};
    for (int i = 0; i < 2; i++) {
        const ShellResult run =
            shell("acklab run " CHARGED_TWICE " %s --set "
                  "'consumers.worker.handler=[{\"log\": \"\\u001b[2J\"}, \"ack\"]'",
                  FLAGS[i]);
        assert_contains(run.out, "\\u001b[2J");
        assert_lacks(run.out, "\033");
    }
}

TEST(every_incident_meets_its_expectations_and_proves_its_fix) {
    Arena arena = {0};
    Paths paths;
    assert_true(folder_list(&arena, "lessons/incidents", &paths, NULL));
    assert_true(paths.count >= 19);
    ARRAY_EACH (const char *const, path, &paths) {
        const ShellResult run = shell("acklab run %s", *path);
        assert_status(run, 0);
        assert_contains(run.out, "It met ");
        assert_status(shell("grep -q '\"id\": \"The fix\"' %s", *path), 0);
    }
    assert_status(shell("acklab check lessons/incidents"), 0);
    arena_free(&arena);
}

TEST(a_name_stays_on_its_line) {
    const ShellResult run =
        shell("acklab run " CHARGED_TWICE " --trace --set 'queues.注文={}' --set "
              "'consumers.worker.handler=[{\"effect\": \"a\\nb\"}, \"hang\"]'");
    assert_lacks(run.out, "a\nb");
    assert_contains(run.out, "\n  a\\nb ");
    assert_contains(run.out, "\n  注文      0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_ends_with_the_account_of_every_message),
        cmocka_unit_test(json_has_every_metric_under_its_path),
        cmocka_unit_test(a_trace_has_a_line_for_each_event),
        cmocka_unit_test(an_unmet_expectation_is_located_and_exits_1),
        cmocka_unit_test(bad_input_exits_2_and_prints_no_report),
        cmocka_unit_test(warns_of_a_fault_that_does_nothing),
        cmocka_unit_test(warns_only_of_a_timeout_that_would_strike),
        cmocka_unit_test(a_crowd_of_instances_takes_a_few_lines),
        cmocka_unit_test(a_control_character_never_reaches_the_terminal),
        cmocka_unit_test(every_incident_meets_its_expectations_and_proves_its_fix),
        cmocka_unit_test(a_name_stays_on_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

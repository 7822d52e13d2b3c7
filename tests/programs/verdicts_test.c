/* The fault search on real programs, one for each usual design. */
#include "programs/programs.h"

/* A lesson with the scenario of PAYMENTS, whose search is only of these kinds, on that client. */
static const char *payments_with(const char *target, const char *kinds) {
    assert_status(shell("sed '1a \"search\": {\"targets\": [\"%s\"], \"kinds\": [%s]},' " PAYMENTS
                        " >$SCRATCH/payments.json",
                        target, kinds),
                  0);
    return scratch_path("payments.json");
}

static ShellResult search_worker(const char *kinds, const char *design) {
    return shell("acklab explore %s -- " WORKER " %s", payments_with("worker", kinds), design);
}

static void assert_fails(ShellResult found, const char *harm, const char *cause) {
    assert_status(found, 1);
    assert_contains(found.out, "The goal fails in ");
    assert_contains(found.out, harm);
    assert_contains(found.out, cause);
    assert_contains(found.out, "This run was made twice");
}

#define LOST "effects.charge.missing is 1"
#define TWICE "effects.charge.duplicated is 1"

TEST(an_early_ack_loses_the_work) {
    assert_fails(search_worker("\"crash\"", "ack_first"), LOST, "It had already acked the message");
}

TEST(auto_ack_loses_the_work) {
    assert_fails(search_worker("\"crash\"", "auto_ack"), LOST, "The message had been auto-acked");
}

TEST(recording_the_id_after_the_effect_repeats_it) {
    assert_fails(search_worker("\"crash\"", "record_after"), TWICE,
                 "crashed after the \"charge\" step and before its ack");
}

TEST(recording_the_id_before_the_effect_loses_it) {
    assert_fails(search_worker("\"crash\"", "record_before"), LOST, "asks for the effect charge");
}

TEST(a_swallowed_error_loses_the_work) {
    assert_fails(search_worker("\"kill_handler\"", "swallow_errors"), LOST, "gets the answer 503");
}

TEST(the_failing_run_is_recorded_with_the_programs_output) {
    const ShellResult found = search_worker("\"crash\"", "no_idempotency");
    assert_fails(found, TWICE, "--- worker starts again ---");
    assert_contains(found.out, "| received shop-1 application/json {\"payment\": \"shop-1\"}");
    assert_contains(found.out, "/data/acklab/recordings/payments-recording.json\n");
    const ShellResult replay =
        shell("acklab run $SCRATCH/data/acklab/recordings/payments-recording.json");
    assert_status(replay, 1);
    assert_contains(replay.out, "The \"charge\" step was done twice for message 1");
}

TEST(an_idempotency_key_survives_every_fault) {
    const ShellResult found =
        shell("acklab explore --json " PAYMENTS " -- " WORKER " idempotency_key");
    assert_status(found, 0);
    assert_contains(found.out, "{\"verdict\": \"holds\"");
    assert_contains(found.out, "{\"kind\": \"kill_handler\", \"result\": [\"ok\"]");
    assert_contains(found.out, "{\"kind\": \"crash_broker\", \"result\": [\"ok\"]");
}

TEST(the_worker_in_the_manual_charges_twice) {
    assert_fails(shell("block() { sed -n '/^```'$1'/,/^```$/p' docs/your-code.md | sed '1d;$d'; }\n"
                       "block python >$SCRATCH/manual.py\n"
                       "block json | sed '1a \"search\": {\"targets\": [\"worker\"], \"kinds\": "
                       "[\"crash\"]},' >$SCRATCH/manual.json\n"
                       "acklab explore $SCRATCH/manual.json -- " PYTHON " $SCRATCH/manual.py"),
                 TWICE, "The worker crashes.");
}

TEST(a_program_that_differs_each_time_gets_no_verdict) {
    const ShellResult found = search_worker("\"kill_handler\"", "wrong_once $SCRATCH/mark");
    assert_status(found, 1);
    assert_contains(found.out, "behaves differently each time");
    assert_lacks(found.out, "The goal fails");
}

TEST(a_publisher_must_wait_for_its_confirm) {
    static const char SEARCH[] =
        "acklab explore %s --as shop -- " PYTHON " tests/programs/publisher.py %s";
    const char *lesson = payments_with("broker", "\"restart_broker\"");
    assert_fails(shell(SEARCH, lesson, "forget"), LOST, "RabbitMQ restarts cleanly");
    assert_status(shell(SEARCH, lesson, "confirm"), 0);
}

TEST(a_crash_comes_between_an_ack_and_the_next_line_of_code) {
    assert_fails(
        shell("acklab explore %s --jobs 4 --ledger 'cat $ACKLAB_DIR/ledger || true' -- " WORKER
              " own_ledger",
              payments_with("worker", "\"crash\"")),
        LOST, "It had already acked the message");
}

static ShellResult search_celery(const char *column) {
    return shell(
        "export PYTHONPATH=tests/programs BILLING_DATABASE=$SCRATCH/billing.db\n"
        "acklab explore tests/programs/billing.json"
        " --reset 'rm -f $BILLING_DATABASE*;"
        "          sqlite3 $BILLING_DATABASE \"CREATE TABLE charges (%s)\"'"
        " --ledger 'sqlite3 $BILLING_DATABASE \"SELECT * FROM charges\" | sed \"s/^/charge /\"'"
        " -- " PYTHON " -m celery -A billing worker --concurrency 1 --without-mingle",
        column);
}

TEST(celery_charges_twice_without_a_unique_key) {
    assert_fails(search_celery("payment"), TWICE, "just before it sends basic.ack");
}

TEST(celery_is_safe_with_a_unique_key) {
    const ShellResult found = search_celery("payment PRIMARY KEY");
    assert_status(found, 0);
    assert_contains(found.out, "A ledger does not show when worker applies an effect");
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_early_ack_loses_the_work),
        cmocka_unit_test(auto_ack_loses_the_work),
        cmocka_unit_test(recording_the_id_after_the_effect_repeats_it),
        cmocka_unit_test(recording_the_id_before_the_effect_loses_it),
        cmocka_unit_test(a_swallowed_error_loses_the_work),
        cmocka_unit_test(the_failing_run_is_recorded_with_the_programs_output),
        cmocka_unit_test(an_idempotency_key_survives_every_fault),
        cmocka_unit_test(the_worker_in_the_manual_charges_twice),
        cmocka_unit_test(a_program_that_differs_each_time_gets_no_verdict),
        cmocka_unit_test(a_publisher_must_wait_for_its_confirm),
        cmocka_unit_test(a_crash_comes_between_an_ack_and_the_next_line_of_code),
        cmocka_unit_test(celery_charges_twice_without_a_unique_key),
        cmocka_unit_test(celery_is_safe_with_a_unique_key),
    };
    cmocka_set_test_filter(count > 1 ? arguments[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

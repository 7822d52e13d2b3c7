/* Outages, retries, pauses, confirmed publishes, outboxes, ages, order, and faults that repeat. */
#include "world/support/fixture.h"

/* `shop` and `worker` are more keys of those clients, and `rest` is more keys of the scenario. */
#define JOBS(shop, worker, rest)                                                                   \
    "{'queues': [{'name': 'jobs'}, {'name': 'next'}], 'publishers': [{'name': 'shop', "            \
    "'routing_key': 'jobs'" shop "}], 'consumers': [{'name': 'w', 'queue': 'jobs', " worker        \
    "}]" rest "}"
#define FAULTS(list) ", 'faults': [" list "]"
#define OUTAGE(keys) "{'do': 'outage', 'target': 'effects.save', " keys "}"
#define SAVE "{'effect': 'save'}"
#define DROP "'on_error': [{'reject': {'requeue': false}}]"
#define RETRY(keys, steps) "{'retry': {" keys ", 'steps': [" steps "]}}"

TEST(outages_that_overlap_last_until_the_later_end_and_refusing_wins) {
    assert_run(
        "{'effects.save.applied': 2, 'effects.save.lost': 4}",
        JOBS(", 'count': 6, 'every': '1s'", "'handler': [" SAVE ", 'ack'], " DROP,
             FAULTS(OUTAGE("'at': '0s', 'for': '3500ms'") ", " OUTAGE("'at': '1s', 'for': '1s'"))));
    assert_run(
        "{'effects.save.applied': 4, 'consumers.w.acked': 0}",
        JOBS(", 'count': 6, 'every': '1s'", "'handler': [" SAVE ", 'ack'], " DROP,
             FAULTS(OUTAGE("'at': '0s', 'applied': true") ", " OUTAGE("'at': '1s', 'for': '2s'"))));
}

TEST(a_call_that_times_out_is_repeated_unless_it_has_a_key) {
    static const char *const SCENARIO =
        JOBS("",
             "'handler': [" RETRY("'attempts': 3, 'wait': '1s'",
                                  "{'effect': {'name': 'save', 'idempotency_key': %s}}") ", 'ack']",
             FAULTS(OUTAGE("'at': '0s', 'for': '1500ms', 'applied': true")));
    assert_run("{'effects.save.applied': 3, 'consumers.w.acked': 1}", SCENARIO, "false");
    assert_run("{'effects.save.applied': 1, 'consumers.w.finished_ms': 2002}", SCENARIO, "true");
}

TEST(a_retry_throws_after_its_last_attempt_with_no_further_wait) {
    WorldFixture *fixture =
        fixture_new(JOBS("",
                         "'handler': [" RETRY("'attempts': 3, 'wait': '1s', 'factor': 3",
                                              SAVE ", 'throw'") ", 'ack'], " DROP,
                         ""));
    fixture_run_until(fixture, 4002 * MILLISECOND);
    fixture_expect(fixture, "{'effects.save.applied': 3, 'queues.jobs.unacked': 1}");
    fixture_run_until(fixture, 4003 * MILLISECOND);
    fixture_expect(fixture, "{'queues.jobs.dropped': 1, 'consumers.w.finished': 0}");
    fixture_free(fixture);
}

TEST(retries_inside_each_other_multiply_and_a_return_ends_the_handler) {
    assert_run(
        "{'effects.save.applied': 6}",
        JOBS("",
             "'handler': [" RETRY("'attempts': 2", RETRY("'attempts': 3", SAVE ", 'throw'")) "]",
             ""));
    assert_run("{'effects.save.applied': 1, 'consumers.w.acked': 0}",
               JOBS("", "'handler': [" RETRY("'attempts': 2", SAVE ", 'return'") ", 'ack']", ""));
    assert_run(
        "{'effects.save.applied': 2}",
        JOBS("", "'handler': ['throw'], 'on_error': [" RETRY("'attempts': 2", SAVE ", 'throw'") "]",
             ""));
}

TEST(a_retry_catches_a_forced_exception_but_not_the_handler_timeout) {
#define SLOW "'handler': [" RETRY("'attempts': 2", "{'work': '1s'}, " SAVE) ", 'ack'], " DROP
    assert_run("{'consumers.w.finished_ms': 1500}",
               JOBS("", SLOW, FAULTS("{'at': '500ms', 'do': 'kill_handler', 'target': 'w'}")));
    assert_run("{'effects.save.lost': 1}", JOBS("", SLOW ", 'handler_timeout': '500ms'", ""));
}

TEST(an_exception_that_a_retry_catches_owes_nothing_of_on_error) {
    assert_run("{'effects.alert.missing': 0, 'effects.save.applied': 1}",
               JOBS("",
                    "'handler': [" RETRY("'attempts': 2, 'wait': '2s'",
                                         SAVE) ", 'ack'], 'on_error': [{'effect': 'alert'}]",
                    FAULTS(OUTAGE("'at': '0s', 'for': '1s'"))));
}

TEST(a_pause_ends_the_subscription_for_that_long) {
    static const char *const SCENARIO =
        JOBS(", 'count': 3",
             "'prefetch': 1, 'reconnect_after': '1s', 'handler': [{'pause': '%s'}, 'ack']", "%s");
    assert_run("{'consumers.w.finished_ms': 20006, 'consumers.w.acked': 3}", SCENARIO, "10s", "");
    assert_run(
        "{'consumers.w.acked': 3, 'consumers.w.channel_errors': 0, 'queues.jobs.consumers': 1}",
        SCENARIO, "0s", "");
    assert_run("{'consumers.w.finished_ms': 20006}", SCENARIO, "10s",
               FAULTS("{'at': '2s', 'do': 'disconnect', 'target': 'w'}"));
    assert_run("{'consumers.w.acked': 1}", SCENARIO, "10s",
               FAULTS("{'at': '2s', 'do': 'drain', 'target': 'w'}"));
    assert_run("{'consumers.w.finished_ms': 12004}", SCENARIO, "10s",
               FAULTS("{'at': '2s', 'do': 'restart', 'target': 'w'}"));
}

TEST(a_publish_with_a_confirm_waits_and_throws_if_none_comes) {
    static const char *const SCENARIO = JOBS(
        "",
        "'handler': [{'publish': {'confirm': true, %s}}, 'ack'], 'on_error': [{'effect': 'alert'}]",
        "%s");
    assert_run("{'consumers.w.finished_ms': 104, 'queues.next.ready': 1}", SCENARIO,
               "'routing_key': 'next'", ", 'broker': {'disk_latency': '100ms'}");
    assert_run("{'effects.alert.applied': 1, 'consumers.w.acked': 0}", SCENARIO,
               "'routing_key': 'none', 'mandatory': true", "");
    assert_run("{'effects.alert.applied': 0, 'consumers.w.acked': 1}", SCENARIO,
               "'routing_key': 'none'", "");
    assert_run("{'effects.alert.applied': 1, 'queues.jobs.ready': 1}", SCENARIO,
               "'exchange': 'none'", "");
    assert_run("{'effects.alert.applied': 1, 'queues.jobs.ready': 1}", SCENARIO,
               "'routing_key': 'next'", FAULTS("{'at': '3ms', 'do': 'disconnect', 'target': 'w'}"));
}

TEST(a_condition_must_be_held_without_a_break_and_can_repeat) {
    static const char *const SCENARIO =
        JOBS(", 'count': 3, 'every': '10s'", "'handler': [{'work': '2s'}, 'ack']",
             FAULTS("{'when': {'queues.jobs.unacked': 0}, 'do': 'publish', 'target': 'shop', %s}"));
    assert_run("{'publishers.shop.published': 4}", SCENARIO, "'held': '9s'");
    assert_run("{'publishers.shop.published': 6}", SCENARIO, "'held': '9s', 'repeat': true");
    assert_run("{'publishers.shop.published': 3}", SCENARIO, "'held': '50s'");
}

TEST(a_condition_on_the_time_is_held_from_that_time) {
    assert_run("{'consumers.w.finished_ms': 8002}",
               JOBS("", "'start': 'never', 'handler': ['ack']",
                    FAULTS("{'when': {'time_ms': {'min': 5000}}, 'held': '3s', 'repeat': true, "
                           "'do': 'start', 'target': 'w'}")));
    assert_run("{'queues.jobs.ready': 1}",
               JOBS("", "'start': 'never', 'handler': ['ack']",
                    FAULTS("{'when': {'time_ms': {'min': 5000, 'max': 7000}}, 'held': '3s', 'do': "
                           "'start', 'target': 'w'}")));
}

TEST(a_start_does_nothing_to_a_client_that_runs) {
    WorldFixture *fixture = fixture_new(JOBS("", "'handler': [{'work': '2s'}, 'ack']",
                                             FAULTS("{'at': '1s', 'do': 'start', 'target': 'w'}")));
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.w.delivered': 1}");
    assert_true(world_fault_missed(fixture->world, 0));
    fixture_free(fixture);
}

TEST(age_counts_from_the_first_publish_of_the_id) {
    assert_run("{'consumers.w.acked': 1, 'consumers.w.unacked': 2}",
               JOBS(", 'count': 3, 'every': '2s', 'messages': {'3': {'id': 'shop-1'}}",
                    "'handler': [{'if': {'age': '3s'}, 'then': ['ack']}]", ""));
    assert_run(
        "{'effects.save.lost': 1}",
        JOBS("",
             "'start': '5s', 'handler': [{'if': {'age': '3s'}, 'then': ['ack', 'return']}, " SAVE
             ", 'ack']",
             ""));
}

TEST(order_is_counted_for_each_publisher_and_routing_key) {
    static const char *const SCENARIO =
        "{'queues': [{'name': 'jobs'}], 'bindings': [{'source': 'amq.fanout', 'destination': "
        "'jobs'}],"
        " 'publishers': [{'name': 'shop', 'exchange': 'amq.fanout', 'count': %d, 'messages': {'1': "
        "{'label': 'slow'%s}}}%s],"
        " 'consumers': [{'name': 'w', 'queue': 'jobs', 'concurrency': 3, 'handler': [{'if': "
        "{'label': 'slow'}, 'then': [{'work': '1s'}]}, " SAVE ", " SAVE ", 'ack']}]}";
    assert_run("{'effects.save.out_of_order': 1}", SCENARIO, 3, "", "");
    assert_run("{'effects.save.out_of_order': 0}", SCENARIO, 3, ", 'routing_key': 'own'", "");
    assert_run("{'effects.save.out_of_order': 0}", SCENARIO, 1, "",
               ", {'name': 'other', 'exchange': 'amq.fanout'}");
}

#define OUTBOX                                                                                     \
    "{'queues': [{'name': 'jobs'}, {'name': 'next'}], 'publishers': [{'name': 'shop', "            \
    "'routing_key': 'jobs', 'count': 3},"                                                          \
    " {'name': 'relay', 'outbox': true, 'routing_key': 'next', 'every': '1s'%s}], 'consumers': "   \
    "[{'name': 'w', 'queue': 'jobs',"                                                              \
    " 'restart_after': '1s', 'handler': [{'effect': {'name': 'save', 'once': true, 'outbox': "     \
    "'relay'}}, 'ack']},"                                                                          \
    " {'name': 'mailer', 'queue': 'next', 'handler': [{'effect': 'mail'}, 'ack']}], 'faults': "    \
    "[%s]}"

TEST(an_outbox_row_is_written_once_and_survives_every_process) {
    assert_run("{'effects.mail.applied': 3, 'effects.mail.duplicated': 0, "
               "'consumers.mailer.finished_ms': 1002}",
               OUTBOX, "", "");
    assert_run("{'effects.mail.applied': 3, 'effects.mail.duplicated': 0}", OUTBOX, "",
               "{'after': {'step': 'effect'}, 'do': 'crash', 'target': 'w'}");
    assert_run("{'effects.mail.missing': 3, 'effects.mail.lost': 0}", OUTBOX, "",
               "{'at': '500ms', 'do': 'crash', 'target': 'relay'}");
    assert_run("{'effects.mail.duplicated': 3, 'publishers.relay.unconfirmed': 0}", OUTBOX,
               ", 'restart_after': '1s'", "{'at': '1s', 'do': 'crash', 'target': 'relay'}");
}

TEST(a_relay_without_confirms_can_lose_a_row) {
    static const char *const FAULT = "{'at': '1s', 'do': 'disconnect', 'target': 'relay'}";
    assert_run("{'effects.mail.applied': 3, 'effects.mail.out_of_order': 0}", OUTBOX,
               ", 'reconnect_after': '1s'", FAULT);
    assert_run("{'effects.mail.lost': 3}", OUTBOX, ", 'reconnect_after': '1s', 'confirms': false",
               FAULT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outages_that_overlap_last_until_the_later_end_and_refusing_wins),
        cmocka_unit_test(a_call_that_times_out_is_repeated_unless_it_has_a_key),
        cmocka_unit_test(a_retry_throws_after_its_last_attempt_with_no_further_wait),
        cmocka_unit_test(retries_inside_each_other_multiply_and_a_return_ends_the_handler),
        cmocka_unit_test(a_retry_catches_a_forced_exception_but_not_the_handler_timeout),
        cmocka_unit_test(an_exception_that_a_retry_catches_owes_nothing_of_on_error),
        cmocka_unit_test(a_pause_ends_the_subscription_for_that_long),
        cmocka_unit_test(a_publish_with_a_confirm_waits_and_throws_if_none_comes),
        cmocka_unit_test(a_condition_must_be_held_without_a_break_and_can_repeat),
        cmocka_unit_test(a_condition_on_the_time_is_held_from_that_time),
        cmocka_unit_test(a_start_does_nothing_to_a_client_that_runs),
        cmocka_unit_test(age_counts_from_the_first_publish_of_the_id),
        cmocka_unit_test(order_is_counted_for_each_publisher_and_routing_key),
        cmocka_unit_test(an_outbox_row_is_written_once_and_survives_every_process),
        cmocka_unit_test(a_relay_without_confirms_can_lose_a_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

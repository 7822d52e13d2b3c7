#include "explain/diagnosis/diagnosis.h"

#include "base/memory.h"
#include "explain/fate_summary.h"
#include "world/support/random_scenarios.h"

/* The arguments add to the queue, the publisher, the consumer and the scenario. */
static WorldFixture *ran(const char *queue, const char *shop, const char *worker,
                         const char *rest) {
    WorldFixture *fixture =
        fixture_new("{'broker': {'version': '4.2'}, 'queues': [{'name': 'jobs' %s}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs' %s}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs', %s}], %s}",
                    queue, shop, worker, rest);
    fixture_run(fixture);
    return fixture;
}

static void assert_diagnosis(Diagnosis *diagnosis, const char *status, const char *part) {
    assert_contains(text_string(&diagnosis->text), part);
    assert_string_equal(diagnosis->status, status);
    array_free(&diagnosis->text);
}

static void assert_client(const WorldFixture *fixture, uint32_t client, const char *status,
                          const char *part) {
    Diagnosis diagnosis = {0};
    diagnose_client(&diagnosis, fixture->world, (ClientId){client}, world_now_us(fixture->world));
    assert_diagnosis(&diagnosis, status, part);
}

static void assert_queue(const WorldFixture *fixture, const char *status, const char *part) {
    Diagnosis diagnosis = {0};
    diagnose_queue(&diagnosis, fixture->world, (QueueId){0}, world_now_us(fixture->world));
    assert_diagnosis(&diagnosis, status, part);
}

enum {
    SHOP,
    WORKER,
    SECOND_WORKER,
};

TEST(a_forgotten_ack_fills_the_prefetch) {
    WorldFixture *fixture = ran("", ", 'count': 12", "'prefetch': 10, 'handler': [{'work': '1ms'}]",
                                "'duration': '5s'");
    assert_client(fixture, WORKER, "prefetch full",
                  "Its prefetch of 10 is full, and it has never acked");
    assert_queue(fixture, "stuck",
                 "10 messages are Unacked, and no ack is coming. The oldest has waited 5 s.");
    fixture_free(fixture);
}

TEST(a_poison_message_is_named_with_its_count) {
    WorldFixture *fixture = ran("", ", 'count': 3, 'messages': {'2': {'label': 'bad'}}",
                                "'prefetch': 1, 'handler': [{'if': {'label': 'bad'},"
                                " 'then': [{'nack': {'requeue': true}}], 'else': ['ack']}]",
                                "'duration': '803ms'");
    assert_queue(fixture, "requeue loop", "Message 2 has been requeued 400 times");
    fixture_free(fixture);
}

TEST(a_channel_that_nobody_reopens) {
    WorldFixture *fixture = ran(", 'arguments': {'x-consumer-timeout': 15000}", "",
                                "'handler': ['hang']", "'duration': '2m'");
    assert_client(fixture, WORKER, "channel closed",
                  "406 (ack timeout) closed its channel at 60 s. It does not open a new one.");
    assert_queue(fixture, "no consumer", "no consumer is subscribed");
    fixture_free(fixture);
}

TEST(a_hung_handler_and_its_timeout) {
    WorldFixture *fixture = ran("", "", "'handler': ['hang']", "'duration': '1m'");
    assert_client(fixture, WORKER, "hung", "It hangs on message 1");
    assert_client(fixture, WORKER, "hung", "The ack timeout comes in 30 min");
    fixture_free(fixture);
}

TEST(the_forecast_comes_last) {
    WorldFixture *fixture = ran("", "", "'handler': ['hang']", "'duration': '1m'");
    Diagnosis diagnosis = {0};
    diagnose_client(&diagnosis, fixture->world, (ClientId){WORKER}, MINUTE);
    diagnosis_drop_forecast(&diagnosis);
    assert_string_equal(text_string(&diagnosis.text),
                        "It hangs on message 1, but its connection stays open.");
    diagnose_queue(&diagnosis, fixture->world, (QueueId){0}, MINUTE);
    assert_int_equal(diagnosis.present_bytes, diagnosis.text.count);
    array_free(&diagnosis.text);
    fixture_free(fixture);
}

TEST(a_batch_larger_than_the_prefetch) {
    WorldFixture *fixture =
        ran("", ", 'count': 9", "'prefetch': 2, 'batch': {'size': 5}, 'handler': ['ack']",
            "'duration': '5s'");
    assert_client(fixture, WORKER, "batch stuck",
                  "2 of the 5 messages for a batch, and its prefetch of 2 allows no more");
    fixture_free(fixture);
}

TEST(one_consumer_has_every_message_while_another_is_idle) {
    WorldFixture *fixture =
        ran("", ", 'count': 9",
            "'handler': [{'work': '1s'}, 'ack']},"
            " {'name': 'late', 'queue': 'jobs', 'start': '100ms', 'handler': ['ack']",
            "'duration': '500ms'");
    assert_client(fixture, WORKER, "holds too many", "8 messages are waiting in its buffer");
    assert_client(fixture, SECOND_WORKER, "gets no work",
                  "8 messages are waiting in the buffer of the worker");
    fixture_free(fixture);
}

TEST(a_drop_names_the_limit_in_force) {
    WorldFixture *fixture = ran(", 'type': 'quorum'", "",
                                "'handler': [{'reject': {'requeue': true}}]", "'duration': '5s'");
    assert_queue(fixture, "lost messages", "at its default delivery limit of 20");
    fixture_free(fixture);
}

TEST(a_drop_says_why_dead_lettering_did_not_help) {
    static const char *const CASES[][2] = {
        {"", "has no dead-letter exchange"},
        {", 'arguments': {'x-dead-letter-exchange': 'dlx'}", "\"dlx\" is not declared"},
        {", 'arguments': {'x-dead-letter-exchange': 'amq.direct'}",
         "No queue matched the dead letter"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        WorldFixture *fixture =
            ran(CASES[i][0], "", "'handler': [{'reject': {'requeue': false}}]", "'seed': 1");
        assert_queue(fixture, "lost messages", CASES[i][1]);
        fixture_free(fixture);
    }
}

TEST(a_message_that_keeps_crashing_its_worker) {
    WorldFixture *fixture =
        ran("", "", "'restart_after': '1s', 'handler': ['crash']", "'duration': '4500ms'");
    assert_queue(
        fixture, "crash loop",
        "The worker keeps crashing before it acks message 1, so RabbitMQ has requeued it 5 times");
    assert_client(fixture, WORKER, "crashed", "It has crashed 5 times");
    fixture_free(fixture);
}

TEST(a_retry_with_no_cap) {
    WorldFixture *fixture =
        ran(", 'arguments': {'x-dead-letter-exchange': ''}", "",
            "'handler': [{'work': '1s'}, {'reject': {'requeue': false}}]", "'duration': '6500ms'");
    assert_queue(fixture, "retry loop", "Message 1 has been rejected 6 times");
    fixture_free(fixture);
}

TEST(errors_that_reconnecting_hides) {
    WorldFixture *fixture =
        ran("", ", 'count': 3, 'every': '1s'",
            "'reconnect_after': '100ms', 'handler': ['ack', 'ack']", "'duration': '5s'");
    assert_client(fixture, WORKER, "channel errors",
                  "3 times. The last was 406 (unknown delivery tag)");
    fixture_free(fixture);
}

TEST(a_short_ttl_behind_a_long_one) {
    WorldFixture *fixture =
        ran("", ", 'count': 2, 'expiration': '1s', 'messages': {'1': {'expiration': '1m'}}",
            "'start': '1h', 'handler': ['ack']", "'duration': '5s'");
    assert_queue(fixture, "late expiry", "The TTL of message 2 has run out");
    fixture_free(fixture);
}

TEST(an_alarm_on_a_shared_connection) {
    WorldFixture *fixture =
        ran("", ", 'count': 2, 'every': '2s', 'connection': 'app'",
            "'connection': 'app', 'handler': [{'work': '3s'}, 'ack']",
            "'duration': '9s', 'faults': [{'at': '1s', 'do': 'memory_alarm', 'for': '1m'}]");
    assert_client(fixture, WORKER, "blocked", "does not read its acks");
    fixture_free(fixture);
}

TEST(a_publisher_whose_messages_match_nothing) {
    WorldFixture *fixture = ran("", ", 'count': 2, 'messages': {'2': {'routing_key': 'job'}}",
                                "'handler': ['ack']", "'duration': '1s'");
    assert_client(fixture, SHOP, "unroutable", "No queue matched 1 message");
    fixture_free(fixture);
}

static void assert_nothing_wrong(const Diagnosis *diagnosis) {
    if (diagnosis->tone > TONE_GOOD) {
        fail_msg("%s: %s", diagnosis->status, text_string(&diagnosis->text));
    }
}

TEST(a_healthy_run_raises_no_alarm_at_any_moment) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}], 'publishers': [{'name': 'shop',"
                    " 'routing_key': 'jobs', 'count': 30, 'every': {'mean': '400ms'},"
                    " 'confirms': true}], 'consumers': [{'name': 'worker', 'queue': 'jobs',"
                    " 'instances': 2, 'prefetch': 1, 'handler': [{'work': '1s'}, 'ack']}]}");
    Diagnosis diagnosis = {0};
    while (world_step(fixture->world, NULL)) {
        diagnose_queue(&diagnosis, fixture->world, (QueueId){0}, world_now_us(fixture->world));
        assert_nothing_wrong(&diagnosis);
        for (ClientId client = {0}; client.index < client_count(fixture->scenario);
             client.index++) {
            diagnose_client(&diagnosis, fixture->world, client, world_now_us(fixture->world));
            assert_nothing_wrong(&diagnosis);
        }
    }
    array_free(&diagnosis.text);
    fixture_free(fixture);
}

static void assert_account(const WorldFixture *fixture, const char *expected) {
    FateGroups account = group_messages_by_fate(fixture->world);
    Text text = {0};
    ARRAY_EACH (const FateGroup, group, &account) {
        fate_name_messages(&text, fixture->world, group);
        text_add(&text, ": ");
        fate_describe(&text, fixture->world, group);
        text_add(&text, "\n");
    }
    assert_string_equal(text_string(&text), expected);
    array_free(&text);
    array_free(&account);
}

TEST(messages_with_one_story_share_a_line) {
    WorldFixture *fixture =
        ran("", ", 'count': 7, 'messages': {'6': {'label': 'bad'}}",
            "'prefetch': 1, 'restart_after': '1s', 'handler': [{'if': {'label': 'bad'},"
            " 'then': [{'reject': {'requeue': false}}], 'else': [{'effect': 'ship'}, 'ack']}]",
            "'faults': [{'after': {'step': 'effect', 'message': 'shop-4'}, 'do': 'crash',"
            " 'target': 'worker'}]");
    assert_account(fixture, "shop-1 to shop-3, shop-5, shop-7: The worker acked each of them.\n"
                            "shop-4: The worker acked it. It was delivered twice, the last time "
                            "after a lost connection. The \"ship\" step was done twice.\n"
                            "shop-6: The jobs queue dropped it. The reason is that a consumer "
                            "rejected it. The \"ship\" step was never done.\n");
    fixture_free(fixture);
}

TEST(a_lost_copy_is_described_without_the_other_copies) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'kept'}, {'name': 'brief', 'arguments':"
                    " {'x-message-ttl': 5}}], 'bindings': [{'source': 'amq.fanout', 'destination':"
                    " 'kept'}, {'source': 'amq.fanout', 'destination': 'brief'}],"
                    " 'publishers': [{'name': 'shop', 'exchange': 'amq.fanout'}]}");
    fixture_run(fixture);
    LostCopy lost_copy;
    Text text = {0};
    assert_int_equal(world_lost_copies(fixture->world, &lost_copy, 1), 1);
    lost_copy_describe(&text, fixture->world, &lost_copy);
    assert_string_equal(text_string(&text),
                        "The brief queue dropped it. The reason is that its TTL ran out.");
    array_free(&text);
    fixture_free(fixture);
}

TEST(a_crash_at_the_buffer_limit_says_so) {
    WorldFixture *fixture =
        ran("", ", 'count': 9", "'buffer_limit': 2, 'handler': [{'work': '1s'}, 'ack']",
            "'duration': '5s'");
    assert_client(fixture, WORKER, "crashed", "It ran out of memory");
    fixture_free(fixture);
}

TEST(a_queue_is_stuck_or_not_by_its_own_consumers) {
    WorldFixture *fixture =
        fixture_new("{'duration': '304s', 'queues': [{'name': 'jobs'}, {'name': 'other'}],"
                    " 'publishers': [{'name': 'a', 'routing_key': 'jobs'},"
                    " {'name': 'b', 'routing_key': 'other'}],"
                    " 'consumers': [{'name': 'hung', 'queue': 'jobs', 'handler': ['hang']},"
                    " {'name': 'busy', 'setup': [{'op': 'basic.consume', 'queue': 'other'}],"
                    " 'handler': [{'work': '10m'}, 'ack']}]}");
    fixture_run(fixture);
    assert_queue(fixture, "stuck", "has been Unacked for 5 min 4 s");
    fixture_free(fixture);
}

TEST(a_lost_dead_letter_says_whether_it_met_a_full_queue_or_a_cycle) {
    static const char *const CASES[][2] = {{"full", "queue was full"}, {"jobs", "in a cycle"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        WorldFixture *fixture =
            fixture_new("{'queues': [{'name': 'jobs', 'arguments': {'x-message-ttl': 10,"
                        " 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': '%s'}},"
                        " {'name': 'full', 'arguments':"
                        " {'x-max-length': 0, 'x-overflow': 'reject-publish'}}],"
                        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}]}",
                        CASES[i][0]);
        fixture_run(fixture);
        assert_queue(fixture, "lost messages", CASES[i][1]);
        fixture_free(fixture);
    }
}

TEST(a_delivery_past_its_timeout_waits_for_the_next_check) {
    WorldFixture *fixture = ran(", 'arguments': {'x-consumer-timeout': 15000}", "",
                                "'handler': [{'work': '5m'}, 'ack']", "'duration': '20s'");
    assert_client(fixture, WORKER, "overdue", "The ack is late, and RabbitMQ checks again in 40 s");
    fixture_free(fixture);
}

TEST(waiting_by_design_is_no_alarm) {
    WorldFixture *fixture = ran("", "", "'start': '9s', 'handler': ['ack']", "'duration': '5s'");
    Diagnosis diagnosis = {0};
    diagnose_queue(&diagnosis, fixture->world, (QueueId){0}, world_now_us(fixture->world));
    assert_int_equal(diagnosis.tone, TONE_PLAIN);
    assert_diagnosis(&diagnosis, "no consumer", "no consumer is subscribed");
    fixture_free(fixture);
    fixture = fixture_new(
        "{'duration': '5500ms', 'queues': [{'name': 'jobs', 'type': 'quorum', 'arguments':"
        " {'x-delayed-retry-type': 'all', 'x-delayed-retry-min': 1000}}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}], 'consumers':"
        " [{'name': 'worker', 'queue': 'jobs', 'handler': [{'nack': {'requeue': true}}]}]}");
    fixture_run(fixture);
    assert_queue(fixture, "retry loop", "with a delay");
    fixture_free(fixture);
}

/* The shop's two messages go to `mail`, which a mailer works through, and to `audit`. */
static WorldFixture *fanned_out(const char *audit, const char *auditor, const char *duration) {
    WorldFixture *fixture = fixture_new(
        "{'duration': '%s', 'exchanges': [{'name': 'all', 'type': 'fanout'}],"
        " 'queues': [{'name': 'mail'}, {'name': 'audit', 'arguments': {%s}}], 'bindings':"
        " [{'source': 'all', 'destination': 'mail'}, {'source': 'all', 'destination': 'audit'}],"
        " 'publishers': [{'name': 'shop', 'exchange': 'all', 'count': 2}], 'consumers':"
        " [{'name': 'mailer', 'queue': 'mail', 'prefetch': 1, 'handler': [{'work': '1s'}, 'ack']},"
        " {'name': 'auditor', 'queue': 'audit', %s}]}",
        duration, audit, auditor);
    fixture_run(fixture);
    return fixture;
}

static void assert_fanout(const char *audit, const char *auditor, const char *duration,
                          const char *expected) {
    WorldFixture *fixture = fanned_out(audit, auditor, duration);
    assert_account(fixture, expected);
    fixture_free(fixture);
}

TEST(copies_in_several_queues_are_told_apart) {
    assert_fanout(
        "", "'handler': ['ack']", "5s",
        "shop-1, shop-2: Each was routed to several queues. The mailer acked each of them.\n");
    assert_fanout("", "'handler': []", "500ms",
                  "shop-1: It was routed to several queues. Several copies are Unacked.\n"
                  "shop-2: It was routed to several queues. It was delivered to the consumer "
                  "auditor, and is Unacked in the audit queue.\n");
    assert_fanout(
        "", "'handler': [{'reject': {'requeue': false}}]", "500ms",
        "shop-1: It was routed to several queues. It was delivered to the mailer, and is Unacked "
        "in the mail queue. "
        "The audit queue dropped another copy. The reason is that a consumer rejected it.\n"
        "shop-2: It was routed to several queues. It is Ready in the mail queue. "
        "The audit queue dropped another copy. The reason is that a consumer rejected it.\n");
    assert_fanout(
        "'x-max-length': 0, 'x-overflow': 'reject-publish'", "'handler': ['ack']", "5s",
        "shop-1, shop-2: Each was routed to several queues. The mailer acked each of them. "
        "The audit queue was full, so it refused another copy.\n");
}

TEST(a_loop_in_one_queue_is_not_blamed_on_a_copy_in_another) {
    WorldFixture *fixture = fanned_out("", "'handler': [{'nack': {'requeue': true}}]", "500ms");
    Diagnosis diagnosis = {0};
    diagnose_queue(&diagnosis, fixture->world, (QueueId){0}, world_now_us(fixture->world));
    assert_nothing_wrong(&diagnosis);
    diagnose_queue(&diagnosis, fixture->world, (QueueId){1}, world_now_us(fixture->world));
    assert_diagnosis(&diagnosis, "requeue loop", "requeued");
    fixture_free(fixture);
}

TEST(what_is_not_yet_published_is_counted_and_not_read) {
    WorldFixture *fixture =
        ran("", ", 'count': 1000, 'every': '1s', 'messages': {'2': {'id': 'shop-9'}}",
            "'handler': ['ack']", "'duration': '2500ms'");
    FateGroups account = group_messages_by_fate(fixture->world);
    Text names = {0};
    assert_int_equal(account.count, 2);
    fate_name_messages(&names, fixture->world, &account.items[1]);
    assert_string_equal(text_string(&names), "shop-4 to shop-8, shop-10 to shop-1000");
    assert_int_equal(account.items[1].count, 996);
    array_free(&names);
    array_free(&account);
    fixture_free(fixture);
}

TEST(a_publisher_that_resends_is_not_done_early) {
    WorldFixture *fixture = ran("",
                                ", 'count': 3, 'every': '1s', 'confirms': true, 'resend': true,"
                                " 'confirm_timeout': '1ms'",
                                "'handler': ['ack']", "'duration': '1500ms'");
    assert_client(fixture, SHOP, "publishing", "");
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forgotten_ack_fills_the_prefetch),
        cmocka_unit_test(a_poison_message_is_named_with_its_count),
        cmocka_unit_test(a_channel_that_nobody_reopens),
        cmocka_unit_test(a_hung_handler_and_its_timeout),
        cmocka_unit_test(the_forecast_comes_last),
        cmocka_unit_test(a_batch_larger_than_the_prefetch),
        cmocka_unit_test(one_consumer_has_every_message_while_another_is_idle),
        cmocka_unit_test(a_drop_names_the_limit_in_force),
        cmocka_unit_test(a_drop_says_why_dead_lettering_did_not_help),
        cmocka_unit_test(a_message_that_keeps_crashing_its_worker),
        cmocka_unit_test(a_retry_with_no_cap),
        cmocka_unit_test(errors_that_reconnecting_hides),
        cmocka_unit_test(a_short_ttl_behind_a_long_one),
        cmocka_unit_test(an_alarm_on_a_shared_connection),
        cmocka_unit_test(a_publisher_whose_messages_match_nothing),
        cmocka_unit_test(a_healthy_run_raises_no_alarm_at_any_moment),
        cmocka_unit_test(messages_with_one_story_share_a_line),
        cmocka_unit_test(a_lost_copy_is_described_without_the_other_copies),
        cmocka_unit_test(a_crash_at_the_buffer_limit_says_so),
        cmocka_unit_test(a_queue_is_stuck_or_not_by_its_own_consumers),
        cmocka_unit_test(a_lost_dead_letter_says_whether_it_met_a_full_queue_or_a_cycle),
        cmocka_unit_test(a_delivery_past_its_timeout_waits_for_the_next_check),
        cmocka_unit_test(waiting_by_design_is_no_alarm),
        cmocka_unit_test(copies_in_several_queues_are_told_apart),
        cmocka_unit_test(a_loop_in_one_queue_is_not_blamed_on_a_copy_in_another),
        cmocka_unit_test(what_is_not_yet_published_is_counted_and_not_read),
        cmocka_unit_test(a_publisher_that_resends_is_not_done_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The metrics of queues and effects, and the fates of messages. */
#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

#define REJECTS ", 'handler': [{'reject': {'requeue': false}}, 'return', {'effect': 'charge'}]"

TEST(a_dead_letter_that_reaches_a_queue_is_neither_dropped_nor_lost) {
    assert_run("{'queues.jobs.dead_lettered': 1, 'queues.jobs.dead_lettered_rejected': 1,"
               " 'queues.jobs.dropped': 0, 'effects.charge.lost': 0, 'effects.charge.missing': 1,"
               " 'messages.shop-1.fate': 'dead_lettered'}",
               "{" JOBS(PARKING("")) ", " SHOP("") ", " WORKER(REJECTS) "}");
}

TEST(an_unroutable_dead_letter_counts_in_both) {
    assert_run("{'queues.jobs.dead_lettered': 1, 'queues.jobs.dropped': 1,"
               " 'effects.charge.lost': 1, 'messages.shop-1.fate': 'dropped'}",
               "{" JOBS(", 'arguments': {'x-dead-letter-exchange': '',"
                        " 'x-dead-letter-routing-key': 'absent'}")
               ", " SHOP("")
               ", " WORKER(REJECTS) "}");
}

TEST(without_a_dead_letter_exchange_it_is_only_dropped) {
    assert_run("{'queues.jobs.dead_lettered': 0, 'queues.jobs.dropped': 1}",
               SHOP_AND_WORKER("", REJECTS, ""));
}

TEST(each_reason_has_its_field) {
    assert_run("{'queues.jobs.dead_lettered_maxlen': 3, 'queues.jobs.dead_lettered_expired': 2,"
               " 'queues.jobs.dead_lettered': 5}",
               "{" JOBS(PARKING(", 'x-max-length': 2, 'x-message-ttl': 1000"))
               ", " SHOP(", 'count': 5") "}");
    assert_run("{'queues.jobs.dead_lettered_delivery_limit': 1, 'messages.shop-1.deliveries': 3}",
               "{" JOBS(PARKING(", 'x-queue-type': 'quorum', 'x-delivery-limit': 2"))
               ", " SHOP("")
               ", " WORKER(", 'handler': [{'reject': {'requeue': true}}]") "}");
}

TEST(a_message_in_delayed_retry_is_in_the_total_alone) {
    assert_run("{'queues.jobs.delayed': 1, 'queues.jobs.ready': 0, 'queues.jobs.unacked': 0,"
               " 'queues.jobs.total': 1, 'messages.shop-1.fate': 'delayed'}",
               "{" JOBS(", 'type': 'quorum', 'arguments': {'x-delayed-retry-type': 'all',"
                        " 'x-delayed-retry-min': 600000}")
               ", " SHOP("")
               ", " WORKER(", 'handler': [{'reject': {'requeue': true}}]") "}");
}

TEST(a_message_that_reaches_no_handler_is_owed_every_effect) {
    assert_run("{'effects.charge.missing': 2, 'effects.charge.lost': 2}",
               SHOP_AND_WORKER(", 'count': 3, 'messages': {'1': {'routing_key': 'absent'},"
                               " '2': {'routing_key': 'parked', 'expiration': '1s'}}",
                               CHARGES,
                               ""));
}

TEST(a_message_is_owed_the_effect_of_a_consumer_that_has_yet_to_start) {
    assert_run("{'effects.charge.lost': 1}",
               SHOP_AND_WORKER(", 'expiration': '1s'", ", 'start': '5s'" CHARGES, ""));
}

TEST(an_acked_message_is_not_lost_while_its_handler_has_it) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER("",
                        ", 'handler': ['ack', {'work': '2s'}, {'effect': 'charge'}]",
                        FAULT("'at': '1500ms', 'do': 'crash', 'target': 'worker'")));
    fixture_run_until(fixture, SECOND);
    fixture_expect(fixture, "{'messages.shop-1.fate': 'acked', 'effects.charge.lost': 0}");
    fixture_run(fixture);
    fixture_expect(fixture, "{'effects.charge.lost': 1}");
    fixture_free(fixture);
}

TEST(a_message_with_several_copies_takes_the_fate_of_one_that_is_still_somewhere) {
    WorldFixture *fixture = fixture_new(
        "{" JOBS("")
        ", 'exchanges': [{'name': 'all', 'type': 'fanout'}],"
        " 'bindings': [{'source': 'all', 'destination': 'jobs'},"
        " {'source': 'all', 'destination': 'parked'}], " SHOP(", 'exchange': 'all'")
        ", " WORKER(CHARGES) "}");
    fixture_run(fixture);
    const MessageView message = world_message(fixture->world, (MessageId){0});
    assert_int_equal(message.fate, FATE_READY);
    assert_int_equal(message.queue.index, 1);
    fixture_free(fixture);
}

TEST(latency_runs_from_the_first_publish) {
    assert_run("{'consumers.worker.finished': 1, 'consumers.worker.mean_latency_ms': 2004}",
               SHOP_AND_WORKER("",
                               ", 'handler': [{'work': '1s'},"
                               " {'if': {'header': {'name': 'tries', 'min': 1}},"
                               " 'else': ['throw']}, 'ack'],"
                               " 'on_error': [{'publish': {'exchange': '', 'routing_key': 'jobs',"
                               " 'increment': 'tries'}}, 'ack']",
                               ""));
}

TEST(lost_copies_say_where_and_why_newest_first) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 2, 'messages': {'1': {'routing_key': 'absent'}}", REJECTS, ""));
    fixture_run(fixture);
    LostCopy lost_copies[3];
    assert_int_equal(world_lost_copies(fixture->world, lost_copies, 3), 2);
    assert_int_equal(lost_copies[0].fate, FATE_DROPPED);
    assert_int_equal(lost_copies[0].reason, REASON_REJECT);
    assert_int_equal(lost_copies[1].fate, FATE_UNROUTABLE);
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_letter_that_reaches_a_queue_is_neither_dropped_nor_lost),
        cmocka_unit_test(an_unroutable_dead_letter_counts_in_both),
        cmocka_unit_test(without_a_dead_letter_exchange_it_is_only_dropped),
        cmocka_unit_test(each_reason_has_its_field),
        cmocka_unit_test(a_message_in_delayed_retry_is_in_the_total_alone),
        cmocka_unit_test(a_message_that_reaches_no_handler_is_owed_every_effect),
        cmocka_unit_test(a_message_is_owed_the_effect_of_a_consumer_that_has_yet_to_start),
        cmocka_unit_test(an_acked_message_is_not_lost_while_its_handler_has_it),
        cmocka_unit_test(
            a_message_with_several_copies_takes_the_fate_of_one_that_is_still_somewhere),
        cmocka_unit_test(latency_runs_from_the_first_publish),
        cmocka_unit_test(lost_copies_say_where_and_why_newest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

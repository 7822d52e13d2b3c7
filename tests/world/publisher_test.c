#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

static const Content *ready_content(const WorldFixture *fixture, uint32_t place) {
    MessageCopy copies[8];
    assert_true(broker_queue_copies(world_broker(fixture->world), (QueueId){0}, COPY_READY, copies,
                                    8) > place);
    return content_get(fixture->contents, copies[place].message.content);
}

TEST(the_first_message_leaves_at_start_and_arrives_after_the_latency) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 3, 'start': '2s', 'every': '1s'", ", 'latency': '10ms'"));
    fixture_run_until(fixture, 2 * SECOND - 1);
    fixture_expect(fixture,
                   "{'publishers.shop.published': 0, 'messages.shop-1.fate': 'unpublished'}");
    fixture_run_until(fixture, 2010 * MILLISECOND - 1);
    fixture_expect(fixture,
                   "{'publishers.shop.published': 1, 'messages.shop-1.fate': 'in_flight'}");
    fixture_run_until(fixture, 2010 * MILLISECOND);
    fixture_expect(fixture, "{'queues.jobs.ready': 1, 'messages.shop-1.fate': 'ready'}");
    fixture_run_until(fixture, 4 * SECOND);
    fixture_expect(fixture, "{'publishers.shop.published': 3, 'queues.jobs.ready': 2}");
    fixture_free(fixture);
}

TEST(events_at_the_duration_still_run) {
    assert_run("{'publishers.shop.published': 6, 'time_ms': 5000}",
               SHOP_ALONE(", 'count': 9, 'every': '1s'", ", 'duration': '5s'"));
}

TEST(messages_take_their_properties_from_the_publisher_and_their_overrides) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 3, 'priority': 2, 'expiration': '2m', 'label': 'plain',"
                   " 'headers': {'a': 1}, 'messages': {'2': {'label': 'bad', 'persistent': false,"
                   " 'headers': {'b': 2}}, '3': {'routing_key': 'parked'}}",
                   ""));
    fixture_run(fixture);
    const Content *first = ready_content(fixture, 0);
    assert_true(first->persistent);
    assert_int_equal(first->priority, 2);
    assert_string_equal(first->expiration, "120000");
    assert_string_equal(first->body, "plain");
    const Content *second = ready_content(fixture, 1);
    assert_false(second->persistent);
    assert_int_equal(second->priority, 2);
    assert_string_equal(second->body, "bad");
    assert_non_null(table_find(second->headers, "b"));
    fixture_expect(fixture, "{'queues.jobs.ready': 2, 'queues.parked.ready': 1}");
    fixture_free(fixture);
}

TEST(two_messages_with_one_id_are_one_order_to_the_ledger) {
    assert_run("{'effects.charge.applied': 3, 'effects.charge.duplicated': 1,"
               " 'effects.charge.missing': 0, 'messages.shop-1.deliveries': 2}",
               SHOP_AND_WORKER(", 'count': 3, 'messages': {'3': {'id': 'shop-1'}}", CHARGES, ""));
}

TEST(labels_fall_on_about_their_share) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 4000, 'labels': {'bad': 0.05, 'slow': 0.5}",
                        ", 'handler': [{'if': {'label': 'bad'}, 'then': [{'effect': 'bad'}]},"
                        " {'if': {'label': 'slow'}, 'then': [{'effect': 'slow'}]}, 'ack']",
                        ""));
    world_run_until(fixture->world, MINUTE);
    fixture_expect(fixture,
                   "{'effects.bad.applied': {'min': 150, 'max': 250},"
                   " 'effects.slow.applied': {'min': 1880, 'max': 2120}}");
    fixture_free(fixture);
}

TEST(uniform_gaps_stay_within_their_bounds) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 50, 'every': {'min': '100ms', 'max': '300ms'}", ""));
    fixture_run(fixture);
    Micros last_us = -200 * MILLISECOND;
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_CLIENT_SENT) {
            assert_in_range(record->at_us - last_us, 100 * MILLISECOND, 300 * MILLISECOND);
            last_us = record->at_us;
        }
    }
    assert_in_range(last_us, 8500 * MILLISECOND, 11000 * MILLISECOND);
    fixture_free(fixture);
}

TEST(an_unroutable_message_is_confirmed_and_returned_only_if_mandatory) {
    assert_run("{'publishers.shop.confirmed': 2, 'publishers.shop.unroutable': 2,"
               " 'publishers.shop.returned': 1, 'messages.shop-1.fate': 'unroutable'}",
               "{'publishers': [{'name': 'shop', 'routing_key': 'absent', 'count': 2,"
               " 'confirms': true, 'messages': {'2': {'mandatory': true}}}]}");
}

TEST(without_reconnect_after_a_lost_channel_is_the_end) {
    assert_run("{'publishers.shop.published': 1, 'publishers.shop.channel_errors': 1,"
               " 'publishers.shop.unconfirmed': 1, 'messages.shop-1.fate': 'refused'}",
               "{'publishers': [{'name': 'shop', 'exchange': 'absent', 'count': 3, 'every': '1s',"
               " 'confirms': true}]}");
}

TEST(publishing_waits_while_disconnected) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 5, 'every': '1s', 'reconnect_after': '10s'",
                   FAULT("'at': '1500ms', 'do': 'disconnect', 'target': 'shop'")));
    fixture_run_until(fixture, 11 * SECOND);
    fixture_expect(fixture, "{'publishers.shop.published': 2}");
    fixture_run(fixture);
    fixture_expect(fixture, "{'publishers.shop.published': 5, 'queues.jobs.ready': 5}");
    fixture_free(fixture);
}

TEST(a_confirm_that_needs_the_disk_waits_for_it) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 2, 'confirms': true, 'messages': {'2': {'persistent': false}}",
                   ", 'broker': {'disk_latency': '500ms'}"));
    fixture_run_until(fixture, 400 * MILLISECOND);
    fixture_expect(fixture, "{'publishers.shop.confirmed': 1, 'publishers.shop.unconfirmed': 1}");
    fixture_run_until(fixture, SECOND);
    fixture_expect(fixture, "{'publishers.shop.confirmed': 2, 'publishers.shop.unconfirmed': 0}");
    fixture_free(fixture);
}

/* At the cut, four messages are enqueued and two confirms have arrived. */
#define CUT_SHOP(more)                                                                             \
    SHOP_ALONE(", 'count': 5, 'every': '50ms', 'confirms': true, 'reconnect_after': '1s'" more,    \
               ", 'latency': '100ms'"                                                              \
               FAULT("'at': '275ms', 'do': 'disconnect', 'target': 'shop'"))

TEST(what_is_unconfirmed_at_a_reconnect_is_sent_again) {
    assert_run("{'queues.jobs.ready': 7, 'publishers.shop.published': 8,"
               " 'publishers.shop.confirmed': 5, 'publishers.shop.unconfirmed': 0}",
               CUT_SHOP(", 'resend': true"));
}

TEST(without_resend_it_stays_unconfirmed) {
    assert_run("{'queues.jobs.ready': 4, 'publishers.shop.confirmed': 2,"
               " 'publishers.shop.unconfirmed': 3, 'messages.shop-5.fate': 'lost'}",
               CUT_SHOP(""));
}

TEST(a_publish_that_a_blocked_connection_takes_with_it_is_lost) {
    assert_run("{'messages.shop-1.fate': 'lost'}",
               SHOP_ALONE(", 'start': '1s'",
                          ", 'faults': [{'at': '0s', 'do': 'memory_alarm'},"
                          " {'at': '2s', 'do': 'disconnect', 'target': 'shop'}]"));
}

#define FULL_AT_ONE JOBS(", 'arguments': {'x-max-length': 1, 'x-overflow': 'reject-publish'}")

TEST(a_nack_is_final_without_resend) {
    assert_run("{'publishers.shop.nacked': 2, 'publishers.shop.confirmed': 1,"
               " 'publishers.shop.unconfirmed': 0, 'messages.shop-3.fate': 'refused'}",
               "{" FULL_AT_ONE ", " SHOP(", 'count': 3, 'confirms': true") "}");
}

TEST(a_nacked_message_is_sent_again_under_its_id) {
    assert_run("{'publishers.shop.nacked': {'min': 2}, 'publishers.shop.confirmed': 3,"
               " 'effects.charge.missing': 0, 'effects.charge.duplicated': 0}",
               "{" FULL_AT_ONE
               ", " SHOP(", 'count': 3, 'confirms': true, 'resend': true")
               ", " WORKER(", 'start': '50ms'" CHARGES) "}");
}

TEST(a_late_confirm_is_preceded_by_a_resend) {
    assert_run("{'publishers.shop.published': 2, 'queues.jobs.ready': 2,"
               " 'publishers.shop.unconfirmed': 0}",
               SHOP_ALONE(", 'confirms': true, 'resend': true, 'confirm_timeout': '300ms'",
                          ", 'broker': {'disk_latency': '500ms'}"));
}

TEST(a_message_that_never_left_the_process_is_lost_there) {
    assert_run("{'publishers.shop.published': 1, 'queues.jobs.total': 0,"
               " 'messages.shop-1.fate': 'unsent'}",
               SHOP_ALONE(", 'flush_after': '10ms', 'exit_after': '1ms'", ""));
}

TEST(waiting_for_the_confirm_delays_the_exit) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'flush_after': '10ms', 'exit_after': '1ms', 'confirms': true", ""));
    fixture_run(fixture);
    fixture_expect(fixture, "{'queues.jobs.ready': 1, 'publishers.shop.confirmed': 1}");
    assert_int_equal(world_client(fixture->world, (ClientId){0}).state, CLIENT_STOPPED);
    fixture_free(fixture);
}

TEST(a_burst_is_seen_and_lost_message_by_message) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 40",
                   ", 'latency': '1s'"
                   FAULT("'when': {'queues.jobs.ready': 15}, 'do': 'disconnect',"
                         " 'target': 'shop'")));
    fixture_run_until(fixture, SECOND / 2);
    InFlight frames[30];
    assert_int_equal(world_in_flight(fixture->world, (ClientId){0}, TO_BROKER, frames, 30), 30);
    assert_int_equal(frames[29].frame.publish.message.id.index, 29);
    fixture_run(fixture);
    fixture_expect(fixture, "{'messages.shop-15.fate': 'ready', 'messages.shop-16.fate': 'lost'}");
    assert_int_equal(world_lost_copy_count(fixture->world), 25);
    fixture_free(fixture);
}

TEST(more_kinds_of_message_than_the_broker_remembers_are_all_routed) {
    Text overrides = {0};
    for (unsigned number = 1; number <= 1200; number++) {
        text_format(&overrides, "%s'%u': {'routing_key': '%s', 'label': 'kind%u'}",
                    number > 1 ? ", " : "", number, number % 3 ? "jobs" : "nowhere", number);
    }
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 1200, 'messages': {%s}", ""),
        text_string(&overrides));
    world_run_until(fixture->world, NEVER);
    fixture_expect(fixture,
                   "{'queues.jobs.ready': 800, 'messages.shop-1199.fate': 'ready',"
                   " 'messages.shop-1200.fate': 'unroutable'}");
    fixture_free(fixture);
    array_free(&overrides);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_message_leaves_at_start_and_arrives_after_the_latency),
        cmocka_unit_test(events_at_the_duration_still_run),
        cmocka_unit_test(messages_take_their_properties_from_the_publisher_and_their_overrides),
        cmocka_unit_test(two_messages_with_one_id_are_one_order_to_the_ledger),
        cmocka_unit_test(labels_fall_on_about_their_share),
        cmocka_unit_test(uniform_gaps_stay_within_their_bounds),
        cmocka_unit_test(an_unroutable_message_is_confirmed_and_returned_only_if_mandatory),
        cmocka_unit_test(without_reconnect_after_a_lost_channel_is_the_end),
        cmocka_unit_test(publishing_waits_while_disconnected),
        cmocka_unit_test(a_confirm_that_needs_the_disk_waits_for_it),
        cmocka_unit_test(what_is_unconfirmed_at_a_reconnect_is_sent_again),
        cmocka_unit_test(without_resend_it_stays_unconfirmed),
        cmocka_unit_test(a_publish_that_a_blocked_connection_takes_with_it_is_lost),
        cmocka_unit_test(a_nack_is_final_without_resend),
        cmocka_unit_test(a_nacked_message_is_sent_again_under_its_id),
        cmocka_unit_test(a_late_confirm_is_preceded_by_a_resend),
        cmocka_unit_test(a_message_that_never_left_the_process_is_lost_there),
        cmocka_unit_test(waiting_for_the_confirm_delays_the_exit),
        cmocka_unit_test(a_burst_is_seen_and_lost_message_by_message),
        cmocka_unit_test(more_kinds_of_message_than_the_broker_remembers_are_all_routed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

#define HANDLER(count, steps)                                                                      \
    SHOP_AND_WORKER(", 'count': " #count, ", 'prefetch': 1, 'handler': " steps, "")
#define RETRIES_ONCE                                                                               \
    "{'if': {'redelivered': false}, 'then': [{'nack': {'requeue': true}}], 'else': ['ack']}"

TEST(each_step_is_an_event_and_only_work_takes_time) {
    WorldFixture *fixture = fixture_new(
        HANDLER(1, "[{'log': 'hello'}, 'record', {'work': '1s'}, {'effect': 'charge'}, 'ack']"));
    fixture_run(fixture);
    EventNumber last = 0;
    uint32_t steps = 0;
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_STEP) {
            assert_true(record->event > last);
            assert_int_equal(record->at_us, (steps++ < 3 ? 2 : 1002) * MILLISECOND);
            last = record->event;
        }
    }
    assert_int_equal(steps, 5);
    fixture_free(fixture);
}

TEST(a_handler_goes_on_after_its_ack) {
    assert_run("{'effects.charge.applied': 1, 'consumers.worker.channel_errors': 1,"
               " 'consumers.worker.acked': 1}",
               HANDLER(1, "['ack', {'effect': 'charge'}, 'ack']"));
}

TEST(an_ack_under_auto_ack_closes_the_channel) {
    assert_run("{'consumers.worker.channel_errors': 1, 'messages.shop-1.fate': 'auto_acked'}",
               SHOP_AND_WORKER("", ", 'auto_ack': true" CHARGES, ""));
}

TEST(a_multiple_ack_settles_what_earlier_handlers_left) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 4, 'messages': {'3': {'label': 'last'}}",
                        ", 'handler': [{'if': {'label': 'last'},"
                        " 'then': [{'ack': {'multiple': true}}]}]",
                        ""));
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 3, 'consumers.worker.unacked': 1}");
    assert_int_equal(world_consumer(fixture->world, (ConsumerId){0}).abandoned, 1);
    fixture_free(fixture);
}

TEST(an_effect_repeats_unless_it_is_once) {
    assert_run("{'effects.charge.applied': 4, 'effects.charge.duplicated': 2,"
               " 'effects.ship.applied': 2, 'effects.ship.duplicated': 0}",
               HANDLER(2,
                       "[{'effect': 'charge'}, {'effect': {'name': 'ship', 'once': true}}, "
                       RETRIES_ONCE "]"));
}

TEST(the_record_of_a_once_effect_is_apart_from_the_inbox) {
    assert_run("{'effects.ship.applied': 1, 'effects.seen.applied': 0, 'effects.bill.applied': 1}",
               HANDLER(1,
                       "[{'effect': {'name': 'ship', 'once': true}},"
                       " {'if': {'recorded': true}, 'then': [{'effect': 'seen'}]}, 'record',"
                       " {'effect': {'name': 'bill', 'once': true}}, 'ack']"));
}

#define CLAIMS "'handler': [{'if': {'claim': true}, 'then': [{'effect': 'charge'}]}, 'ack']"

TEST(the_consumers_of_one_queue_share_an_inbox) {
    assert_run("{'effects.charge.applied': 1, 'consumers.worker-2.acked': 1}",
               SHOP_AND_WORKER(", 'count': 2, 'messages': {'2': {'id': 'shop-1'}}",
                               ", 'instances': 2, " CLAIMS,
                               ""));
}

TEST(another_queue_has_another_inbox) {
    assert_run("{'effects.charge.applied': 2}",
               SHOP_ALONE(", 'count': 2, 'messages': {'2': {'id': 'shop-1',"
                          " 'routing_key': 'parked'}}",
                          ", 'consumers': [{'name': 'a', 'queue': 'jobs', " CLAIMS
                          "}, {'name': 'b', 'queue': 'parked', " CLAIMS "}]"));
}

TEST(claim_is_tested_last) {
    assert_run("{'effects.charge.applied': 0, 'effects.unclaimed.applied': 1}",
               HANDLER(1,
                       "[{'if': {'claim': true, 'label': 'bad'},"
                       " 'then': [{'effect': 'charge'}]},"
                       " {'if': {'recorded': false}, 'then': [{'effect': 'unclaimed'}]}, 'ack']"));
}

TEST(a_false_claim_holds_for_a_repeat) {
    assert_run(
        "{'effects.repeat.applied': 1, 'consumers.worker.delivered': 2}",
        HANDLER(1, "[{'if': {'claim': false}, 'then': [{'effect': 'repeat'}]}, " RETRIES_ONCE "]"));
}

TEST(chance_is_drawn_afresh_for_each_attempt) {
    WorldFixture *fixture = fixture_new(
        HANDLER(2000,
                "[{'if': {'chance': 0.25}, 'then': ['ack'],"
                " 'else': [{'nack': {'requeue': true}}]}]"));
    world_run_until(fixture->world, MINUTE);
    fixture_expect(fixture,
                   "{'consumers.worker.acked': 2000,"
                   " 'consumers.worker.delivered': {'min': 7500, 'max': 8500}}");
    fixture_free(fixture);
}

TEST(deaths_counts_rejections_and_not_expiries) {
    assert_run("{'messages.shop-1.deliveries': 4, 'queues.jobs.dead_lettered_rejected': 3,"
               " 'queues.wait.dead_lettered_expired': 3, 'messages.shop-1.fate': 'acked'}",
               "{'queues': [{'name': 'jobs',"
               " 'arguments': {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'wait'}},"
               " {'name': 'wait', 'arguments': {'x-message-ttl': 1000,"
               " 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'jobs'}}], " SHOP("")
               ", " WORKER(", 'handler': [{'if': {'deaths': 3}, 'then': ['ack'],"
                           " 'else': [{'reject': {'requeue': false}}]}]") "}");
}

TEST(republishing_keeps_id_label_and_headers_and_can_count) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'label': 'bad', 'headers': {'shop': 'north'}, 'expiration': '10s'",
                        ", 'handler': [{'if': {'header': {'name': 'tries', 'min': 2}},"
                        " 'then': [{'publish': {'exchange': '', 'routing_key': 'parked',"
                        " 'priority': 3}}], 'else': ["
                        "{'publish': {'exchange': '', 'routing_key': 'jobs',"
                        " 'increment': 'tries'}}]}, 'ack']",
                        ""));
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'messages.shop-1.deliveries': 3, 'consumers.worker.redelivered': 0,"
                   " 'messages.shop-1.fate': 'ready'}");
    MessageCopy copy;
    assert_int_equal(
        broker_queue_copies(world_broker(fixture->world), (QueueId){1}, COPY_READY, &copy, 1), 1);
    const Content *content = content_get(fixture->contents, copy.message.content);
    assert_string_equal(content->body, "bad");
    assert_string_equal(table_string(content->headers, "shop"), "north");
    assert_int_equal(table_find(content->headers, "tries")->integer, 2);
    assert_int_equal(content->priority, 3);
    fixture_free(fixture);
}

TEST(a_header_test_sees_the_delivery_count_of_a_quorum_queue) {
    assert_run("{'messages.shop-1.deliveries': 4, 'consumers.worker.acked': 1}",
               "{" JOBS(", 'type': 'quorum'")
               ", " SHOP("")
               ", " WORKER(", 'handler': [{'if': {'header': {'name': 'x-delivery-count',"
                           " 'min': 3}}, 'then': ['ack'],"
                           " 'else': [{'reject': {'requeue': true}}]}]") "}");
}

TEST(return_ends_the_handler_from_within_a_branch) {
    assert_run("{'consumers.worker.finished': 1, 'consumers.worker.unacked': 1}",
               HANDLER(2, "[{'if': {'redelivered': false}, 'then': ['return']}, 'ack']"));
}

TEST(a_throw_jumps_to_on_error_and_is_not_finished) {
    assert_run("{'consumers.worker.finished': 0, 'consumers.worker.acked': 2,"
               " 'effects.charge.lost': 2}",
               HANDLER(2, "['throw', {'effect': 'charge'}], 'on_error': ['ack', 'throw', 'ack']"));
}

TEST(without_on_error_the_delivery_is_left_and_the_consumer_goes_on) {
    assert_run("{'consumers.worker.unacked': 3, 'consumers.worker.buffered': 0,"
               " 'consumers.worker.crashes': 0}",
               SHOP_AND_WORKER(", 'count': 3", ", 'handler': ['throw', 'ack']", ""));
}

TEST(a_hang_keeps_its_place_for_good) {
    assert_run("{'consumers.worker.buffered': 2, 'consumers.worker.finished': 0}",
               SHOP_AND_WORKER(", 'count': 3", ", 'handler': ['hang', 'ack']", ""));
}

TEST(a_crash_step_kills_the_process_after_what_it_had_sent) {
    assert_run("{'consumers.worker.crashes': 1, 'consumers.worker.acked': 1,"
               " 'consumers.worker.finished': 0, 'queues.jobs.ready': 1}",
               HANDLER(2, "['ack', 'crash']"));
}

static uint64_t work_in_us(WorldFixture *fixture) {
    fixture_run(fixture);
    uint64_t total_us = 0;
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        total_us += record->kind == RECORD_STEP ? (uint64_t)record->step.work_us : 0;
    }
    fixture_free(fixture);
    return total_us;
}

static uint64_t total_work_us(uint32_t prefetch, uint32_t seed) {
    return work_in_us(fixture_new(
        SHOP_AND_WORKER(
            ", 'count': 20, 'every': {'mean': '100ms'}",
            ", 'instances': 2, 'prefetch': %u, 'handler': [{'work': {'mean': '1s'}}, 'ack']",
            ", 'seed': %u"),
        prefetch, seed));
}

static uint64_t work_beside_us(const char *handler) {
    return work_in_us(fixture_new(
        "{" JOBS("") ", 'bindings': [{'source': 'amq.fanout', 'destination': 'jobs'},"
                     " {'source': 'amq.fanout', 'destination': 'parked'}],"
                     " 'publishers': [{'name': 'shop', 'exchange': 'amq.fanout', 'count': 5}],"
                     " 'consumers': [{'name': 'other', 'queue': 'parked', 'handler': %s},"
                     " {'name': 'worker', 'queue': 'jobs', 'prefetch': 1, 'handler': [{'work': "
                     "{'mean': '1s'}}, 'ack']}]}",
        handler));
}

TEST(a_retry_in_one_queue_leaves_the_work_of_another_as_it_was) {
    assert_int_equal(work_beside_us("[" RETRIES_ONCE "]"), work_beside_us("['ack']"));
}

TEST(the_workload_follows_the_seed_and_not_the_prefetch) {
    assert_int_equal(total_work_us(1, 1), total_work_us(10, 1));
    assert_int_not_equal(total_work_us(1, 1), total_work_us(1, 2));
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_an_event_and_only_work_takes_time),
        cmocka_unit_test(a_handler_goes_on_after_its_ack),
        cmocka_unit_test(an_ack_under_auto_ack_closes_the_channel),
        cmocka_unit_test(a_multiple_ack_settles_what_earlier_handlers_left),
        cmocka_unit_test(an_effect_repeats_unless_it_is_once),
        cmocka_unit_test(the_record_of_a_once_effect_is_apart_from_the_inbox),
        cmocka_unit_test(the_consumers_of_one_queue_share_an_inbox),
        cmocka_unit_test(another_queue_has_another_inbox),
        cmocka_unit_test(claim_is_tested_last),
        cmocka_unit_test(a_false_claim_holds_for_a_repeat),
        cmocka_unit_test(a_retry_in_one_queue_leaves_the_work_of_another_as_it_was),
        cmocka_unit_test(chance_is_drawn_afresh_for_each_attempt),
        cmocka_unit_test(deaths_counts_rejections_and_not_expiries),
        cmocka_unit_test(republishing_keeps_id_label_and_headers_and_can_count),
        cmocka_unit_test(a_header_test_sees_the_delivery_count_of_a_quorum_queue),
        cmocka_unit_test(return_ends_the_handler_from_within_a_branch),
        cmocka_unit_test(a_throw_jumps_to_on_error_and_is_not_finished),
        cmocka_unit_test(without_on_error_the_delivery_is_left_and_the_consumer_goes_on),
        cmocka_unit_test(a_hang_keeps_its_place_for_good),
        cmocka_unit_test(a_crash_step_kills_the_process_after_what_it_had_sent),
        cmocka_unit_test(the_workload_follows_the_seed_and_not_the_prefetch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

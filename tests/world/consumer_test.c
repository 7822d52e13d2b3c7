#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

static const ClientId THE_WORKER = {1};

TEST(at_equal_times_consumers_start_first_and_timed_faults_come_last) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER("",
                        ", 'instances': 2" CHARGES,
                        FAULT("'at': '0s', 'do': 'crash', 'target': 'shop'")));
    fixture_run_until(fixture, 0);
    Text order = {0};
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_CLIENT_STARTED || record->kind == RECORD_FAULT) {
            text_format(&order, "%s ", client_name(fixture->scenario, record->client));
        }
    }
    assert_string_equal(text_string(&order), "worker-1 worker-2 shop shop ");
    fixture_expect(fixture, "{'publishers.shop.published': 1}");
    array_free(&order);
    fixture_free(fixture);
}

TEST(the_name_of_several_instances_means_their_sum) {
    assert_run("{'consumers.worker-1.acked': 3, 'consumers.worker-2.acked': 2,"
               " 'consumers.worker.acked': 5, 'queues.jobs.consumers': 2,"
               " 'consumers.worker-2.finished_ms': 2004, 'consumers.worker.finished_ms': 3006,"
               " 'consumers.worker.mean_latency_ms': {'min': 1803.59, 'max': 1803.61}}",
               SHOP_AND_WORKER(", 'count': 5", ", 'instances': 2, 'prefetch': 1" CHARGES, ""));
}

TEST(each_queue_of_a_list_is_a_subscription_with_its_own_prefetch) {
    assert_run("{'queues.jobs.unacked': 2, 'queues.parked.unacked': 1,"
               " 'consumers.both.unacked': 3}",
               "{" JOBS("")
               ", " SHOP(", 'count': 5, 'messages': {'5': {'routing_key': 'parked'}}")
               ", 'consumers': [{'name': 'both', 'queue': ['jobs', 'parked'], 'prefetch': 2,"
               " 'handler': []}]}");
}

TEST(no_prefetch_means_2000_on_a_quorum_queue) {
    WorldFixture *fixture = fixture_new(
        "{" JOBS(", 'type': 'quorum'")
        ", " SHOP(", 'count': 2500")
        ", " WORKER(", 'handler': []") "}");
    world_run_until(fixture->world, SECOND);
    fixture_expect(fixture, "{'queues.jobs.unacked': 2000, 'queues.jobs.ready': 500}");
    fixture_free(fixture);
}

TEST(setup_replaces_the_usual_qos_and_consume) {
    assert_run("{'consumers.worker.unacked': 5}",
               SHOP_AND_WORKER(", 'count': 5",
                               ", 'handler': [], 'setup': ["
                               "{'op': 'basic.consume', 'queue': 'jobs'},"
                               " {'op': 'basic.qos', 'prefetch_count': 1}]",
                               ""));
}

TEST(setup_can_wait_and_get) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(
            ", 'count': 5",
            CHARGES ", 'setup': [{'op': 'wait', 'ms': 2000}, {'op': 'basic.get', 'queue': 'jobs'}]",
            ""));
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 1, 'consumers.worker.finished_ms': 3002}");
    fixture_free(fixture);
}

TEST(deliveries_beyond_the_concurrency_wait_in_order) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 5", ", 'concurrency': 2" CHARGES, ""));
    fixture_run_until(fixture, SECOND);
    fixture_expect(fixture, "{'consumers.worker.buffered': 3, 'consumers.worker.delivered': 5}");
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'consumers.worker.finished_ms': 3002, 'consumers.worker.buffered': 0}");
    assert_string_equal(fixture_step_order(fixture, STEP_EFFECT), "1 2 3 4 5");
    fixture_free(fixture);
}

#define CUT_AT_HALF FAULT("'at': '500ms', 'do': 'disconnect', 'target': 'worker'")

TEST(a_lost_channel_empties_the_buffer_and_the_running_handler_goes_on) {
    WorldFixture *fixture = fixture_new(SHOP_AND_WORKER(", 'count': 3", CHARGES, CUT_AT_HALF));
    fixture_run_until(fixture, 600 * MILLISECOND);
    fixture_expect(fixture,
                   "{'consumers.worker.buffered': 0, 'consumers.worker.connections_lost': 1}");
    assert_int_equal(world_consumer(fixture->world, (ConsumerId){0}).stale, 1);
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'effects.charge.applied': 1, 'consumers.worker.acked': 0,"
                   " 'queues.jobs.ready': 3}");
    fixture_free(fixture);
}

TEST(auto_acked_deliveries_stay_in_the_buffer_of_a_lost_channel) {
    assert_run(
        "{'effects.charge.applied': 3, 'effects.charge.lost': 0, 'consumers.worker.acked': 0}",
        SHOP_AND_WORKER(", 'count': 3",
                        ", 'auto_ack': true, 'handler': [{'work': '1s'}, {'effect': 'charge'}]",
                        CUT_AT_HALF));
}

TEST(a_stale_handler_still_counts_toward_concurrency) {
    assert_run("{'consumers.worker.finished_ms': 2002, 'effects.charge.duplicated': 1,"
               " 'consumers.worker.acked': 1, 'consumers.worker.channel_errors': 0}",
               SHOP_AND_WORKER("", ", 'reconnect_after': '100ms'" CHARGES, CUT_AT_HALF));
}

/* Message 2 has tag 2 when its channel dies. */
#define STALE_TAG(prefetch)                                                                        \
    SHOP_AND_WORKER(                                                                               \
        ", 'count': 3",                                                                            \
        ", 'prefetch': " prefetch ", 'reconnect_after': '100ms', 'stale_acks': 'send'" CHARGES,    \
        ", 'duration': '2050ms'" FAULT("'at': '1500ms', 'do': 'disconnect', 'target': 'worker'"))

TEST(a_stale_tag_that_the_new_channel_lacks_closes_it) {
    assert_run("{'consumers.worker.channel_errors': 1, 'messages.shop-2.fate': 'ready'}",
               STALE_TAG("1"));
}

TEST(a_stale_tag_that_the_new_channel_has_settles_the_wrong_message) {
    assert_run("{'consumers.worker.channel_errors': 0, 'messages.shop-2.fate': 'unacked',"
               " 'messages.shop-3.fate': 'acked'}",
               STALE_TAG("2"));
}

TEST(reconnecting_is_tried_at_its_interval_while_the_broker_is_down) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER("",
                        ", 'reconnect_after': '2s'" CHARGES,
                        FAULT("'at': '500ms', 'do': 'restart_broker', 'for': '5s'")));
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'consumers.worker.connections_lost': 1,"
                   " 'consumers.worker.channel_errors': 0, 'consumers.worker.redelivered': 1,"
                   " 'consumers.worker.acked': 1}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).since_us, 6501 * MILLISECOND);
    fixture_free(fixture);
}

TEST(after_a_cancel_from_the_broker_the_channel_and_buffer_survive) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 3",
                        CHARGES,
                        FAULT("'at': '500ms', 'do': 'send', 'target': 'shop',"
                              " 'frame': {'op': 'queue.delete', 'queue': 'jobs'}")));
    fixture_run(fixture);
    fixture_expect(fixture, "{'effects.charge.applied': 3, 'consumers.worker.channel_errors': 0}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).state, CLIENT_CANCELLED);
    fixture_free(fixture);
}

TEST(a_lost_subscription_is_made_again_after_reconnect_after) {
    assert_run("{'consumers.worker.redelivered': 1, 'consumers.worker.channel_errors': 0,"
               " 'queues.jobs.total': 0}",
               "{" JOBS(", 'type': 'quorum', 'arguments': {'x-consumer-timeout': 2000}")
               ", " SHOP("")
               ", " WORKER(", 'reconnect_after': '1s',"
                           " 'handler': [{'if': {'redelivered': true}, 'then': ['ack']}]") "}");
}

TEST(the_process_crashes_above_its_buffer_limit_and_not_at_it) {
    assert_run("{'consumers.worker.crashes': 0, 'consumers.worker.acked': 8}",
               SHOP_AND_WORKER(", 'count': 8", ", 'buffer_limit': 8" CHARGES, ""));
    assert_run("{'consumers.worker.crashes': 1, 'consumers.worker.delivered': 9,"
               " 'queues.jobs.ready': 12}",
               SHOP_AND_WORKER(", 'count': 12", ", 'buffer_limit': 8" CHARGES, ""));
}

TEST(only_a_handler_that_runs_longer_than_its_timeout_throws) {
    assert_run("{'consumers.worker.finished': 1}",
               SHOP_AND_WORKER("", ", 'handler_timeout': '1s'" CHARGES, ""));
    assert_run(
        "{'consumers.worker.finished': 0, 'effects.charge.lost': 1, 'queues.jobs.dropped': 1}",
        SHOP_AND_WORKER(
            "",
            ", 'handler_timeout': '999ms', 'on_error': [{'reject': {'requeue': false}}]" CHARGES,
            ""));
}

TEST(a_handler_timeout_ends_a_hang) {
    assert_run("{'consumers.worker.acked': 2}",
               SHOP_AND_WORKER(", 'count': 2",
                               ", 'handler_timeout': '1s', 'handler': ['hang'],"
                               " 'on_error': ['ack']",
                               ""));
}

TEST(a_batch_above_the_prefetch_never_fills) {
    assert_run(
        "{'queues.jobs.ready': 4, 'queues.jobs.unacked': 3, 'consumers.worker.buffered': 3}",
        SHOP_AND_WORKER(", 'count': 7", ", 'prefetch': 3, 'batch': {'size': 4}" CHARGES, ""));
}

TEST(a_batch_runs_unfilled_after_flush_after) {
    assert_run("{'consumers.worker.finished': 3, 'consumers.worker.acked': 7,"
               " 'effects.charge.applied': 7, 'consumers.worker.finished_ms': 18006}",
               SHOP_AND_WORKER(
                   ", 'count': 7",
                   ", 'prefetch': 3, 'batch': {'size': 4, 'flush_after': '5s'}" CHARGES,
                   ""));
}

TEST(one_multiple_ack_settles_a_batch) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 6",
                        ", 'batch': {'size': 3}, 'handler': [{'ack': {'multiple': true}}]",
                        ""));
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 6, 'consumers.worker.channel_errors': 0}");
    assert_string_equal(fixture_step_order(fixture, STEP_ACK), "3 6");
    fixture_free(fixture);
}

TEST(a_crash_ends_handlers_and_buffer_until_restart_after) {
    assert_run("{'consumers.worker.crashes': 1, 'consumers.worker.redelivered': 3,"
               " 'effects.charge.applied': 3, 'consumers.worker.finished_ms': 5502}",
               SHOP_AND_WORKER(", 'count': 3",
                               ", 'restart_after': '2s'" CHARGES,
                               FAULT("'at': '500ms', 'do': 'crash', 'target': 'worker'")));
}

#define LONG_JOB(more)                                                                             \
    SHOP_AND_WORKER(                                                                               \
        "",                                                                                        \
        ", 'heartbeat': '5s', 'handler': [{'work': '30s'}, {'effect': 'charge'}, 'ack']" more,     \
        "")

TEST(work_that_blocks_heartbeats_loses_the_connection_unawares) {
    WorldFixture *fixture = fixture_new(LONG_JOB(", 'work_blocks_heartbeats': true"));
    fixture_run_until(fixture, 10 * SECOND);
    fixture_expect(fixture, "{'queues.jobs.unacked': 1}");
    fixture_run_until(fixture, 15100 * MILLISECOND);
    fixture_expect(fixture, "{'queues.jobs.ready': 1, 'consumers.worker.connections_lost': 1}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).state, CLIENT_CONNECTED);
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'effects.charge.applied': 1, 'consumers.worker.acked': 0,"
                   " 'consumers.worker.connections_lost': 1}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).state, CLIENT_DISCONNECTED);
    fixture_free(fixture);
}

TEST(work_on_another_thread_keeps_the_connection) {
    assert_run("{'consumers.worker.acked': 1, 'consumers.worker.connections_lost': 0}",
               LONG_JOB(""));
}

TEST(a_blocked_client_reads_nothing_until_its_work_ends) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 3, 'every': '100ms'",
                        ", 'work_blocks_heartbeats': true" CHARGES,
                        ""));
    fixture_run_until(fixture, SECOND);
    fixture_expect(fixture, "{'consumers.worker.delivered': 1, 'consumers.worker.unacked': 3}");
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 3, 'consumers.worker.finished_ms': 3002}");
    fixture_free(fixture);
}

#define ALARMED(shop_connection)                                                                   \
    SHOP_AND_WORKER(", 'count': 7, 'every': '100ms'" shop_connection,                              \
                    ", 'connection': 'app', 'prefetch': 2" CHARGES,                                \
                    FAULT("'at': '550ms', 'do': 'memory_alarm', 'for': '1h'"))

TEST(a_blocked_connection_holds_up_the_acks_of_all_who_share_it) {
    assert_run("{'queues.jobs.ready': 4, 'queues.jobs.unacked': 2, 'consumers.worker.finished': 2,"
               " 'messages.shop-7.fate': 'in_flight'}",
               ALARMED(", 'connection': 'app'"));
    assert_run("{'consumers.worker.acked': 6}", ALARMED(""));
}

TEST(clients_that_share_a_connection_crash_and_restart_together) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 3, 'every': '1s', 'connection': 'app'",
                        ", 'connection': 'app', 'restart_after': '5s'" CHARGES,
                        FAULT("'at': '500ms', 'do': 'crash', 'target': 'shop'")));
    fixture_run_until(fixture, 5 * SECOND);
    fixture_expect(fixture, "{'consumers.worker.crashes': 1, 'publishers.shop.published': 1}");
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 3}");
    fixture_free(fixture);
}

static void settle_by_hand(WorldFixture *fixture, const char *frame) {
    fixture_add_fault(fixture,
                      arena_format(&fixture->arena,
                                   "{'at': '0s', 'do': 'send', 'target': 'worker', 'frame': {%s}}",
                                   frame));
    fixture_run_until(fixture, world_now_us(fixture->world) + SECOND);
}

TEST(by_hand_deliveries_wait_to_be_settled_and_a_mistake_closes_the_channel) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 4", ", 'by_hand': true, 'prefetch': 2" CHARGES, ""));
    fixture_run_until(fixture, 5 * SECOND);
    fixture_expect(fixture, "{'consumers.worker.buffered': 2, 'effects.charge.applied': 0}");
    settle_by_hand(fixture, "'op': 'basic.ack', 'delivery_tag': 2");
    settle_by_hand(fixture, "'op': 'basic.nack', 'delivery_tag': 1, 'requeue': true");
    fixture_expect(fixture,
                   "{'messages.shop-2.fate': 'acked', 'consumers.worker.buffered': 2,"
                   " 'consumers.worker.redelivered': 1}");
    settle_by_hand(fixture, "'op': 'basic.ack', 'delivery_tag': 2");
    fixture_expect(fixture, "{'consumers.worker.buffered': 0, 'queues.jobs.ready': 3}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).close.reply_code, 406);
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_equal_times_consumers_start_first_and_timed_faults_come_last),
        cmocka_unit_test(the_name_of_several_instances_means_their_sum),
        cmocka_unit_test(each_queue_of_a_list_is_a_subscription_with_its_own_prefetch),
        cmocka_unit_test(no_prefetch_means_2000_on_a_quorum_queue),
        cmocka_unit_test(setup_replaces_the_usual_qos_and_consume),
        cmocka_unit_test(setup_can_wait_and_get),
        cmocka_unit_test(deliveries_beyond_the_concurrency_wait_in_order),
        cmocka_unit_test(a_lost_channel_empties_the_buffer_and_the_running_handler_goes_on),
        cmocka_unit_test(auto_acked_deliveries_stay_in_the_buffer_of_a_lost_channel),
        cmocka_unit_test(a_stale_handler_still_counts_toward_concurrency),
        cmocka_unit_test(a_stale_tag_that_the_new_channel_lacks_closes_it),
        cmocka_unit_test(a_stale_tag_that_the_new_channel_has_settles_the_wrong_message),
        cmocka_unit_test(reconnecting_is_tried_at_its_interval_while_the_broker_is_down),
        cmocka_unit_test(after_a_cancel_from_the_broker_the_channel_and_buffer_survive),
        cmocka_unit_test(a_lost_subscription_is_made_again_after_reconnect_after),
        cmocka_unit_test(the_process_crashes_above_its_buffer_limit_and_not_at_it),
        cmocka_unit_test(only_a_handler_that_runs_longer_than_its_timeout_throws),
        cmocka_unit_test(a_handler_timeout_ends_a_hang),
        cmocka_unit_test(a_batch_above_the_prefetch_never_fills),
        cmocka_unit_test(a_batch_runs_unfilled_after_flush_after),
        cmocka_unit_test(one_multiple_ack_settles_a_batch),
        cmocka_unit_test(a_crash_ends_handlers_and_buffer_until_restart_after),
        cmocka_unit_test(work_that_blocks_heartbeats_loses_the_connection_unawares),
        cmocka_unit_test(work_on_another_thread_keeps_the_connection),
        cmocka_unit_test(a_blocked_client_reads_nothing_until_its_work_ends),
        cmocka_unit_test(a_blocked_connection_holds_up_the_acks_of_all_who_share_it),
        cmocka_unit_test(clients_that_share_a_connection_crash_and_restart_together),
        cmocka_unit_test(by_hand_deliveries_wait_to_be_settled_and_a_mistake_closes_the_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

#define FAULTY(worker, fault) SHOP_AND_WORKER(", 'count': 3", worker CHARGES, FAULT(fault))
#define AFTER(step, kind)                                                                          \
    "'after': {'step': '" step "', 'message': 'shop-2'}, 'do': '" kind "', 'target': 'worker'"
#define AT(time, kind) "'at': '" time "', 'do': '" kind "', 'target': 'worker'"

static const ClientId THE_WORKER = {1};

TEST(what_a_crashed_process_had_sent_arrives) {
    assert_run("{'consumers.worker.acked': 2, 'queues.jobs.ready': 1,"
               " 'consumers.worker.connections_lost': 0}",
               FAULTY("", AFTER("ack", "crash")));
}

TEST(a_disconnect_loses_what_is_in_flight) {
    assert_run("{'consumers.worker.acked': 1, 'queues.jobs.ready': 2,"
               " 'consumers.worker.crashes': 0}",
               FAULTY(", 'prefetch': 1", AFTER("ack", "disconnect")));
}

TEST(an_auto_acked_delivery_is_lost_with_the_wire) {
    assert_run("{'effects.charge.lost': 3, 'consumers.worker.delivered': 0,"
               " 'queues.jobs.total': 0}",
               FAULTY(", 'auto_ack': true", AT("1500us", "disconnect")));
}

TEST(a_fault_after_work_comes_when_the_work_is_done) {
    assert_run("{'effects.charge.applied': 1, 'consumers.worker.acked': 1}",
               FAULTY("", AFTER("work", "crash")));
}

TEST(a_step_trigger_hits_only_the_instance_that_ran_it_and_only_once) {
    assert_run("{'consumers.worker-1.crashes': 0, 'consumers.worker-2.crashes': 1,"
               " 'effects.charge.duplicated': 1, 'queues.jobs.total': 0}",
               FAULTY(", 'instances': 2, 'restart_after': '1s'", AFTER("effect", "crash")));
}

TEST(a_timed_fault_hits_every_instance) {
    assert_run("{'consumers.worker.crashes': 2}", FAULTY(", 'instances': 2", AT("1s", "crash")));
}

TEST(a_fault_after_an_event_is_the_next_event) {
    WorldFixture *fixture = fixture_new(
        FAULTY("", "'after': {'event': 7}, 'do': 'crash', 'target': 'worker'"));
    while (!world_fault_triggered(fixture->world, 0)) {
        fixture_step(fixture);
    }
    assert_int_equal(world_events(fixture->world), 8);
    fixture_free(fixture);
}

TEST(a_condition_triggers_as_soon_as_it_holds) {
    assert_run("{'effects.charge.applied': 2, 'consumers.worker.acked': 1}",
               FAULTY("",
                      "'when': {'effects.charge.applied': {'min': 2}}, 'do': 'crash',"
                      " 'target': 'worker'"));
}

TEST(a_condition_on_the_time_needs_no_event_to_hold) {
    WorldFixture *fixture = fixture_new(
        FAULTY("", "'when': {'time_ms': {'min': 1500}}, 'do': 'crash', 'target': 'worker'"));
    fixture_run(fixture);
    assert_int_equal(world_client(fixture->world, THE_WORKER).since_us, 1500 * MILLISECOND);
    fixture_free(fixture);
}

TEST(a_short_partition_only_delays) {
    assert_run("{'consumers.worker.acked': 3, 'consumers.worker.connections_lost': 0,"
               " 'consumers.worker.finished_ms': 12504}",
               FAULTY(", 'prefetch': 1", AT("500ms", "partition") ", 'for': '10s'"));
}

TEST(only_heartbeats_reveal_a_partition) {
    WorldFixture *fixture = fixture_new(FAULTY(", 'heartbeat': '10s'", AT("500ms", "partition")));
    fixture_run_until(fixture, 20 * SECOND);
    fixture_expect(fixture,
                   "{'queues.jobs.unacked': 3, 'effects.charge.applied': 3,"
                   " 'consumers.worker.connections_lost': 0}");
    fixture_run_until(fixture, 31 * SECOND);
    fixture_expect(fixture,
                   "{'queues.jobs.ready': 3, 'queues.jobs.consumers': 0,"
                   " 'consumers.worker.connections_lost': 1}");
    fixture_free(fixture);
    assert_run("{'queues.jobs.unacked': 3}",
               FAULTY(", 'heartbeat': '0s'", AT("500ms", "partition")));
}

TEST(a_client_reconnects_once_its_partition_heals) {
    assert_run("{'consumers.worker.acked': 3, 'effects.charge.duplicated': 3,"
               " 'consumers.worker.connections_lost': 1}",
               FAULTY(", 'heartbeat': '2s', 'reconnect_after': '1s'",
                      AT("500ms", "partition") ", 'for': '20s'"));
}

TEST(a_drain_finishes_its_buffer_and_requeues_nothing) {
    WorldFixture *fixture = fixture_new(FAULTY(", 'prefetch': 2", AT("500ms", "drain")));
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'consumers.worker.acked': 2, 'messages.shop-3.deliveries': 0,"
                   " 'queues.jobs.consumers': 0, 'consumers.worker.crashes': 0,"
                   " 'consumers.worker.connections_lost': 0}");
    assert_int_equal(world_client(fixture->world, THE_WORKER).state, CLIENT_STOPPED);
    fixture_free(fixture);
}

TEST(restart_after_applies_to_a_drain) {
    assert_run("{'consumers.worker.acked': 3, 'consumers.worker.redelivered': 0,"
               " 'consumers.worker.finished_ms': 8004}",
               FAULTY(", 'prefetch': 2, 'restart_after': '5s'", AT("500ms", "drain")));
}

TEST(a_drain_runs_an_unfilled_batch) {
    assert_run("{'consumers.worker.acked': 3}",
               FAULTY(", 'batch': {'size': 5}", AT("500ms", "drain")));
}

TEST(hang_stops_only_the_handlers_that_are_running) {
    assert_run("{'consumers.worker.acked': 2, 'messages.shop-1.fate': 'unacked'}",
               SHOP_AND_WORKER(", 'count': 3, 'every': '1s'",
                               ", 'concurrency': 2" CHARGES,
                               FAULT(AT("500ms", "hang"))));
}

TEST(a_killed_handler_throws) {
    assert_run("{'consumers.worker.acked': 3, 'effects.charge.lost': 1,"
               " 'consumers.worker.finished': 2}",
               FAULTY(", 'on_error': ['ack']", AT("500ms", "kill_handler")));
}

TEST(send_closes_the_channel_under_a_running_handler) {
    assert_run("{'queues.jobs.ready': 3, 'effects.charge.applied': 1,"
               " 'consumers.worker.channel_errors': 0}",
               FAULTY("", AT("500ms", "send") ", 'frame': {'op': 'channel.close'}"));
}

TEST(a_restart_keeps_only_persistent_messages) {
    assert_run("{'queues.jobs.ready': 1, 'queues.jobs.dropped': 1,"
               " 'messages.shop-1.fate': 'dropped'}",
               SHOP_ALONE(", 'count': 2, 'messages': {'1': {'persistent': false}}",
                          FAULT("'at': '1s', 'do': 'restart_broker', 'for': '1s'")));
}

#define RESTARTED(clean)                                                                           \
    SHOP_AND_WORKER(", 'count': 3",                                                                \
                    ", 'start': '5s'" CHARGES,                                                     \
                    FAULT("'at': '1s', 'do': 'restart_broker', 'for': '1s'" clean))

TEST(a_restart_is_clean_unless_that_is_false) {
    assert_run("{'consumers.worker.redelivered': 0}", RESTARTED(""));
    assert_run("{'consumers.worker.redelivered': 3}", RESTARTED(", 'clean': false"));
}

TEST(a_memory_alarm_holds_publishes_until_it_ends) {
    WorldFixture *fixture = fixture_new(
        SHOP_ALONE(", 'count': 3, 'every': '1s', 'confirms': true",
                   FAULT("'at': '500ms', 'do': 'memory_alarm', 'for': '10s'")));
    fixture_run_until(fixture, 10 * SECOND);
    fixture_expect(fixture, "{'queues.jobs.ready': 1, 'publishers.shop.unconfirmed': 2}");
    assert_true(world_client(fixture->world, (ClientId){0}).blocked);
    fixture_run(fixture);
    fixture_expect(fixture, "{'queues.jobs.ready': 3, 'publishers.shop.confirmed': 3}");
    fixture_free(fixture);
}

TEST(the_memory_limit_sets_off_the_alarm_until_consumers_catch_up) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 9, 'every': '10ms'",
                        ", 'start': '5s'" CHARGES,
                        ", 'broker': {'memory_limit': 3}"));
    fixture_run_until(fixture, 4 * SECOND);
    fixture_expect(fixture, "{'queues.jobs.ready': 4}");
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 9}");
    fixture_free(fixture);
}

TEST(publish_sends_one_more_message_with_an_id_of_its_own) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 2",
                        ", 'handler': [{'if': {'label': 'bad'}, 'then': ['throw']},"
                        " {'effect': 'charge'}, 'ack']",
                        ""));
    fixture_run_until(fixture, SECOND);
    fixture_add_fault(fixture, "{'at': '2s', 'do': 'publish', 'target': 'shop', 'label': 'bad'}");
    fixture_add_fault(fixture, "{'at': '3s', 'do': 'publish', 'target': 'shop'}");
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'publishers.shop.published': 4, 'consumers.worker.unacked': 1,"
                   " 'effects.charge.missing': 1}");
    assert_string_equal(fixture_step_order(fixture, STEP_EFFECT), "1 2 4");
    fixture_free(fixture);
}

TEST(publish_waits_for_a_publisher_that_has_yet_to_start) {
    assert_run("{'queues.jobs.ready': 2}",
               SHOP_ALONE(", 'start': '5s'",
                          FAULT("'at': '1s', 'do': 'publish', 'target': 'shop'")));
}

TEST(restart_brings_back_a_crashed_client_and_interrupts_a_running_one) {
    WorldFixture *fixture = fixture_new(FAULTY("", AT("500ms", "crash")));
    fixture_add_fault(fixture, "{" AT("2s", "restart") "}");
    fixture_add_fault(fixture, "{" AT("3500ms", "restart") "}");
    fixture_run(fixture);
    fixture_expect(fixture,
                   "{'consumers.worker.acked': 3, 'messages.shop-1.deliveries': 2,"
                   " 'messages.shop-2.deliveries': 3, 'consumers.worker.crashes': 1}");
    fixture_free(fixture);
}

TEST(instances_that_share_a_connection_restart_once) {
    WorldFixture *fixture = fixture_new(
        FAULTY(", 'instances': 3, 'connection': 'app'", AT("500ms", "restart")));
    fixture_run(fixture);
    uint32_t starts = 0;
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        starts += record->kind == RECORD_CLIENT_STARTED && record->at_us > 0;
    }
    assert_int_equal(starts, 3);
    fixture_expect(fixture, "{'consumers.worker.acked': 3, 'consumers.worker.redelivered': 3}");
    fixture_free(fixture);
}

TEST(a_fault_may_never_trigger_or_find_nothing) {
    WorldFixture *fixture = fixture_new(FAULTY("", AFTER("nack", "crash")));
    fixture_add_fault(fixture, "{" AT("30s", "kill_handler") "}");
    fixture_run(fixture);
    assert_false(world_fault_triggered(fixture->world, 0));
    assert_true(world_fault_triggered(fixture->world, 1));
    assert_true(world_fault_missed(fixture->world, 1));
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_crashed_process_had_sent_arrives),
        cmocka_unit_test(a_disconnect_loses_what_is_in_flight),
        cmocka_unit_test(an_auto_acked_delivery_is_lost_with_the_wire),
        cmocka_unit_test(a_fault_after_work_comes_when_the_work_is_done),
        cmocka_unit_test(a_step_trigger_hits_only_the_instance_that_ran_it_and_only_once),
        cmocka_unit_test(a_timed_fault_hits_every_instance),
        cmocka_unit_test(a_fault_after_an_event_is_the_next_event),
        cmocka_unit_test(a_condition_triggers_as_soon_as_it_holds),
        cmocka_unit_test(a_condition_on_the_time_needs_no_event_to_hold),
        cmocka_unit_test(a_short_partition_only_delays),
        cmocka_unit_test(only_heartbeats_reveal_a_partition),
        cmocka_unit_test(a_client_reconnects_once_its_partition_heals),
        cmocka_unit_test(a_drain_finishes_its_buffer_and_requeues_nothing),
        cmocka_unit_test(restart_after_applies_to_a_drain),
        cmocka_unit_test(a_drain_runs_an_unfilled_batch),
        cmocka_unit_test(hang_stops_only_the_handlers_that_are_running),
        cmocka_unit_test(a_killed_handler_throws),
        cmocka_unit_test(send_closes_the_channel_under_a_running_handler),
        cmocka_unit_test(a_restart_keeps_only_persistent_messages),
        cmocka_unit_test(a_restart_is_clean_unless_that_is_false),
        cmocka_unit_test(a_memory_alarm_holds_publishes_until_it_ends),
        cmocka_unit_test(the_memory_limit_sets_off_the_alarm_until_consumers_catch_up),
        cmocka_unit_test(publish_sends_one_more_message_with_an_id_of_its_own),
        cmocka_unit_test(publish_waits_for_a_publisher_that_has_yet_to_start),
        cmocka_unit_test(restart_brings_back_a_crashed_client_and_interrupts_a_running_one),
        cmocka_unit_test(instances_that_share_a_connection_restart_once),
        cmocka_unit_test(a_fault_may_never_trigger_or_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

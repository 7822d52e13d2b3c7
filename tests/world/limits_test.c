/* A run's memory follows what is alive in it, and a runaway run stops. */
#include "world/state.h"
#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

TEST(a_run_that_multiplies_messages_stops_and_says_why) {
    Text queues = {0};
    Text bindings = {0};
    for (int i = 0; i < 200; i++) {
        text_format(&queues, ", {'name': 'copy%d'}", i);
        text_format(&bindings, ", {'source': 'all', 'destination': 'copy%d'}", i);
    }
    WorldFixture *fixture = fixture_new(
        "{'exchanges': [{'name': 'all', 'type': 'fanout'}], 'queues': [{'name': 'jobs'}%s],"
        " 'bindings': [{'source': 'all', 'destination': 'jobs'}%s], " SHOP("")
        ", " WORKER(", 'handler': [{'publish': {'exchange': 'all'}},"
                    " {'publish': {'exchange': 'all'}}, 'ack']") "}",
        text_string(&queues),
        text_string(&bindings));
    world_run_until(fixture->world, MINUTE);
    assert_non_null(world_limit_reached(fixture->world));
    assert_contains(world_limit_reached(fixture->world), "3,000,000 messages in the broker");
    assert_true(world_now_us(fixture->world) < SECOND);
    assert_int_equal(world_next_us(fixture->world), NEVER);
    assert_false(world_step(fixture->world, NULL));
    array_free(&queues);
    array_free(&bindings);
    fixture_free(fixture);
}

TEST(a_client_that_reconnects_without_a_pause_stops_the_run) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER("", ", 'reconnect_after': '0s', 'setup': [{'op': 'connection.drop'}]", ""));
    world_run_until(fixture->world, MINUTE);
    assert_non_null(world_limit_reached(fixture->world));
    assert_contains(world_limit_reached(fixture->world), "channels opened");
    fixture_free(fixture);
}

static void assert_waiting_is_limited(const char *trigger) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 1000", CHARGES, FAULT("%s, 'do': 'crash', 'target': 'worker'")),
        trigger);
    fixture->world->triggers.tests = MAX_FAULT_TESTS - 1000;
    world_run_until(fixture->world, HOUR);
    assert_non_null(world_limit_reached(fixture->world));
    assert_contains(world_limit_reached(fixture->world), "tests of whether a fault is due");
    fixture_free(fixture);
}

TEST(faults_that_are_tested_without_end_stop_the_run) {
    assert_waiting_is_limited("'when': {'queues.parked.ready': 1}");
    assert_waiting_is_limited("'after': {'step': 'ack', 'message': 'shop-1000'}");
}

static void assert_flat(const char *queue, const char *step) {
    WorldFixture *fixture = fixture_new(
        "{" JOBS("%s") ", " SHOP("") ", " WORKER(", 'handler': [{'effect': 'try'}, %s]") "}",
        queue,
        step);
    world_run_until(fixture->world, SECOND);
    const size_t early_bytes =
        world_size_bytes(fixture->world) + content_store_size_bytes(fixture->contents);
    world_run_until(fixture->world, 30 * SECOND);
    fixture_expect(fixture, "{'effects.try.applied': {'min': 14000}}");
    assert_int_equal(world_size_bytes(fixture->world) + content_store_size_bytes(fixture->contents),
                     early_bytes);
    fixture_free(fixture);
}

static void assert_replay_reaches_the_limit_on_headers(WorldFixture *fixture) {
    World *replay = world_copy(fixture->world);
    world_run_until(fixture->world, MINUTE);
    assert_contains(world_limit_reached(fixture->world), "different message headers");
    world_run_until(replay, MINUTE);
    assert_int_equal(world_events(replay), world_events(fixture->world));
    world_free(replay);
    fixture_free(fixture);
}

#define BULKY SHOP(", 'headers': {'bulk': '%50000s'}")

TEST(a_loop_that_changes_its_headers_stops_at_the_limit_and_so_does_its_replay) {
    assert_replay_reaches_the_limit_on_headers(fixture_new(
        "{" JOBS(", 'arguments': {'x-dead-letter-exchange': ''}") ", " BULKY ", " WORKER(
            ", 'handler': [{'reject': {'requeue': false}}]") "}",
        ""));
    assert_replay_reaches_the_limit_on_headers(fixture_new(
        "{" JOBS("") ", " BULKY ", " WORKER(
            ", 'handler': [{'publish': {'exchange': '', 'increment': 'tries'}}, 'ack']") "}",
        ""));
}

TEST(a_poison_loop_keeps_flat_memory) {
    assert_flat("", "{'nack': {'requeue': true}}");
    assert_flat(", 'type': 'quorum'", "{'nack': {'requeue': true}}");
    assert_flat("", "{'publish': {'routing_key': 'jobs'}}, 'ack'");
}

TEST(a_waiting_message_costs_at_most_64_bytes_on_the_wire_and_in_its_queue) {
    enum {
        COUNT = 65000
    };
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': %d", ", 'start': '1h'" CHARGES, ""),
        COUNT);
    world_run_until(fixture->world, 0);
    assert_in_range(world_size_bytes(fixture->world) / COUNT, 1, 64);
    world_run_until(fixture->world, SECOND);
    assert_int_equal(fixture_metric(fixture, "queues.jobs.ready"), COUNT);
    assert_in_range(world_size_bytes(fixture->world) / COUNT, 1, 64);
    fixture_free(fixture);
}

TEST(a_backlog_that_is_delivered_at_once_travels_as_one_packet) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 100", ", 'start': '1s'" CHARGES, ""));
    fixture_run_until(fixture, SECOND + MILLISECOND);
    const Link *link = link_at(fixture->world, client_at(fixture->world, (ClientId){1})->link);
    assert_int_equal(pipe_packets(&link->pipes[TO_CLIENT]), 1);
    assert_int_equal(link->pipes[TO_CLIENT].frames, 100);
    assert_int_equal(fixture->world->network.frames, 99);
    fixture_run_until(fixture, 101 * SECOND + 500 * MILLISECOND);
    fixture_expect(fixture, "{'consumers.worker.acked': 100, 'effects.charge.missing': 0}");
    fixture_free(fixture);
}

TEST(a_flood_that_a_crash_has_requeued_leaves_no_room_behind) {
    enum {
        COUNT = 20000
    };
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': %d", ", 'start': '1s', 'buffer_limit': 5000" CHARGES, ""),
        COUNT);
    world_run_until(fixture->world, 2 * SECOND);
    assert_int_equal(fixture_metric(fixture, "queues.jobs.ready"), COUNT);
    /* 64 bytes in the queue, 28 for its fate, repeats and attempts, 4 in the ledger, 4 for its
     * history, and the rest of the world. */
    assert_in_range(world_size_bytes(fixture->world) / COUNT, 1, 104);
    fixture_free(fixture);
}

TEST(a_publisher_whose_burst_is_confirmed_gives_back_its_room) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 20000, 'confirms': true",
                        ", 'start': '1s', 'prefetch': 1, 'handler': ['ack']",
                        ""));
    const PendingPublishes *publishes =
        &client_at(fixture->world, (ClientId){0})->publisher.publishes;
    world_run_until(fixture->world, 0);
    assert_true(publishes->list.capacity >= 20000);
    world_run_until(fixture->world, MINUTE);
    fixture_expect(fixture,
                   "{'publishers.shop.confirmed': 20000, 'consumers.worker.acked': 20000}");
    assert_int_equal(publishes->list.capacity, 0);
    fixture_free(fixture);
}

TEST(idle_time_costs_no_events) {
    WorldFixture *fixture = fixture_new(
        SHOP_AND_WORKER(", 'count': 2, 'every': '1000d'",
                        ", 'heartbeat': '1s'" CHARGES,
                        ", 'broker': {'version': '4.2'}, 'duration': '2000d'"));
    fixture_run(fixture);
    fixture_expect(fixture, "{'consumers.worker.acked': 2, 'events': {'max': 30}}");
    assert_int_equal(world_next_us(fixture->world), NEVER);
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_multiplies_messages_stops_and_says_why),
        cmocka_unit_test(a_client_that_reconnects_without_a_pause_stops_the_run),
        cmocka_unit_test(faults_that_are_tested_without_end_stop_the_run),
        cmocka_unit_test(a_loop_that_changes_its_headers_stops_at_the_limit_and_so_does_its_replay),
        cmocka_unit_test(a_poison_loop_keeps_flat_memory),
        cmocka_unit_test(a_waiting_message_costs_at_most_64_bytes_on_the_wire_and_in_its_queue),
        cmocka_unit_test(a_backlog_that_is_delivered_at_once_travels_as_one_packet),
        cmocka_unit_test(a_flood_that_a_crash_has_requeued_leaves_no_room_behind),
        cmocka_unit_test(a_publisher_whose_burst_is_confirmed_gives_back_its_room),
        cmocka_unit_test(idle_time_costs_no_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

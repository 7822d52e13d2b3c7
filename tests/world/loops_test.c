/* The counters of a message in a loop stay exact. */
#include "base/memory.h"
#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

#define LADDER_WITH_TTL(ms)                                                                        \
    "'queues': [{'name': 'parked'},"                                                               \
    " {'name': 'jobs', 'arguments': {'x-dead-letter-exchange': '',"                                \
    " 'x-dead-letter-routing-key': 'wait'}}, {'name': 'wait', 'arguments': {'x-message-ttl': " ms  \
    ", 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'jobs'}}]"

#define PARK "{'publish': {'routing_key': 'parked'}}, 'ack'"

static const int LAPS[] = {1, 3, 40, 1000};

static Table parked_headers(WorldFixture *fixture, uint32_t count) {
    world_run_until(fixture->world, HOUR);
    MessageCopy copies[4];
    const Broker *broker = world_broker(fixture->world);
    assert_int_equal(
        broker_queue_copies(broker, broker_find_queue(broker, "parked"), COPY_READY, copies, 4),
        count);
    return content_get(fixture->contents, copies[count - 1].message.content)->headers;
}

TEST(both_records_of_a_retry_ladder_count_every_lap) {
    for (const int *laps = LAPS; laps < LAPS + COUNT_OF(LAPS); laps++) {
        WorldFixture *fixture = fixture_new(
            "{" LADDER_WITH_TTL("1")
            ", " SHOP(", 'count': 2, 'every': '20ms'")
            ", " WORKER(", 'handler': [{'if': {'deaths': %d}, 'then': [" PARK
                        "], 'else': [{'reject': {'requeue': false}}]}]") "}",
            *laps);
        const ValueList deaths = table_find(parked_headers(fixture, 2), "x-death")->list;
        assert_int_equal(deaths.count, 2);
        assert_int_equal(table_find(deaths.items[0].table, "count")->integer, *laps);
        assert_int_equal(table_find(deaths.items[1].table, "count")->integer, *laps);
        assert_int_equal(fixture_metric(fixture, "consumers.worker.delivered"), 2 * (*laps + 1));
        fixture_free(fixture);
    }
}

TEST(an_incremented_header_counts_every_lap_and_leaves_the_others) {
    for (const int *laps = LAPS; laps < LAPS + COUNT_OF(LAPS); laps++) {
        WorldFixture *fixture = fixture_new(
            SHOP_AND_WORKER(", 'headers': {'cents': 5000}",
                            ", 'handler': [{'if': {'header': {'name': 'tries', 'min': %d}},"
                            " 'then': [" PARK
                            "], 'else': [{'publish': {'increment': 'tries'}}, 'ack']}]",
                            ""),
            *laps);
        const Table headers = parked_headers(fixture, 1);
        assert_int_equal(table_find(headers, "tries")->integer, *laps);
        assert_int_equal(table_find(headers, "cents")->integer, 5000);
        assert_int_equal(fixture_metric(fixture, "consumers.worker.delivered"), *laps + 1);
        fixture_free(fixture);
    }
}

TEST(a_headers_exchange_sees_the_count_of_each_lap) {
    assert_run("{'queues.parked.ready': 1}",
               SHOP_AND_WORKER("",
                               ", 'handler': [{'publish': {'exchange': 'amq.match',"
                               " 'increment': 'tries'}}, 'ack']",
                               ", 'duration': '1s',"
                               " 'bindings': [{'source': 'amq.match',"
                               " 'destination': 'jobs'},{'source': 'amq.match',"
                               " 'destination': 'parked', 'arguments': {'tries': 100}}]"));
}

TEST(a_retry_loop_through_a_delay_queue_runs_for_an_hour) {
    WorldFixture *fixture = fixture_new(
        "{" LADDER_WITH_TTL("250")
        ", " SHOP(", 'count': 3, 'every': '20ms'")
        ", " WORKER(", 'handler': [{'reject': {'requeue': false}}]") "}");
    world_run_until(fixture->world, HOUR);
    assert_null(world_limit_reached(fixture->world));
    fixture_expect(fixture, "{'consumers.worker.delivered': {'min': 42000}}");
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_records_of_a_retry_ladder_count_every_lap),
        cmocka_unit_test(an_incremented_header_counts_every_lap_and_leaves_the_others),
        cmocka_unit_test(a_headers_exchange_sees_the_count_of_each_lap),
        cmocka_unit_test(a_retry_loop_through_a_delay_queue_runs_for_an_hour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

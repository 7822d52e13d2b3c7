/* What only a run of many pages of messages, or of many instances, comes to. */
#include "base/containers/paged_array.h"
#include "base/memory.h"
#include "world/support/scenario_snippets.h"

/* The formatter cannot lay out JSON that is built from macros. */
/* clang-format off */

enum {
    COUNT = 6 * PAGE_ITEMS
};

#define STEADY ", 'count': %d, 'every': '1ms'"
#define THREE_ACK ", 'instances': 3, 'handler': ['ack']"

static WorldFixture *ended(WorldFixture *fixture) {
    world_run_until(fixture->world, MINUTE);
    return fixture;
}

TEST(a_message_that_has_ended_costs_a_few_bytes_and_keeps_its_fate) {
    WorldFixture *fixture = ended(fixture_new(SHOP_AND_WORKER(STEADY, THREE_ACK, ""), 2 * COUNT));
    World *copy = world_copy(fixture->world);
    assert_in_range(world_size_bytes(copy) / 2 / COUNT, 1, 4);
    for (MessageId id = {100}; id.index < 2 * COUNT; id.index++) {
        const MessageView view = world_message(copy, id);
        assert_int_equal(view.fate, FATE_ACKED);
        assert_int_equal(view.deliveries, 1);
        assert_true(id_equal(view.client, world_message(copy, (MessageId){id.index - 3}).client));
        assert_false(id_equal(view.client, world_message(copy, (MessageId){id.index - 1}).client));
    }
    world_free(copy);
    fixture_free(fixture);
}

TEST(an_id_that_ended_long_ago_can_be_published_again) {
    WorldFixture *fixture = ended(
        fixture_new(SHOP_AND_WORKER(STEADY ", 'messages': {'%d': {'id': 'shop-7'}}", THREE_ACK, ""),
                    COUNT, COUNT - 9));
    fixture_expect(fixture,
                   "{'messages.shop-7.deliveries': 2, 'messages.shop-7.fate': 'acked',"
                   " 'messages.shop-8.deliveries': 1}");
    fixture_free(fixture);
}

static void assert_streak_ends_at(WorldFixture *fixture, uint32_t end) {
    const SimilarMessages similar = world_similar_messages(fixture->world, (MessageId){0}, COUNT);
    assert_int_equal(similar.count, end);
    assert_true(similar.several_instances);
    assert_int_equal(world_similar_messages(fixture->world, (MessageId){0}, PAGE_ITEMS + 5).count,
                     PAGE_ITEMS + 5);
    fixture_free(fixture);
}

#define ODD_ONE STEADY ", 'messages': {'10000': {'label': 'odd'}}"
#define IF_ODD(steps)                                                                              \
    ", 'instances': 3, 'handler': [{'if': {'label': 'odd'}, 'then': [" steps "]}, 'ack']"

TEST(similar_messages_end_at_the_one_that_went_another_way) {
    assert_streak_ends_at(ended(fixture_new(SHOP_AND_WORKER(ODD_ONE, THREE_ACK, ""), COUNT)),
                          COUNT);
    assert_streak_ends_at(
        ended(fixture_new(SHOP_AND_WORKER(ODD_ONE, IF_ODD("'return'"), ""), COUNT)), 9999);
    assert_streak_ends_at(
        ended(fixture_new(
            SHOP_AND_WORKER(ODD_ONE, IF_ODD("{'reject': {'requeue': false}}, 'return'"), ""),
            COUNT)),
        9999);
    assert_streak_ends_at(
        ended(fixture_new(SHOP_AND_WORKER(ODD_ONE, IF_ODD("{'effect': 'charge'}"), ""), COUNT)),
        9999);
}

TEST(a_consumers_metrics_are_those_of_its_instances_however_many) {
    static const char *const FIELDS[] = {"delivered", "acked", "unacked", "buffered", "finished"};
    for (int instances = 7; instances <= 10; instances++) {
        WorldFixture *fixture = fixture_new(
            SHOP_AND_WORKER(", 'count': 90",
                            ", 'instances': %d, 'prefetch': 3,"
                            " 'handler': [{'work': {'mean': '1s'}}, 'ack']",
                            ""),
            instances);
        fixture_run_until(fixture, 4 * SECOND);
        for (const char *const *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
            double sum = 0;
            for (int i = 1; i <= instances; i++) {
                sum += fixture_metric(
                    fixture, arena_format(&fixture->arena, "consumers.worker-%d.%s", i, *field));
            }
            assert_true(sum > 0);
            assert_float_equal(fixture_metric(fixture, arena_format(&fixture->arena,
                                                                    "consumers.worker.%s", *field)),
                               sum, 0);
        }
        fixture_free(fixture);
    }
}

/* There are enough clients to put timers in the heap, and faults cancel some of those timers. */
TEST(many_clients_run_the_same_watched_as_not_and_are_accounted) {
    Text publishers = {0};
    for (int i = 0; i < 80; i++) {
        text_format(&publishers,
                    "%s{'name': 'shop%d', 'routing_key': '%s', 'count': 3, 'label': 'l%d',"
                    " 'every': {'mean': '1s'}, 'reconnect_after': '1s'}",
                    i ? ", " : "", i, i % 8 ? "jobs" : "nowhere", i);
    }
    WorldFixture *fixture = fixture_new(
        "{" JOBS("")
        ", 'publishers': [%s], "
        WORKER(", 'instances': 40, 'concurrency': 3, 'restart_after': '1s',"
               " 'reconnect_after': '1s', 'handler': [{'work': {'mean': '2s'}}, 'ack']")
        ", 'duration': '5m', 'faults': ["
        "{'at': '1s', 'do': 'crash', 'target': 'worker-7'},{'at': '2s', 'do': 'restart_broker',"
        " 'for': '1s'},{'at': '5s', 'do': 'crash', 'target': 'worker'}]}",
        text_string(&publishers));
    World *unwatched = world_copy(fixture->world);
    world_run_until(unwatched, 5 * MINUTE);
    fixture_run(fixture);
    fixture_expect(fixture, "{'queues.jobs.total': 0, 'consumers.worker.acked': {'min': 200}}");
    assert_int_equal(world_hash(unwatched), world_hash(fixture->world));
    world_free(unwatched);
    array_free(&publishers);
    fixture_free(fixture);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_that_has_ended_costs_a_few_bytes_and_keeps_its_fate),
        cmocka_unit_test(an_id_that_ended_long_ago_can_be_published_again),
        cmocka_unit_test(similar_messages_end_at_the_one_that_went_another_way),
        cmocka_unit_test(a_consumers_metrics_are_those_of_its_instances_however_many),
        cmocka_unit_test(many_clients_run_the_same_watched_as_not_and_are_accounted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

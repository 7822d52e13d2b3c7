#include "history/history.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "history/replay/checkpoints.h"
#include "world/support/random_scenarios.h"

enum {
    MAX_MOMENTS = 1500
};

#define CRASHING_WORKER                                                                            \
    "{'duration': '10s', 'queues': [{'name': 'jobs'}],"                                            \
    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3}],"                        \
    " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'prefetch': 1, 'restart_after': '2s',"     \
    "   'handler': [{'work': '1s'}, {'effect': 'ship'}, 'ack']}],"                                 \
    " 'faults': [{'after': {'step': 'effect', 'message': 'shop-2'}, 'do': 'crash',"                \
    "   'target': 'worker'}]}"

#define POISON_LOOP                                                                                \
    "{'duration': '%s', 'queues': [{'name': 'jobs'}],"                                             \
    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"                                    \
    " 'consumers': [{'name': 'worker', 'queue': 'jobs',"                                           \
    "   'handler': [{'nack': {'requeue': true}}]}]}"

#define FLOODED_WORKER                                                                             \
    "{'duration': '3s', 'queues': [{'name': 'jobs'}],"                                             \
    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 9000}],"                     \
    " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'start': '1s',"                            \
    "   'buffer_limit': 20, 'handler': ['hang']}]}"

static History *history_of(const WorldFixture *fixture, Faults faults) {
    return history_new(fixture->scenario, faults, fixture->scenario->duration_us);
}

static EventNumber moment_of(const History *history) {
    return world_events(history_world(history));
}

/* A run as it is when simply played: what every other way of reaching a moment must agree with. */
typedef struct {
    uint64_t worlds[MAX_MOMENTS + 1];
    uint64_t events[MAX_MOMENTS + 1];
    EventNumber last;
} ReferenceRun;

static uint64_t hash_records(RecordSlice records) {
    uint64_t hash = 0;
    ARRAY_EACH (const EventRecord, record, &records) {
        hash = hash_mix(hash_mix(hash, record->event), record->cause);
        hash = hash_mix(hash_mix(hash, record->kind), record->message.index);
    }
    return hash;
}

static void play(ReferenceRun *reference, World *world, EventNumber last) {
    EventRecords records = {0};
    reference->last = world_events(world);
    reference->worlds[reference->last] = world_hash(world);
    while (reference->last < last && world_next_us(world) <= world_scenario(world)->duration_us) {
        records.count = 0;
        reference->events[++reference->last] = hash_records(watch_event(world, &records).records);
        reference->worlds[reference->last] = world_hash(world);
    }
    array_free(&records);
}

static void assert_reaches(History *history, const ReferenceRun *reference, EventNumber moment) {
    history_seek(history, moment);
    assert_int_equal(moment_of(history), moment);
    assert_int_equal(world_hash(history_world(history)), reference->worlds[moment]);
}

TEST(scrubbing_and_stepping_back_reach_the_played_world) {
    static ReferenceRun reference;
    const Seeds seeds = generate_seeds(25);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        History *history = history_of(fixture, (Faults){0});
        Rng rng = {.seed = seed};
        play(&reference, fixture->world, MAX_MOMENTS);
        for (int i = 0; i < 12; i++) {
            const EventNumber moment = rng_below(&rng, (uint32_t)reference.last + 1);
            const EventNumber event = 1 + rng_below(&rng, (uint32_t)reference.last);
            assert_reaches(history, &reference, moment);
            assert_int_equal(hash_records(history_records(history, event)),
                             reference.events[event]);
            if (moment < reference.last) {
                assert_int_equal(world_hash(history_next_world(history)),
                                 reference.worlds[moment + 1]);
            }
            assert_reaches(history, &reference, moment - (moment > 0));
        }
        history_free(history);
        fixture_free(fixture);
    }
}

TEST(an_event_that_moves_a_backlog_reads_the_same_from_either_side) {
    WorldFixture *fixture = fixture_new(FLOODED_WORKER);
    History *history = history_of(fixture, (Faults){0});
    const EventNumber quiet = history_moment_at(history, SECOND - 1);
    const EventNumber last = history_moment_at(history, 3 * SECOND);
    uint32_t most_records = 0;
    EventRecords records = {0};
    world_run_until(fixture->world, SECOND - 1);
    for (EventNumber event = quiet + 1; event <= last; event++) {
        records.count = 0;
        const uint64_t reference = hash_records(watch_event(fixture->world, &records).records);
        most_records = records.count > most_records ? records.count : most_records;
        history_seek(history, event % 2 ? last : 0);
        assert_int_equal(hash_records(history_records(history, event)), reference);
        history_seek(history, event);
        assert_int_equal(world_hash(history_world(history)), world_hash(fixture->world));
    }
    assert_true(most_records > 9000);
    array_free(&records);
    history_free(history);
    fixture_free(fixture);
}

TEST(a_fork_is_the_run_with_a_fault_at_that_moment) {
    static ReferenceRun reference;
    const Seeds seeds = generate_seeds(25);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        play(&reference, fixture->world, 1 + seed * 7 % 90);
        const EventNumber parting = reference.last;
        const Fault fault = {
            .kind = FAULT_DISCONNECT,
            .trigger = {.kind = TRIGGER_AFTER_EVENT, .event = parting},
            .target =
                client_target(fixture->scenario, (ClientId){client_count(fixture->scenario) - 1}),
        };
        World *acted_on = world_copy(fixture->world);
        world_add_fault(acted_on, &fault);
        play(&reference, acted_on, parting + 200);
        History *fork = history_of(fixture, (Faults){&fault, 1});
        assert_reaches(fork, &reference, reference.last);
        assert_reaches(fork, &reference, parting + 1);
        assert_int_equal(hash_records(history_records(fork, parting)), reference.events[parting]);
        history_free(fork);
        world_free(acted_on);
        fixture_free(fixture);
    }
}

TEST(a_long_seek_goes_in_slices_and_can_be_given_up) {
    WorldFixture *fixture = fixture_new(POISON_LOOP, "10s");
    History *history = history_of(fixture, (Faults){0});
    assert_false(history_seek_some(history, 9000, &(Budget){1000}));
    assert_int_equal(moment_of(history), 1000);
    assert_true(history_seek_some(history, 10, &(Budget){1000}));
    assert_int_equal(moment_of(history), 10);
    while (!history_run_ahead_some(history, &(Budget){1000})) {
        assert_int_equal(moment_of(history), 10);
    }
    assert_int_equal(history_chart(history, NO_ID(QueueId)).filled, CHART_BUCKETS);
    assert_true(history_seek_some(history, 9000, &(Budget){200}));
    assert_true(history_seek_time_some(history, HOUR, &(Budget){200}));
    assert_int_equal(world_now_us(history_world(history)), 10 * SECOND);
    assert_null(history_next_world(history));
    assert_int_equal(history_records(history, moment_of(history) + 1).count, 0);
    history_free(history);
    fixture_free(fixture);
}

TEST(checkpoints_of_an_endless_loop_stay_flat) {
    WorldFixture *fixture = fixture_new(POISON_LOOP, "1h");
    World *world = world_copy(fixture->world);
    Checkpoints checkpoints = checkpoints_new(world_copy(world));
    size_t early_bytes = 0;
    while (world_events(world) < 200000) {
        world_step(world, NULL);
        checkpoints_offer(&checkpoints, world);
        if (world_events(world) < 50000 && checkpoints.size_bytes > early_bytes) {
            early_bytes = checkpoints.size_bytes;
        }
        assert_true(checkpoints.size_bytes <= early_bytes + early_bytes / 10);
    }
    checkpoints_free(&checkpoints);
    world_free(world);
    fixture_free(fixture);
}

static EventScan finish_scan(History *history, EventScan scan) {
    while (!history_scan_some(history, &scan, &(Budget){5})) {
    }
    return scan;
}

static const EventRecord *lead_of(History *history, EventScan scan) {
    assert_true(scan.found);
    return history_records(history, scan.moment).items;
}

TEST(scans_find_the_next_and_the_previous_match) {
    WorldFixture *fixture = fixture_new(CRASHING_WORKER);
    History *history = history_of(fixture, (Faults){0});
    const EventScan fault = finish_scan(history, (EventScan){.filter = {.kind = FILTER_FAULT}});
    assert_int_equal(lead_of(history, fault)->kind, RECORD_FAULT);
    assert_int_equal(lead_of(history, fault)->cause, fault.moment - 1);

    EventScan scan = finish_scan(history, (EventScan){.filter = {.kind = FILTER_REDELIVERY}});
    assert_int_equal(lead_of(history, scan)->message.index, 1);
    scan = finish_scan(
        history,
        (EventScan){.filter = {FILTER_MESSAGE, 0}, .backward = true, .moment = fault.moment});
    assert_int_equal(lead_of(history, scan)->frame.method, METHOD_BASIC_ACK);
    assert_int_equal(lead_of(history, scan)->kind, RECORD_BROKER_RECEIVED);

    assert_false(finish_scan(history, (EventScan){.filter = {.kind = FILTER_LOSS}}).found);
    scan = (EventScan){.filter = {.kind = FILTER_FAULT}, .moment = fault.moment};
    assert_false(finish_scan(history, scan).found);
    scan.backward = true;
    assert_false(finish_scan(history, scan).found);
    assert_int_equal(moment_of(history), 0);
    history_free(history);
    fixture_free(fixture);
}

TEST(scanning_backward_visits_what_scanning_forward_does) {
    WorldFixture *fixture = fixture_new(POISON_LOOP, "200ms");
    History *history = history_of(fixture, (Faults){0});
    const EventFilter queue = {FILTER_QUEUE, 0};
    EventScan scan = finish_scan(history, (EventScan){.filter = queue});
    uint32_t count = 0;
    for (EventNumber last = scan.moment; scan.found; last = scan.moment, count++) {
        scan = finish_scan(history, (EventScan){.filter = queue, .moment = last});
        const EventScan back = {.filter = queue, .backward = true, .moment = scan.moment};
        assert_true(!scan.found || finish_scan(history, back).moment == last);
    }
    assert_true(count >= 100);
    history_free(history);
    fixture_free(fixture);
}

TEST(runs_until_a_condition) {
    WorldFixture *fixture = fixture_new(CRASHING_WORKER);
    History *history = history_of(fixture, (Faults){0});
    const Expectation twice = {{.field = METRIC_EFFECT_DUPLICATED, .count = 1}, 1, INFINITY, NULL};
    const Condition condition = {&twice, 1};
    const EventScan scan = finish_scan(history, (EventScan){.condition = condition});
    assert_int_equal(lead_of(history, scan)->step.outcome, OUTCOME_EFFECT_REPEATED);
    while (!history_seek_until_some(history, condition, &(Budget){5})) {
        assert_true(moment_of(history) < scan.moment);
    }
    assert_int_equal(moment_of(history), scan.moment);
    assert_int_equal(world_now_us(history_world(history)), scan.at_us);
    history_free(history);
    fixture_free(fixture);
}

TEST(the_chart_has_depths_and_marks) {
    WorldFixture *fixture = fixture_new(CRASHING_WORKER);
    History *history = history_of(fixture, (Faults){0});
    assert_true(history_run_ahead_some(history, &(Budget){1000}));
    const Chart chart = history_chart(history, (QueueId){0});
    const ChartPoint working = chart.points[CHART_BUCKETS / 20];
    const ChartPoint crashed = chart.points[CHART_BUCKETS * 3 / 10];
    assert_true(working.ready == 2 && working.unacked == 1);
    assert_true(crashed.ready == 2 && crashed.unacked == 0);
    assert_int_equal(chart.marks.count, 2);
    assert_int_equal(chart.marks.items[0].kind, MARK_FAULT);
    assert_int_equal(chart.marks.items[1].kind, MARK_DUPLICATE);
    history_free(history);
    fixture_free(fixture);
}

TEST(a_publish_by_hand_is_not_marked_as_a_fault) {
    WorldFixture *fixture = fixture_new(POISON_LOOP, "10ms");
    const Fault *fault =
        fixture_read_fault(fixture, "{'at': '5ms', 'do': 'publish', 'target': 'shop'}");
    History *history = history_of(fixture, (Faults){fault, 1});
    history_seek(history, UINT64_MAX);
    assert_true(world_fault_triggered(history_world(history), 0));
    assert_int_equal(history_chart(history, NO_ID(QueueId)).marks.count, 0);
    history_free(history);
    fixture_free(fixture);
}

TEST(rates_cover_the_last_five_seconds) {
    WorldFixture *fixture = fixture_new(CRASHING_WORKER);
    History *history = history_of(fixture, (Faults){0});
    assert_true(history_seek_time_some(history, 6500 * MILLISECOND, &(Budget){1000}));
    QueueRates rates = history_rates(history, (QueueId){0}, 6500 * MILLISECOND);
    assert_true(rates.enqueued == 0 && rates.requeued == 0.2 && rates.acked == 0.4);
    assert_true(history_seek_time_some(history, 2 * SECOND, &(Budget){1000}));
    rates = history_rates(history, (QueueId){0}, 2 * SECOND);
    assert_true(rates.enqueued == 1.5 && rates.delivered == 1 && rates.acked == 0.5);
    history_free(history);
    fixture_free(fixture);
}

static void *count_records(const World *world, RecordSlice records) {
    (void)world;
    uint32_t *count = memory_new(sizeof *count);
    *count = records.count;
    return count;
}

TEST(a_bulk_event_keeps_a_sample_and_its_text) {
    WorldFixture *fixture = fixture_new(FLOODED_WORKER);
    History *history = history_of(fixture, (Faults){0});
    history_set_describer(history, (EventDescriber){count_records, free});
    EventNumber flood = history_moment_at(history, SECOND - 1) + 1;
    for (; history_records(history, flood).count < BULK_EVENT_RECORDS; flood++) {
        assert_null(history_bulk_event_text(history, flood));
    }
    const RecordSlice all = history_records(history, flood);
    const uint64_t lead = hash_records((RecordSlice){all.items, 1});
    assert_int_equal(*(const uint32_t *)history_bulk_event_text(history, flood), all.count);
    const RecordSlice sample = history_sample_records(history, flood);
    assert_in_range(sample.count, 3, 100);
    assert_int_equal(hash_records((RecordSlice){sample.items, 1}), lead);
    history_free(history);
    fixture_free(fixture);
}

TEST(checkpoints_of_a_short_run_take_little_memory) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 50000}]}");
    World *world = world_copy(fixture->world);
    Checkpoints checkpoints = checkpoints_new(world_copy(world));
    while (world_step(world, NULL)) {
        checkpoints_offer(&checkpoints, world);
    }
    assert_true(checkpoints.size_bytes < world_size_bytes(world));
    assert_true(checkpoints.spacing <= QUICK_REPLAY_EVENTS);
    checkpoints_free(&checkpoints);
    world_free(world);
    fixture_free(fixture);
}

TEST(a_flood_that_outgrows_the_budget_stops_the_run_and_is_not_replayed) {
    WorldFixture *fixture = fixture_new(
        "{'queues': [{'name': 'a'}, {'name': 'b'}, {'name': 'c'}, {'name': 'wait', 'arguments':"
        " {'x-message-ttl': 1000, 'x-dead-letter-exchange': 'amq.fanout'}}],"
        " 'bindings': [{'source': 'amq.fanout', 'destination': 'a'},"
        " {'source': 'amq.fanout', 'destination': 'b'},"
        " {'source': 'amq.fanout', 'destination': 'c'}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'wait', 'count': 200000}]}");
    History *history = history_of(fixture, (Faults){0});
    history_seek(history, UINT64_MAX);
    const EventNumber flood = moment_of(history);
    assert_null(history_limit_reached_by(history, flood - 1));
    assert_contains(history_limit_reached_by(history, flood), "500,000 messages in the broker");
    assert_int_equal(history_next_us(history), NEVER);
    assert_in_range(history_records(history, flood).count, 1, 100);
    history_free(history);
    fixture_free(fixture);
}

/* With no checkpoints, it stands for a world too large to have many. */
static History *bare_history_at(const WorldFixture *fixture, EventNumber moment) {
    History *history = history_of(fixture, (Faults){0});
    history_keep_nothing(history);
    history_seek(history, moment);
    return history;
}

TEST(an_earlier_moment_is_prepared_in_slices_and_then_costs_nothing) {
    static ReferenceRun reference;
    WorldFixture *fixture = fixture_new(POISON_LOOP, "10s");
    History *history = bare_history_at(fixture, MAX_MOMENTS);
    play(&reference, fixture->world, MAX_MOMENTS);
    uint32_t slices = 1;
    for (; !history_prepare_some(history, 1400, &(Budget){100}); slices++) {
        assert_int_equal(moment_of(history), MAX_MOMENTS);
    }
    assert_in_range(slices, 9, 14);
    assert_true(history_seek_some(history, 1400, &(Budget){0}));
    assert_int_equal(world_hash(history_world(history)), reference.worlds[1400]);
    history_free(history);
    fixture_free(fixture);
}

TEST(records_and_rates_far_from_a_checkpoint_are_read_in_slices) {
    static ReferenceRun reference;
    WorldFixture *fixture = fixture_new(POISON_LOOP, "10s");
    History *history = bare_history_at(fixture, 9000);
    const Micros now_us = world_now_us(history_world(history));
    play(&reference, fixture->world, MAX_MOMENTS);
    RecordSlice records;
    uint32_t slices[3] = {0};
    assert_false(history_rates_ready(history, now_us));
    while (!history_prepare_rates_some(history, now_us, &(Budget){100})) {
        slices[2]++;
    }
    assert_true(history_rates_ready(history, now_us));
    while (!history_read_some(history, 1200, &(Budget){100}, &records)) {
        slices[0]++;
    }
    assert_int_equal(hash_records(records), reference.events[1200]);
    while (!history_load_recent_some(history, &(Budget){100})) {
        assert_int_equal(history_recent_after(history), 9000);
        slices[1]++;
    }
    assert_true(history_recent_after(history) <= 9000 - 400);
    assert_true(slices[0] >= 11 && slices[1] >= 50 && slices[2] >= 14);
    assert_true(history_read_some(history, 1000000, UNBUDGETED, &records));
    assert_int_equal(records.count, 0);
    history_free(history);
    fixture_free(fixture);
}

TEST(a_backward_scan_keeps_to_its_budget_between_checkpoints) {
    WorldFixture *fixture = fixture_new(POISON_LOOP, "10s");
    History *history = bare_history_at(fixture, 5000);
    EventScan scan = {.filter = {.kind = FILTER_REDELIVERY}, .backward = true, .moment = 5000};
    uint32_t slices = 1;
    while (!history_scan_some(history, &scan, &(Budget){100})) {
        slices++;
    }
    assert_in_range(slices, 50, 55);
    assert_in_range(scan.moment, 4995, 4999);
    assert_int_equal(lead_of(history, scan)->at_us, scan.at_us);
    history_free(history);
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scrubbing_and_stepping_back_reach_the_played_world),
        cmocka_unit_test(a_fork_is_the_run_with_a_fault_at_that_moment),
        cmocka_unit_test(a_long_seek_goes_in_slices_and_can_be_given_up),
        cmocka_unit_test(checkpoints_of_an_endless_loop_stay_flat),
        cmocka_unit_test(scans_find_the_next_and_the_previous_match),
        cmocka_unit_test(scanning_backward_visits_what_scanning_forward_does),
        cmocka_unit_test(runs_until_a_condition),
        cmocka_unit_test(an_event_that_moves_a_backlog_reads_the_same_from_either_side),
        cmocka_unit_test(the_chart_has_depths_and_marks),
        cmocka_unit_test(a_publish_by_hand_is_not_marked_as_a_fault),
        cmocka_unit_test(rates_cover_the_last_five_seconds),
        cmocka_unit_test(a_bulk_event_keeps_a_sample_and_its_text),
        cmocka_unit_test(checkpoints_of_a_short_run_take_little_memory),
        cmocka_unit_test(a_flood_that_outgrows_the_budget_stops_the_run_and_is_not_replayed),
        cmocka_unit_test(an_earlier_moment_is_prepared_in_slices_and_then_costs_nothing),
        cmocka_unit_test(records_and_rates_far_from_a_checkpoint_are_read_in_slices),
        cmocka_unit_test(a_backward_scan_keeps_to_its_budget_between_checkpoints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

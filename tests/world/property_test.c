/* What holds for every scenario. ACKLAB_SEEDS=100000 runs a long batch. */
#include <string.h>

#include "base/random.h"
#include "world/support/random_scenarios.h"

enum {
    USUAL_SEEDS = 2100,
    MAX_EVENTS_A_RUN = 400,
};

static bool goes_on(const World *world) {
    return world_next_us(world) <= world_scenario(world)->duration_us &&
           world_events(world) < MAX_EVENTS_A_RUN;
}

static void run_unwatched_to(World *world, EventNumber moment) {
    while (world_events(world) < moment) {
        assert_true(world_step(world, NULL));
    }
}

static void assert_same_state(const World *a, const World *b, const WorldFixture *fixture) {
    if (world_hash(a) != world_hash(b)) {
        fail_msg("two runs differ after event %llu of\n%s", (unsigned long long)world_events(a),
                 fixture->text);
    }
}

static uint64_t trace_hash(const EventRecords *records) {
    uint64_t hash = 0;
    ARRAY_EACH (const EventRecord, record, records) {
        const uint64_t parts[] = {record->event, record->cause,        (uint64_t)record->at_us,
                                  record->kind,  record->client.index, record->message.index};
        hash = hash_bytes(hash, parts, sizeof parts);
    }
    return hash;
}

/* The fixture audits every event, including each message and the prefetch limit. */
static WorldFixture *audited_run(uint64_t seed) {
    WorldFixture *fixture = random_scenario_fixture(seed);
    while (goes_on(fixture->world)) {
        fixture_step(fixture);
    }
    return fixture;
}

static void assert_same_seed_gives_same_trace(const WorldFixture *fixture, uint64_t seed) {
    WorldFixture *again = random_scenario_fixture(seed);
    while (goes_on(again->world)) {
        world_step(again->world, &again->records);
    }
    assert_int_equal(trace_hash(&again->records), trace_hash(&fixture->records));
    fixture_free(again);
}

/* The run is handed on from copy to copy, unwatched, and each original is run on and freed. */
static void assert_copies_run_on_identically(const WorldFixture *fixture, uint64_t seed) {
    Rng rng = {.seed = seed};
    const EventNumber end = world_events(fixture->world);
    World *world = world_new(fixture->scenario, fixture->contents);
    while (world_events(world) < end) {
        run_unwatched_to(world, world_events(world) + 1 +
                                    rng_below(&rng, (uint32_t)(end - world_events(world))));
        World *copy = world_copy(world);
        assert_same_state(copy, world, fixture);
        world_step(world, NULL);
        world_free(world);
        world = copy;
    }
    assert_same_state(world, fixture->world, fixture);
    world_free(world);
}

/* Many events in one call take other turns through the loop than one at a time. */
static void assert_running_is_as_stepping(const WorldFixture *fixture) {
    const Micros until_us = world_next_us(fixture->world) - 1;
    World *run = world_new(fixture->scenario, fixture->contents);
    World *stepped = world_copy(run);
    world_run_until(run, until_us);
    while (world_next_us(stepped) <= until_us) {
        world_step(stepped, NULL);
    }
    assert_same_state(run, stepped, fixture);
    world_free(run);
    world_free(stepped);
}

static void assert_fault_added_late_is_as_if_written(WorldFixture *fixture, uint64_t seed) {
    static const char *const KINDS[] = {"crash", "disconnect", "drain", "restart"};
    Rng rng = {.seed = seed};
    const uint32_t moment = 1 + rng_below(&rng, (uint32_t)world_events(fixture->world));
    const Fault *fault = fixture_read_fault(
        fixture,
        arena_format(&fixture->arena, "{'after': {'event': %u}, 'do': '%s', 'target': 'c0'}",
                     moment, KINDS[rng_below(&rng, 4)]));
    World *early = world_new(fixture->scenario, fixture->contents);
    World *late = world_copy(early);
    world_add_fault(early, fault);
    run_unwatched_to(late, moment);
    world_add_fault(late, fault);
    while (goes_on(late)) {
        world_step(late, NULL);
    }
    run_unwatched_to(early, world_events(late));
    assert_same_state(early, late, fixture);
    world_free(early);
    world_free(late);
}

TEST(random_scenarios_keep_every_invariant) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = audited_run(seed);
        assert_same_seed_gives_same_trace(fixture, seed);
        assert_copies_run_on_identically(fixture, seed);
        assert_running_is_as_stepping(fixture);
        assert_fault_added_late_is_as_if_written(fixture, seed);
        fixture_free(fixture);
    }
}

typedef struct {
    bool steps[STEP_KIND_COUNT];
    bool faults[FAULT_KIND_COUNT];
} FeatureCoverage;

/* Adds what ran to the coverage of the type of the first queue, which most consumers use. */
static void cover(FeatureCoverage *by_type, WorldFixture *fixture) {
    FeatureCoverage *coverage =
        &by_type[broker_queue_info(world_broker(fixture->world), (QueueId){0}).type];
    while (goes_on(fixture->world)) {
        world_step(fixture->world, &fixture->records);
    }
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_STEP) {
            coverage->steps[record->step.step->kind] = true;
        }
    }
    for (uint32_t i = 0; i < fixture->scenario->faults.count; i++) {
        coverage->faults[fixture->scenario->faults.items[i].kind] |=
            world_fault_triggered(fixture->world, i) && !world_fault_missed(fixture->world, i);
    }
}

static void assert_covered(const FeatureCoverage *coverage, Version version, QueueType type) {
    const bool *step = memchr(coverage->steps, false, sizeof coverage->steps);
    const bool *fault = memchr(coverage->faults, false, sizeof coverage->faults);
    if (step || fault) {
        fail_msg("no \"%s\" ran on a %s queue of %s",
                 step ? step_kind_name((StepKind)(step - coverage->steps))
                      : fault_kind_name((FaultKind)(fault - coverage->faults)),
                 queue_type_name(type), version_name(version));
    }
}

TEST(the_usual_seeds_run_every_step_and_fault_on_both_types_and_all_versions) {
    FeatureCoverage coverage[VERSION_COUNT][QUEUE_QUORUM + 1] = {0};
    for (uint64_t seed = 1; seed <= USUAL_SEEDS; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        cover(coverage[fixture->scenario->broker.version], fixture);
        fixture_free(fixture);
    }
    for (Version version = 0; version < VERSION_COUNT; version++) {
        assert_covered(&coverage[version][QUEUE_CLASSIC], version, QUEUE_CLASSIC);
        assert_covered(&coverage[version][QUEUE_QUORUM], version, QUEUE_QUORUM);
    }
}

TEST(the_usual_seeds_give_every_client_an_exception_a_lost_connection_and_a_stop) {
    uint32_t seen[32] = {0};
    for (uint64_t seed = 1; seed <= USUAL_SEEDS; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        while (goes_on(fixture->world)) {
            world_step(fixture->world, &fixture->records);
        }
        ARRAY_EACH (const EventRecord, record, &fixture->records) {
            const Scenario *scenario = fixture->scenario;
            const uint32_t instance = record->client.index - scenario->publishers.count;
            const ClientProfile *profile =
                id_valid(record->client) && instance < scenario->instances.count
                    ? scenario->instances.items[instance].spec->client.profile
                    : NULL;
            if (profile) {
                seen[client_file_find(profile->name) - CLIENT_FILES] |=
                    (record->kind == RECORD_STEP && record->step.step->kind == STEP_THROW) |
                    (record->kind == RECORD_CLIENT_LOST_BROKER) << 1 |
                    (record->kind == RECORD_FAULT && record->fault->kind == FAULT_DRAIN) << 2;
            }
        }
        fixture_free(fixture);
    }
    for (const ClientFile *file = CLIENT_FILES; file->name; file++) {
        if (seen[file - CLIENT_FILES] != 7) {
            fail_msg("the random scenarios leave out a situation of %s", file->name);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenarios_keep_every_invariant),
        cmocka_unit_test(the_usual_seeds_run_every_step_and_fault_on_both_types_and_all_versions),
        cmocka_unit_test(
            the_usual_seeds_give_every_client_an_exception_a_lost_connection_and_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

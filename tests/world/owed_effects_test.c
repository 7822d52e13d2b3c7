/* Which effects a message is owed, and so what `missing` and `lost` count. */
#include <string.h>

#include "base/memory.h"
#include "world/support/invariant_audit.h"
#include "world/support/random_pipelines.h"
#include "world/support/random_scenarios.h"

enum {
    USUAL_SEEDS = 300,
    MAX_EVENTS_A_RUN = 300,
};

#define CHARGE "{'effect': 'charge'}"
#define GIFT "{'effect': 'gift'}"
#define PARK "{'publish': {'routing_key': 'parked'}}"
#define REJECT "{'reject': {'requeue': false}}"

/* One message with the label "odd" is published and waits, so all that it is owed is missing. */
static void assert_owed(const char *handler, const char *effects) {
    WorldFixture *fixture = fixture_new(
        "{'queues': [{'name': 'jobs'}, {'name': 'parked'}, {'name': 'later', 'arguments': "
        "{'x-message-ttl': 10, 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': "
        "'jobs'}}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'label': 'odd'}],"
        " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'start': '1m', 'handler': [%s]},"
        " {'name': 'reader', 'queue': 'parked', 'handler': [{'effect': 'review'}, 'ack']}]}",
        handler);
    fixture_run_until(fixture, SECOND);
    for (EffectId effect = {0}; effect.index < fixture->scenario->effects.count; effect.index++) {
        const char *name = fixture->scenario->effects.items[effect.index];
        if (world_effect_missing(fixture->world, effect, (MessageId){0}) !=
            !!strstr(effects, name)) {
            fail_msg("[%s] should owe just \"%s\", but is wrong about \"%s\"", handler, effects,
                     name);
        }
    }
    fixture_free(fixture);
}

TEST(a_branch_that_the_label_chooses_excuses_only_if_it_ends_in_an_ack) {
    assert_owed("{'if': {'label': 'odd'}, 'then': [" GIFT "], 'else': [" CHARGE "]}, 'ack'",
                "gift");
    assert_owed("{'if': {'label': 'odd'}, 'then': ['ack', 'return']}, " CHARGE ", 'ack'", "");
    assert_owed("{'if': {'label': 'odd'}, 'then': ['return']}, " CHARGE ", 'ack'", "charge");
    assert_owed("{'if': {'label': 'odd'}, 'then': [" GIFT "], 'else': [" CHARGE ", 'ack']}",
                "gift charge");
    assert_owed("{'if': {'label': 'odd'}, 'then': ['throw']}, " CHARGE ", 'ack'", "charge");
    assert_owed("{'if': {'label': 'odd'}, 'then': [" REJECT "], 'else': [" CHARGE ", 'ack']}",
                "charge");
    assert_owed("'ack', 'return', " CHARGE, "charge");
}

TEST(chance_and_the_past_excuse_nothing) {
    assert_owed("{'if': {'chance': 0.9}, 'then': ['ack', 'return']}, " CHARGE ", 'ack'", "charge");
    assert_owed("{'if': {'chance': 0.2}, 'then': [" CHARGE "]}, 'ack'", "charge");
    assert_owed("{'if': {'recorded': true}, 'then': ['ack', 'return']}, " CHARGE ", 'ack'",
                "charge");
    assert_owed("{'if': {'redelivered': false}, 'then': ['ack', 'return']}, " CHARGE ", 'ack'",
                "charge");
}

TEST(an_error_path_is_not_owed_before_it_is_taken) {
    assert_owed("{'if': {'recorded': true}, 'then': [" GIFT "], 'else': [" CHARGE "]}, 'ack'",
                "charge");
    assert_owed("{'if': {'chance': 0.1}, 'then': [" GIFT ", 'throw']}, " CHARGE ", 'ack'",
                "charge");
    assert_owed("{'if': {'chance': 0.1}, 'then': [" PARK "], 'else': [" CHARGE "]}, 'ack'",
                "charge");
    assert_owed("{'if': {'label': 'odd'}, 'then': [{'if': {'deaths': 3}, 'then': [" PARK
                ", 'ack'], 'else': [" REJECT "]}], 'else': [" CHARGE ", 'ack']}",
                "charge");
}

TEST(the_route_follows_a_delay_queue_and_a_counter) {
    assert_owed("{'if': {'header': {'name': 'n', 'min': 1000000}}, 'then': [" CHARGE "],"
                " 'else': [{'publish': {'routing_key': 'later', 'increment': 'n'}}]}, 'ack'",
                "charge");
}

TEST(a_forward_that_no_queue_takes_is_owed_the_effects_of_the_other_handlers) {
    assert_owed("{'publish': {'routing_key': 'nowhere'}}, 'ack'", "review");
}

TEST(a_forward_to_no_queue_is_not_owed_the_effects_of_another_flow) {
    assert_owed("{'publish': {'exchange': 'amq.topic'}}, 'ack'", "");
    assert_run(
        "{'effects.charge.lost': 1, 'effects.gift.missing': 0}",
        "{'queues': [{'name': 'a'}, {'name': 'b'}, {'name': 'c'}], 'publishers': ["
        "{'name': 'shop', 'routing_key': 'a'}, {'name': 'app', 'routing_key': 'c'}], 'consumers': ["
        "{'name': 'relay', 'queue': 'a', 'handler': [{'publish': {'routing_key': 'nowhere'}}, "
        "'ack']},"
        " {'name': 'worker', 'queue': 'b', 'handler': [" CHARGE ", 'ack']},"
        " {'name': 'giver', 'queue': 'c', 'handler': [" GIFT ", 'ack']}]}");
}

TEST(an_effect_that_no_handler_has_is_owed_to_every_message) {
    assert_run("{'effects.mail.missing': 2, 'effects.mail.lost': 2}",
               "{'effects': ['mail'], 'queues': [{'name': 'jobs'}],"
               " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 2}],"
               " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': ['ack']}]}");
}

TEST(a_dead_letter_is_owed_its_reader_even_if_its_queue_is_full) {
    assert_run("{'effects.review.applied': 1, 'effects.review.lost': 2}",
               "{'queues': [{'name': 'jobs', 'arguments': {'x-dead-letter-exchange': '', "
               "'x-dead-letter-routing-key': 'parked'}}, {'name': 'parked', 'arguments': "
               "{'x-max-length': 1, 'x-overflow': 'reject-publish'}}],"
               " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3}],"
               " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': [" REJECT "]},"
               " {'name': 'reader', 'queue': 'parked', 'start': '1s', 'handler': [{'effect': "
               "'review'}, 'ack']}]}");
}

TEST(a_queue_that_a_consumer_declares_is_on_the_route) {
    assert_run("{'effects.charge.lost': 1, 'effects.gift.lost': 0, 'effects.gift.missing': 0}",
               "{'queues': [{'name': 'other'}], 'publishers': [{'name': 'shop', 'exchange': "
               "'amq.fanout'}],"
               " 'consumers': [{'name': 'worker', 'start': '1s', 'handler': [" CHARGE
               ", 'ack'], 'setup': ["
               "{'op': 'queue.declare', 'queue': 'own', 'exclusive': true},"
               " {'op': 'queue.bind', 'queue': 'own', 'exchange': 'amq.fanout'},"
               " {'op': 'basic.consume', 'queue': 'own'}]},"
               " {'name': 'giver', 'queue': 'other', 'handler': [" GIFT ", 'ack']}]}");
}

static bool has_parked(const WorldFixture *fixture, MessageId message) {
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        if (record->kind == RECORD_STEP && record->step.step->kind == STEP_THROW &&
            id_equal(record->message, message)) {
            const ClientTarget target = client_target(fixture->scenario, record->client);
            const Steps on_error = fixture->scenario->instances.items[target.first].spec->on_error;
            if (on_error.count > 0 && on_error.items->kind == STEP_PUBLISH) {
                return true;
            }
        }
    }
    return false;
}

typedef struct {
    uint64_t missing;
    uint64_t lost;
} EffectCounts;

/* The independent count. A message is owed what the same pipeline does for it when nothing goes
 * wrong, and a review once a handler that parks has thrown for it. */
static EffectCounts count_harm(const WorldFixture *fixture, const WorldFixture *healthy,
                               EffectId effect) {
    const bool is_review = strcmp(fixture->scenario->effects.items[effect.index], "review") == 0;
    EffectCounts harm = {0};
    for (MessageId message = {0}; message.index < fixture->scenario->message_count;
         message.index++) {
        const bool published = world_message(fixture->world, message).fate != FATE_UNPUBLISHED;
        const bool owed = is_review ? has_parked(fixture, message)
                                    : world_effect_count(healthy->world, effect, message) > 0;
        if (published && owed && world_effect_count(fixture->world, effect, message) == 0) {
            harm.missing++;
            harm.lost += !audit_finds_a_copy(fixture->audit, message);
        }
    }
    return harm;
}

static EffectCounts assert_counts_agree(WorldFixture *fixture, const WorldFixture *healthy) {
    EffectCounts all = {0};
    for (EffectId effect = {0}; effect.index < fixture->scenario->effects.count; effect.index++) {
        const EffectCounts harm = count_harm(fixture, healthy, effect);
        const double missing =
            world_metric(fixture->world, &(Metric){"", METRIC_EFFECT_MISSING, effect.index, 1});
        const double lost =
            world_metric(fixture->world, &(Metric){"", METRIC_EFFECT_LOST, effect.index, 1});
        if (missing != (double)harm.missing || lost != (double)harm.lost) {
            fail_msg(
                "after event %u, \"%s\" has %g missing and %g lost, but should have %u and %u\n%s",
                (unsigned)world_events(fixture->world),
                fixture->scenario->effects.items[effect.index], missing, lost,
                (unsigned)harm.missing, (unsigned)harm.lost, fixture->text);
        }
        all = (EffectCounts){all.missing + harm.missing, all.lost + harm.lost};
    }
    return all;
}

TEST(missing_and_lost_match_an_independent_count_after_every_event) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    uint64_t runs_with_a_loss = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *healthy = random_pipeline_fixture(seed, PIPELINE_HEALTHY);
        WorldFixture *fixture = random_pipeline_fixture(seed, PIPELINE_WITH_FAILURES);
        world_run_until(healthy->world, MINUTE);
        assert_int_equal(assert_counts_agree(healthy, healthy).missing, 0);
        EffectCounts harm = {0};
        while (world_next_us(fixture->world) <= MINUTE &&
               world_events(fixture->world) < MAX_EVENTS_A_RUN) {
            fixture_step(fixture);
            harm = assert_counts_agree(fixture, healthy);
        }
        runs_with_a_loss += harm.lost > 0;
        fixture_free(fixture);
        fixture_free(healthy);
    }
    assert_true(runs_with_a_loss >= (seeds.end - seeds.first) / 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_that_the_label_chooses_excuses_only_if_it_ends_in_an_ack),
        cmocka_unit_test(chance_and_the_past_excuse_nothing),
        cmocka_unit_test(an_error_path_is_not_owed_before_it_is_taken),
        cmocka_unit_test(the_route_follows_a_delay_queue_and_a_counter),
        cmocka_unit_test(a_forward_that_no_queue_takes_is_owed_the_effects_of_the_other_handlers),
        cmocka_unit_test(a_forward_to_no_queue_is_not_owed_the_effects_of_another_flow),
        cmocka_unit_test(an_effect_that_no_handler_has_is_owed_to_every_message),
        cmocka_unit_test(a_dead_letter_is_owed_its_reader_even_if_its_queue_is_full),
        cmocka_unit_test(a_queue_that_a_consumer_declares_is_on_the_route),
        cmocka_unit_test(missing_and_lost_match_an_independent_count_after_every_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "history/search/search.h"

#include "base/memory.h"
#include "history/history.h"
#include "world/support/fixture.h"

#define WORK "{'work': '300ms'}"
#define CHARGE "{'effect': 'charge'}"
#define SKIP_IF(test) "{'if': {" test "}, 'then': ['ack', 'return']}"
#define ONE_TRANSACTION WORK ", {'effect': {'name': 'charge', 'once': true}}, 'ack'"

enum {
    NONE_MISSING,
    NONE_TWICE,
};

static const Expectation GOALS[] = {
    [NONE_MISSING] = {{.field = METRIC_EFFECT_MISSING, .count = 1}, 0, 0, NULL},
    [NONE_TWICE] = {{.field = METRIC_EFFECT_DUPLICATED, .count = 1}, 0, 0, NULL},
    {{.field = METRIC_QUEUE_TOTAL, .count = 1}, 0, 0, NULL},
};
static const Condition GOAL = {GOALS, COUNT_OF(GOALS)};

static WorldFixture *payments(const char *handler, const char *restart_after) {
    return fixture_new("{'duration': '10s', 'queues': [{'name': 'payments'}],"
                       " 'publishers': [{'name': 'shop', 'routing_key': 'payments', 'count': 2,"
                       "   'confirms': true, 'resend': true, 'reconnect_after': '1s',"
                       "   'restart_after': '1s'}],"
                       " 'consumers': [{'name': 'worker', 'queue': 'payments', 'prefetch': 1,"
                       "   'restart_after': '%s', 'reconnect_after': '1s', 'handler': [%s],"
                       "   'on_error': [{'nack': {'requeue': true}}]}]}",
                       restart_after, handler);
}

static FaultSearch *finished_search(const WorldFixture *fixture, SearchPlan plan) {
    FaultSearch *search = search_new(fixture->scenario, GOAL, &plan);
    double progress = 0;
    while (!search_run_some(search, &(Budget){500})) {
        const SearchResults results = search_results(search);
        assert_true(results.progress >= progress && results.progress <= 1);
        progress = results.progress;
    }
    return search;
}

/* The search adds a fault to a copy in mid-run. A file has it from the start. */
static void assert_reproduces(const WorldFixture *fixture, const Trial *trial) {
    History *history = history_new(fixture->scenario, trial_faults(trial), trial->end_us);
    history_seek(history, UINT64_MAX);
    assert_int_equal(world_events(history_world(history)), trial->events);
    for (uint32_t i = 0; i < GOAL.count; i++) {
        assert_int_equal(world_meets(history_world(history), &GOALS[i]), !trial_fails(trial, i));
    }
    history_free(history);
}

static void assert_broken(const char *handler, uint32_t goal) {
    WorldFixture *fixture = payments(handler, "1s");
    FaultSearch *search = finished_search(fixture, (SearchPlan){0});
    const SearchResults results = search_results(search);
    assert_int_equal(results.verdict, VERDICT_FAILS);
    assert_true(results.failing_by[goal] > 0);
    assert_int_equal(results.shortest->fault_count, 1);
    assert_int_equal(results.singles.count, results.runs - 1);
    ARRAY_EACH (const Trial, trial, &results.singles) {
        assert_reproduces(fixture, trial);
        assert_true(trial->verdict == VERDICT_HOLDS || !trial_is_clearer(trial, results.shortest));
    }
    search_free(search);
    fixture_free(fixture);
}

TEST(breaks_every_handler_with_a_gap) {
    assert_broken(WORK ", " CHARGE ", 'ack'", NONE_TWICE);
    assert_broken("'ack', " WORK ", " CHARGE, NONE_MISSING);
    assert_broken(SKIP_IF("'redelivered': true") ", " WORK ", " CHARGE ", 'ack'", NONE_MISSING);
    assert_broken(SKIP_IF("'claim': false") ", " WORK ", " CHARGE ", 'ack'", NONE_MISSING);
    assert_broken(SKIP_IF("'recorded': true") ", " WORK ", " CHARGE ", 'record', 'ack'",
                  NONE_TWICE);
}

static SearchResults findings_of(const char *handler, const char *restart_after, SearchPlan plan) {
    WorldFixture *fixture = payments(handler, restart_after);
    FaultSearch *search = finished_search(fixture, plan);
    const SearchResults found = search_results(search);
    const SearchResults counts = {.verdict = found.verdict,
                                  .runs = found.runs,
                                  .undecided = found.undecided,
                                  .out_of_budget = found.out_of_budget};
    search_free(search);
    fixture_free(fixture);
    return counts;
}

TEST(one_transaction_survives_any_two_faults) {
    const SearchResults one = findings_of(ONE_TRANSACTION, "1s", (SearchPlan){0});
    const ClientTarget worker = {"worker", CLIENT_CONSUMER, 0, 1};
    const SearchResults two =
        findings_of(ONE_TRANSACTION, "1s", (SearchPlan){.targets = {&worker, 1}, .max_faults = 2});
    assert_int_equal(one.verdict, VERDICT_HOLDS);
    assert_int_equal(two.verdict, VERDICT_HOLDS);
    assert_true(one.runs > 40 && two.runs > 5 * one.runs);
}

/* The publisher loses the message on the wire, and then dies before it can resend. */
TEST(a_second_fault_finds_what_one_does_not) {
    const SearchResults results = findings_of(ONE_TRANSACTION, "1s", (SearchPlan){.max_faults = 2});
    assert_int_equal(results.verdict, VERDICT_FAILS);
}

TEST(a_slow_recovery_is_no_failure) {
    assert_int_equal(findings_of(ONE_TRANSACTION, "1h", (SearchPlan){0}).verdict, VERDICT_HOLDS);
}

TEST(doing_nothing_does_not_pass) {
    static const char *const HANDLERS[] = {
        "'ack', 'return', " CHARGE,
        WORK ", {'nack': {'requeue': true}}, 'return', " CHARGE,
        "'hang', " CHARGE,
    };
    for (size_t i = 0; i < COUNT_OF(HANDLERS); i++) {
        const SearchResults results = findings_of(HANDLERS[i], "1s", (SearchPlan){0});
        assert_int_equal(results.verdict, VERDICT_FAILS);
        assert_int_equal(results.runs, 1);
    }
}

TEST(a_run_that_never_ends_is_inconclusive) {
    static const FaultKind CRASH = FAULT_CRASH;
    const SearchResults results =
        findings_of("{'if': {'redelivered': true}, 'then': [{'nack': {'requeue': true}}, "
                    "'return']}, " ONE_TRANSACTION,
                    "1m", (SearchPlan){.kinds = {&CRASH, 1}});
    assert_int_equal(results.verdict, VERDICT_INCONCLUSIVE);
    assert_true(results.undecided > 0);
}

TEST(a_spent_budget_is_inconclusive) {
    const SearchResults results =
        findings_of(ONE_TRANSACTION, "1s", (SearchPlan){.event_budget = 300});
    assert_int_equal(results.verdict, VERDICT_INCONCLUSIVE);
    assert_true(results.out_of_budget);
}

TEST(a_plan_names_kinds_and_targets) {
    static const FaultKind KINDS[] = {FAULT_PARTITION, FAULT_RESTART_BROKER};
    WorldFixture *fixture = payments(WORK ", " CHARGE ", 'ack'", "1s");
    const ClientTarget worker = client_target(fixture->scenario, (ClientId){1});
    FaultSearch *search =
        finished_search(fixture, (SearchPlan){.kinds = {KINDS, 2}, .targets = {&worker, 1}});
    const SearchResults results = search_results(search);
    ARRAY_EACH (const Trial, trial, &results.singles) {
        const Fault *fault = trial->faults;
        assert_reproduces(fixture, trial);
        assert_int_equal(fault->for_us, SECOND);
        assert_int_equal(fault->target.kind,
                         fault->kind == FAULT_PARTITION ? CLIENT_CONSUMER : CLIENT_NONE);
    }
    assert_int_equal(results.shortest->faults[0].kind, FAULT_RESTART_BROKER);
    search_free(search);
    fixture_free(fixture);
}

TEST(a_search_can_be_given_up) {
    WorldFixture *fixture = payments(ONE_TRANSACTION, "1s");
    FaultSearch *search = search_new(fixture->scenario, GOAL, &(SearchPlan){.max_faults = 2});
    assert_false(search_run_some(search, &(Budget){2000}));
    assert_int_equal(search_results(search).verdict, VERDICT_INCONCLUSIVE);
    search_free(search);
    fixture_free(fixture);
}

TEST(a_challenge_tries_only_crash_and_disconnect) {
    WorldFixture *fixture = payments(ONE_TRANSACTION, "1s");
    FaultSearch *search = finished_search(fixture, (SearchPlan){.challenge = true});
    const SearchResults results = search_results(search);
    assert_int_equal(results.verdict, VERDICT_HOLDS);
    assert_int_equal(results.kinds.count, 2);
    assert_int_equal(results.kinds.items[0].kind, FAULT_CRASH);
    assert_int_equal(results.kinds.items[1].kind, FAULT_DISCONNECT);
    search_free(search);
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breaks_every_handler_with_a_gap),
        cmocka_unit_test(one_transaction_survives_any_two_faults),
        cmocka_unit_test(a_second_fault_finds_what_one_does_not),
        cmocka_unit_test(a_slow_recovery_is_no_failure),
        cmocka_unit_test(doing_nothing_does_not_pass),
        cmocka_unit_test(a_run_that_never_ends_is_inconclusive),
        cmocka_unit_test(a_spent_budget_is_inconclusive),
        cmocka_unit_test(a_plan_names_kinds_and_targets),
        cmocka_unit_test(a_search_can_be_given_up),
        cmocka_unit_test(a_challenge_tries_only_crash_and_disconnect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

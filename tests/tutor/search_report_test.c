#include "tutor/text/search_report.h"

#include "base/memory.h"
#include "scenario/reader/read.h"
#include "tutor/lesson/lesson.h"
#include "world/support/fixture.h"

#define FOLDER "tests/history/searches/"

static FaultSearch *finished_search(const Scenario *scenario, Condition goal,
                                    const SearchPlan *plan) {
    FaultSearch *search = search_new(scenario, goal, plan);
    while (!search_run_some(search, &(Budget){1000})) {
    }
    return search;
}

/* Loads the file again with the settings that a user is given, and runs it with no search. */
static void assert_replays(const Lesson *lesson, const SearchResults *findings,
                           const Trial *trial) {
    Arena arena = {0};
    const TimeText duration = time_format_exact(trial->end_us);
    const Json members[] = {
        json_keyed("faults", *trial_faults_json(&arena, lesson->scenario_json, trial)),
        json_keyed("seed", json_number((double)trial->scenario->seed)),
        json_keyed("duration", json_string(duration.text)),
    };
    const Json settings = json_object(&arena, members, COUNT_OF(members));
    Lesson *replay = lesson_load(lesson->path, &settings);
    assert_true(lesson_usable(replay));
    ContentStore *contents = content_store_new();
    World *world = world_new(replay->scenario, contents);
    world_run_until(world, replay->scenario->duration_us);
    for (uint32_t i = 0; i < findings->goal.count; i++) {
        assert_int_equal(world_meets(world, &findings->goal.items[i]), !trial_fails(trial, i));
    }
    world_free(world);
    content_store_free(contents);
    lesson_free(replay);
    arena_free(&arena);
}

static void check_file(const char *name) {
    Arena arena = {0};
    Lesson *lesson = lesson_load(arena_format(&arena, FOLDER "%s.json", name), NULL);
    assert_true(lesson_usable(lesson));
    FaultSearch *search = finished_search(lesson->scenario, lesson->expect, &lesson->search);
    const SearchResults findings = search_results(search);
    const SearchReport report = search_report(&arena, &findings);
    assert_int_equal(findings.verdict == VERDICT_HOLDS, starts_with(name, "safe"));
    assert_true(!starts_with(name, "unsafe") || findings.shortest->fault_count == 1);
    ARRAY_EACH (const SearchRow, row, &report.rows) {
        assert_false(starts_with(name, "untested") && row->verdict == VERDICT_HOLDS);
        if (row->shortest) {
            assert_replays(lesson, &findings, row->shortest);
        }
    }
    search_free(search);
    lesson_free(lesson);
    arena_free(&arena);
}

#define SAFE_HANDLER "{'work': '100ms'}, {'effect': {'name': 'charge', 'once': true}}, 'ack'"
#define COMES_BACK                                                                                 \
    "'queue': 'q', 'restart_after': '2s', 'reconnect_after': '2s', 'on_error': [{'nack': "         \
    "{'requeue': true}}]"

/* The one message goes to `first`, and to `second` only after a fault. */
static Verdict verdict_for(const char *first, const char *second) {
    static const FaultKind CRASH = FAULT_CRASH;
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'q'}], 'publishers': [{'name': 'shop', 'routing_key': "
                    "'q', 'restart_after': '1s'}],"
                    " 'consumers': [{'name': 'a', " COMES_BACK
                    ", 'handler': [%s]}, {'name': 'b', " COMES_BACK ", 'handler': [%s]}]}",
                    first, second);
    FaultSearch *search =
        finished_search(fixture->scenario, (Condition){0}, &(SearchPlan){.kinds = {&CRASH, 1}});
    const Verdict verdict = search_results(search).verdict;
    search_free(search);
    fixture_free(fixture);
    return verdict;
}

TEST(a_standby_consumer_is_tested_with_a_second_fault) {
    assert_int_equal(verdict_for(SAFE_HANDLER, SAFE_HANDLER), VERDICT_HOLDS);
    assert_int_equal(
        verdict_for(SAFE_HANDLER,
                    "'ack', {'work': '100ms'}, {'effect': {'name': 'charge', 'once': true}}"),
        VERDICT_FAILS);
}

TEST(a_branch_that_only_acks_early_must_be_taken_too) {
    assert_int_equal(
        verdict_for("{'if': {'label': 'big'}, 'then': ['ack']}, " SAFE_HANDLER, SAFE_HANDLER),
        VERDICT_INCONCLUSIVE);
}

TEST(each_file_gets_the_verdict_in_its_name) {
    static const char *const NAMES[] = {"safe-default-goal",
                                        "safe-outages-only",
                                        "safe-two-unrelated-flows",
                                        "unsafe-ack-then-forward",
                                        "unsafe-drops-on-exception",
                                        "unsafe-forward-unconfirmed",
                                        "unsafe-on-some-seeds",
                                        "unsafe-repeats-after-a-timeout",
                                        "unsafe-risky-message-after-duration",
                                        "untested-no-fault-fits",
                                        "untested-wrong-routing-key"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        check_file(NAMES[i]);
    }
}

#define BACK "'restart_after': '1s', 'reconnect_after': '1s'"
#define NACK "'on_error': [{'nack': {'requeue': true}}]"
#define WORK "{'work': '100ms'}, "
#define CHARGE "{'effect': 'charge'}"
#define ONCE "{'effect': {'name': 'charge', 'once': true}}"
#define SAFE "'handler': [" WORK ONCE ", 'ack']"
#define SKIP(test) "{'if': {" test "}, 'then': ['ack', 'return']}, "
#define ONE_QUEUE "'queues': [{'name': 'q'}]"
#define SHOP "'routing_key': 'q', 'count': 2"
#define FANOUT                                                                                     \
    "'exchanges': [{'name': 'all', 'type': 'fanout'}], 'queues': [{'name': 'q'}, {'name': 'r'}],"  \
    "'bindings': [{'source': 'all', 'destination': 'q'}, {'source': 'all', 'destination': 'r'}]"
#define PARKING                                                                                    \
    "'queues': [{'name': 'q', 'arguments': {'x-dead-letter-exchange': '',"                         \
    " 'x-dead-letter-routing-key': 'r'}}, {'name': 'r'}]"
#define MAILER(steps)                                                                              \
    "}, {'name': 'mailer', 'queue': 'r', " BACK ", " NACK ", 'handler': [" steps "]"
#define MAIL "{'effect': {'name': 'mail', 'once': true}}"

/* `rows` has the results for crash, disconnect, exception and graceful stop of the consumers. */
typedef struct {
    const char *topology;
    const char *publisher;
    const char *consumers;
    Verdict verdict;
    const char *rows;
} Case;

#define ALL_OK "ok; ok; ok; ok; "
#define ALL_UNTESTED "untested; untested; untested; untested; "

static const Case CASES[] = {
    /* Only the death of the handler can stop work that follows the ack. */
    {ONE_QUEUE, SHOP, "'prefetch': 1, 'handler': ['ack', " WORK ONCE "], 'on_error': ['ack']",
     VERDICT_FAILS, "lost; ok; lost; ok; "},
    /* With auto-ack a delivery can also be lost on the wire. */
    {ONE_QUEUE, SHOP, "'auto_ack': true, 'handler': [" WORK ONCE "]", VERDICT_FAILS,
     "lost; lost; lost; ok; "},
    {ONE_QUEUE, SHOP, NACK ", 'handler': [" WORK CHARGE ", 'ack']", VERDICT_FAILS,
     "twice; twice; twice; ok; "},
    /* After a lost connection the old handler goes on, so it still does the work. */
    {ONE_QUEUE, SHOP,
     NACK ", 'handler': [" SKIP("'recorded': true") "'record', " WORK CHARGE ", 'ack']",
     VERDICT_FAILS, "lost; ok; lost; ok; "},
    {ONE_QUEUE, SHOP,
     NACK ", 'handler': [" SKIP("'recorded': true") WORK CHARGE ", 'record', 'ack']", VERDICT_FAILS,
     "twice; ok; twice; ok; "},
    {ONE_QUEUE, SHOP, SAFE, VERDICT_FAILS, "ok; ok; stuck; ok; "},
    {ONE_QUEUE, SHOP, NACK ", 'instances': 2, 'prefetch': 1, " SAFE, VERDICT_HOLDS, ALL_OK},
    {ONE_QUEUE, SHOP, NACK ", 'batch': {'size': 2, 'flush_after': '1s'}, " SAFE, VERDICT_HOLDS,
     ALL_OK},
    {ONE_QUEUE, SHOP, NACK ", 'start': '2h', " SAFE, VERDICT_HOLDS, ALL_OK},
    {ONE_QUEUE, SHOP,
     NACK ", 'handler': [{'if': {'redelivered': false}, 'then': ['throw']}, " ONCE ", 'ack']",
     VERDICT_HOLDS, ALL_OK},
    /* With a delivery limit of 0, every return to the queue drops the message. */
    {"'queues': [{'name': 'q', 'type': 'quorum', 'arguments': {'x-delivery-limit': 0}}]", SHOP,
     NACK ", 'prefetch': 1, " SAFE, VERDICT_FAILS, NULL},
    {FANOUT, "'exchange': 'all'", NACK ", " SAFE MAILER(MAIL ", 'ack'"), VERDICT_HOLDS, ALL_OK},
    {FANOUT, "'exchange': 'all'", NACK ", " SAFE MAILER("{'effect': 'mail'}, 'ack'"), VERDICT_FAILS,
     "twice; twice; twice; ok; "},
    /* The reader of a parking queue may stay idle. A consumer that nothing can reach may not. */
    {PARKING, SHOP, NACK ", " SAFE MAILER(MAIL ", 'ack'"), VERDICT_HOLDS, ALL_OK},
    {"'queues': [{'name': 'q'}, {'name': 'r'}]", SHOP, NACK ", " SAFE MAILER(MAIL ", 'ack'"),
     VERDICT_INCONCLUSIVE, ALL_UNTESTED},
    {ONE_QUEUE, SHOP,
     NACK ", 'handler': [{'if': {'label': 'refund'}, 'then': [" CHARGE "], 'else': [" ONCE
          "]}, 'ack']",
     VERDICT_INCONCLUSIVE, ALL_UNTESTED},
    {ONE_QUEUE, SHOP, NACK ", 'handler': [" WORK "'ack']", VERDICT_INCONCLUSIVE, ALL_UNTESTED},
};

static WorldFixture *rig_of(const Case *test) {
    return fixture_new("{%s, 'publishers': [{'name': 'shop', %s}],"
                       " 'consumers': [{'name': 'worker', 'queue': 'q', " BACK ", %s}]}",
                       test->topology, test->publisher, test->consumers);
}

/* Returns whether the search agrees with the case. */
static bool check_case(const Case *test, SearchPlan plan) {
    WorldFixture *fixture = rig_of(test);
    FaultSearch *search = finished_search(fixture->scenario, (Condition){0}, &plan);
    const SearchResults findings = search_results(search);
    Arena arena = {0};
    const SearchReport report = search_report(&arena, &findings);
    const char *rows = "";
    ARRAY_EACH (const SearchRow, row, &report.rows) {
        rows = arena_format(&arena, "%s%s; ", rows, row->result);
    }
    const bool agrees =
        findings.verdict == test->verdict && (!test->rows || strcmp(rows, test->rows) == 0);
    if (!agrees) {
        print_error("%s\n%s %s\n", test->consumers, report.verdict, rows);
    }
    arena_free(&arena);
    search_free(search);
    fixture_free(fixture);
    return agrees;
}

TEST(each_handler_gets_its_table) {
    static const ClientTarget CONSUMERS = {"worker", CLIENT_CONSUMER, 0, 2};
    bool agrees = true;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        agrees &= check_case(&CASES[i], (SearchPlan){.targets = {&CONSUMERS, 1}});
    }
    assert_true(agrees);
}

TEST(a_zeroed_plan_tries_publishers_and_the_broker) {
    static const Case CONFIRMED = {ONE_QUEUE, SHOP ", 'confirms': true, 'resend': true, " BACK,
                                   NACK ", " SAFE, VERDICT_HOLDS, ALL_OK "ok; ok; "};
    static const Case CARELESS = {ONE_QUEUE, SHOP ", " BACK, NACK ", " SAFE, VERDICT_FAILS,
                                  "ok; lost; ok; ok; lost; lost; "};
    assert_true(check_case(&CONFIRMED, (SearchPlan){0}));
    assert_true(check_case(&CARELESS, (SearchPlan){0}));
}

TEST(messages_that_stay_unpublished_are_not_a_pass) {
    static const FaultKind CRASH = FAULT_CRASH;
    static const Case NO_RESTART = {ONE_QUEUE, SHOP, NACK ", " SAFE, VERDICT_INCONCLUSIVE,
                                    "unsent; "};
    assert_true(check_case(&NO_RESTART, (SearchPlan){.kinds = {&CRASH, 1}}));
}

TEST(a_later_seed_finds_what_the_first_does_not) {
    static const FaultKind CRASH = FAULT_CRASH;
    Lesson *lesson = lesson_load(FOLDER "unsafe-on-some-seeds.json", NULL);
    SearchPlan plan = {.kinds = {&CRASH, 1}, .targets = lesson->search.targets};
    FaultSearch *search = finished_search(lesson->scenario, lesson->expect, &plan);
    const SearchResults findings = search_results(search);
    assert_int_equal(findings.seeds, SEARCH_USUAL_SEEDS);
    assert_int_not_equal(findings.shortest->scenario->seed, lesson->scenario->seed);
    assert_replays(lesson, &findings, findings.shortest);
    search_free(search);
    lesson_free(lesson);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_standby_consumer_is_tested_with_a_second_fault),
        cmocka_unit_test(a_branch_that_only_acks_early_must_be_taken_too),
        cmocka_unit_test(each_file_gets_the_verdict_in_its_name),
        cmocka_unit_test(each_handler_gets_its_table),
        cmocka_unit_test(a_zeroed_plan_tries_publishers_and_the_broker),
        cmocka_unit_test(messages_that_stay_unpublished_are_not_a_pass),
        cmocka_unit_test(a_later_seed_finds_what_the_first_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

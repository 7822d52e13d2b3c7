/* Why an effect was lost or repeated. */
#include "explain/cause/cause.h"

#include <string.h>

#include "base/memory.h"
#include "explain/diagnosis/run_diagnosis.h"
#include "explain/wording.h"
#include "platform/file.h"
#include "world/support/random_pipelines.h"
#include "world/support/random_scenarios.h"

enum {
    USUAL_SEEDS = 500,
    MAX_EVENTS_A_RUN = 1000,
};

#define WORK "{'work': '1s'}"
#define CHARGE "{'effect': 'charge'}"
#define SAFE_ORDER "'handler': [" CHARGE ", " WORK ", 'ack']"
#define REJECT "{'reject': {'requeue': false}}"
#define FAILS_ONCE "{'if': {'redelivered': false}, 'then': ['throw']}"
#define AT(time, what) "'faults': [{'at': '" time "', " what "}]"
#define WORKER_GETS(kind) AT("500ms", "'do': '" kind "', 'target': 'worker'")

/* The first four parts add to the queue "jobs", the publisher, the consumer and the scenario. */
typedef struct {
    const char *jobs;
    const char *shop;
    const char *worker;
    const char *scenario;
    const char *told;
    const char *lesson;
} CauseCase;

static const CauseCase REPEATS[] = {
    {"", "", SAFE_ORDER, WORKER_GETS("crash"),
     "worker crashed after the \"charge\" step and before its ack", "idempotent-retries"},
    {"", "", SAFE_ORDER, WORKER_GETS("restart"), "worker was stopped after the \"charge\" step",
     "graceful-shutdown"},
    {"", "", "'handler': [" WORK ", " CHARGE ", 'ack']", WORKER_GETS("disconnect"),
     "lost its connection before its ack arrived, so RabbitMQ delivered the message again. The "
     "first handler continued",
     "idempotent-retries"},
    {"", "", "'handler': [" CHARGE ", 'ack']", "'latency': '200ms', " WORKER_GETS("disconnect"),
     "The ack had been sent, but it did not reach", "idempotent-retries"},
    {"", "", SAFE_ORDER, AT("500ms", "'do': 'restart_broker'"),
     "RabbitMQ restarted before the ack of the worker", "idempotent-retries"},
    {"", "",
     "'heartbeat': '1s', 'work_blocks_heartbeats': true, 'handler': [" CHARGE
     ", {'work': '5s'}, 'ack']",
     "'seed': 1", "blocked its heartbeats", "heartbeats"},
    {"", "", "'handler': [" CHARGE ", {'work': '90s'}, 'ack']",
     "'broker': {'version': '4.2', 'consumer_timeout': '10s'}", "longer than the ack timeout",
     "timeout-redelivery"},
    {"", "",
     "'handler': [" CHARGE ", " FAILS_ONCE ", 'ack'], 'on_error': [{'nack': {'requeue': true}}]",
     "'seed': 1", "threw an exception after the \"charge\" step, and requeued",
     "idempotent-retries"},
    {"", "", "'handler': [" CHARGE "]", WORKER_GETS("crash"),
     "ran the \"charge\" step and ended without an ack", "forgotten-ack"},
    {", 'arguments': {'x-dead-letter-exchange': ''}", "",
     "'handler': [" CHARGE ", {'if': {'deaths': 1}, 'then': ['ack'], 'else': [" REJECT "]}]",
     "'seed': 1",
     "dead-lettered from the jobs queue although the worker had run the \"charge\" step",
     "idempotent-retries"},
    {"", ", 'confirms': true, 'resend': true", SAFE_ORDER,
     "'latency': '400ms', " AT("500ms", "'do': 'disconnect', 'target': 'shop'"),
     "shop lost its channel before the confirm arrived and sent the message again", "lost-confirm"},
    {"", "", "'handler': [" CHARGE ", " CHARGE ", 'ack']", "'seed': 1",
     "has two steps that cause this work", "idempotent-retries"},
};

static const CauseCase LOSSES[] = {
    {"", ", 'messages': {'1': {'routing_key': 'absent'}}", SAFE_ORDER, "'seed': 1",
     "no queue matched its routing key", "publisher-confirms"},
    {"", ", 'flush_after': '10ms', 'exit_after': '1ms'", SAFE_ORDER, "'seed': 1",
     "ended before the message was sent", "publisher-confirms"},
    {"", ", 'confirms': true, 'resend': true", SAFE_ORDER,
     "'broker': {'disk_latency': '2s'}, 'latency': '1s', 'faults': [{'at': '100ms', 'do': "
     "'disconnect', 'target': 'shop'}, {'at': '200ms', 'do': 'crash', 'target': 'shop'}]",
     "before it could send the message again", "lost-confirm"},
    {"", ", 'persistent': false", "'start': '5s', " SAFE_ORDER, AT("1s", "'do': 'restart_broker'"),
     "the message was not persistent", "broker-restart"},
    {", 'arguments': {'x-message-ttl': 100}", "", "'start': '5s', " SAFE_ORDER, "'seed': 1",
     "ran out while it waited in the jobs queue. The jobs queue has no dead-letter exchange",
     "dead-letter-queues"},
    {", 'arguments': {'x-dead-letter-exchange': 'absent'}", "",
     "'handler': ['throw', " CHARGE "], 'on_error': [" REJECT "]", "'seed': 1",
     "threw an exception, and rejected the message without requeue. The dead letter matched no "
     "queue",
     "dead-letter-queues"},
    {", 'type': 'quorum'", "",
     "'handler': ['throw', " CHARGE "], 'on_error': [{'reject': {'requeue': true}}]", "'seed': 1",
     "more often than its delivery limit", "delivery-limit"},
    {"", "", "'auto_ack': true, 'handler': [" WORK ", " CHARGE "]", WORKER_GETS("crash"),
     "worker crashed before the \"charge\" step. The message had been auto-acked", "auto-ack"},
    {"", "", "'handler': ['ack', " WORK ", " CHARGE "]", WORKER_GETS("crash"),
     "It had already acked the message", "where-to-ack"},
    {"", "", "'handler': [" WORK ", " CHARGE ", 'ack'], 'on_error': ['ack']",
     WORKER_GETS("kill_handler"),
     "threw an exception before the \"charge\" step. It acked the message anyway",
     "throw-before-ack"},
    {"", ", 'count': 2, 'messages': {'1': {'label': 'slow'}}",
     "'concurrency': 2, 'handler': [{'if': {'label': 'slow'}, 'then': [" WORK "]}, " CHARGE
     ", {'ack': {'multiple': true}}]",
     WORKER_GETS("crash"), "had \"multiple\" set, and so acked this message too", "delivery-tags"},
    {"", "", "'handler': [{'if': {'claim': true}, 'then': [" WORK ", " CHARGE "]}, 'ack']",
     WORKER_GETS("crash"), "An earlier attempt recorded the id, and its process ended",
     "idempotent-retries"},
    {"", "", "'handler': [{'if': {'redelivered': false}, 'then': [" WORK ", " CHARGE "]}, 'ack']",
     WORKER_GETS("crash"), "marked as redelivered, so its handler acked without",
     "idempotent-retries"},
    {"", "", "'handler': ['ack']", "'effects': ['charge']",
     "No handler has a step that does this work", "where-to-ack"},
};

static void assert_cases(const CauseCase *cases, size_t count, const char *status) {
    for (const CauseCase *each = cases; each < cases + count; each++) {
        WorldFixture *fixture = fixture_new(
            "{'duration': '100s', 'queues': [{'name': 'jobs' %s}],"
            " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'reconnect_after': '1s' %s}],"
            " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'restart_after': '1s',"
            " 'reconnect_after': '1s', %s}], %s}",
            each->jobs, each->shop, each->worker, each->scenario);
        fixture_run(fixture);
        RunDiagnosis diagnosis = diagnose_run(fixture->world, ALL_MESSAGES);
        const DiagnosisLine *first = diagnosis.lines.items;
        assert_contains(first ? first->text : "", each->told);
        assert_string_equal(first ? first->status : "", status);
        assert_string_equal(first ? first->advice->lesson : "", each->lesson);
        run_diagnosis_free(&diagnosis);
        fixture_free(fixture);
    }
}

TEST(each_kind_of_repeat_is_named_first) {
    assert_cases(REPEATS, COUNT_OF(REPEATS), "duplicated");
}

TEST(each_kind_of_loss_is_named_first) {
    assert_cases(LOSSES, COUNT_OF(LOSSES), "lost");
}

static void assert_first_line(WorldFixture *fixture, const char *told, AdviceId advice) {
    fixture_run(fixture);
    RunDiagnosis diagnosis = diagnose_run(fixture->world, ALL_MESSAGES);
    assert_contains(diagnosis.lines.count ? diagnosis.lines.items->text : "", told);
    assert_ptr_equal(diagnosis.lines.count ? diagnosis.lines.items->advice : NULL,
                     advice_get(advice));
    run_diagnosis_free(&diagnosis);
    fixture_free(fixture);
}

TEST(a_copy_that_was_moved_is_followed_to_its_end) {
    assert_first_line(
        fixture_new(
            "{'queues': [{'name': 'jobs'}, {'name': 'wait'}], 'publishers': [{'name': 'shop', "
            "'routing_key': 'jobs'}],"
            " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': ['throw', " CHARGE
            "], 'on_error':"
            " [{'publish': {'routing_key': 'wait', 'persistent': false}}, 'ack']}], " AT(
                "1s", "'do': 'restart_broker'") "}"),
        "was not persistent", ADVICE_PERSISTENCE);
}

TEST(an_auto_delete_queue_is_named_when_it_has_gone) {
    assert_first_line(
        fixture_new("{'queues': [{'name': 'jobs', 'auto_delete': true}], 'publishers': "
                    "[{'name': 'shop', 'routing_key': 'jobs', 'start': '2s'}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs', " SAFE_ORDER
                    "}], " WORKER_GETS("crash") "}"),
        "that queue had been deleted", ADVICE_QUEUE_WAS_GONE);
}

static void assert_file_tells(const char *name, const char *told, const char *left_out) {
    Arena arena = {0};
    Text all = {0};
    WorldFixture *fixture =
        fixture_for_file(arena_format(&arena, "tests/scenarios/%s.json", name), NULL);
    fixture_run(fixture);
    RunDiagnosis diagnosis = diagnose_run(fixture->world, ALL_MESSAGES);
    ARRAY_EACH (const DiagnosisLine, line, &diagnosis.lines) {
        text_format(&all, "%s (%s): %s\n", line->name, line->status, line->text);
    }
    assert_contains(diagnosis.lines.count ? diagnosis.lines.items->text : "", told);
    assert_lacks(text_string(&all), left_out);
    run_diagnosis_free(&diagnosis);
    array_free(&all);
    arena_free(&arena);
    fixture_free(fixture);
}

TEST(an_autoscaler_that_reads_ready_is_named) {
    assert_first_line(fixture_for_file("tests/scenarios/scaled-to-zero-in-mid-job.json", NULL),
                      "A rule stops it when Ready is 0", ADVICE_SCALES_ON_READY);
}

TEST(a_worker_that_waits_for_its_confirm_is_not_told_to_wait_for_it) {
    assert_first_line(fixture_for_file("tests/scenarios/park-with-a-confirm.json", NULL),
                      "The parked queue was full", ADVICE_THROW_LEAVES_UNACKED);
}

static void assert_order_told(WorldFixture *fixture, const char *told) {
    fixture_run(fixture);
    Expectation in_order = {.metric = {.field = METRIC_EFFECT_OUT_OF_ORDER, .count = 1}};
    RunDiagnosis diagnosis =
        diagnose_run_with_goal(fixture->world, ALL_MESSAGES, (Condition){&in_order, 1});
    assert_int_equal(diagnosis.lines.count, 1);
    assert_contains(diagnosis.lines.items->text, told);
    run_diagnosis_free(&diagnosis);
    diagnosis = diagnose_run(fixture->world, ALL_MESSAGES);
    assert_int_equal(diagnosis.lines.count, 0);
    run_diagnosis_free(&diagnosis);
    fixture_free(fixture);
}

TEST(a_wrong_order_is_explained_only_if_the_goal_measures_it) {
    assert_order_told(fixture_for_file("tests/scenarios/requeue-breaks-the-order.json", NULL),
                      "for message 1 after message 3, which was published later. RabbitMQ had "
                      "requeued message 1");
    assert_order_told(
        fixture_for_file("lessons/out-of-order.json", NULL),
        "Update 1 was saved after update 3, which was published later. More than one handler");
}

TEST(incidents_in_several_services_get_their_cause) {
    assert_file_tells("cancel-crosses-a-delivery", "is still Unacked. A cancel does not requeue it",
                      "next-poll");
    assert_file_tells("crash-between-retry-and-ack",
                      "runner crashed after its publish step and before its ack", "app");
    assert_file_tells("crash-loop", "pod keeps crashing", "requeue loop");
    assert_file_tells("forward-refused-by-a-full-queue", "the r queue was full and refused it",
                      "shop");
    assert_file_tells("forwarded-again-after-a-duplicate",
                      "booker had already handled the message, but it published it again",
                      "mailer");
    assert_file_tells("lost-between-two-services",
                      "relay crashed before its publish step. It had already acked", "shipper");
    assert_file_tells("parked-without-a-confirm",
                      "sink acked the original without waiting for a confirm", "reader");
    assert_file_tells(
        "two-services-on-one-queue",
        "gateway also consumes from the requests queue, and takes every second message", "adder");
}

TEST(a_client_that_is_down_with_nothing_to_do_is_left_out) {
    WorldFixture *fixture = fixture_new(
        "{'queues': [{'name': 'jobs'}, {'name': 'mail'}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
        " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'reconnect_after': '1s', " SAFE_ORDER
        "},"
        " {'name': 'mailer', 'queue': 'mail', 'handler': ['ack']}], " AT(
            "500ms", "'do': 'restart_broker'") "}");
    fixture_run(fixture);
    RunDiagnosis diagnosis = diagnose_run(fixture->world, ALL_MESSAGES);
    assert_int_equal(diagnosis.lines.count, 1);
    run_diagnosis_free(&diagnosis);
    fixture_free(fixture);
}

/* The history stops growing in the loop, and still has the two applications and the end. */
TEST(a_cause_is_found_after_a_long_loop) {
    WorldFixture *fixture = fixture_new(
        "{'duration': '30s', 'queues': [{'name': 'jobs'}], 'publishers': [{'name': 'shop', "
        "'routing_key': 'jobs'}],"
        " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': [{'if': {'chance': "
        "0.001}, 'then': [" CHARGE "]},"
        " 'throw', {'effect': 'ship'}], 'on_error': [{'nack': {'requeue': true}}]}], " AT(
            "20s", "'do': 'send', 'target': 'shop', 'frame': {'op': 'queue.delete', "
                   "'queue': 'jobs'}") "}");
    world_run_until(fixture->world, 30 * SECOND);
    RunDiagnosis diagnosis = diagnose_effects(fixture->world, ALL_MESSAGES);
    MessageEvents events = {0};
    world_history_events(fixture->world, world_history_id(fixture->world, (MessageId){0}), &events);
    assert_true(fixture_metric(fixture, "messages.shop-1.deliveries") > 9000 &&
                events.count < 1000);
    assert_int_equal(diagnosis.lines.count, 2);
    assert_contains(diagnosis.lines.items[0].text,
                    "threw an exception after the \"charge\" step, and requeued");
    assert_contains(diagnosis.lines.items[1].text, "The jobs queue was deleted");
    array_free(&events);
    run_diagnosis_free(&diagnosis);
    fixture_free(fixture);
}

TEST(every_piece_of_advice_names_a_bundled_lesson) {
    Arena arena = {0};
    for (AdviceId id = ADVICE_NONE + 1; id < ADVICE_COUNT; id++) {
        const Advice *advice = advice_get(id);
        assert_true(advice->why && advice->fix && advice->lesson);
        assert_int_equal(path_kind(arena_format(&arena, "lessons/%s.json", advice->lesson)),
                         PATH_FILE);
    }
    arena_free(&arena);
}

/* What the run's own records must show for a fact to be true. */
typedef struct {
    CauseFact fact;
    RecordKind kind;
    int detail; /* a NoticeKind or a StepKind, or -1 */
    MoveReason reason;
} Evidence;

#define NOTICED(fact, kind, reason)                                                                \
    { fact, RECORD_NOTICE, kind, reason }
#define RAN(fact, step)                                                                            \
    { fact, RECORD_STEP, step, REASON_NONE }
#define RECORDED(fact, kind)                                                                       \
    { fact, kind, -1, REASON_NONE }

static const Evidence EVIDENCE[] = {
    RECORDED(FACT_CRASHED_BEFORE_ACK, RECORD_CLIENT_CRASHED),
    RECORDED(FACT_CRASHED_BEFORE_ACTION, RECORD_CLIENT_CRASHED),
    RECORDED(FACT_STOPPED_BEFORE_ACTION, RECORD_CLIENT_STOPPED),
    RECORDED(FACT_RESENT_AFTER_TIMEOUT, RECORD_CONFIRM_TIMED_OUT),
    RAN(FACT_THREW_AND_REQUEUED, STEP_THROW),
    RAN(FACT_THREW_AND_REJECTED, STEP_THROW),
    RAN(FACT_THREW_BEFORE_ACTION, STEP_THROW),
    RAN(FACT_WAS_ACKED_FIRST, STEP_ACK),
    RAN(FACT_ACK_NEVER_ARRIVED, STEP_ACK),
    NOTICED(FACT_WAS_AUTO_ACKED, NOTICE_AUTO_ACKED, REASON_NONE),
    NOTICED(FACT_UNROUTABLE, NOTICE_UNROUTABLE, REASON_NONE),
    NOTICED(FACT_QUEUE_REFUSED, NOTICE_REFUSED, REASON_MAXLEN),
    NOTICED(FACT_NOT_PERSISTENT, NOTICE_DROPPED, REASON_RESTART),
    NOTICED(FACT_NOT_YET_WRITTEN, NOTICE_DROPPED, REASON_RESTART),
    NOTICED(FACT_PURGED, NOTICE_DROPPED, REASON_PURGED),
};

static bool has_evidence(const WorldFixture *fixture, const Evidence *wanted, const Cause *cause,
                         MessageId message) {
    ARRAY_EACH (const EventRecord, record, &fixture->records) {
        const bool in_a_batch = record->kind == RECORD_STEP &&
                                client_consumer(fixture->scenario, record->client)->batch_size > 1;
        if (record->kind != wanted->kind ||
            (id_valid(record->message) && !id_equal(record->message, message) && !in_a_batch)) {
            continue;
        }
        if (record->kind == RECORD_NOTICE
                ? (int)record->notice.kind == wanted->detail &&
                      record->notice.reason == wanted->reason
                : id_equal(record->client, cause->client) &&
                      (wanted->detail < 0 || (int)record->step.step->kind == wanted->detail)) {
            return true;
        }
    }
    return false;
}

static void assert_cause(const WorldFixture *fixture, const Cause *cause, EffectId effect,
                         MessageId message) {
    bool borne_out = cause->facts[0] != FACT_NONE && cause->advice != ADVICE_NONE;
    for (size_t i = 0; i < MAX_CAUSE_FACTS; i++) {
        for (const Evidence *wanted = EVIDENCE; wanted < EVIDENCE + COUNT_OF(EVIDENCE); wanted++) {
            borne_out &=
                wanted->fact != cause->facts[i] || has_evidence(fixture, wanted, cause, message);
        }
    }
    Text text = {0};
    cause_describe(&text, fixture->world, cause, effect);
    if (!borne_out || strstr(text_string(&text), "a client")) {
        fail_msg("message index %u, effect %s: %s\n%s", message.index,
                 fixture->scenario->effects.items[effect.index], text_string(&text), fixture->text);
    }
    array_free(&text);
}

/* Returns how many causes there were. It frees the fixture. */
static uint32_t assert_every_harm_has_a_cause(WorldFixture *fixture) {
    const World *world = fixture->world;
    EventChain chain = {0};
    uint32_t count = 0;
    while (world_next_us(world) <= fixture->scenario->duration_us &&
           world_events(world) < MAX_EVENTS_A_RUN) {
        world_step(fixture->world, &fixture->records);
    }
    for (MessageId message = {0}; message.index < world_message_count(world); message.index++) {
        event_chain_read(&chain, world, world_history_id(world, message));
        for (EffectId effect = {0}; effect.index < fixture->scenario->effects.count;
             effect.index++) {
            const bool lost = world_effect_lost(world, effect, message);
            if (lost || world_effect_count(world, effect, message) > 1) {
                const Cause cause = (lost ? cause_of_loss : cause_of_repeat)(world, &chain, effect);
                assert_cause(fixture, &cause, effect, message);
                count++;
            }
        }
    }
    event_chain_free(&chain);
    fixture_free(fixture);
    return count;
}

TEST(every_lost_or_repeated_effect_gets_a_cause_that_the_records_bear_out) {
    const Seeds seeds = generate_seeds(USUAL_SEEDS);
    uint64_t causes = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        causes += assert_every_harm_has_a_cause(random_scenario_fixture(seed));
        causes +=
            assert_every_harm_has_a_cause(random_pipeline_fixture(seed, PIPELINE_WITH_FAILURES));
    }
    assert_true(causes >= seeds.end - seeds.first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_repeat_is_named_first),
        cmocka_unit_test(each_kind_of_loss_is_named_first),
        cmocka_unit_test(a_copy_that_was_moved_is_followed_to_its_end),
        cmocka_unit_test(an_auto_delete_queue_is_named_when_it_has_gone),
        cmocka_unit_test(an_autoscaler_that_reads_ready_is_named),
        cmocka_unit_test(a_worker_that_waits_for_its_confirm_is_not_told_to_wait_for_it),
        cmocka_unit_test(a_wrong_order_is_explained_only_if_the_goal_measures_it),
        cmocka_unit_test(incidents_in_several_services_get_their_cause),
        cmocka_unit_test(a_client_that_is_down_with_nothing_to_do_is_left_out),
        cmocka_unit_test(a_cause_is_found_after_a_long_loop),
        cmocka_unit_test(every_piece_of_advice_names_a_bundled_lesson),
        cmocka_unit_test(every_lost_or_repeated_effect_gets_a_cause_that_the_records_bear_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

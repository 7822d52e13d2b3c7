/* Sentences, lives and sequence diagrams. */
#include "base/random.h"
#include "explain/diagnosis/diagnosis.h"
#include "explain/diagram/sequence_diagram.h"
#include "explain/fate_summary.h"
#include "explain/message_timeline.h"
#include "world/support/random_scenarios.h"

#define CHARGED_TWICE                                                                              \
    "{'queues': [{'name': 'payments'}],"                                                           \
    " 'publishers': [{'name': 'shop', 'routing_key': 'payments', 'count': 2, 'confirms': true}],"  \
    " 'consumers': [{'name': 'worker', 'queue': 'payments', 'prefetch': 1, 'restart_after': '2s'," \
    "   'handler': [{'work': '300ms'}, {'effect': '%s'}, 'ack']}],"                                \
    " 'faults': [{'after': {'step': 'effect'}, 'do': 'crash', 'target': 'worker'}]}"

/* Everything that is made from a run's events. */
typedef struct {
    EventRecords records;
    EventText sentence;
    Text log;
    MessageTimeline life;
    SequenceDiagram whole;
    SequenceDiagram one;
    Text mermaid;
} RunTexts;

static RunTexts told_about(uint32_t message) {
    return (RunTexts){
        .life.message = {message}, .whole.message = NO_ID(MessageId), .one.message = {message}};
}

static bool tell_next(RunTexts *told, World *world) {
    told->records.count = 0;
    if (!world_step(world, &told->records)) {
        return false;
    }
    const EventRecord *records = told->records.items;
    const uint32_t count = told->records.count;
    event_text_build(&told->sentence, world, records, count);
    message_timeline_add(&told->life, world, records, count);
    sequence_diagram_add(&told->whole, world, records, count);
    sequence_diagram_add(&told->one, world, records, count);
    text_format(&told->log, "%s. %s\n", text_string(&told->sentence.what),
                text_string(&told->sentence.why));
    return true;
}

static RunTexts tell_run(const WorldFixture *fixture, uint32_t message) {
    RunTexts told = told_about(message);
    while (world_next_us(fixture->world) <= fixture->scenario->duration_us &&
           tell_next(&told, fixture->world)) {
    }
    sequence_diagram_mermaid(&told.one, fixture->world, &told.mermaid);
    return told;
}

static void told_free(RunTexts *told) {
    array_free(&told->records);
    event_text_free(&told->sentence);
    array_free(&told->log);
    message_timeline_free(&told->life);
    sequence_diagram_free(&told->whole);
    sequence_diagram_free(&told->one);
    array_free(&told->mermaid);
}

TEST(a_crash_between_the_charge_and_the_ack) {
    WorldFixture *fixture = fixture_new(CHARGED_TWICE, "charge");
    RunTexts told = tell_run(fixture, 0);
    assert_contains(text_string(&told.log), "worker crashes.");
    assert_contains(text_string(&told.log), "Message 1 goes back to Ready in payments.");
    assert_contains(text_string(&told.log), "worker applies \"charge\" to message 1 again.");
    assert_string_equal(text_string(&told.mermaid),
                        "sequenceDiagram\n"
                        "    participant L0 as shop\n"
                        "    participant L1 as payments\n"
                        "    participant L2 as worker\n"
                        "    participant L3 as database\n"
                        "    L0->>L1: publish shop-1\n"
                        "    L1->>L2: deliver shop-1, tag 1\n"
                        "    L1->>L0: confirm shop-1\n"
                        "    L2->>L3: charge shop-1\n"
                        "    Note over L2: crash\n"
                        "    L2--xL1: connection lost\n"
                        "    Note over L1: shop-1 is Ready again\n"
                        "    Note over L2: restarts\n"
                        "    L1->>L2: deliver shop-1, tag 1, redelivered\n"
                        "    L2->>L3: charge shop-1, again\n"
                        "    L2->>L1: ack tag 1\n");
    ARRAY_EACH (const SequenceBar, bar, &told.one.bars) {
        assert_true(bar->until >= bar->from);
    }
    assert_int_equal(told.one.bars.count, 6);
    told_free(&told);
    fixture_free(fixture);
}

TEST(a_name_stays_text_in_a_sentence_and_in_mermaid) {
    WorldFixture *fixture = fixture_new(CHARGED_TWICE, "%s {queue};end<b>#1%%");
    RunTexts told = tell_run(fixture, 0);
    assert_contains(text_string(&told.log), "applies \"%s {queue};end<b>#1%%\" to message 1");
    assert_contains(text_string(&told.mermaid),
                    "L2->>L3: #37;s #123;queue#125;#59;end#60;b#62;#35;1#37;#37; shop-1\n");
    told_free(&told);
    fixture_free(fixture);
}

static int64_t latest_death_count(const Content *content) {
    const ValueList deaths = table_find(content->headers, "x-death")->list;
    assert_string_equal(table_string(deaths.items[0].table, "reason"), "rejected");
    return table_find(deaths.items[0].table, "count")->integer;
}

TEST(a_life_in_a_loop_has_the_count_of_its_last_lap) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs', 'arguments': {'x-dead-letter-exchange': ''}}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs',"
                    "  'handler': [{'work': '1s'}, {'reject': {'requeue': false}}]}]}");
    RunTexts told = tell_run(fixture, 0);
    assert_int_equal(latest_death_count(told.life.content), 59);
    told_free(&told);
    fixture_free(fixture);
}

TEST(a_life_has_its_own_events_and_its_last_headers) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'parked'}, {'name': 'jobs', 'arguments':"
                    "  {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked'}}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs',"
                    "  'handler': [{'reject': {'requeue': false}}]}]}");
    RunTexts told = tell_run(fixture, 1);
    ARRAY_EACH (const TimelineEvent, event, &told.life.events) {
        assert_contains(text_string(&event->sentence.what), "essage 2"); /* either case */
    }
    assert_string_equal(text_string(&array_last(&told.life.events)->sentence.what),
                        "jobs dead-letters message 2 to parked: rejected");
    assert_int_equal(told.life.delivery.delivery_tag, 2);
    assert_int_equal(latest_death_count(told.life.content), 1);
    told_free(&told);
    fixture_free(fixture);
}

TEST(a_consume_after_an_error_is_not_told_as_a_subscription) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}], 'consumers': [{'name': 'w', 'queue': 'jobs',"
                    " 'handler': ['ack'], 'setup': [{'op': 'basic.qos', 'prefetch_size': 9},"
                    " {'op': 'basic.consume', 'queue': 'jobs'}]}]}");
    RunTexts told = tell_run(fixture, 0);
    assert_contains(text_string(&told.log), "The broker ignores w's basic.consume");
    assert_lacks(text_string(&told.log), "is now a consumer");
    told_free(&told);
    fixture_free(fixture);
}

TEST(a_loop_fills_neither_a_life_nor_a_diagram) {
    WorldFixture *fixture =
        fixture_new("{'duration': '2s', 'queues': [{'name': 'jobs'}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}], 'consumers':"
                    " [{'name': 'w', 'queue': 'jobs', 'handler': [{'nack': {'requeue': true}}]}]}");
    RunTexts told = tell_run(fixture, 0);
    assert_int_equal(told.life.events.count, MAX_TIMELINE_EVENTS);
    assert_int_equal(told.whole.rows.count, MAX_SEQUENCE_ROWS);
    assert_true(told.life.omitted > 0 && told.whole.omitted > 0);
    told_free(&told);
    fixture_free(fixture);
}

static void assert_diagnosable(const World *world, Diagnosis *diagnosis) {
    for (QueueId queue = {0}; queue.index < broker_queue_count(world_broker(world));
         queue.index++) {
        diagnose_queue(diagnosis, world, queue, world_now_us(world));
        assert_true(*diagnosis->status);
    }
    for (ClientId client = {0}; client.index < client_count(world_scenario(world));
         client.index++) {
        diagnose_client(diagnosis, world, client, world_now_us(world));
        assert_true(diagnosis->tone < TONE_WARNING || diagnosis->text.count > 0);
    }
}

/* Adds up to the same however the published messages are grouped. */
static uint64_t checksum(const FateGroup *group) {
    const MessageOutcome *ending = &group->ending;
    const uint32_t parts[] = {ending->fate,        ending->reason,      ending->queue.index,
                              ending->redelivered, ending->republished, ending->repeated.index,
                              ending->lost.index};
    return ending->fate == FATE_UNPUBLISHED ? 0 : group->count * hash_bytes(0, parts, sizeof parts);
}

static void assert_all_accounted_for(const World *world) {
    FateGroups account = group_messages_by_fate(world);
    Text text = {0};
    uint64_t told = 0;
    uint64_t published = 0;
    ARRAY_EACH (const FateGroup, group, &account) {
        told += checksum(group);
        fate_describe(&text, world, group);
    }
    for (MessageId message = {0}; message.index < world_message_count(world); message.index++) {
        const FateGroup one = fate_of_message(world, message);
        published += checksum(&one);
    }
    assert_int_equal(told, published);
    assert_lacks(text_string(&text), "no reason given");
    array_free(&text);
    array_free(&account);
}

TEST(every_event_of_any_run_can_be_told) {
    const Seeds seeds = generate_seeds(150);
    Diagnosis diagnosis = {0};
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        RunTexts told = told_about(0);
        while (world_events(fixture->world) < 400 && tell_next(&told, fixture->world)) {
            assert_true(told.sentence.what.count > 0);
            assert_diagnosable(fixture->world, &diagnosis);
        }
        assert_lacks(text_string(&told.log), "no reason given");
        assert_lacks(text_string(&told.log), "(null)");
        ARRAY_EACH (const SequenceRow, row, &told.whole.rows) {
            assert_true(row->label.count > 0 && row->sent > 0 && row->sent <= row->event);
        }
        assert_all_accounted_for(fixture->world);
        told_free(&told);
        fixture_free(fixture);
    }
    array_free(&diagnosis.text);
}

TEST(a_backlog_that_reaches_a_dead_consumer_is_one_event) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q',"
                    " 'count': 50}], 'consumers': [{'name': 'w', 'queue': 'q', 'start': '1s',"
                    " 'buffer_limit': 2, 'handler': [{'work': '1s'}, 'ack']}]}");
    RunTexts told = tell_run(fixture, 9);
    assert_contains(text_string(&told.log), "The delivery of 47 messages reaches nobody");
    assert_contains(text_string(&told.mermaid), "deliver p-10, tag 10: lost");
    assert_lacks(text_string(&told.mermaid), "p-4");
    assert_string_equal(text_string(&array_last(&told.life.events)[-1].sentence.what),
                        "The delivery of message 10 reaches nobody");
    told_free(&told);
    fixture_free(fixture);
}

TEST(a_fault_is_told_only_of_those_that_it_acts_on) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'q'}], 'consumers': [{'name': 'w', 'queue': 'q',"
                    " 'instances': 3, 'handler': ['ack']}], 'faults': ["
                    " {'at': '1s', 'do': 'hang', 'target': 'w'},"
                    " {'at': '2s', 'do': 'crash', 'target': 'w-1'},"
                    " {'at': '3s', 'do': 'drain', 'target': 'w-1'},"
                    " {'at': '4s', 'do': 'crash', 'target': 'w'}]}");
    RunTexts told = tell_run(fixture, 0);
    assert_contains(text_string(&told.log), "w-1 has no handler running");
    assert_lacks(text_string(&told.log), "graceful");
    assert_contains(text_string(&told.log), "w-2 crashes");
    assert_contains(text_string(&told.log), "The same strikes 1 more instance.");
    told_free(&told);
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_between_the_charge_and_the_ack),
        cmocka_unit_test(a_name_stays_text_in_a_sentence_and_in_mermaid),
        cmocka_unit_test(a_life_in_a_loop_has_the_count_of_its_last_lap),
        cmocka_unit_test(a_life_has_its_own_events_and_its_last_headers),
        cmocka_unit_test(a_consume_after_an_error_is_not_told_as_a_subscription),
        cmocka_unit_test(a_loop_fills_neither_a_life_nor_a_diagram),
        cmocka_unit_test(every_event_of_any_run_can_be_told),
        cmocka_unit_test(a_backlog_that_reaches_a_dead_consumer_is_one_event),
        cmocka_unit_test(a_fault_is_told_only_of_those_that_it_acts_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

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

static RunTexts texts_about(uint32_t message) {
    return (RunTexts){
        .life.message = {message}, .whole.message = NO_ID(MessageId), .one.message = {message}};
}

static bool describe_next(RunTexts *texts, World *world) {
    texts->records.count = 0;
    if (!world_step(world, &texts->records)) {
        return false;
    }
    const EventRecord *records = texts->records.items;
    const uint32_t count = texts->records.count;
    event_text_build(&texts->sentence, world, records, count);
    message_timeline_add(&texts->life, world, records, count);
    sequence_diagram_add(&texts->whole, world, records, count);
    sequence_diagram_add(&texts->one, world, records, count);
    text_format(&texts->log, "%s. %s\n", text_string(&texts->sentence.what),
                text_string(&texts->sentence.why));
    return true;
}

static RunTexts describe_run(const WorldFixture *fixture, uint32_t message) {
    RunTexts texts = texts_about(message);
    while (world_next_us(fixture->world) <= fixture->scenario->duration_us &&
           describe_next(&texts, fixture->world)) {
    }
    sequence_diagram_mermaid(&texts.one, fixture->world, &texts.mermaid);
    return texts;
}

static void texts_free(RunTexts *texts) {
    array_free(&texts->records);
    event_text_free(&texts->sentence);
    array_free(&texts->log);
    message_timeline_free(&texts->life);
    sequence_diagram_free(&texts->whole);
    sequence_diagram_free(&texts->one);
    array_free(&texts->mermaid);
}

TEST(a_crash_between_the_charge_and_the_ack) {
    WorldFixture *fixture = fixture_new(CHARGED_TWICE, "charge");
    RunTexts texts = describe_run(fixture, 0);
    assert_contains(text_string(&texts.log), "The worker crashes.");
    assert_contains(text_string(&texts.log), "Message 1 goes back to Ready in the payments queue.");
    assert_contains(text_string(&texts.log),
                    "The worker does the \"charge\" step for message 1 again.");
    assert_string_equal(text_string(&texts.mermaid),
                        "sequenceDiagram\n"
                        "    participant L0 as shop\n"
                        "    participant L1 as payments\n"
                        "    participant L2 as worker\n"
                        "    participant L3 as outside world\n"
                        "    L0->>L1: publishes shop-1\n"
                        "    L1->>L2: delivers shop-1 with tag 1\n"
                        "    L1->>L0: confirms shop-1\n"
                        "    L2->>L3: does #34;charge#34; for shop-1\n"
                        "    Note over L2: crashes\n"
                        "    L2--xL1: loses its connection\n"
                        "    Note over L1: shop-1 is Ready again\n"
                        "    Note over L2: restarts\n"
                        "    L1->>L2: redelivers shop-1 with tag 1\n"
                        "    L2->>L3: does #34;charge#34; for shop-1 again\n"
                        "    L2->>L1: acks tag 1\n");
    ARRAY_EACH (const SequenceBar, bar, &texts.one.bars) {
        assert_true(bar->until >= bar->from);
    }
    assert_int_equal(texts.one.bars.count, 6);
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_name_stays_text_in_a_sentence_and_in_mermaid) {
    WorldFixture *fixture = fixture_new(CHARGED_TWICE, "%s {queue};end<b>#1%%");
    RunTexts texts = describe_run(fixture, 0);
    assert_contains(text_string(&texts.log),
                    "does the \"%s {queue};end<b>#1%%\" step for message 1");
    assert_contains(
        text_string(&texts.mermaid),
        "L2->>L3: does #34;#37;s #123;queue#125;#59;end#60;b#62;#35;1#37;#37;#34; for shop-1\n");
    texts_free(&texts);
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
    RunTexts texts = describe_run(fixture, 0);
    assert_int_equal(latest_death_count(texts.life.content), 59);
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_life_has_its_own_events_and_its_last_headers) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'parked'}, {'name': 'jobs', 'arguments':"
                    "  {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked'}}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs',"
                    "  'handler': [{'reject': {'requeue': false}}]}]}");
    RunTexts texts = describe_run(fixture, 1);
    ARRAY_EACH (const TimelineEvent, event, &texts.life.events) {
        assert_contains(text_string(&event->sentence.what), "essage 2"); /* either case */
    }
    assert_string_equal(text_string(&array_last(&texts.life.events)->sentence.what),
                        "The jobs queue dead-letters message 2 to the parked queue");
    assert_int_equal(texts.life.delivery.delivery_tag, 2);
    assert_int_equal(latest_death_count(texts.life.content), 1);
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_life_has_its_own_delivery_and_not_the_ack_that_made_room_for_it) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 2}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'prefetch': 1,"
                    "  'handler': [{'work': '1s'}, 'ack']}]}");
    RunTexts texts = describe_run(fixture, 1);
    uint32_t deliveries = 0;
    ARRAY_EACH (const TimelineEvent, event, &texts.life.events) {
        const char *what = text_string(&event->sentence.what);
        assert_lacks(what, "essage 1"); /* either case */
        deliveries += strstr(what, "sends message 2") != NULL;
    }
    assert_int_equal(deliveries, 1);
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_consume_after_an_error_is_not_told_as_a_subscription) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}], 'consumers': [{'name': 'w', 'queue': 'jobs',"
                    " 'handler': ['ack'], 'setup': [{'op': 'basic.qos', 'prefetch_size': 9},"
                    " {'op': 'basic.consume', 'queue': 'jobs'}]}]}");
    RunTexts texts = describe_run(fixture, 0);
    assert_contains(text_string(&texts.log), "RabbitMQ ignores basic.consume from the consumer w");
    assert_lacks(text_string(&texts.log), "is now subscribed");
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_loop_fills_neither_a_life_nor_a_diagram) {
    WorldFixture *fixture =
        fixture_new("{'duration': '2s', 'queues': [{'name': 'jobs'}],"
                    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}], 'consumers':"
                    " [{'name': 'w', 'queue': 'jobs', 'handler': [{'nack': {'requeue': true}}]}]}");
    RunTexts texts = describe_run(fixture, 0);
    assert_int_equal(texts.life.events.count, MAX_TIMELINE_EVENTS);
    assert_int_equal(texts.whole.rows.count, MAX_SEQUENCE_ROWS);
    assert_true(texts.life.omitted > 0 && texts.whole.omitted > 0);
    texts_free(&texts);
    fixture_free(fixture);
}

static void assert_diagnosable(const World *world, Diagnosis *diagnosis) {
    for (QueueId queue = {0}; queue.index < broker_queue_count(world_broker(world));
         queue.index++) {
        diagnose_queue(diagnosis, world, queue, world_now_us(world));
        assert_true(*diagnosis->status);
        assert_lacks(text_string(&diagnosis->text), "{");
    }
    for (ClientId client = {0}; client.index < client_count(world_scenario(world));
         client.index++) {
        diagnose_client(diagnosis, world, client, world_now_us(world));
        assert_true(diagnosis->tone < TONE_WARNING || diagnosis->text.count > 0);
        assert_lacks(text_string(&diagnosis->text), "{");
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
    uint64_t texts = 0;
    uint64_t published = 0;
    ARRAY_EACH (const FateGroup, group, &account) {
        texts += checksum(group);
        fate_describe(&text, world, group);
    }
    for (MessageId message = {0}; message.index < world_message_count(world); message.index++) {
        const FateGroup one = fate_of_message(world, message);
        published += checksum(&one);
    }
    assert_int_equal(texts, published);
    assert_lacks(text_string(&text), "{");
    array_free(&text);
    array_free(&account);
}

TEST(every_event_of_any_run_can_be_told) {
    const Seeds seeds = generate_seeds(150);
    Diagnosis diagnosis = {0};
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        WorldFixture *fixture = random_scenario_fixture(seed);
        RunTexts texts = texts_about(0);
        while (world_events(fixture->world) < 400 && describe_next(&texts, fixture->world)) {
            assert_true(texts.sentence.what.count > 0);
            assert_diagnosable(fixture->world, &diagnosis);
        }
        assert_lacks(text_string(&texts.log), "{");
        ARRAY_EACH (const SequenceRow, row, &texts.whole.rows) {
            assert_true(row->label.count > 0 && row->sent > 0 && row->sent <= row->event);
            assert_lacks(text_string(&row->label), "{");
        }
        assert_all_accounted_for(fixture->world);
        texts_free(&texts);
        fixture_free(fixture);
    }
    array_free(&diagnosis.text);
}

TEST(a_backlog_that_reaches_a_dead_consumer_is_one_event) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'q'}], 'publishers': [{'name': 'p', 'routing_key': 'q',"
                    " 'count': 50}], 'consumers': [{'name': 'w', 'queue': 'q', 'start': '1s',"
                    " 'buffer_limit': 2, 'handler': [{'work': '1s'}, 'ack']}]}");
    RunTexts texts = describe_run(fixture, 9);
    assert_contains(text_string(&texts.log), "The delivery of 47 messages is lost");
    assert_contains(text_string(&texts.mermaid), "delivers p-10 with tag 10: lost");
    assert_lacks(text_string(&texts.mermaid), "p-4");
    assert_string_equal(text_string(&array_last(&texts.life.events)[-1].sentence.what),
                        "The delivery of message 10 is lost");
    texts_free(&texts);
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
    RunTexts texts = describe_run(fixture, 0);
    assert_contains(text_string(&texts.log), "w-1 has no running handler");
    assert_lacks(text_string(&texts.log), "graceful");
    assert_contains(text_string(&texts.log), "w-2 crashes");
    assert_contains(text_string(&texts.log), "The same happens to 1 more instance.");
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(a_life_has_its_own_delivery_and_not_the_ack_that_caused_it) {
    WorldFixture *fixture = fixture_new("{'queues': [{'name': 'jobs'}], 'publishers': [{'name': "
                                        "'shop', 'routing_key': 'jobs', 'count': 4}],"
                                        " 'consumers': [{'name': 'worker', 'queue': 'jobs', "
                                        "'prefetch': 3, 'handler': [{'work': '1s'}, 'ack']}]}");
    RunTexts texts = describe_run(fixture, 3);
    ARRAY_EACH (const TimelineEvent, event, &texts.life.events) {
        assert_contains(text_string(&event->sentence.what), "essage 4");
    }
    assert_string_equal(text_string(&texts.life.events.items[2].sentence.what),
                        "RabbitMQ sends message 4 to the worker");
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(an_ack_does_not_leave_before_the_publish_that_was_sent_first) {
    WorldFixture *fixture =
        fixture_new("{'queues': [{'name': 'jobs'}, {'name': 'next'}], 'publishers': [{'name': "
                    "'shop', 'routing_key': 'jobs'}],"
                    " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': [{'publish': "
                    "{'exchange': '', 'routing_key': 'next'}}, 'ack']}]}");
    RunTexts texts = describe_run(fixture, 0);
    const SequenceRow *ack = array_last(&texts.whole.rows);
    assert_string_equal(text_string(&ack[-1].label), "publishes shop-1");
    assert_string_equal(text_string(&ack->label), "acks tag 1");
    assert_true(ack->sent >= ack[-1].event);
    texts_free(&texts);
    fixture_free(fixture);
}

TEST(the_words_of_a_scenario_name_its_messages_and_effects) {
    WorldFixture *fixture = fixture_new(
        "{'words': {'message': 'payment', 'effects': {'charge': {'does': 'charges the card for', "
        "'done': 'charged'}}},"
        " 'queues': [{'name': 'jobs'}], 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
        " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'on_error': [{'nack': {'requeue': "
        "true}}],"
        " 'handler': [{'effect': {'name': 'charge', 'idempotency_key': true}}, {'work': '1s'}, "
        "'ack']}],"
        " 'faults': [{'at': '500ms', 'do': 'kill_handler', 'target': 'worker'}]}");
    RunTexts texts = describe_run(fixture, 0);
    assert_contains(text_string(&texts.log),
                    "The worker charges the card for payment 1. It calls an outside service");
    assert_contains(text_string(&texts.log),
                    "The worker throws an exception while it handles payment 1.");
    assert_contains(text_string(&texts.log),
                    "Payment 1 is not charged again. The outside service has seen");
    assert_contains(text_string(&texts.mermaid), "charges the card for shop-1");
    assert_lacks(text_string(&texts.log), "transaction");
    texts_free(&texts);
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_between_the_charge_and_the_ack),
        cmocka_unit_test(a_name_stays_text_in_a_sentence_and_in_mermaid),
        cmocka_unit_test(a_life_in_a_loop_has_the_count_of_its_last_lap),
        cmocka_unit_test(a_life_has_its_own_events_and_its_last_headers),
        cmocka_unit_test(a_life_has_its_own_delivery_and_not_the_ack_that_made_room_for_it),
        cmocka_unit_test(a_consume_after_an_error_is_not_told_as_a_subscription),
        cmocka_unit_test(a_loop_fills_neither_a_life_nor_a_diagram),
        cmocka_unit_test(every_event_of_any_run_can_be_told),
        cmocka_unit_test(a_backlog_that_reaches_a_dead_consumer_is_one_event),
        cmocka_unit_test(a_fault_is_told_only_of_those_that_it_acts_on),
        cmocka_unit_test(a_life_has_its_own_delivery_and_not_the_ack_that_caused_it),
        cmocka_unit_test(an_ack_does_not_leave_before_the_publish_that_was_sent_first),
        cmocka_unit_test(the_words_of_a_scenario_name_its_messages_and_effects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

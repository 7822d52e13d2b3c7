/* Runs that mix features, where the first record, queue or effect does not speak for the rest. */
#include "explain/diagnosis/diagnosis.h"
#include "explain/fate_summary.h"
#include "world/support/fixture.h"

#define JOBS "'queues': [{'name': 'jobs'}], "
#define TWO_QUEUES                                                                                 \
    "'queues': [{'name': 'a'}, {'name': 'b'}], 'publishers':"                                      \
    " [{'name': 'pa', 'routing_key': 'a'}, {'name': 'pb', 'routing_key': 'b'}], "
#define SHOP(more) "'publishers': [{'name': 'shop', 'routing_key': 'jobs' " more "}], "
#define WORKER(more) "'consumers': [{'name': 'w', 'queue': 'jobs', " more "}]"
#define TO(queue) "'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': '" queue "'"
#define PUBLISH(queue) "{'publish': {'exchange': '', 'routing_key': '" queue "'}}"
#define REJECT "{'reject': {'requeue': false}}"

static void add_events(Text *out, WorldFixture *fixture) {
    EventRecords records = {0};
    EventText sentence = {0};
    while (world_next_us(fixture->world) <= fixture->scenario->duration_us) {
        records.count = 0;
        world_step(fixture->world, &records);
        event_text_build(&sentence, fixture->world, records.items, records.count);
        text_format(out, "%s. %s\n", text_string(&sentence.what), text_string(&sentence.why));
    }
    world_run_until(fixture->world, fixture->scenario->duration_us);
    event_text_free(&sentence);
    array_free(&records);
}

static void add_diagnoses(Text *out, const World *world) {
    const Scenario *scenario = world_scenario(world);
    const Broker *broker = world_broker(world);
    Diagnosis found = {0};
    for (QueueId queue = {0}; queue.index < broker_queue_count(broker); queue.index++) {
        diagnose_queue(&found, world, queue, world_now_us(world));
        text_format(out, "%s (%s): %s\n", broker_queue_info(broker, queue).name, found.status,
                    text_string(&found.text));
    }
    for (ClientId client = {0}; client.index < client_count(scenario); client.index++) {
        diagnose_client(&found, world, client, world_now_us(world));
        text_format(out, "%s (%s): %s\n", client_name(scenario, client), found.status,
                    text_string(&found.text));
    }
    array_free(&found.text);
}

static void add_fates(Text *out, const World *world) {
    FateGroups groups = group_messages_by_fate(world);
    ARRAY_EACH (const FateGroup, group, &groups) {
        fate_name_messages(out, world, group);
        text_add(out, ": ");
        fate_describe(out, world, group);
        text_add(out, "\n");
    }
    array_free(&groups);
}

/* Runs the scenario, and looks for each part in its events, diagnoses and fates. */
static void assert_parts(const char *members, const char *const *parts) {
    WorldFixture *fixture = fixture_new("{%s}", members);
    Text text = {0};
    add_events(&text, fixture);
    add_diagnoses(&text, fixture->world);
    add_fates(&text, fixture->world);
    for (; *parts; parts++) {
        assert_contains(text_string(&text), *parts);
    }
    array_free(&text);
    fixture_free(fixture);
}

#define assert_reported(members, ...)                                                              \
    assert_parts(members, (const char *const[]){__VA_ARGS__, NULL})

/* Events */

TEST(each_queue_is_named_for_its_own_messages) {
    assert_reported(TWO_QUEUES "'consumers': [{'name': 'w', 'queue': ['a', 'b'], 'handler': []}],"
                               " 'faults': [{'at': '1s', 'do': 'crash', 'target': 'w'}]",
                    "Message pa-1 goes back to Ready in the a queue.",
                    "Message pb-1 goes back to Ready in the b queue.");
    assert_reported(
        TWO_QUEUES "'consumers': [{'name': 'w', 'queue': ['a', 'b'], 'batch': {'size': 2},"
                   " 'handler': [{'ack': {'multiple': true}}]}]",
        "The a queue receives the ack and deletes message pa-1. The b queue receives the "
        "ack and deletes message pb-1.\n");
}

TEST(a_requeue_is_told_before_the_expiry_that_follows_it) {
    assert_reported(
        "'queues': [{'name': 'jobs', 'arguments': {'x-message-ttl': 100}}], " SHOP("")
            WORKER("'handler': [{'work': '1s'}, {'nack': {'requeue': true}}]"),
        "Message 1 goes back to Ready in the jobs queue. The jobs queue drops message 1. "
        "The reason is that its TTL ran out.");
}

TEST(a_dead_letter_can_reach_several_queues) {
    assert_reported(
        "'queues': [{'name': 'jobs', 'arguments': {'x-dead-letter-exchange': 'amq.fanout'}},"
        " {'name': 'a'}, {'name': 'b'}], 'bindings': [{'source': 'amq.fanout',"
        " 'destination': 'a'}, {'source': 'amq.fanout', 'destination': 'b'}], " SHOP(
            "") "'consumers': [{'name': 'w', 'queue': 'jobs', 'handler': [" REJECT "]},"
                " {'name': 'x', 'queue': ['a', 'b'], 'handler': ['ack']}]",
        "to 2 queues. The reason is that a consumer rejected it. RabbitMQ sends 2 copies of "
        "message 1 to the consumer x.");
}

TEST(a_held_dead_letter_is_no_retry) {
    assert_reported("'queues': [{'name': 'jobs', 'type': 'quorum', 'arguments': {" TO(
                        "none") ","
                                " 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': "
                                "'reject-publish'}}], " SHOP("") WORKER("'handler': [" REJECT "]"),
                    "The jobs queue holds message 1 until a dead-letter queue accepts it",
                    "The queue holds 1 message that no dead-letter queue has accepted.",
                    "The jobs queue is holding it until a dead-letter queue accepts it.");
}

TEST(a_refusal_tells_of_the_copy_that_is_kept) {
    assert_reported(SHOP("") "'queues': [{'name': 'dead'}, {'name': 'jobs', 'arguments': {" TO(
                        "dead") ", 'x-max-length': 0, 'x-overflow': 'reject-publish-dlx'}}]",
                    "A copy still arrives in the dead queue.");
}

TEST(a_batch_is_not_mistaken_for_its_first_message) {
    assert_reported(
        JOBS SHOP(", 'count': 3, 'messages': {'2': {'label': 'bad'}, '3': {'id': 'shop-1'}}")
            WORKER("'batch': {'size': 3}, 'handler': [{'work': '1s'}, {'effect': 'save'},"
                   " {'if': {'label': 'bad'}, 'then': ['throw']}]"),
        "w finishes its work on the batch that begins with message 1",
        "step for 2 messages. The consumer w does the \"save\" step for message 1 again",
        ("the batch that begins with message 1, and it is true. The message must have the label "
         "\"bad\". The condition is true if any message of the batch meets it."),
        "The handler ends without an ack, a nack or a reject for 3 messages.");
}

TEST(a_call_that_gets_no_answer_counts_once) {
    assert_reported(
        JOBS SHOP("") WORKER(
            "'handler': [{'effect': 'save'}, 'ack']") ", 'faults': [{'at': '0s', 'do': 'outage', "
                                                      "'target': 'effects.save', 'applied': true}]",
        "w does the \"save\" step for message 1. But no answer comes back");
}

TEST(a_relay_does_not_change_the_names_of_messages) {
    assert_reported(
        "'queues': [{'name': 'jobs'}, {'name': 'next'}], 'publishers': [{'name': 'relay', "
        "'outbox': true, 'routing_key': 'next'}, {'name': 'shop', 'routing_key': 'jobs'}], " WORKER(
            "'handler': [{'effect': {'name': 'save', 'outbox': 'relay'}}, 'ack']"),
        "Message 1 arrives in the next queue");
}

TEST(a_shared_process_takes_all_its_clients_with_it) {
    assert_reported(TWO_QUEUES
                    "'consumers': [{'name': 'x', 'queue': 'a', 'connection': 'app',"
                    " 'handler': ['crash']}, {'name': 'y', 'queue': 'b', 'connection': 'app',"
                    " 'handler': []}]",
                    "y is in the same process, so it crashes too.",
                    "This closes every channel on the connection \"app\".");
}

TEST(a_cancel_is_not_followed_by_a_reconnect) {
    assert_reported("'duration': '9s', 'queues': [{'name': 'jobs', 'type': 'quorum', 'arguments':"
                    " {'x-consumer-timeout': 5000}}], " SHOP("")
                        WORKER("'reconnect_after': '1s', 'handler': []"),
                    "w subscribes to the jobs queue again on the same channel");
}

TEST(an_ack_on_a_closed_channel_is_not_blamed_on_the_queue) {
    assert_reported(JOBS SHOP("") WORKER("'handler': ['ack', 'ack', 'ack']"),
                    "has no effect. RabbitMQ has closed that channel, or");
}

/* Diagnoses */

TEST(work_on_a_delivery_that_has_timed_out_is_stale) {
    assert_reported("'duration': '7s', 'queues': [{'name': 'jobs', 'type': 'quorum', 'arguments':"
                    " {'x-consumer-timeout': 5000}}], " SHOP("")
                        WORKER("'reconnect_after': '1s', 'handler': [{'work': '9s'}, 'ack']"),
                    "w (late handler): It is still working on message 1, which RabbitMQ no longer "
                    "holds for it.");
}

TEST(publishes_that_vanish_are_diagnosed) {
    assert_reported(JOBS "'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3,"
                         " 'every': '1s', 'heartbeat': '5s', 'reconnect_after': '1s'}], 'faults':"
                         " [{'at': '500ms', 'do': 'partition', 'target': 'shop', 'for': '30s'}]",
                    "The publish of message 2 is lost. 1 more frame is lost.",
                    "shop (lost messages): 2 messages that it published never reached RabbitMQ.");
    assert_reported(SHOP("") "'queues': [{'name': 'jobs', 'arguments':"
                             " {'x-max-length': 0, 'x-overflow': 'reject-publish'}}]",
                    "shop (refused): The jobs queue was full, so it refused 1 message.");
}

TEST(a_loss_that_a_resend_makes_good_is_not_diagnosed) {
    assert_reported(JOBS "'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'confirms': true,"
                         " 'resend': true, 'reconnect_after': '1s'}],"
                         " 'faults': [{'at': '500us', 'do': 'disconnect', 'target': 'shop'}]",
                    "shop (done): \n");
}

TEST(a_consumer_can_lose_messages_too) {
    assert_reported(JOBS SHOP("") WORKER("'handler': [" PUBLISH("typo") ", 'ack']"),
                    "w (unroutable): No queue matched 1 message that it published.");
    assert_reported(JOBS SHOP("") WORKER("'auto_ack': true, 'handler': ['throw']"),
                    "w (lost messages): Its handler never finished 1 auto-acked message.");
}

TEST(a_drop_is_told_whatever_else_is_wrong) {
    assert_reported(
        "'queues': [{'name': 'jobs', 'arguments': {'x-max-length': 1}}], " SHOP(", 'count': 4")
            WORKER("'prefetch': 1, 'handler': []"),
        "jobs (stuck): 1 message has been Unacked", "The queue has dropped 2 messages.");
    assert_reported(JOBS "'publishers': [{'name': 'shop', 'routing_key': 'jobs',"
                         " 'persistent': false, 'reconnect_after': '7s'}],"
                         " 'faults': [{'at': '1s', 'do': 'restart_broker', 'for': '1h'}]",
                    "jobs (broker down): RabbitMQ is not running. The queue lost message 1",
                    "It tries to reconnect in");
}

TEST(a_pipeline_is_no_loop) {
    assert_reported(
        "'queues': [{'name': 'jobs'}, {'name': 'b'}, {'name': 'c'}, {'name': 'd'}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 5}],"
        " 'consumers': [{'name': 'w', 'queue': 'jobs', 'handler':"
        " [{'publish': {'exchange': '', 'routing_key': 'b'}}, 'ack']},"
        " {'name': 'x', 'queue': 'b', 'handler':"
        " [{'publish': {'exchange': '', 'routing_key': 'c'}}, 'ack']},"
        " {'name': 'y', 'queue': 'c', 'handler':"
        " [{'publish': {'exchange': '', 'routing_key': 'd'}}, 'ack']},"
        " {'name': 'z', 'queue': 'd', 'prefetch': 9, 'handler': [{'work': '1h'}, 'ack']}]",
        "d (flowing)", "z (working)");
    assert_reported(JOBS SHOP("") WORKER("'handler': [{'work': '7s'}, " PUBLISH("jobs") ", 'ack']"),
                    "jobs (retry loop)", "w (retry loop)");
}

#define RETRY_RING                                                                                 \
    "'queues': [{'name': 'jobs', 'arguments':"                                                     \
    " {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'wait'}}, {'name': 'park'},"     \
    " {'name': 'wait', 'arguments': {'x-message-ttl': 100,"                                        \
    " 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'jobs'}}],"                       \
    " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"                                    \
    " 'consumers': [{'name': 'w', 'queue': 'jobs', 'handler': [{'if': {'deaths': 3},"              \
    " 'then': [{'publish': {'exchange': '', 'routing_key': 'park'}}, 'ack'],"                      \
    " 'else': [" REJECT "]}]}"

TEST(a_parked_message_has_left_its_loop_behind) {
    assert_reported(RETRY_RING "]",
                    "shop-1: It was forwarded by w. It is Ready in the park queue. One "
                    "of the consumers received it more than once.");
    assert_reported(RETRY_RING
                    ", {'name': 'triage', 'queue': 'park', 'handler': [{'work': '1h'}]}]",
                    "park (flowing)", "triage (working)");
}

TEST(a_hang_that_will_time_out_is_not_left_to_the_broker) {
    assert_reported(JOBS SHOP("") WORKER("'handler_timeout': '2m', 'handler': ['hang']"),
                    "jobs (flowing)", "Its handler times out after 2 min.");
    assert_reported(
        JOBS SHOP("") WORKER("'handler_timeout': '1s', 'handler': ['hang'], 'on_error': ['hang']"),
        "jobs (stuck)");
}

TEST(blocking_work_is_harmless_if_it_ends_in_time) {
    assert_reported(JOBS SHOP("")
                        WORKER("'work_blocks_heartbeats': true, 'handler': [{'work': '70s'}]"),
                    "w (working)");
    assert_reported(
        JOBS SHOP(", 'connection': 'app'") WORKER(
            "'connection': 'app', 'work_blocks_heartbeats': true, 'handler': [{'work': '1h'}]"),
        "shop (unresponsive)", "w (unresponsive)");
}

TEST(a_partition_is_not_blamed_on_the_client) {
    assert_reported(JOBS "'consumers': [{'name': 'w', 'queue': 'jobs', 'heartbeat': '5s',"
                         " 'reconnect_after': '1s', 'handler': []}],"
                         " 'faults': [{'at': '1s', 'do': 'partition', 'target': 'w'}]",
                    "Its network is still not working.");
}

TEST(a_consumer_is_on_standby_only_if_it_is_for_every_queue) {
    assert_reported("'queues': [{'name': 'a', 'arguments': {'x-single-active-consumer': true}},"
                    " {'name': 'b'}], 'consumers': [{'name': 'x', 'queue': 'a', 'handler': []},"
                    " {'name': 'y', 'queue': ['a', 'b'], 'handler': []},"
                    " {'name': 'z', 'queue': 'a', 'handler': []}]",
                    "y (idle)", "z (on standby)");
}

TEST(a_backlog_that_nothing_will_move_is_stuck) {
    assert_reported(
        "'broker': {'version': '3.13'}, 'queues': [{'name': 'jobs', 'arguments':"
        " {'x-single-active-consumer': true}}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3}],"
        " 'consumers': [{'name': 'w', 'queue': 'jobs', 'instances': 2, 'prefetch': 1,"
        " 'handler': [{'work': '1s'}, 'ack']}], 'faults': [{'at': '500ms', 'do': 'send',"
        " 'target': 'w-1', 'frame': {'op': 'basic.cancel', 'consumer_tag': 'w-1'}}]",
        "jobs (stuck): 2 messages are Ready and the consumer w-2 is free");
    assert_reported(
        "'broker': {'version': '4.2'}, " TWO_QUEUES "'consumers': [{'name': 'w', 'setup':"
        " [{'op': 'basic.qos', 'prefetch_count': 1, 'global': true}, {'op': 'basic.consume',"
        " 'queue': 'a'}, {'op': 'basic.consume', 'queue': 'b'}], 'handler': []}]",
        "b (stuck): 1 message is Ready, but deliveries from other queues fill the prefetch.");
}

TEST(the_cap_of_a_quorum_queue_is_still_a_flood) {
    assert_reported("'queues': [{'name': 'jobs', 'type': 'quorum'}], " SHOP(", 'count': 2100")
                        WORKER("'handler': [{'work': '1h'}, 'ack']"),
                    "w (holds too many): It has no prefetch, and 1,999 messages are waiting");
}

/* Fates */

TEST(every_effect_that_went_wrong_is_named) {
    assert_reported(JOBS SHOP(", 'count': 2, 'messages': {'2': {'label': 'half'}}") WORKER(
                        "'handler': ['ack', {'if': {'label': 'half'}, 'then': [{'effect': 'a'},"
                        " {'effect': 'a'}, {'effect': 'b'}, {'effect': 'b'}], 'else': ['throw']}]"),
                    "The \"a\" step was never done. The \"b\" step was never done.",
                    "The \"a\" step was done twice. The \"b\" step was also done more than once.");
}

TEST(a_requeue_upstream_is_not_told_of_the_last_delivery) {
    assert_reported(
        "'queues': [{'name': 'jobs'}, {'name': 'b'}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
        " 'consumers': [{'name': 'w', 'queue': 'jobs', 'restart_after': '1s', 'handler':"
        " [{'if': {'redelivered': false}, 'then': ['crash']},"
        " {'publish': {'exchange': '', 'routing_key': 'b'}}, 'ack']},"
        " {'name': 'x', 'queue': 'b', 'handler': ['ack']}]",
        "It was forwarded by w. The consumer x acked it. One of the consumers received it "
        "more than once. A copy "
        "was requeued after a lost connection.");
}

#define OVERFLOWS                                                                                  \
    "'queues': [{'name': 'dead'}, {'name': 'jobs', 'arguments': {'x-max-length': 0, " TO(          \
        "dead") "}}], " SHOP("")

TEST(a_dead_letter_keeps_its_reason_apart_from_a_requeue) {
    assert_reported(OVERFLOWS "'consumers': [{'name': 'w', 'queue': 'dead', 'handler': ['crash']}]",
                    "shop-1: It went back to Ready in the dead queue. The reason is that the "
                    "connection was lost.");
    assert_reported(
        OVERFLOWS "'consumers': [{'name': 'w', 'queue': 'dead', 'handler': ['ack']}]",
        "shop-1: The consumer w acked it. It was dead-lettered earlier. The reason is that "
        "its queue was full.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_queue_is_named_for_its_own_messages),
        cmocka_unit_test(a_requeue_is_told_before_the_expiry_that_follows_it),
        cmocka_unit_test(a_dead_letter_can_reach_several_queues),
        cmocka_unit_test(a_held_dead_letter_is_no_retry),
        cmocka_unit_test(a_refusal_tells_of_the_copy_that_is_kept),
        cmocka_unit_test(a_batch_is_not_mistaken_for_its_first_message),
        cmocka_unit_test(a_call_that_gets_no_answer_counts_once),
        cmocka_unit_test(a_relay_does_not_change_the_names_of_messages),
        cmocka_unit_test(a_shared_process_takes_all_its_clients_with_it),
        cmocka_unit_test(a_cancel_is_not_followed_by_a_reconnect),
        cmocka_unit_test(an_ack_on_a_closed_channel_is_not_blamed_on_the_queue),
        cmocka_unit_test(work_on_a_delivery_that_has_timed_out_is_stale),
        cmocka_unit_test(publishes_that_vanish_are_diagnosed),
        cmocka_unit_test(a_loss_that_a_resend_makes_good_is_not_diagnosed),
        cmocka_unit_test(a_consumer_can_lose_messages_too),
        cmocka_unit_test(a_drop_is_told_whatever_else_is_wrong),
        cmocka_unit_test(a_pipeline_is_no_loop),
        cmocka_unit_test(a_parked_message_has_left_its_loop_behind),
        cmocka_unit_test(a_hang_that_will_time_out_is_not_left_to_the_broker),
        cmocka_unit_test(blocking_work_is_harmless_if_it_ends_in_time),
        cmocka_unit_test(a_partition_is_not_blamed_on_the_client),
        cmocka_unit_test(a_consumer_is_on_standby_only_if_it_is_for_every_queue),
        cmocka_unit_test(a_backlog_that_nothing_will_move_is_stuck),
        cmocka_unit_test(the_cap_of_a_quorum_queue_is_still_a_flood),
        cmocka_unit_test(every_effect_that_went_wrong_is_named),
        cmocka_unit_test(a_requeue_upstream_is_not_told_of_the_last_delivery),
        cmocka_unit_test(a_dead_letter_keeps_its_reason_apart_from_a_requeue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the broker does by the clock. The recordings show that it happens; these pin down when. */
#include "broker/rig.h"

static const Table NONE = {0};

TEST(a_timeout_waits_for_the_tick_after_it) {
    Rig *rig = rig_new(VERSION_4_2);
    const QueueId queue = declare(rig, "q", TABLE(NUMBER("x-consumer-timeout", 90000)));
    const ChannelId worker = consume(rig, "q", 1);
    rig_wait(rig, 500 * MILLISECOND);
    publish(rig, rig_connect(rig), "q", 1);

    const ChannelInfo info = broker_channel_info(rig->broker, worker);
    assert_int_equal(info.overdue_us, 90500 * MILLISECOND);
    assert_int_equal(info.timeout_us, 2 * MINUTE);
    rig_wait(rig, info.timeout_us - rig->now_us - 1);
    assert_int_equal(count_notices(rig, NOTICE_TIMEOUT_CHECKED, REASON_NONE), 1);
    assert_true(broker_channel_info(rig->broker, worker).open);
    rig_wait(rig, 1);
    assert_int_equal(last_frame(rig, worker, METHOD_CHANNEL_CLOSE)->reply.reply_code, 406);
    assert_int_equal(count_notices(rig, NOTICE_REQUEUED, REASON_CONSUMER_TIMEOUT), 1);
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1");
    rig_free(rig);
}

TEST(an_idle_channel_ticks_from_its_next_delivery) {
    Rig *rig = rig_new(VERSION_3_13);
    declare(rig, "q", TABLE(NUMBER("x-consumer-timeout", 1000)));
    const ChannelId worker = consume(rig, "q", 1);
    rig_wait(rig, 45 * SECOND);
    publish(rig, rig_connect(rig), "q", 1);
    assert_int_equal(broker_next_timer_us(rig->broker), 105 * SECOND);
    settle(rig, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_int_equal(broker_next_timer_us(rig->broker), NEVER);
    rig_free(rig);
}

TEST(a_quorum_queue_keeps_a_closing_channels_messages_until_it_answers) {
    Rig *rig = rig_new(VERSION_4_2);
    const QueueId queue = declare(rig, "q", TABLE(QUORUM));
    const ChannelId worker = consume(rig, "q", 1);
    publish(rig, rig_connect(rig), "q", 1);
    rig_wait(rig, HOUR);
    assert_int_equal(count_frames(rig, worker, METHOD_CHANNEL_CLOSE), 1);
    assert_string_equal(copies_in(rig, queue, COPY_UNACKED), "1");
    rig_send(rig, (Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = worker});
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1");
    rig_free(rig);
}

TEST(consumers_that_time_out_together_do_not_get_each_others_messages) {
    Rig *rig = rig_new(VERSION_4_3);
    const QueueId queue = declare(rig, "q", TABLE(QUORUM, NUMBER("x-consumer-timeout", 5000)));
    const ChannelId first = consume(rig, "q", 2);
    const ChannelId second = consume(rig, "q", 2);
    publish(rig, rig_connect(rig), "q", 2);
    assert_int_equal(broker_channel_info(rig->broker, first).timeout_us, 5 * SECOND);
    rig_wait(rig, 5 * SECOND);
    assert_int_equal(count_frames(rig, second, METHOD_BASIC_CANCEL), 1);
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1 2");

    SubscriptionInfo subscription;
    assert_int_equal(broker_channel_subscriptions(rig->broker, first, &subscription, 1), 1);
    assert_true(subscription.suspended);
    rig_send(rig, (Frame){METHOD_BASIC_CANCEL_OK, first, .consumer_tag = "c"});
    settle(rig, first, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1 2");
    settle(rig, second, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(rig, queue, COPY_UNACKED), "1 2");
    rig_free(rig);
}

TEST(delayed_retry_lengthens_with_failures_up_to_its_maximum) {
    Rig *rig = rig_new(VERSION_4_3);
    const QueueId queue =
        declare(rig, "q",
                TABLE(QUORUM, WORD("x-delayed-retry-type", "failed"),
                      NUMBER("x-delayed-retry-min", 1000), NUMBER("x-delayed-retry-max", 2500)));
    const ChannelId worker = consume(rig, "q", 1);
    publish(rig, rig_connect(rig), "q", 1);
    const Micros delays_us[] = {SECOND, 2 * SECOND, 2500 * MILLISECOND};
    for (uint64_t tag = 1; tag <= 3; tag++) {
        settle(rig, worker, METHOD_BASIC_REJECT, (Settlement){tag, false, true});
        Copy copy;
        assert_int_equal(broker_queue_copies(rig->broker, queue, COPY_DELAYED, &copy, 1), 1);
        assert_int_equal(copy.since_us, rig->now_us);
        assert_int_equal(copy.due_us, rig->now_us + delays_us[tag - 1]);
        rig_wait(rig, delays_us[tag - 1]);
    }
    settle(rig, worker, METHOD_BASIC_NACK, (Settlement){4, false, true});
    assert_int_equal(count_frames(rig, worker, METHOD_BASIC_DELIVER), 5);
    rig_free(rig);
}

TEST(only_the_newest_quorum_queue_expires_behind_a_higher_priority) {
    for (Version version = VERSION_4_2; version <= VERSION_4_3; version++) {
        Rig *rig = rig_new(version);
        const QueueId queue = declare(rig, "q", TABLE(QUORUM));
        const ChannelId publisher = rig_connect(rig);
        publish_content(rig, publisher, (Content){.routing_key = "q", .expiration = "100"});
        publish_content(rig, publisher, (Content){.routing_key = "q", .priority = 9});
        rig_wait(rig, SECOND);
        assert_string_equal(copies_in(rig, queue, COPY_READY),
                            version == VERSION_4_3 ? "2" : "2 1");
        rig_free(rig);
    }
}

TEST(a_cancel_makes_a_classic_queue_look_at_its_head_from_4_2) {
    for (Version version = VERSION_3_13; version <= VERSION_4_2; version++) {
        Rig *rig = rig_new(version);
        const QueueId queue = declare(rig, "q", TABLE(NUMBER("x-max-priority", 5)));
        const ChannelId worker = consume(rig, "q", 1);
        publish(rig, worker, "q", 2);
        publish_content(rig, worker,
                        (Content){.routing_key = "q", .priority = 5, .expiration = "100"});
        rig_wait(rig, SECOND);
        rig_send(rig, (Frame){METHOD_BASIC_CANCEL, worker, .consumer_tag = "c"});
        assert_string_equal(copies_in(rig, queue, COPY_READY),
                            version == VERSION_4_2 ? "2" : "3 2");
        rig_free(rig);
    }
}

TEST(an_unused_queue_expires) {
    Rig *rig = rig_new(VERSION_4_2);
    const QueueId classic = declare(rig, "classic", TABLE(NUMBER("x-expires", 3000)));
    const QueueId quorum = declare(rig, "quorum", TABLE(QUORUM, NUMBER("x-expires", 3000)));
    publish(rig, rig_connect(rig), "classic", 1);
    rig_wait(rig, 2 * SECOND);
    declare(rig, "classic", TABLE(NUMBER("x-expires", 3000)));
    assert_int_equal(broker_queue_info(rig->broker, classic).expires_us, 5 * SECOND);
    rig_request(rig, rig_connect(rig), METHOD_BASIC_GET, (Request){.queue = "quorum"});
    assert_int_equal(broker_queue_info(rig->broker, quorum).expires_us, 10 * SECOND);
    consume(rig, "quorum", 1);
    rig_wait(rig, DAY);
    assert_false(broker_queue_info(rig->broker, classic).exists);
    assert_true(broker_queue_info(rig->broker, quorum).exists);
    assert_int_equal(count_notices(rig, NOTICE_DROPPED, REASON_QUEUE_EXPIRED), 1);
    rig_free(rig);
}

TEST(a_held_dead_letter_is_tried_again) {
    Rig *rig = rig_new(VERSION_4_2);
    const QueueId queue =
        declare(rig, "q",
                TABLE(QUORUM, DEAD_LETTERS_TO("late"), WORD("x-overflow", "reject-publish"),
                      WORD("x-dead-letter-strategy", "at-least-once")));
    const ChannelId worker = consume(rig, "q", 0);
    publish(rig, rig_connect(rig), "q", 40);
    settle(rig, worker, METHOD_BASIC_NACK, (Settlement){.multiple = true});
    rig_wait(rig, 4 * MINUTE);
    assert_int_equal(broker_queue_info(rig->broker, queue).delayed, 40);
    const QueueId late = declare(rig, "late", NONE);
    rig_wait(rig, 2 * MINUTE);
    assert_string_equal(copies_in(rig, late, COPY_READY), "1 2 3 4 5 6 7 8");
    assert_int_equal(broker_queue_info(rig->broker, late).ready, 40);
    assert_int_equal(broker_next_timer_us(rig->broker), NEVER);
    rig_free(rig);
}

TEST(a_silent_peer_is_given_up_after_two_to_three_heartbeats) {
    const Micros connected_us = 7 * SECOND;
    assert_int_equal(heartbeat_deadline_us(connected_us, MINUTE, connected_us), 187 * SECOND);
    assert_int_equal(heartbeat_deadline_us(connected_us, MINUTE, 66 * SECOND), 187 * SECOND);
    assert_int_equal(heartbeat_deadline_us(connected_us, MINUTE, 68 * SECOND), 247 * SECOND);
    assert_int_equal(heartbeat_deadline_us(connected_us, 0, connected_us), NEVER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timeout_waits_for_the_tick_after_it),
        cmocka_unit_test(an_idle_channel_ticks_from_its_next_delivery),
        cmocka_unit_test(a_quorum_queue_keeps_a_closing_channels_messages_until_it_answers),
        cmocka_unit_test(consumers_that_time_out_together_do_not_get_each_others_messages),
        cmocka_unit_test(delayed_retry_lengthens_with_failures_up_to_its_maximum),
        cmocka_unit_test(only_the_newest_quorum_queue_expires_behind_a_higher_priority),
        cmocka_unit_test(a_cancel_makes_a_classic_queue_look_at_its_head_from_4_2),
        cmocka_unit_test(an_unused_queue_expires),
        cmocka_unit_test(a_held_dead_letter_is_tried_again),
        cmocka_unit_test(a_silent_peer_is_given_up_after_two_to_three_heartbeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the broker does by the clock. The recordings show that it happens; these pin down when. */
#include "broker/fixture.h"

static const Table NONE = {0};

TEST(a_timeout_waits_for_the_tick_after_it) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const QueueId queue = declare(fixture, "q", TABLE(NUMBER("x-consumer-timeout", 90000)));
    const ChannelId worker = consume(fixture, "q", 1);
    fixture_wait(fixture, 500 * MILLISECOND);
    publish(fixture, fixture_connect(fixture), "q", 1);

    const ChannelInfo info = broker_channel_info(fixture->broker, worker);
    assert_int_equal(info.overdue_us, 90500 * MILLISECOND);
    assert_int_equal(info.timeout_us, 2 * MINUTE);
    fixture_wait(fixture, info.timeout_us - fixture->now_us - 1);
    assert_int_equal(count_notices(fixture, NOTICE_TIMEOUT_CHECKED, REASON_NONE), 1);
    assert_true(broker_channel_info(fixture->broker, worker).open);
    fixture_wait(fixture, 1);
    assert_int_equal(last_frame(fixture, worker, METHOD_CHANNEL_CLOSE)->reply.reply_code, 406);
    assert_int_equal(count_notices(fixture, NOTICE_REQUEUED, REASON_CONSUMER_TIMEOUT), 1);
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1");
    fixture_free(fixture);
}

TEST(an_idle_channel_ticks_from_its_next_delivery) {
    BrokerFixture *fixture = fixture_new(VERSION_3_13);
    declare(fixture, "q", TABLE(NUMBER("x-consumer-timeout", 1000)));
    const ChannelId worker = consume(fixture, "q", 1);
    fixture_wait(fixture, 45 * SECOND);
    publish(fixture, fixture_connect(fixture), "q", 1);
    assert_int_equal(broker_next_timer_us(fixture->broker), 105 * SECOND);
    settle(fixture, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_int_equal(broker_next_timer_us(fixture->broker), NEVER);
    fixture_free(fixture);
}

TEST(a_quorum_queue_keeps_a_closing_channels_messages_until_it_answers) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const QueueId queue = declare(fixture, "q", TABLE(QUORUM));
    const ChannelId worker = consume(fixture, "q", 1);
    publish(fixture, fixture_connect(fixture), "q", 1);
    fixture_wait(fixture, HOUR);
    assert_int_equal(count_frames(fixture, worker, METHOD_CHANNEL_CLOSE), 1);
    assert_string_equal(copies_in(fixture, queue, COPY_UNACKED), "1");
    fixture_send(fixture, (Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = worker});
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1");
    fixture_free(fixture);
}

TEST(consumers_that_time_out_together_do_not_get_each_others_messages) {
    BrokerFixture *fixture = fixture_new(VERSION_4_3);
    const QueueId queue = declare(fixture, "q", TABLE(QUORUM, NUMBER("x-consumer-timeout", 5000)));
    const ChannelId first = consume(fixture, "q", 2);
    const ChannelId second = consume(fixture, "q", 2);
    publish(fixture, fixture_connect(fixture), "q", 2);
    assert_int_equal(broker_channel_info(fixture->broker, first).timeout_us, 5 * SECOND);
    fixture_wait(fixture, 5 * SECOND);
    assert_int_equal(count_frames(fixture, second, METHOD_BASIC_CANCEL), 1);
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1 2");

    SubscriptionInfo subscription;
    assert_int_equal(broker_channel_subscriptions(fixture->broker, first, &subscription, 1), 1);
    assert_true(subscription.suspended);
    fixture_send(fixture, (Frame){METHOD_BASIC_CANCEL_OK, first, .consumer_tag = "c"});
    settle(fixture, first, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1 2");
    settle(fixture, second, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(fixture, queue, COPY_UNACKED), "1 2");
    fixture_free(fixture);
}

TEST(delayed_retry_lengthens_with_failures_up_to_its_maximum) {
    BrokerFixture *fixture = fixture_new(VERSION_4_3);
    const QueueId queue =
        declare(fixture, "q",
                TABLE(QUORUM, WORD("x-delayed-retry-type", "failed"),
                      NUMBER("x-delayed-retry-min", 1000), NUMBER("x-delayed-retry-max", 2500)));
    const ChannelId worker = consume(fixture, "q", 1);
    publish(fixture, fixture_connect(fixture), "q", 1);
    const Micros delays_us[] = {SECOND, 2 * SECOND, 2500 * MILLISECOND};
    for (uint64_t tag = 1; tag <= 3; tag++) {
        settle(fixture, worker, METHOD_BASIC_REJECT, (Settlement){tag, false, true});
        MessageCopy copy;
        assert_int_equal(broker_queue_copies(fixture->broker, queue, COPY_DELAYED, &copy, 1), 1);
        assert_int_equal(copy.since_us, fixture->now_us);
        assert_int_equal(copy.due_us, fixture->now_us + delays_us[tag - 1]);
        fixture_wait(fixture, delays_us[tag - 1]);
    }
    settle(fixture, worker, METHOD_BASIC_NACK, (Settlement){4, false, true});
    assert_int_equal(count_frames(fixture, worker, METHOD_BASIC_DELIVER), 5);
    fixture_free(fixture);
}

TEST(only_the_newest_quorum_queue_expires_behind_a_higher_priority) {
    for (Version version = VERSION_4_2; version <= VERSION_4_3; version++) {
        BrokerFixture *fixture = fixture_new(version);
        const QueueId queue = declare(fixture, "q", TABLE(QUORUM));
        const ChannelId publisher = fixture_connect(fixture);
        publish_content(fixture, publisher, (Content){.routing_key = "q", .expiration = "100"});
        publish_content(fixture, publisher, (Content){.routing_key = "q", .priority = 9});
        fixture_wait(fixture, SECOND);
        assert_string_equal(copies_in(fixture, queue, COPY_READY),
                            version == VERSION_4_3 ? "2" : "2 1");
        fixture_free(fixture);
    }
}

TEST(a_cancel_makes_a_classic_queue_look_at_its_head_from_4_2) {
    for (Version version = VERSION_3_13; version <= VERSION_4_2; version++) {
        BrokerFixture *fixture = fixture_new(version);
        const QueueId queue = declare(fixture, "q", TABLE(NUMBER("x-max-priority", 5)));
        const ChannelId worker = consume(fixture, "q", 1);
        publish(fixture, worker, "q", 2);
        publish_content(fixture, worker,
                        (Content){.routing_key = "q", .priority = 5, .expiration = "100"});
        fixture_wait(fixture, SECOND);
        fixture_send(fixture, (Frame){METHOD_BASIC_CANCEL, worker, .consumer_tag = "c"});
        assert_string_equal(copies_in(fixture, queue, COPY_READY),
                            version == VERSION_4_2 ? "2" : "3 2");
        fixture_free(fixture);
    }
}

TEST(an_unused_queue_expires) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const QueueId classic = declare(fixture, "classic", TABLE(NUMBER("x-expires", 3000)));
    const QueueId quorum = declare(fixture, "quorum", TABLE(QUORUM, NUMBER("x-expires", 3000)));
    publish(fixture, fixture_connect(fixture), "classic", 1);
    fixture_wait(fixture, 2 * SECOND);
    declare(fixture, "classic", TABLE(NUMBER("x-expires", 3000)));
    assert_int_equal(broker_queue_info(fixture->broker, classic).expires_us, 5 * SECOND);
    fixture_request(fixture, fixture_connect(fixture), METHOD_BASIC_GET,
                    (MethodArguments){.queue = "quorum"});
    assert_int_equal(broker_queue_info(fixture->broker, quorum).expires_us, 10 * SECOND);
    consume(fixture, "quorum", 1);
    fixture_wait(fixture, DAY);
    assert_false(broker_queue_info(fixture->broker, classic).exists);
    assert_true(broker_queue_info(fixture->broker, quorum).exists);
    assert_int_equal(count_notices(fixture, NOTICE_DROPPED, REASON_QUEUE_EXPIRED), 1);
    fixture_free(fixture);
}

TEST(a_held_dead_letter_is_tried_again) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const QueueId queue =
        declare(fixture, "q",
                TABLE(QUORUM, DEAD_LETTERS_TO("late"), WORD("x-overflow", "reject-publish"),
                      WORD("x-dead-letter-strategy", "at-least-once")));
    const ChannelId worker = consume(fixture, "q", 0);
    publish(fixture, fixture_connect(fixture), "q", 40);
    settle(fixture, worker, METHOD_BASIC_NACK, (Settlement){.multiple = true});
    fixture_wait(fixture, 4 * MINUTE);
    assert_int_equal(broker_queue_info(fixture->broker, queue).delayed, 40);
    const QueueId late = declare(fixture, "late", NONE);
    fixture_wait(fixture, 2 * MINUTE);
    assert_string_equal(copies_in(fixture, late, COPY_READY), "1 2 3 4 5 6 7 8");
    assert_int_equal(broker_queue_info(fixture->broker, late).ready, 40);
    assert_int_equal(broker_next_timer_us(fixture->broker), NEVER);
    fixture_free(fixture);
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

/* The broker as a whole: its disk, its memory, its restarts and its settings. */
#include "base/memory.h"
#include "broker/fixture.h"

static const Table NONE = {0};

static ChannelId confirming(BrokerFixture *fixture) {
    const ChannelId channel = fixture_connect(fixture);
    fixture_request(fixture, channel, METHOD_CONFIRM_SELECT, (MethodArguments){0});
    return channel;
}

static BrokerFixture *with_slow_disk(void) {
    BrokerConfig config = broker_defaults(VERSION_4_2, NULL);
    config.disk_latency_us = SECOND;
    return fixture_with_config(config);
}

TEST(a_confirm_waits_for_the_disk_only_if_the_message_goes_there) {
    BrokerFixture *fixture = with_slow_disk();
    declare(fixture, "q", TABLE(NUMBER("x-max-length", 2), WORD("x-overflow", "reject-publish")));
    const ChannelId publisher = confirming(fixture);
    publish(fixture, publisher, "q", 1);
    publish_content(fixture, publisher, (Content){.routing_key = "q"});
    assert_int_equal(last_frame(fixture, publisher, METHOD_BASIC_ACK)->settlement.delivery_tag, 2);
    publish(fixture, publisher, "q", 1);
    assert_false(last_frame(fixture, publisher, METHOD_BASIC_NACK)->settlement.multiple);
    fixture_wait(fixture, SECOND);
    assert_int_equal(last_frame(fixture, publisher, METHOD_BASIC_ACK)->settlement.delivery_tag, 1);
    publish(fixture, publisher, "q", 1);
    assert_true(last_frame(fixture, publisher, METHOD_BASIC_NACK)->settlement.multiple);
    fixture_free(fixture);
}

TEST(only_a_crash_loses_what_has_not_reached_the_disk) {
    for (int clean = 0; clean < 2; clean++) {
        BrokerFixture *fixture = with_slow_disk();
        const QueueId queue = declare(fixture, "q", TABLE(QUORUM));
        const ChannelId publisher = confirming(fixture);
        publish(fixture, publisher, "q", 1);
        fixture_wait(fixture, SECOND);
        publish(fixture, publisher, "q", 1);
        broker_stop(fixture->broker, clean, fixture->now_us);
        broker_start(fixture->broker, fixture->now_us);
        fixture_collect(fixture);
        fixture_wait(fixture, MINUTE);
        assert_string_equal(copies_in(fixture, queue, COPY_READY), clean ? "1 2" : "1");
        assert_int_equal(count_frames(fixture, publisher, METHOD_BASIC_ACK), 1);
        assert_int_equal(count_frames(fixture, publisher, METHOD_CONNECTION_CLOSE), clean);
        fixture_free(fixture);
    }
}

TEST(a_ttl_that_runs_out_while_the_broker_is_down_takes_effect_at_the_start) {
    BrokerFixture *fixture = fixture_new(VERSION_4_3);
    const QueueId dead = declare(fixture, "dead", NONE);
    declare(fixture, "q", TABLE(NUMBER("x-message-ttl", 1000), DEAD_LETTERS_TO("dead")));
    publish(fixture, fixture_connect(fixture), "q", 1);
    broker_stop(fixture->broker, true, 0);
    fixture_wait(fixture, MINUTE);
    publish(fixture, fixture_connect(fixture), "q", 1);
    assert_string_equal(copies_in(fixture, dead, COPY_READY), "");
    broker_start(fixture->broker, fixture->now_us);
    fixture_collect(fixture);
    assert_string_equal(copies_in(fixture, dead, COPY_READY), "1");
    fixture_free(fixture);
}

TEST(the_alarm_lets_publishes_in_as_room_is_made) {
    BrokerConfig config = broker_defaults(VERSION_4_3, NULL);
    config.memory_limit = 2;
    BrokerFixture *fixture = fixture_with_config(config);
    const QueueId queue = declare(fixture, "q", NONE);
    const ChannelId publisher = fixture_connect(fixture);
    publish(fixture, publisher, "q", 6);
    assert_true(broker_alarm_on(fixture->broker));
    assert_true(broker_channel_info(fixture->broker, publisher).blocked);
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1 2 3");

    settle(fixture, consume(fixture, "q", 1), METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "3 4");
    assert_int_equal(count_frames(fixture, publisher, METHOD_CONNECTION_UNBLOCKED), 1);
    assert_int_equal(count_frames(fixture, publisher, METHOD_CONNECTION_BLOCKED), 2);

    broker_lose_connection(fixture->broker,
                           broker_channel_info(fixture->broker, publisher).connection, 0);
    fixture_collect(fixture);
    assert_int_equal(count_notices(fixture, NOTICE_REFUSED, REASON_CONNECTION_LOST), 2);
    fixture_free(fixture);
}

TEST(a_connection_error_ends_every_channel_of_the_connection) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const QueueId queue = declare(fixture, "q", TABLE(QUORUM));
    const ChannelId worker = consume(fixture, "q", 1);
    const ChannelId sibling = broker_open_channel(
        fixture->broker, broker_channel_info(fixture->broker, worker).connection, 0);
    publish(fixture, sibling, "q", 1);
    fixture_request(fixture, sibling, METHOD_BASIC_RECOVER, (MethodArguments){.requeue = false});
    assert_int_equal(last_frame(fixture, sibling, METHOD_CONNECTION_CLOSE)->reply.reply_code, 540);
    assert_false(broker_channel_info(fixture->broker, worker).connected);
    assert_string_equal(copies_in(fixture, queue, COPY_READY), "1");
    fixture_free(fixture);
}

TEST(each_setting_tells_where_it_came_from) {
    const AppliedPolicy policy = {"limits", "q", false,
                                  TABLE(NUMBER("max-length", 5), NUMBER("message-ttl", 9000))};
    BrokerConfig config = broker_defaults(VERSION_4_2, NULL);
    config.policies = (AppliedPolicies){&policy, 1};
    config.consumer_timeout_us = MINUTE;
    BrokerFixture *fixture = fixture_with_config(config);
    const QueueId queue = declare(
        fixture, "q", TABLE(QUORUM, NUMBER("x-max-length", 7), NUMBER("x-message-ttl", 1000)));
    const QueueSetting expected[] = {
        {"message-ttl", value_integer(1000), SOURCE_ARGUMENT, NULL},
        {"max-length", value_integer(5), SOURCE_POLICY, "limits"},
        {"delivery-limit", value_integer(20), SOURCE_DEFAULT, NULL},
        {"consumer-timeout", value_integer(60000), SOURCE_CONFIG, NULL},
    };
    QueueSetting settings[16];
    assert_int_equal(broker_queue_settings(fixture->broker, queue, settings, 16),
                     COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(settings[i].key, expected[i].key);
        assert_true(value_equal(&settings[i].value, &expected[i].value));
        assert_int_equal(settings[i].source, expected[i].source);
        assert_int_equal(settings[i].policy != NULL, expected[i].policy != NULL);
    }
    fixture_free(fixture);
}

TEST(no_key_is_ignored_in_silence) {
    static const struct {
        Version version;
        QueueType type;
        const char *key;
        SettingSource source;
        KeySupport support;
    } CASES[] = {
        {VERSION_4_2, QUEUE_CLASSIC, "x-consumer-timeout", SOURCE_ARGUMENT, KEY_MODELLED},
        {VERSION_4_3, QUEUE_CLASSIC, "consumer-timeout", SOURCE_POLICY, KEY_NO_EFFECT},
        {VERSION_4_2, QUEUE_QUORUM, "x-delayed-retry-min", SOURCE_ARGUMENT, KEY_NO_EFFECT},
        {VERSION_4_3, QUEUE_QUORUM, "delayed-retry-min", SOURCE_POLICY, KEY_MODELLED},
        {VERSION_4_2, QUEUE_CLASSIC, "max-priority", SOURCE_POLICY, KEY_NO_EFFECT},
        {VERSION_4_2, QUEUE_CLASSIC, "x-queue-mode", SOURCE_ARGUMENT, KEY_NOT_MODELLED},
        {VERSION_4_2, QUEUE_CLASSIC, "message-ttl", SOURCE_ARGUMENT, KEY_NOT_MODELLED},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_int_equal(
            queue_key_support(CASES[i].version, CASES[i].type, CASES[i].key, CASES[i].source),
            CASES[i].support);
    }
}

TEST(queues_that_multiply_a_dead_letter_at_once_are_stopped) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    const ChannelId channel = fixture_connect(fixture);
    for (int i = 0; i < 14; i++) {
        const char *name = arena_format(&fixture->arena, "q%d", i);
        declare(fixture, name,
                TABLE(NUMBER("x-max-length", 0), WORD("x-dead-letter-exchange", "amq.fanout")));
        fixture_request(
            fixture, channel, METHOD_QUEUE_BIND,
            (MethodArguments){.queue = name, .exchange = "amq.fanout", .routing_key = ""});
        if (i == 4) {
            publish(fixture, channel, "q0", 1);
            assert_false(broker_hit_dead_letter_limit(fixture->broker));
        }
    }
    publish(fixture, channel, "q0", 1);
    assert_true(broker_hit_dead_letter_limit(fixture->broker));
    fixture_free(fixture);
}

TEST(a_cancelled_consumer_that_requeues_its_last_message_is_freed_once) {
    for (Version version = 0; version < VERSION_COUNT; version++) {
        BrokerFixture *fixture = fixture_new(version);
        const QueueId queue = declare(fixture, "q", TABLE(QUORUM));
        const ChannelId leaver = consume(fixture, "q", 5);
        publish(fixture, leaver, "q", 1);
        fixture_send(fixture, (Frame){METHOD_BASIC_CANCEL, leaver, .consumer_tag = "c"});
        settle(fixture, leaver, METHOD_BASIC_NACK, (Settlement){1, .requeue = true});
        const ChannelId first = consume(fixture, "q", 1);
        const ChannelId second = consume(fixture, "q", 1);
        publish(fixture, leaver, "q", 2);
        assert_int_equal(count_frames(fixture, first, METHOD_BASIC_DELIVER), 1);
        assert_int_equal(count_frames(fixture, second, METHOD_BASIC_DELIVER), 1);
        assert_int_equal(broker_queue_info(fixture->broker, queue).declared_consumers, 2);
        fixture_free(fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_confirm_waits_for_the_disk_only_if_the_message_goes_there),
        cmocka_unit_test(only_a_crash_loses_what_has_not_reached_the_disk),
        cmocka_unit_test(a_ttl_that_runs_out_while_the_broker_is_down_takes_effect_at_the_start),
        cmocka_unit_test(the_alarm_lets_publishes_in_as_room_is_made),
        cmocka_unit_test(a_connection_error_ends_every_channel_of_the_connection),
        cmocka_unit_test(each_setting_tells_where_it_came_from),
        cmocka_unit_test(no_key_is_ignored_in_silence),
        cmocka_unit_test(a_cancelled_consumer_that_requeues_its_last_message_is_freed_once),
        cmocka_unit_test(queues_that_multiply_a_dead_letter_at_once_are_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

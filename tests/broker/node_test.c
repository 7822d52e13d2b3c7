/* The broker as a whole: its disk, its memory, its restarts and its settings. */
#include "base/memory.h"
#include "broker/rig.h"

static const Table NONE = {0};

static ChannelId confirming(Rig *rig) {
    const ChannelId channel = rig_connect(rig);
    rig_request(rig, channel, METHOD_CONFIRM_SELECT, (Request){0});
    return channel;
}

static Rig *with_slow_disk(void) {
    BrokerConfig config = broker_defaults(VERSION_4_2, NULL);
    config.disk_latency_us = SECOND;
    return rig_with(config);
}

TEST(a_confirm_waits_for_the_disk_only_if_the_message_goes_there) {
    Rig *rig = with_slow_disk();
    declare(rig, "q", TABLE(NUMBER("x-max-length", 2), WORD("x-overflow", "reject-publish")));
    const ChannelId publisher = confirming(rig);
    publish(rig, publisher, "q", 1);
    publish_content(rig, publisher, (Content){.routing_key = "q"});
    assert_int_equal(last_frame(rig, publisher, METHOD_BASIC_ACK)->settlement.delivery_tag, 2);
    publish(rig, publisher, "q", 1);
    assert_false(last_frame(rig, publisher, METHOD_BASIC_NACK)->settlement.multiple);
    rig_wait(rig, SECOND);
    assert_int_equal(last_frame(rig, publisher, METHOD_BASIC_ACK)->settlement.delivery_tag, 1);
    publish(rig, publisher, "q", 1);
    assert_true(last_frame(rig, publisher, METHOD_BASIC_NACK)->settlement.multiple);
    rig_free(rig);
}

TEST(only_a_crash_loses_what_has_not_reached_the_disk) {
    for (int clean = 0; clean < 2; clean++) {
        Rig *rig = with_slow_disk();
        const QueueId queue = declare(rig, "q", TABLE(QUORUM));
        const ChannelId publisher = confirming(rig);
        publish(rig, publisher, "q", 1);
        rig_wait(rig, SECOND);
        publish(rig, publisher, "q", 1);
        broker_stop(rig->broker, clean, rig->now_us);
        broker_start(rig->broker, rig->now_us);
        rig_collect(rig);
        rig_wait(rig, MINUTE);
        assert_string_equal(copies_in(rig, queue, COPY_READY), clean ? "1 2" : "1");
        assert_int_equal(count_frames(rig, publisher, METHOD_BASIC_ACK), 1);
        assert_int_equal(count_frames(rig, publisher, METHOD_CONNECTION_CLOSE), clean);
        rig_free(rig);
    }
}

TEST(a_ttl_that_runs_out_while_the_broker_is_down_takes_effect_at_the_start) {
    Rig *rig = rig_new(VERSION_4_3);
    const QueueId dead = declare(rig, "dead", NONE);
    declare(rig, "q", TABLE(NUMBER("x-message-ttl", 1000), DEAD_LETTERS_TO("dead")));
    publish(rig, rig_connect(rig), "q", 1);
    broker_stop(rig->broker, true, 0);
    rig_wait(rig, MINUTE);
    publish(rig, rig_connect(rig), "q", 1);
    assert_string_equal(copies_in(rig, dead, COPY_READY), "");
    broker_start(rig->broker, rig->now_us);
    rig_collect(rig);
    assert_string_equal(copies_in(rig, dead, COPY_READY), "1");
    rig_free(rig);
}

TEST(the_alarm_lets_publishes_in_as_room_is_made) {
    BrokerConfig config = broker_defaults(VERSION_4_3, NULL);
    config.memory_limit = 2;
    Rig *rig = rig_with(config);
    const QueueId queue = declare(rig, "q", NONE);
    const ChannelId publisher = rig_connect(rig);
    publish(rig, publisher, "q", 6);
    assert_true(broker_alarm_on(rig->broker));
    assert_true(broker_channel_info(rig->broker, publisher).blocked);
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1 2 3");

    settle(rig, consume(rig, "q", 1), METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_string_equal(copies_in(rig, queue, COPY_READY), "3 4");
    assert_int_equal(count_frames(rig, publisher, METHOD_CONNECTION_UNBLOCKED), 1);
    assert_int_equal(count_frames(rig, publisher, METHOD_CONNECTION_BLOCKED), 2);

    broker_lose_connection(rig->broker, broker_channel_info(rig->broker, publisher).connection, 0);
    rig_collect(rig);
    assert_int_equal(count_notices(rig, NOTICE_REFUSED, REASON_CONNECTION_LOST), 2);
    rig_free(rig);
}

TEST(a_connection_error_ends_every_channel_of_the_connection) {
    Rig *rig = rig_new(VERSION_4_2);
    const QueueId queue = declare(rig, "q", TABLE(QUORUM));
    const ChannelId worker = consume(rig, "q", 1);
    const ChannelId sibling =
        broker_open_channel(rig->broker, broker_channel_info(rig->broker, worker).connection, 0);
    publish(rig, sibling, "q", 1);
    rig_request(rig, sibling, METHOD_BASIC_RECOVER, (Request){.requeue = false});
    assert_int_equal(last_frame(rig, sibling, METHOD_CONNECTION_CLOSE)->reply.reply_code, 540);
    assert_false(broker_channel_info(rig->broker, worker).connected);
    assert_string_equal(copies_in(rig, queue, COPY_READY), "1");
    rig_free(rig);
}

TEST(each_setting_tells_where_it_came_from) {
    const AppliedPolicy policy = {"limits", "q", false,
                                  TABLE(NUMBER("max-length", 5), NUMBER("message-ttl", 9000))};
    BrokerConfig config = broker_defaults(VERSION_4_2, NULL);
    config.policies = (AppliedPolicies){&policy, 1};
    config.consumer_timeout_us = MINUTE;
    Rig *rig = rig_with(config);
    const QueueId queue =
        declare(rig, "q", TABLE(QUORUM, NUMBER("x-max-length", 7), NUMBER("x-message-ttl", 1000)));
    const QueueSetting expected[] = {
        {"message-ttl", value_integer(1000), SOURCE_ARGUMENT, NULL},
        {"max-length", value_integer(5), SOURCE_POLICY, "limits"},
        {"delivery-limit", value_integer(20), SOURCE_DEFAULT, NULL},
        {"consumer-timeout", value_integer(60000), SOURCE_CONFIG, NULL},
    };
    QueueSetting settings[16];
    assert_int_equal(broker_queue_settings(rig->broker, queue, settings, 16), COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(settings[i].key, expected[i].key);
        assert_true(value_equal(&settings[i].value, &expected[i].value));
        assert_int_equal(settings[i].source, expected[i].source);
        assert_int_equal(settings[i].policy != NULL, expected[i].policy != NULL);
    }
    rig_free(rig);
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
    Rig *rig = rig_new(VERSION_4_2);
    const ChannelId channel = rig_connect(rig);
    for (int i = 0; i < 14; i++) {
        const char *name = arena_format(&rig->arena, "q%d", i);
        declare(rig, name,
                TABLE(NUMBER("x-max-length", 0), WORD("x-dead-letter-exchange", "amq.fanout")));
        rig_request(rig, channel, METHOD_QUEUE_BIND,
                    (Request){.queue = name, .exchange = "amq.fanout", .routing_key = ""});
        if (i == 4) {
            publish(rig, channel, "q0", 1);
            assert_false(broker_ran_away(rig->broker));
        }
    }
    publish(rig, channel, "q0", 1);
    assert_true(broker_ran_away(rig->broker));
    rig_free(rig);
}

TEST(a_cancelled_consumer_that_requeues_its_last_message_is_freed_once) {
    for (Version version = 0; version < VERSION_COUNT; version++) {
        Rig *rig = rig_new(version);
        const QueueId queue = declare(rig, "q", TABLE(QUORUM));
        const ChannelId leaver = consume(rig, "q", 5);
        publish(rig, leaver, "q", 1);
        rig_send(rig, (Frame){METHOD_BASIC_CANCEL, leaver, .consumer_tag = "c"});
        settle(rig, leaver, METHOD_BASIC_NACK, (Settlement){1, .requeue = true});
        const ChannelId first = consume(rig, "q", 1);
        const ChannelId second = consume(rig, "q", 1);
        publish(rig, leaver, "q", 2);
        assert_int_equal(count_frames(rig, first, METHOD_BASIC_DELIVER), 1);
        assert_int_equal(count_frames(rig, second, METHOD_BASIC_DELIVER), 1);
        assert_int_equal(broker_queue_info(rig->broker, queue).declared_consumers, 2);
        rig_free(rig);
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

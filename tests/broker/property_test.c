/* What holds for any frames at all, and for the structures under the queues. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "broker/consistency.h"
#include "broker/rig.h"

enum {
    CHANNELS = 4,
};

static const char *const QUEUES[] = {"a", "b", "c"};

static Table random_arguments(Rig *rig, Dice *dice) {
    const TableEntry choices[] = {
        QUORUM,
        QUORUM,
        NUMBER("x-max-length", dice_roll(dice, 4)),
        NUMBER("x-message-ttl", 500 * (int64_t)dice_roll(dice, 4)),
        NUMBER("x-expires", 20000),
        NUMBER("x-consumer-timeout", 1500),
        NUMBER("x-max-priority", 3),
        WORD("x-overflow", dice_roll(dice, 2) ? "reject-publish" : "reject-publish-dlx"),
        WORD("x-dead-letter-exchange", "amq.fanout"),
        WORD("x-dead-letter-exchange", ""),
        WORD("x-dead-letter-strategy", "at-least-once"),
        WORD("x-delayed-retry-type", "all"),
        NUMBER("x-delayed-retry-min", 700),
        {"x-single-active-consumer", {VALUE_BOOL, .boolean = true}},
    };
    Table arguments = {0};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (dice_roll(dice, 4) == 0) {
            arguments = table_with(&rig->arena, arguments, choices[i].key, &choices[i].value);
        }
    }
    return arguments;
}

static void send_request(Rig *rig, Dice *dice, ChannelId channel) {
    static const Method METHODS[] = {
        METHOD_QUEUE_DECLARE, METHOD_QUEUE_DECLARE, METHOD_QUEUE_DECLARE, METHOD_QUEUE_BIND,
        METHOD_BASIC_CONSUME, METHOD_BASIC_CONSUME, METHOD_BASIC_CONSUME, METHOD_BASIC_CONSUME,
        METHOD_BASIC_GET,     METHOD_BASIC_GET,     METHOD_BASIC_QOS,     METHOD_BASIC_RECOVER,
        METHOD_QUEUE_PURGE,   METHOD_QUEUE_DELETE,  METHOD_CONFIRM_SELECT};
    const Method method = METHODS[dice_roll(dice, COUNT_OF(METHODS))];
    Request request = {.queue = QUEUES[dice_roll(dice, 3)],
                       .exchange = "amq.fanout",
                       .routing_key = "",
                       .durable = true,
                       .requeue = true};
    request.consumer_tag = QUEUES[dice_roll(dice, 3)];
    request.prefetch_count = dice_roll(dice, 3);
    request.global = request.no_ack = request.auto_delete = dice_roll(dice, 6) == 0;
    request.arguments = method == METHOD_QUEUE_DECLARE
                            ? random_arguments(rig, dice)
                            : TABLE(NUMBER("x-priority", dice_roll(dice, 2)));
    rig_request(rig, method == METHOD_QUEUE_DECLARE ? rig_connect(rig) : channel, method, request);
}

static void disturb(Rig *rig, Dice *dice, ChannelId channel) {
    const uint32_t choice = dice_roll(dice, 8);
    if (choice == 0) {
        broker_stop(rig->broker, dice_roll(dice, 2), rig->now_us);
        broker_start(rig->broker, rig->now_us);
    } else if (choice < 4) {
        broker_force_alarm(rig->broker, choice == 1, rig->now_us);
    } else {
        broker_lose_connection(rig->broker, broker_channel_info(rig->broker, channel).connection,
                               rig->now_us);
    }
    rig_collect(rig);
}

static void take_step(Rig *rig, Dice *dice, ChannelId *channels) {
    ChannelId *channel = &channels[dice_roll(dice, CHANNELS)];
    const ChannelInfo info = broker_channel_info(rig->broker, *channel);
    const uint32_t choice = dice_roll(dice, 100);
    if (!info.open) {
        rig_send(rig, (Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = *channel});
        *channel = broker_open_channel(rig->broker,
                                       info.connected ? info.connection
                                                      : broker_connect(rig->broker, rig->now_us),
                                       rig->now_us);
    } else if (choice < 35) {
        const char *queue = QUEUES[dice_roll(dice, 3)];
        publish_content(rig, *channel,
                        (Content){.routing_key = queue,
                                  .priority = (int16_t)dice_roll(dice, 8),
                                  .persistent = choice > 5});
    } else if (choice < 60) {
        send_request(rig, dice, *channel);
    } else if (choice < 85) {
        static const Method METHODS[] = {METHOD_BASIC_ACK, METHOD_BASIC_NACK, METHOD_BASIC_REJECT};
        settle(rig, *channel, METHODS[dice_roll(dice, 3)],
               (Settlement){info.unacked ? info.oldest.delivery_tag + (choice == 60) : 0,
                            !info.unacked, choice % 3 > 0});
    } else if (choice < 89) {
        rig_send(rig, (Frame){METHOD_BASIC_CANCEL, *channel, .consumer_tag = QUEUES[choice % 3]});
    } else if (choice < 97) {
        rig_wait(rig, choice == 89 ? 2 * MINUTE : 600 * MILLISECOND);
    } else {
        disturb(rig, dice, *channel);
    }
}

static void hash_copy(const Copy *copy, void *context) {
    uint64_t *hash = context;
    *hash = hash_mix(hash_mix(*hash, copy->message.id.index), copy->state + copy->delivery_tag);
}

/* With `copies`, the broker is replaced by a copy of itself after every step. */
static uint64_t play(uint64_t seed, bool copies) {
    BrokerConfig config = broker_defaults((Version)(seed % VERSION_COUNT), NULL);
    config.disk_latency_us = seed % 2 ? SECOND : 0;
    config.memory_limit = seed % 5 ? 0 : 12;
    Rig *rig = rig_with(config);
    Dice dice = {seed, 0};
    ChannelId channels[CHANNELS];
    for (size_t i = 0; i < CHANNELS; i++) {
        channels[i] = rig_connect(rig);
    }
    uint64_t hash = 0;
    for (int step = 0; step < 400; step++) {
        take_step(rig, &dice, channels);
        const char *broken = broker_inconsistency(rig->broker);
        if (broken) {
            fail_msg("after step %d of seed %llu, %s", step, (unsigned long long)seed, broken);
        }
        broker_each_copy(rig->broker, hash_copy, &hash);
        if (copies) {
            Broker *copy = broker_copy(rig->broker);
            broker_free(rig->broker);
            rig->broker = copy;
        }
    }
    hash = hash_mix(hash_mix(hash, rig->frames.count), rig->notices.count);
    rig_free(rig);
    return hash;
}

/* The rig checks the accounts after every step. */
TEST(any_frames_keep_the_accounts_and_a_copy_behaves_as_the_original) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        assert_int_equal(play(seed, false), play(seed, true));
    }
}

static void list_ready(Rig *rig, QueueId queue, uint32_t *ids, uint32_t count) {
    Copy *copies = arena_new(&rig->arena, count * sizeof *copies);
    assert_int_equal(broker_queue_copies(rig->broker, queue, COPY_READY, copies, count), count);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = copies[i].message.id.index;
    }
}

TEST(ready_copies_are_listed_in_the_order_they_go_out) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        Rig *rig = rig_new((Version)(seed % VERSION_COUNT));
        Dice dice = {seed, 0};
        const QueueId queue =
            declare(rig, "q", seed % 2 ? TABLE(QUORUM) : TABLE(NUMBER("x-max-priority", 5)));
        const ChannelId worker = consume(rig, "q", 20);
        for (int i = 0; i < 60; i++) {
            publish_content(
                rig, worker,
                (Content){.routing_key = "q", .priority = (int16_t)dice_roll(&dice, 9)});
        }
        rig_send(rig, (Frame){.method = METHOD_CHANNEL_CLOSE, .channel = worker});
        uint32_t listed[35];
        list_ready(rig, queue, listed, COUNT_OF(listed));
        rig->frames.count = 0;
        consume(rig, "q", 0);
        for (uint32_t i = 0; i < COUNT_OF(listed); i++) {
            assert_int_equal(rig->frames.items[i].delivery.message.id.index, listed[i]);
        }
        rig_free(rig);
    }
}

TEST(a_tag_that_is_never_settled_keeps_no_memory_for_later_ones) {
    Rig *rig = rig_new(VERSION_4_2);
    declare(rig, "q", (Table){0});
    const ChannelId worker = consume(rig, "q", 3);
    publish(rig, worker, "q", 2);
    size_t early_bytes = 0;
    for (uint64_t tag = 2; tag < 20000; tag++) {
        publish(rig, worker, "q", 1);
        settle(rig, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = tag});
        early_bytes = tag == 100 ? broker_size_bytes(rig->broker) : early_bytes;
    }
    assert_in_range(broker_size_bytes(rig->broker), 0, early_bytes + 200);
    settle(rig, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_int_equal(broker_channel_info(rig->broker, worker).unacked, 1);
    settle(rig, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 19999});
    assert_contains(last_frame(rig, worker, METHOD_CHANNEL_CLOSE)->reply.reply_text,
                    "unknown delivery tag 19999");
    rig_free(rig);
}

enum {
    SHARED_MESSAGES = 400
};

/* Message N has tag N; `queues` says which queue has it Unacked, by tag, or is NO_INDEX. */
static void assert_unacked_in_order(Rig *rig, QueueId queue, const uint32_t *queues,
                                    uint32_t last) {
    Copy copies[SHARED_MESSAGES];
    const uint32_t count =
        broker_queue_copies(rig->broker, queue, COPY_UNACKED, copies, SHARED_MESSAGES);
    uint32_t listed = 0;
    for (uint32_t tag = 1; tag <= last; tag++) {
        if (queues[tag] == queue.index) {
            assert_true(listed < count);
            assert_int_equal(copies[listed++].delivery_tag, tag);
        }
    }
    assert_int_equal(listed, count);
}

TEST(consumers_that_share_a_channel_keep_their_deliveries_apart) {
    Rig *rig = rig_new(VERSION_4_3);
    Dice dice = {.seed = 1};
    const ChannelId channel = rig_connect(rig);
    for (uint32_t i = 0; i < COUNT_OF(QUEUES); i++) {
        declare(rig, QUEUES[i], i > 0 ? TABLE(QUORUM) : (Table){0});
        rig_request(rig, channel, METHOD_BASIC_CONSUME,
                    (Request){.queue = QUEUES[i], .consumer_tag = QUEUES[i]});
    }
    uint32_t queues[1 + SHARED_MESSAGES];
    for (uint32_t last = 1; last <= SHARED_MESSAGES; last++) {
        queues[last] = dice_roll(&dice, COUNT_OF(QUEUES));
        publish(rig, channel, QUEUES[queues[last]], 1);
        for (int i = 0; i < 4; i++) {
            const uint32_t tag = 1 + dice_roll(&dice, last);
            if (queues[tag] != NO_INDEX) {
                settle(rig, channel, METHOD_BASIC_ACK, (Settlement){.delivery_tag = tag});
                queues[tag] = NO_INDEX;
            }
        }
        assert_unacked_in_order(rig, (QueueId){last % COUNT_OF(QUEUES)}, queues, last);
    }
    rig_free(rig);
}

/* Words are single letters here. */
static bool topic_matches(const char *pattern, const char *key) {
    if (*pattern == '#') {
        return topic_matches(pattern + 1, key) || (*key && topic_matches(pattern, key + 1));
    }
    return *pattern ? *key && (*pattern == '*' || *pattern == *key) &&
                          topic_matches(pattern + 1, key + 1)
                    : !*key;
}

/* Returns the letters with dots between them. */
static const char *random_key(Rig *rig, Dice *dice, const char *alphabet, char letters[8]) {
    const uint32_t length = dice_roll(dice, 6);
    char *key = arena_new(&rig->arena, 16);
    for (size_t i = 0; i < length; i++) {
        key[2 * i] = letters[i] = alphabet[dice_roll(dice, (uint32_t)strlen(alphabet))];
        key[2 * i + 1] = i + 1 < length ? '.' : '\0';
    }
    letters[length] = '\0';
    return key;
}

TEST(topic_routing_agrees_with_matching_each_pattern_alone) {
    enum {
        PATTERNS = 60
    };
    Rig *rig = rig_new(VERSION_4_3);
    Dice dice = {1, 0};
    char patterns[PATTERNS][8];
    for (uint32_t i = 0; i < PATTERNS; i++) {
        const char *name = arena_format(&rig->arena, "q%u", i);
        declare(rig, name, (Table){0});
        rig_request(rig, rig_connect(rig), METHOD_QUEUE_BIND,
                    (Request){.queue = name,
                              .exchange = "amq.topic",
                              .routing_key = random_key(rig, &dice, "ab*#", patterns[i])});
    }
    for (int trial = 0; trial < 300; trial++) {
        char letters[8];
        const Content content = {"amq.topic",
                                 .routing_key = random_key(rig, &dice, "abc", letters)};
        QueueId reached[PATTERNS];
        const uint32_t count = broker_route(rig->broker, &content, reached, PATTERNS);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < PATTERNS; i++) {
            expected += topic_matches(patterns[i], letters);
        }
        assert_int_equal(count, expected);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(topic_matches(patterns[reached[i].index], letters));
        }
    }
    rig_free(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frames_keep_the_accounts_and_a_copy_behaves_as_the_original),
        cmocka_unit_test(ready_copies_are_listed_in_the_order_they_go_out),
        cmocka_unit_test(consumers_that_share_a_channel_keep_their_deliveries_apart),
        cmocka_unit_test(a_tag_that_is_never_settled_keeps_no_memory_for_later_ones),
        cmocka_unit_test(topic_routing_agrees_with_matching_each_pattern_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

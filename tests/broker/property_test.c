/* What holds for any frames at all, and for the structures under the queues. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "broker/consistency.h"
#include "broker/fixture.h"
#include "broker/state.h"

enum {
    CHANNELS = 4,
};

static const char *const QUEUES[] = {"a", "b", "c"};

static Table random_arguments(BrokerFixture *fixture, Rng *rng) {
    const TableEntry choices[] = {
        QUORUM,
        QUORUM,
        NUMBER("x-max-length", rng_below(rng, 4)),
        NUMBER("x-message-ttl", 500 * (int64_t)rng_below(rng, 4)),
        NUMBER("x-expires", 20000),
        NUMBER("x-consumer-timeout", 1500),
        NUMBER("x-max-priority", 3),
        WORD("x-overflow", rng_below(rng, 2) ? "reject-publish" : "reject-publish-dlx"),
        WORD("x-dead-letter-exchange", "amq.fanout"),
        WORD("x-dead-letter-exchange", ""),
        WORD("x-dead-letter-strategy", "at-least-once"),
        WORD("x-delayed-retry-type", "all"),
        NUMBER("x-delayed-retry-min", 700),
        {"x-single-active-consumer", {VALUE_BOOL, .boolean = true}},
    };
    Table arguments = {0};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (rng_below(rng, 4) == 0) {
            arguments = table_with(&fixture->arena, arguments, choices[i].key, &choices[i].value);
        }
    }
    return arguments;
}

static void send_request(BrokerFixture *fixture, Rng *rng, ChannelId channel) {
    static const Method METHODS[] = {
        METHOD_QUEUE_DECLARE, METHOD_QUEUE_DECLARE, METHOD_QUEUE_DECLARE,  METHOD_QUEUE_BIND,
        METHOD_BASIC_CONSUME, METHOD_BASIC_CONSUME, METHOD_BASIC_CONSUME,  METHOD_BASIC_CONSUME,
        METHOD_BASIC_GET,     METHOD_BASIC_GET,     METHOD_BASIC_QOS,      METHOD_BASIC_RECOVER,
        METHOD_QUEUE_PURGE,   METHOD_QUEUE_DELETE,  METHOD_CONFIRM_SELECT, METHOD_QUEUE_UNBIND,
        METHOD_TX_SELECT};
    const Method method = METHODS[rng_below(rng, COUNT_OF(METHODS))];
    MethodArguments request = {.queue = QUEUES[rng_below(rng, 3)],
                               .exchange = "amq.fanout",
                               .routing_key = "",
                               .durable = true,
                               .requeue = true};
    request.consumer_tag = QUEUES[rng_below(rng, 3)];
    request.prefetch_count = rng_below(rng, 3);
    request.global = request.no_ack = request.auto_delete = rng_below(rng, 6) == 0;
    request.arguments = method == METHOD_QUEUE_DECLARE
                            ? random_arguments(fixture, rng)
                            : TABLE(NUMBER("x-priority", rng_below(rng, 2)));
    fixture_request(fixture, method == METHOD_QUEUE_DECLARE ? fixture_connect(fixture) : channel,
                    method, request);
}

static void disturb(BrokerFixture *fixture, Rng *rng, ChannelId channel) {
    const uint32_t choice = rng_below(rng, 8);
    if (choice == 0) {
        broker_stop(fixture->broker, rng_below(rng, 2), fixture->now_us);
        broker_start(fixture->broker, fixture->now_us);
    } else if (choice < 4) {
        broker_force_alarm(fixture->broker, choice == 1, fixture->now_us);
    } else {
        broker_lose_connection(fixture->broker,
                               broker_channel_info(fixture->broker, channel).connection,
                               fixture->now_us);
    }
    fixture_collect(fixture);
}

static void take_step(BrokerFixture *fixture, Rng *rng, ChannelId *channels) {
    ChannelId *channel = &channels[rng_below(rng, CHANNELS)];
    const ChannelInfo info = broker_channel_info(fixture->broker, *channel);
    const uint32_t choice = rng_below(rng, 100);
    if (!info.open) {
        fixture_send(fixture, (Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = *channel});
        *channel = broker_open_channel(
            fixture->broker,
            info.connected ? info.connection : broker_connect(fixture->broker, fixture->now_us),
            fixture->now_us);
    } else if (choice < 35) {
        const char *queue = QUEUES[rng_below(rng, 3)];
        publish_content(fixture, *channel,
                        (Content){.routing_key = queue,
                                  .priority = (int16_t)rng_below(rng, 8),
                                  .persistent = choice > 5});
    } else if (choice < 45 && fixture->broker->channels.items[channel->index].transactional) {
        fixture_request(fixture, *channel, choice < 43 ? METHOD_TX_COMMIT : METHOD_TX_ROLLBACK,
                        (MethodArguments){0});
    } else if (choice < 60) {
        send_request(fixture, rng, *channel);
    } else if (choice < 85) {
        static const Method METHODS[] = {METHOD_BASIC_ACK, METHOD_BASIC_NACK, METHOD_BASIC_REJECT};
        settle(fixture, *channel, METHODS[rng_below(rng, 3)],
               (Settlement){info.unacked ? info.oldest.delivery_tag + (choice == 60) : 0,
                            !info.unacked, choice % 3 > 0});
    } else if (choice < 89) {
        fixture_send(fixture,
                     (Frame){METHOD_BASIC_CANCEL, *channel, .consumer_tag = QUEUES[choice % 3]});
    } else if (choice < 97) {
        fixture_wait(fixture, choice == 89 ? 2 * MINUTE : 600 * MILLISECOND);
    } else {
        disturb(fixture, rng, *channel);
    }
}

static void hash_copy(const MessageCopy *copy, void *context) {
    uint64_t *hash = context;
    *hash = hash_mix(hash_mix(*hash, copy->message.id.index), copy->state + copy->delivery_tag);
}

typedef enum {
    AFTER_STEP_NOTHING,
    AFTER_STEP_COPY, /* the broker is replaced by a copy of itself */
    AFTER_STEP_COMPACT,
} AfterStep;

/* The ids of closed channels are used again after this, so the test must not keep one. */
static void compact(BrokerFixture *fixture, ChannelId *channels) {
    for (size_t i = 0; i < CHANNELS; i++) {
        if (!broker_channel_info(fixture->broker, channels[i]).open) {
            fixture_send(fixture,
                         (Frame){.method = METHOD_CHANNEL_CLOSE_OK, .channel = channels[i]});
            channels[i] = fixture_connect(fixture);
        }
    }
    broker_compact(fixture->broker);
    fixture_collect(fixture);
}

static uint64_t play(uint64_t seed, AfterStep after_step) {
    BrokerConfig config = broker_defaults((Version)(seed % VERSION_COUNT), NULL);
    config.disk_latency_us = seed % 2 ? SECOND : 0;
    config.memory_limit = seed % 5 ? 0 : 12;
    BrokerFixture *fixture = fixture_with_config(config);
    Rng rng = {seed, 0};
    ChannelId channels[CHANNELS];
    for (size_t i = 0; i < CHANNELS; i++) {
        channels[i] = fixture_connect(fixture);
    }
    uint64_t hash = 0;
    for (int step = 0; step < 400; step++) {
        take_step(fixture, &rng, channels);
        const char *broken = broker_inconsistency(fixture->broker);
        if (broken) {
            fail_msg("after step %d of seed %llu, %s", step, (unsigned long long)seed, broken);
        }
        broker_each_copy(fixture->broker, hash_copy, &hash);
        if (after_step == AFTER_STEP_COMPACT) {
            compact(fixture, channels);
        } else if (after_step == AFTER_STEP_COPY) {
            Broker *copy = broker_copy(fixture->broker);
            broker_free(fixture->broker);
            fixture->broker = copy;
        }
    }
    hash = hash_mix(hash_mix(hash, fixture->frames.count), fixture->notices.count);
    fixture_free(fixture);
    return hash;
}

/* The fixture checks the accounts after every step. */
TEST(any_frames_keep_the_accounts_and_a_copy_behaves_as_the_original) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        assert_int_equal(play(seed, AFTER_STEP_NOTHING), play(seed, AFTER_STEP_COPY));
    }
}

TEST(compacting_after_any_step_keeps_the_accounts) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        play(seed, AFTER_STEP_COMPACT);
    }
}

static void list_ready(BrokerFixture *fixture, QueueId queue, uint32_t *ids, uint32_t count) {
    MessageCopy *copies = arena_new(&fixture->arena, count * sizeof *copies);
    assert_int_equal(broker_queue_copies(fixture->broker, queue, COPY_READY, copies, count), count);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = copies[i].message.id.index;
    }
}

TEST(ready_copies_are_listed_in_the_order_they_go_out) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        BrokerFixture *fixture = fixture_new((Version)(seed % VERSION_COUNT));
        Rng rng = {seed, 0};
        const QueueId queue =
            declare(fixture, "q", seed % 2 ? TABLE(QUORUM) : TABLE(NUMBER("x-max-priority", 5)));
        const ChannelId worker = consume(fixture, "q", 20);
        for (int i = 0; i < 60; i++) {
            publish_content(fixture, worker,
                            (Content){.routing_key = "q", .priority = (int16_t)rng_below(&rng, 9)});
        }
        fixture_send(fixture, (Frame){.method = METHOD_CHANNEL_CLOSE, .channel = worker});
        uint32_t listed[35];
        list_ready(fixture, queue, listed, COUNT_OF(listed));
        fixture->frames.count = 0;
        consume(fixture, "q", 0);
        for (uint32_t i = 0; i < COUNT_OF(listed); i++) {
            assert_int_equal(fixture->frames.items[i].delivery.message.id.index, listed[i]);
        }
        fixture_free(fixture);
    }
}

TEST(a_tag_that_is_never_settled_keeps_no_memory_for_later_ones) {
    BrokerFixture *fixture = fixture_new(VERSION_4_2);
    declare(fixture, "q", (Table){0});
    const ChannelId worker = consume(fixture, "q", 3);
    publish(fixture, worker, "q", 2);
    size_t early_bytes = 0;
    for (uint64_t tag = 2; tag < 20000; tag++) {
        publish(fixture, worker, "q", 1);
        settle(fixture, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = tag});
        early_bytes = tag == 100 ? broker_size_bytes(fixture->broker) : early_bytes;
    }
    assert_in_range(broker_size_bytes(fixture->broker), 0, early_bytes + 200);
    settle(fixture, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 1});
    assert_int_equal(broker_channel_info(fixture->broker, worker).unacked, 1);
    settle(fixture, worker, METHOD_BASIC_ACK, (Settlement){.delivery_tag = 19999});
    assert_contains(last_frame(fixture, worker, METHOD_CHANNEL_CLOSE)->reply.reply_text,
                    "unknown delivery tag 19999");
    fixture_free(fixture);
}

enum {
    SHARED_MESSAGES = 400
};

/* Message N has tag N; `queues` says which queue has it Unacked, by tag, or is NO_INDEX. */
static void assert_unacked_in_order(BrokerFixture *fixture, QueueId queue, const uint32_t *queues,
                                    uint32_t last) {
    MessageCopy copies[SHARED_MESSAGES];
    const uint32_t count =
        broker_queue_copies(fixture->broker, queue, COPY_UNACKED, copies, SHARED_MESSAGES);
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
    BrokerFixture *fixture = fixture_new(VERSION_4_3);
    Rng rng = {.seed = 1};
    const ChannelId channel = fixture_connect(fixture);
    for (uint32_t i = 0; i < COUNT_OF(QUEUES); i++) {
        declare(fixture, QUEUES[i], i > 0 ? TABLE(QUORUM) : (Table){0});
        fixture_request(fixture, channel, METHOD_BASIC_CONSUME,
                        (MethodArguments){.queue = QUEUES[i], .consumer_tag = QUEUES[i]});
    }
    uint32_t queues[1 + SHARED_MESSAGES];
    for (uint32_t last = 1; last <= SHARED_MESSAGES; last++) {
        queues[last] = rng_below(&rng, COUNT_OF(QUEUES));
        publish(fixture, channel, QUEUES[queues[last]], 1);
        for (int i = 0; i < 4; i++) {
            const uint32_t tag = 1 + rng_below(&rng, last);
            if (queues[tag] != NO_INDEX) {
                settle(fixture, channel, METHOD_BASIC_ACK, (Settlement){.delivery_tag = tag});
                queues[tag] = NO_INDEX;
            }
        }
        assert_unacked_in_order(fixture, (QueueId){last % COUNT_OF(QUEUES)}, queues, last);
    }
    fixture_free(fixture);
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
static const char *random_key(BrokerFixture *fixture, Rng *rng, const char *alphabet,
                              char letters[8]) {
    const uint32_t length = rng_below(rng, 6);
    char *key = arena_new(&fixture->arena, 16);
    for (size_t i = 0; i < length; i++) {
        key[2 * i] = letters[i] = alphabet[rng_below(rng, (uint32_t)strlen(alphabet))];
        key[2 * i + 1] = i + 1 < length ? '.' : '\0';
    }
    letters[length] = '\0';
    return key;
}

TEST(topic_routing_agrees_with_matching_each_pattern_alone) {
    enum {
        PATTERNS = 60
    };
    BrokerFixture *fixture = fixture_new(VERSION_4_3);
    Rng rng = {1, 0};
    char patterns[PATTERNS][8];
    for (uint32_t i = 0; i < PATTERNS; i++) {
        const char *name = arena_format(&fixture->arena, "q%u", i);
        declare(fixture, name, (Table){0});
        fixture_request(
            fixture, fixture_connect(fixture), METHOD_QUEUE_BIND,
            (MethodArguments){.queue = name,
                              .exchange = "amq.topic",
                              .routing_key = random_key(fixture, &rng, "ab*#", patterns[i])});
    }
    for (int trial = 0; trial < 300; trial++) {
        char letters[8];
        const Content content = {"amq.topic",
                                 .routing_key = random_key(fixture, &rng, "abc", letters)};
        QueueId reached[PATTERNS];
        const uint32_t count = broker_route(fixture->broker, &content, reached, PATTERNS);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < PATTERNS; i++) {
            expected += topic_matches(patterns[i], letters);
        }
        assert_int_equal(count, expected);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(topic_matches(patterns[reached[i].index], letters));
        }
    }
    fixture_free(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_frames_keep_the_accounts_and_a_copy_behaves_as_the_original),
        cmocka_unit_test(compacting_after_any_step_keeps_the_accounts),
        cmocka_unit_test(ready_copies_are_listed_in_the_order_they_go_out),
        cmocka_unit_test(consumers_that_share_a_channel_keep_their_deliveries_apart),
        cmocka_unit_test(a_tag_that_is_never_settled_keeps_no_memory_for_later_ones),
        cmocka_unit_test(topic_routing_agrees_with_matching_each_pattern_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

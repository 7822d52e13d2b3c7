/* A broker for a test to talk to. After every call it checks that the notices account for every
 * copy that the broker holds. */
#pragma once

#include "broker/inspect.h"
#include "testing.h"

typedef struct {
    Broker *broker;
    ContentStore *contents;
    Arena arena;
    Micros now_us;
    ARRAY(Frame) frames; /* all that the broker has sent */
    ARRAY(Notice) notices;
    int64_t copies[COPY_UNREAD]; /* by state, as the notices have it */
    uint32_t published;
    uint32_t publishes_ended;
} BrokerFixture;

/* `config.contents` is ignored. The caller owns the fixture. */
BrokerFixture *fixture_with_config(BrokerConfig config);
BrokerFixture *fixture_new(Version version);
void fixture_free(BrokerFixture *fixture);

/* A connection with one channel. */
ChannelId fixture_connect(BrokerFixture *fixture);
void fixture_send(BrokerFixture *fixture, Frame frame);
void fixture_request(BrokerFixture *fixture, ChannelId channel, Method method,
                     MethodArguments request);
void fixture_wait(BrokerFixture *fixture, Micros time_us);

/* Reads and empties the output. Call it after a test has called the broker directly. */
void fixture_collect(BrokerFixture *fixture);

#define TABLE(...)                                                                                 \
    ((Table){(const TableEntry[]){__VA_ARGS__},                                                    \
             sizeof((const TableEntry[]){__VA_ARGS__}) / sizeof(TableEntry)})
#define NUMBER(key, number) ((TableEntry){key, value_integer(number)})
#define WORD(key, word) ((TableEntry){key, value_string(word)})
#define QUORUM WORD("x-queue-type", "quorum")
#define DEAD_LETTERS_TO(queue)                                                                     \
    WORD("x-dead-letter-exchange", ""), WORD("x-dead-letter-routing-key", queue)

QueueId declare(BrokerFixture *fixture, const char *name, Table arguments);

/* Messages are numbered from 1. */
void publish_content(BrokerFixture *fixture, ChannelId channel, Content content);
void publish(BrokerFixture *fixture, ChannelId channel, const char *queue, uint32_t count);

/* A new channel with one consumer, whose tag is "c". */
ChannelId consume(BrokerFixture *fixture, const char *queue, uint32_t prefetch);
void settle(BrokerFixture *fixture, ChannelId channel, Method method, Settlement settlement);

/* How many such frames the channel has been sent, and the last. */
uint32_t count_frames(const BrokerFixture *fixture, ChannelId channel, Method method);
const Frame *last_frame(const BrokerFixture *fixture, ChannelId channel, Method method);
uint32_t count_notices(const BrokerFixture *fixture, NoticeKind kind, MoveReason reason);

/* The numbers of the first copies in that state: "1 2 3". The fixture owns the text. */
const char *copies_in(BrokerFixture *fixture, QueueId queue, CopyState state);

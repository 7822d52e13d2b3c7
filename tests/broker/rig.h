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
} Rig;

/* `config.contents` is ignored. The caller owns the rig. */
Rig *rig_with(BrokerConfig config);
Rig *rig_new(Version version);
void rig_free(Rig *rig);

/* A connection with one channel. */
ChannelId rig_connect(Rig *rig);
void rig_send(Rig *rig, Frame frame);
void rig_request(Rig *rig, ChannelId channel, Method method, Request request);
void rig_wait(Rig *rig, Micros time_us);

/* Takes in the outbox, after a test has called the broker itself. */
void rig_collect(Rig *rig);

#define TABLE(...)                                                                                 \
    ((Table){(const TableEntry[]){__VA_ARGS__},                                                    \
             sizeof((const TableEntry[]){__VA_ARGS__}) / sizeof(TableEntry)})
#define NUMBER(key, number) ((TableEntry){key, value_integer(number)})
#define WORD(key, word) ((TableEntry){key, value_string(word)})
#define QUORUM WORD("x-queue-type", "quorum")
#define DEAD_LETTERS_TO(queue)                                                                     \
    WORD("x-dead-letter-exchange", ""), WORD("x-dead-letter-routing-key", queue)

QueueId declare(Rig *rig, const char *name, Table arguments);

/* Messages are numbered from 1. */
void publish_content(Rig *rig, ChannelId channel, Content content);
void publish(Rig *rig, ChannelId channel, const char *queue, uint32_t count);

/* A new channel with one consumer, whose tag is "c". */
ChannelId consume(Rig *rig, const char *queue, uint32_t prefetch);
void settle(Rig *rig, ChannelId channel, Method method, Settlement settlement);

/* How many such frames the channel has been sent, and the last. */
uint32_t count_frames(const Rig *rig, ChannelId channel, Method method);
const Frame *last_frame(const Rig *rig, ChannelId channel, Method method);
uint32_t count_notices(const Rig *rig, NoticeKind kind, Reason reason);

/* The numbers of the first copies in that state: "1 2 3". Valid as long as the rig. */
const char *copies_in(Rig *rig, QueueId queue, CopyState state);

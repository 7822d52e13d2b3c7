/* Reading the broker's state without changing it. The cost of filling a list depends on the list's
 * `limit`, and not on the length of the queue. */
#pragma once

#include "broker/broker.h"
#include "broker/routing/router.h"

bool broker_running(const Broker *broker);
bool broker_alarm_on(const Broker *broker);

/* Its exchanges and bindings. */
const Router *broker_router(const Broker *broker);

/* Queues that dead-letter to each other with no delay can multiply one message without end in one
 * step. After this many dead letters the broker drops all further ones, and its caller must stop
 * the run and tell the user. */
enum {
    MAX_CHAINED_DEATHS = 50000
};

bool broker_hit_dead_letter_limit(const Broker *broker);

/* Copies in all queues, and publishes that wait on blocked connections or in transactions. */
uint64_t broker_messages_held(const Broker *broker);

/* Queues are numbered in the order of their first declaration. A name always keeps its id, even if
 * the queue is deleted and declared again. */
uint32_t broker_queue_count(const Broker *broker);
QueueId broker_find_queue(const Broker *broker, const char *name);

typedef struct {
    const char *name;
    QueueType type;
    bool exists;
    bool durable;
    uint32_t ready;
    uint32_t unacked;
    uint32_t delayed;
    uint32_t total;
    uint32_t consumers;          /* live subscriptions */
    uint32_t declared_consumers; /* as queue.declare-ok counts them */
    Micros expires_us;           /* when the unused queue will be deleted, or NEVER */
} QueueInfo;

QueueInfo broker_queue_info(const Broker *broker, QueueId queue);

typedef enum {
    SOURCE_DEFAULT,
    SOURCE_CONFIG,
    SOURCE_ARGUMENT,
    SOURCE_POLICY,
} SettingSource;

/* A setting that is in force on a queue, under its policy key, such as "delivery-limit". */
typedef struct {
    const char *key;
    Value value;
    SettingSource source;
    const char *policy; /* its name, for SOURCE_POLICY */
} QueueSetting;

uint32_t broker_queue_settings(const Broker *broker, QueueId queue, QueueSetting *out,
                               uint32_t limit);

/* Finds one setting by its key. Returns false if it is not in force. */
bool broker_find_setting(const Broker *broker, QueueId queue, const char *key, QueueSetting *found);

/* Whether the model supports a key, given as a queue argument ("x-message-ttl") or in a policy
 * ("message-ttl"). This lets the reader warn about each key that is ignored. */
typedef enum {
    KEY_MODELLED,
    KEY_NO_EFFECT,    /* RabbitMQ does nothing with it on this version and queue type */
    KEY_NOT_MODELLED, /* unknown, or out of scope */
} KeySupport;

KeySupport queue_key_support(Version version, QueueType type, const char *key,
                             SettingSource source);

typedef struct {
    Message message;
    CopyState state;
    bool redelivered;
    QueueId queue;
    ChannelId channel; /* when unacked or unread */
    uint64_t delivery_tag;
    Micros since_us; /* when it was delivered or delayed, or when its TTL began */
    Micros due_us;   /* when it expires or its delay ends; otherwise NEVER */
} MessageCopy;

/* Lists the first copies in that state, and returns how many it wrote. Ready ones are in the order
 * of delivery. Unacked ones are oldest first, which needs a look at every consumer that has one. */
uint32_t broker_queue_copies(const Broker *broker, QueueId queue, CopyState state, MessageCopy *out,
                             uint32_t limit);

/* The channel that has had unacked messages of the queue for the longest time; or none. */
ChannelId broker_longest_holder(const Broker *broker, QueueId queue);

typedef struct {
    ConnectionId connection;
    bool connected; /* the broker still has that connection */
    bool open;
    bool blocked; /* its connection, by the memory alarm */
    uint32_t unacked;
    uint32_t global_prefetch; /* 0 for none */
    MessageCopy oldest;       /* if anything is unacked */
    Micros overdue_us;        /* when `oldest` passes its consumer timeout, or NEVER */
    Micros timeout_us;        /* when the broker will act on that, or NEVER */
} ChannelInfo;

/* If `channel` is none, the result is that of a channel that is not open. */
ChannelInfo broker_channel_info(const Broker *broker, ChannelId channel);

/* Whether the tag is outstanding, though its delivery has timed out or its queue is deleted. */
bool broker_tag_is_orphaned(const Broker *broker, ChannelId channel, uint64_t delivery_tag);

/* The prefetch that a quorum queue gives to a subscription that sets none. */
enum {
    QUORUM_PREFETCH = 2000
};

typedef struct {
    const char *consumer_tag;
    QueueId queue;
    uint32_t prefetch; /* the one in force; 0 for no limit */
    uint32_t unacked;
    int32_t priority;
    bool no_ack;
    bool waiting;   /* behind a single active consumer */
    bool suspended; /* by a consumer timeout */
} SubscriptionInfo;

/* If `channel` is none, there are no subscriptions. */
uint32_t broker_channel_subscriptions(const Broker *broker, ChannelId channel,
                                      SubscriptionInfo *out, uint32_t limit);

/* The queues that a message with this content would reach now. */
uint32_t broker_route(const Broker *broker, const Content *content, QueueId *out, uint32_t limit);

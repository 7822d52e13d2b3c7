/* The broker's state. Only the broker's own files use it. Objects refer to each other by index. */
#pragma once

#include "base/containers/timer_queue.h"
#include "base/invariant.h"
#include "broker/channel/delivery_tags.h"
#include "broker/consumer/service_queue.h"
#include "broker/queue/effective_settings.h"
#include "broker/routing/router.h"
#include "broker/storage/backlog.h"
#include "broker/version_traits.h"

/* Timers that are due together fire in this order, and then in the order of their subjects. */
typedef enum {
    TIMER_DISK,              /* has no subject */
    TIMER_QUEUE_HEAD,        /* of a queue */
    TIMER_HELD_DEAD_LETTERS, /* of a queue */
    TIMER_CONSUMER_DEADLINE, /* of a consumer */
    TIMER_CHANNEL_TICK,      /* of a channel */
    TIMER_QUEUE_UNUSED,      /* of a queue */
} BrokerTimerKind;

/* The timer is in `Broker.timers` while it is set. Its time is also here, for its owner to read. */
typedef struct {
    Timer id;
    Micros due_us;
} BrokerTimer;

static inline BrokerTimer broker_timer_new(BrokerTimerKind kind, uint32_t subject) {
    return (BrokerTimer){timer_for(kind, subject), NEVER};
}

typedef enum {
    CONSUMER_ACTIVE,
    CONSUMER_YIELDING,  /* a quorum queue's single active consumer that is to be replaced */
    CONSUMER_WAITING,   /* to become a quorum queue's single active consumer */
    CONSUMER_CANCELLED, /* but it still holds messages; a basic.get begins so */
    CONSUMER_GONE,      /* kept only while a tag or the service queue refers to it */
    CONSUMER_STATUS_COUNT,
} ConsumerStatus;

typedef enum {
    POSITION_NONE,
    POSITION_IN_SERVICE_QUEUE,
    POSITION_BLOCKED, /* a classic queue found it full; it is in its channel's `blocked` */
} ConsumerPosition;

/* A subscription, or one basic.get. */
typedef struct {
    const char *tag; /* NULL for a get */
    int64_t credit;  /* how many more deliveries it may be sent */
    Micros timeout_us;
    BrokerTimer deadline;
    ARRAY(uint32_t) runs; /* the first tag of each later run of its tags on the channel */
    uint32_t age;         /* the order of subscribing; for a get, its delivery tag */
    ChannelId channel;
    QueueId queue;
    ConsumerStatus status;
    ConsumerPosition position;
    uint32_t prefetch; /* 0 for no limit */
    int32_t priority;
    uint32_t oldest_tag; /* none of its unacked messages has an earlier tag */
    uint32_t held;       /* how many of its outstanding tags still have a message */
    uint32_t orphaned;   /* how many have lost their message */
    uint32_t timed_out;  /* tags that it must settle before it is sent anything more */
    IndexListLink position_link;
    IndexListLink queue_link;
    IndexListLink channel_link;
    IndexListLink holders_link;
    bool no_ack;
    bool served; /* it has been sent a message */
} BrokerConsumer;

/* A copy of a message that has been taken from its place, and has not yet been put in another. */
typedef struct {
    QueueEntry entry;
    uint64_t delivery_tag;
    ChannelId channel;
    CopyState from;
} RemovedCopy;

/* An at-least-once dead letter that no target queue has accepted yet. */
typedef struct {
    QueueEntry entry;
    Micros since_us;
    MoveReason reason;
} HeldDeadLetter;

/* The content of a queue's latest dead letter, before and after `x-death` was updated. The next
 * dead letter usually has the same content, so its headers need not be built again. */
typedef struct {
    ContentId before; /* none until the queue has had a dead letter */
    ContentId after;
    DeathReason reason;
    bool was_dead_lettered;
    int64_t time_s;
} DeathCache;

typedef struct QueueOperations QueueOperations;

typedef struct {
    const char *name;
    const QueueOperations *operations;
    QueueId id;
    QueueType type;
    uint64_t age; /* its place in the order of creation */
    Table arguments;
    EffectiveSettings settings;
    ConnectionId owner; /* of an exclusive queue */
    bool exists;
    bool durable;
    bool auto_delete;
    bool had_consumers;

    Backlog backlog;
    EntryHeap delayed; /* ranked by when they are due */
    RING(HeldDeadLetter) held_dead_letters;
    DeathCache last_death;
    uint32_t unacked;
    uint32_t turns;        /* counts every delivery that became Unacked */
    int64_t waiting_bytes; /* without the unacked; counted only under a limit in bytes */
    uint32_t arrivals;
    uint32_t first_unsent;            /* a classic queue treats earlier sequences as delivered */
    uint32_t dead_letters_since_trim; /* see trim_in_reverse */

    IndexList consumers;
    IndexList holders; /* consumers with an unacked message, longest holder first */
    uint32_t by_status[CONSUMER_STATUS_COUNT];
    ServiceQueue service_queue;
    uint32_t only_consumer; /* the single active or exclusive one, or NO_INDEX */
    Heap waiting_consumers; /* of a quorum queue; it may still list some that have left */

    /* A quorum queue's `reject-publish`. */
    uint64_t times_over_limit;
    bool refusing;

    Micros started_us;
    BrokerTimer head_timer;
    BrokerTimer dead_letter_timer;
    BrokerTimer unused_timer;
} Queue;

/* A quorum queue with `reject-publish` that a channel has published to. */
typedef struct {
    QueueId queue;
    uint64_t times_over_limit; /* the queue's count before the channel's first publish */
} Enqueuer;

typedef enum {
    SETTLE_ACK,
    SETTLE_REQUEUE,
    SETTLE_DISCARD,
} SettleAction;

/* A publish is routed at once, though its queues get it only at the commit. */
typedef struct {
    Publish publish;
    DeliveryHistory history;
    uint32_t target_count; /* its queues are the next ones in `Transaction.targets` */
} TransactionPublish;

typedef struct {
    QueueId queue;
    uint64_t age; /* tells it from a later queue in the same slot */
} TransactionTarget;

typedef struct {
    uint32_t delivery_tag;
    SettleAction action;
    MoveReason reason;
} TransactionSettlement;

/* What a channel has sent since its last commit or rollback. */
typedef struct {
    ARRAY(TransactionPublish) publishes;
    ARRAY(TransactionTarget) targets;
    ARRAY(TransactionSettlement) settlements;
    HashIndex settlements_by_tag;
} Transaction;

typedef enum {
    CHANNEL_OPEN,
    CHANNEL_CLOSING, /* the broker has sent its close, and waits for the close-ok */
    CHANNEL_CLOSED,
} ChannelState;

typedef struct {
    ChannelId id;
    ConnectionId connection;
    ChannelState state;
    MoveReason closed_for;
    uint32_t number; /* on its connection, from 1 */
    uint32_t last_delivery_tag;
    uint32_t last_consumer; /* the consumer that got the latest outstanding tag */
    DeliveryTags tags;
    IndexList subscriptions;
    HashIndex consumers_by_tag; /* it may point to slots that were freed or used again */
    IndexList gets;
    IndexList blocked;
    uint32_t prefetch; /* applies to the consumers that subscribe from now on */

    /* Global prefetch. */
    uint32_t global_prefetch_limit; /* 0 for none */
    int64_t global_prefetch_used;
    QueueIds throttled; /* the queues that the limit has stopped */

    QueueIds watching_queues; /* the classic queues that still watch it after a cancel */

    bool connection_ended; /* its connection has ended, and the channel ends next */
    bool reads_directly;   /* it is open and not transactional; one test serves for both */
    bool gets_replies;     /* it began with channel.open, as a real client's does */
    bool transactional;
    bool confirming;
    uint32_t confirms_pending;
    uint64_t last_publish;
    ARRAY(Enqueuer) enqueuers;
    uint64_t first_quorum_queue_age; /* of the first quorum queue that it consumed from, or 0 */
    const char *last_declared;       /* the queue that an empty name stands for, or NULL */

    Micros active_us;
    Micros ticking_since_us;
    BrokerTimer tick;

    const char *reply_queue; /* the latest one that it made for direct reply-to, or NULL */
    Transaction transaction;
} Channel;

typedef struct {
    bool open;
    bool blocked;
    bool owns_queues;
    uint32_t channels_opened;
    ARRAY(ChannelId) channels; /* those that have not closed */
    ChannelId control_channel; /* the channel that its connection.* frames name */
    RING(Frame) unread;
} Connection;

typedef enum {
    DEFERRED_DEAD_LETTER,
    DEFERRED_AUTO_ACK,
} DeferredActionKind;

/* A message from one of RabbitMQ's Erlang processes to another, which handles it after the sender
 * has finished its own step. All of them are run before the call to the broker returns. */
typedef struct {
    DeferredActionKind kind;
    uint32_t subject; /* the queue that dead-letters the message, or the consumer */
    uint32_t count;   /* of the auto-acks */
    MoveReason reason;
    RemovedCopy removed;
} DeferredAction;

typedef struct {
    Micros due_us;
    ChannelId channel;
    uint64_t number; /* 0 for a tx.commit-ok */
} PendingConfirm;

/* A message that is on its way to the disk. */
typedef struct {
    Micros done_us;
    QueueId queue;
    uint32_t sequence;
} DiskWrite;

/* Where messages with one content go. */
typedef struct {
    uint32_t content_plus_one; /* 0 marks an empty slot of the cache */
    uint32_t first;            /* in `RouteCache.targets` */
    uint32_t count;
    bool publishable;        /* a client may send it as it is */
    bool ordinary;           /* it is publishable, and is no direct reply */
    bool may_cycle;          /* as a dead letter, it forms a cycle with one of its targets */
    DeliveryHistory history; /* for a message that a client publishes */
} Route;

/* The routes of recent contents. Any change to the topology empties the cache. */
typedef struct {
    ARRAY(Route) routes; /* by the content's id, modulo the size of the cache */
    QueueIds targets;
} RouteCache;

typedef enum {
    ORDER_BY_TAG,     /* as text; a get's tag is the digits of its delivery tag */
    ORDER_BY_AGE,     /* subscriptions oldest first, then gets by tag */
    ORDER_AS_SETTLED, /* gets oldest first, then subscriptions by tag */
} ConsumerOrder;

/* An item of a temporary list of consumers. The pointers are valid only within one step. */
typedef struct {
    Queue *queue;
    BrokerConsumer *consumer;
    ConsumerOrder order; /* set by the sort, because array_sort passes no context */
    uint32_t position;   /* breaks ties */
    bool leads;          /* its queue goes before the others of its type */
} SortedConsumer;

typedef ARRAY(SortedConsumer) SortedConsumers;

struct Broker {
    BrokerConfig config;
    const VersionTraits *traits;
    Micros now_us;
    bool running;
    bool crashed;   /* it is stopped, and had no time to close its channels */
    Method reading; /* the method that an error is about; publishes and acks set it as they fail */
    BrokerOutput output;
    TimerQueue timers;

    ARRAY(Connection) connections;
    ARRAY(Channel) channels;
    ARRAY(Queue) queues;
    HashIndex queues_by_name;
    Router router;
    RouteCache routes;
    POOL(BrokerConsumer) consumers;
    uint32_t subscriptions; /* counts every subscription that was ever made */
    uint64_t queues_made;
    uint64_t names_made;

    RING(DeferredAction) deferred_actions;
    bool hit_dead_letter_limit;
    RING(PendingConfirm) confirms;
    BrokerTimer confirm_timer;
    RING(DiskWrite) writes;

    uint64_t copies; /* in all queues */
    uint64_t unread_publishes;
    uint64_t uncommitted_publishes;
    bool alarm_forced;
    bool alarm_on;
    RING(ConnectionId) blocked;

    /* Slots that broker_compact has found to be unused. */
    ARRAY(ConnectionId) free_connections;
    ARRAY(ChannelId) free_channels;
    QueueIds free_queues;

    /* Scratch arrays, which are empty between steps. */
    SortedConsumers settling;
    ARRAY(Unacked) settled;
    ARRAY(Unacked) batch;
    SortedConsumers pending_deliveries;
    ARRAY(QueueEntry) pending_entries;
};

static inline Queue *queue_at(const Broker *broker, QueueId id) {
    return &broker->queues.items[id.index];
}

static inline Channel *channel_at(const Broker *broker, ChannelId id) {
    return &broker->channels.items[id.index];
}

static inline Connection *connection_at(const Broker *broker, ConnectionId id) {
    return &broker->connections.items[id.index];
}

static inline BrokerConsumer *consumer_at(const Broker *broker, uint32_t index) {
    return pool_at(&broker->consumers, index);
}

static inline BrokerConsumer *consumer_or_null(const Broker *broker, uint32_t index) {
    return index == NO_INDEX ? NULL : consumer_at(broker, index);
}

static inline uint32_t consumer_index(const Broker *broker, const BrokerConsumer *consumer) {
    return (uint32_t)(consumer - broker->consumers.slots.items);
}

/* A time of NEVER cancels the timer. */
static inline void broker_timer_set(Broker *broker, BrokerTimer *timer, Micros due_us) {
    if (due_us != timer->due_us) {
        if (timer->due_us != NEVER) {
            timers_cancel(&broker->timers, timer->id);
        }
        timer->due_us = due_us;
        timers_add(&broker->timers, timer->id, due_us,
                   (uint64_t)timer->id.kind << 32 | timer->id.subject);
    }
}

/* Loops over a list of consumers. The body may remove the current one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define CONSUMERS_EACH(consumer, broker, list, member)                                             \
    for (BrokerConsumer *consumer = consumer_or_null(broker, index_list_first(list)),              \
                        *consumer##_next = NULL;                                                   \
         consumer &&                                                                               \
         (consumer##_next = consumer_or_null(broker, index_list_next(list, consumer->member)),     \
         true);                                                                                    \
         consumer = consumer##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

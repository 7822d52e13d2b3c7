/* What classic and quorum queues have in common, and the interface behind which they differ. */
#pragma once

#include "broker/state.h"

typedef enum {
    SETTLE_ACK,
    SETTLE_REQUEUE,
    SETTLE_DISCARD,
} SettleAction;

/* Deliveries to one consumer that one frame settles, oldest first. */
typedef struct {
    BrokerConsumer *consumer;
    SLICE(Unacked) deliveries; /* each is valid until the channel is next sent one */
    SettleAction action;
    MoveReason reason;
} SettleBatch;

struct QueueOperations {
    /* These two may close the channel instead. */
    void (*subscribe)(Broker *broker, Queue *queue, Channel *channel,
                      const MethodArguments *request);
    void (*get)(Broker *broker, Queue *queue, Channel *channel, bool no_ack);

    void (*cancel)(Broker *broker, Queue *queue, BrokerConsumer *consumer);

    /* A channel has died: takes back what this consumer of it held. When all of them are gone,
     * `resume` follows. */
    void (*requeue_unacked)(Broker *broker, Queue *queue, BrokerConsumer *consumer,
                            MoveReason reason);
    void (*resume)(Broker *broker, Queue *queue);

    /* Time has passed, or the backlog was changed from outside. */
    void (*refresh)(Broker *broker, Queue *queue);
};

extern const QueueOperations CLASSIC_QUEUE_OPERATIONS;
extern const QueueOperations QUORUM_QUEUE_OPERATIONS;

/* What every message goes through is called by name, so that it can be inlined. Each type has its
 * own half of these, and of queue_receive. `publisher` is NULL for a dead letter. */
bool queue_accepts(const Broker *broker, Queue *queue, Channel *publisher, ContentId content);
void queue_settle(Broker *broker, Queue *queue, const SettleBatch *batch);

/* classic.c */
bool classic_accepts(const Broker *broker, const Queue *queue, ContentId content);
void classic_enqueue(Broker *broker, Queue *queue, Message message, const DeliveryHistory *history);
void classic_settle(Broker *broker, Queue *queue, const SettleBatch *batch);

/* If the channel's global prefetch window has room again, wakes the queues that found it full. */
void classic_resume_global_prefetch(Broker *broker, Channel *channel);

/* quorum.c */
NOINLINE bool quorum_accepts(Queue *queue, Channel *publisher);
NOINLINE void quorum_enqueue(Broker *broker, Queue *queue, Message message,
                             const DeliveryHistory *history);
NOINLINE void quorum_settle(Broker *broker, Queue *queue, SettleBatch batch);

/* The channel settles these deliveries for its auto-ack consumer. */
NOINLINE void quorum_auto_ack(Broker *broker, BrokerConsumer *consumer, uint32_t count);

/* From 4.3: the deadlines of these consumers have come, all at once. */
void quorum_time_out(Broker *broker, SortedConsumers *consumers);

/* How long the message waits in delayed retry. */
Micros quorum_retry_delay_us(const Queue *queue, const QueueEntry *entry);

/* NULL if it does not exist. Valid until the next is created. */
Queue *queue_find(const Broker *broker, const char *name);

/* The request is valid. */
void queue_create(Broker *broker, const MethodArguments *request, QueueType type,
                  ConnectionId owner);
void queue_delete(Broker *broker, Queue *queue, MoveReason reason);
void queue_drop_waiting(Broker *broker, Queue *queue, MoveReason reason);

/* What reaches several queues at once. */
typedef enum {
    REACHED_BY_PUBLISH,
    REACHED_BY_SETTLEMENT,
    REACHED_BY_CLOSE,
} ReachedBy;

/* Negative if `a` acts first. AMQP promises no such order; this is the one that RabbitMQ usually
 * keeps on a single core. */
int queue_compare(const Queue *a, const Queue *b, ReachedBy reached_by);

SettingSources queue_setting_sources(const Broker *broker, const Queue *queue);

/* A new copy arrives, from a channel or, with none, as a dead letter. */
void queue_receive(Broker *broker, Queue *queue, ChannelId from, Message message,
                   const DeliveryHistory *history, bool ends_publish);

/* Writes that copy, with its place in the order of arrival and its deadline. */
void queue_init_entry(const Broker *broker, Queue *queue, Message message,
                      const DeliveryHistory *history, QueueEntry *out);

/* The TTL that the queue gives a message with that content, or NEVER. */
Micros queue_ttl_us(const Broker *broker, const Queue *queue, ContentId content);

/* What the message counts toward `max-length-bytes`; 0 if there is no such limit. */
int64_t queue_message_bytes(const Broker *broker, const Queue *queue, ContentId content);

void queue_put(Broker *broker, Queue *queue, const QueueEntry *entry, BacklogPosition position);

/* The entry has just been removed from where it waited. */
RemovedCopy queue_account_removal(Broker *broker, Queue *queue, QueueEntry entry, CopyState from);

static inline void queue_count_sent(Queue *queue, const QueueEntry *entry) {
    queue->first_unsent += entry->sequence == queue->first_unsent;
}

static inline RemovedCopy queue_take_head(Broker *broker, Queue *queue) {
    const QueueEntry entry = backlog_take(&queue->backlog);
    queue_count_sent(queue, &entry);
    return queue_account_removal(broker, queue, entry, COPY_READY);
}

static inline uint32_t queue_delayed_count(const Queue *queue) {
    return queue->delayed.order.count + queue->held_dead_letters.count;
}

/* What the length limit counts: never the unacked. */
static inline int64_t queue_length(const Queue *queue) {
    return (int64_t)queue->backlog.count + queue_delayed_count(queue);
}

bool queue_over_limit(const Queue *queue);

/* Dead-letters from the head while the queue is over its limit, or while the head is overdue. */
void queue_trim(Broker *broker, Queue *queue);
void queue_expire_head(Broker *broker, Queue *queue);

/* NEVER if the head has no TTL, or there is no head. */
Micros queue_head_deadline_us(const Queue *queue);

uint32_t queue_live_consumers(const Queue *queue);

/* As queue.declare-ok counts them. */
uint32_t queue_declared_consumers(const Queue *queue);

/* The queue has been used, which postpones `x-expires`. */
void queue_mark_used(Broker *broker, Queue *queue);

/* Sets what a subscription asks for, apart from its prefetch. */
void queue_configure_consumer(Broker *broker, BrokerConsumer *consumer,
                              const MethodArguments *request);

void queue_visit_storage(Queue *queue, StorageVisitor *visitor);

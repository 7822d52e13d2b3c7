/* What classic and quorum queues have in common, and the interface behind which they differ. */
#pragma once

#include "broker/state.h"

/* Deliveries to one consumer that one frame settles, oldest first. */
typedef struct {
    BrokerConsumer *consumer;
    SLICE(Unacked) deliveries; /* valid until the channel's next delivery */
    SettleAction action;
    MoveReason reason;
} SettleBatch;

struct QueueOperations {
    /* These two may close the channel instead. */
    void (*subscribe)(Broker *broker, Queue *queue, Channel *channel,
                      const MethodArguments *request);
    void (*get)(Broker *broker, Queue *queue, Channel *channel, bool no_ack);

    void (*cancel)(Broker *broker, Queue *queue, BrokerConsumer *consumer);

    /* Requeues the unacked messages of a consumer whose channel has closed. After all of that
     * channel's consumers have left, `resume` is called. */
    void (*requeue_unacked)(Broker *broker, Queue *queue, BrokerConsumer *consumer,
                            MoveReason reason);
    void (*resume)(Broker *broker, Queue *queue);

    /* Called when time has passed, or when other code has changed the backlog. */
    void (*refresh)(Broker *broker, Queue *queue);
};

extern const QueueOperations CLASSIC_QUEUE_OPERATIONS;
extern const QueueOperations QUORUM_QUEUE_OPERATIONS;

/* These two and queue_receive run for every message, so they call each type's function directly,
 * which lets the compiler inline it. `publisher` is NULL for a dead letter. */
bool queue_accepts(const Broker *broker, Queue *queue, Channel *publisher, ContentId content);
void queue_settle(Broker *broker, Queue *queue, const SettleBatch *batch);

/* classic.c */
bool classic_accepts(const Broker *broker, const Queue *queue, ContentId content);
void classic_enqueue(Broker *broker, Queue *queue, Message message, const DeliveryHistory *history);
void classic_settle(Broker *broker, Queue *queue, const SettleBatch *batch);

/* If the channel's global prefetch has room again, this wakes the queues that it had stopped. */
void classic_resume_global_prefetch(Broker *broker, Channel *channel);

/* quorum.c */
NOINLINE bool quorum_accepts(Queue *queue, Channel *publisher);
NOINLINE void quorum_enqueue(Broker *broker, Queue *queue, Message message,
                             const DeliveryHistory *history);
NOINLINE void quorum_settle(Broker *broker, Queue *queue, SettleBatch batch);

/* The channel settles these deliveries for its auto-ack consumer. */
NOINLINE void quorum_auto_ack(Broker *broker, BrokerConsumer *consumer, uint32_t count);

/* From 4.3 on, a quorum queue times out these consumers, whose deadlines have all come. */
void quorum_time_out(Broker *broker, SortedConsumers *consumers);

/* How long the message waits in delayed retry. */
Micros quorum_retry_delay_us(const Queue *queue, const QueueEntry *entry);

/* Returns NULL if the queue does not exist. The result is valid until a queue is created. */
Queue *queue_find(const Broker *broker, const char *name);

/* A queue that does not exist, and has no storage. */
Queue queue_empty_slot(QueueId id, const char *name);

/* The caller has already validated the request. */
void queue_create(Broker *broker, const MethodArguments *request, QueueType type,
                  ConnectionId owner);
void queue_delete(Broker *broker, Queue *queue, MoveReason reason);
void queue_drop_waiting(Broker *broker, Queue *queue, MoveReason reason);

/* An action that affects several queues at once. */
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

/* Fills in the entry of a new copy, with its sequence number and the time when it expires. */
void queue_init_entry(const Broker *broker, Queue *queue, Message message,
                      const DeliveryHistory *history, QueueEntry *out);

/* The TTL that the queue gives a message with that content, or NEVER. */
Micros queue_ttl_us(const Broker *broker, const Queue *queue, ContentId content);

/* What the message counts toward `max-length-bytes`; 0 if there is no such limit. */
int64_t queue_message_bytes(const Broker *broker, const Queue *queue, ContentId content);

void queue_put(Broker *broker, Queue *queue, const QueueEntry *entry, BacklogPosition position);

/* Call this for an entry that was just taken from the ready or the delayed messages. */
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

/* The length that `max-length` limits. Unacked messages never count. */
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

/* The number of consumers that queue.declare-ok reports. */
uint32_t queue_declared_consumers(const Queue *queue);

/* The queue has been used, which postpones `x-expires`. */
void queue_mark_used(Broker *broker, Queue *queue);

/* Applies the options of a basic.consume, except for the prefetch. */
void queue_configure_consumer(Broker *broker, BrokerConsumer *consumer,
                              const MethodArguments *request);

void queue_visit_storage(Queue *queue, StorageVisitor *visitor);

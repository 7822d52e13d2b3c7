/* Classic queues. A consumer stays in the service queue until a message finds it full, and a
 * requeued message goes back to its original position. */

#include "base/min_max.h"
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/routing/dead_letter.h"

static const int64_t UNLIMITED_CREDIT = INT64_MAX / 2;

static bool global_prefetch_full(const Channel *channel) {
    return channel->global_prefetch_limit > 0 &&
           channel->global_prefetch_used >= channel->global_prefetch_limit;
}

static bool contains_queue(const QueueIds *queues, QueueId queue) {
    ARRAY_EACH (const QueueId, other, queues) {
        if (id_equal(*other, queue)) {
            return true;
        }
    }
    return false;
}

/* An auto-ack delivery does not count toward the global prefetch, but a full one stops it too. */
NOINLINE static bool take_global_slot(Channel *channel, const BrokerConsumer *consumer) {
    if (contains_queue(&channel->throttled, consumer->queue)) {
        return false;
    }
    if (global_prefetch_full(channel)) {
        array_push(&channel->throttled, consumer->queue);
        return false;
    }
    channel->global_prefetch_used += !consumer->no_ack;
    return true;
}

/* Both the consumer's own prefetch and its channel's global prefetch need room. */
static bool take_slot(Broker *broker, BrokerConsumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    if (consumer->credit == 0 ||
        (channel->global_prefetch_limit > 0 && !take_global_slot(channel, consumer))) {
        return false;
    }
    consumer->credit--;
    return true;
}

NOINLINE static BrokerConsumer *next_single_consumer(Broker *broker, const Queue *queue) {
    BrokerConsumer *consumer = consumer_or_null(broker, queue->only_consumer);
    if (!consumer || consumer->position == POSITION_BLOCKED) {
        return NULL;
    }
    if (take_slot(broker, consumer)) {
        return consumer;
    }
    consumer_move(broker, consumer, POSITION_BLOCKED);
    return NULL;
}

/* The consumer that takes the next message, or NULL. */
static BrokerConsumer *next_consumer(Broker *broker, Queue *queue) {
    if (queue->settings.single_active_consumer) {
        return next_single_consumer(broker, queue);
    }
    while (service_queue_has_members(&queue->service_queue)) {
        BrokerConsumer *consumer = consumer_at(broker, service_queue_front(&queue->service_queue));
        if (take_slot(broker, consumer)) {
            service_queue_rotate(&queue->service_queue,
                                 INDEX_LIST_LINKS(&broker->consumers, position_link));
            return consumer;
        }
        consumer_move(broker, consumer, POSITION_BLOCKED);
    }
    return NULL;
}

/* Moves the channel's blocked consumers of this queue, if they have room, to the service queue. */
NOINLINE static bool unblock(Broker *broker, const Channel *channel, const Queue *queue) {
    bool any = false;
    CONSUMERS_EACH (consumer, broker, &channel->blocked, position_link) {
        if (id_equal(consumer->queue, queue->id) && consumer->credit > 0) {
            consumer_move(broker, consumer, POSITION_IN_SERVICE_QUEUE);
            any = true;
        }
    }
    return any;
}

/* Without a full global prefetch, no other blocked consumer of the channel can have room. */
static bool unblock_after_settling(Broker *broker, BrokerConsumer *consumer, const Queue *queue) {
    const Channel *channel = channel_at(broker, consumer->channel);
    if (channel->throttled.count > 0) {
        return unblock(broker, channel, queue);
    }
    const bool blocked = consumer->position == POSITION_BLOCKED;
    if (blocked) {
        consumer_move(broker, consumer, POSITION_IN_SERVICE_QUEUE);
    }
    return blocked;
}

/* RabbitMQ only moves this timer earlier, never later. That matters only with priorities, where the
 * timer of an earlier head may expire a later head that has no timer of its own. */
static void refresh(Broker *broker, Queue *queue) {
    queue_expire_head(broker, queue);
    const Micros earlier_us = queue->settings.max_priority > 0 ? queue->head_timer.due_us : NEVER;
    const Micros deadline_us = queue_head_deadline_us(queue);
    broker_timer_set(broker, &queue->head_timer, MIN(earlier_us, deadline_us));
}

static void deliver_head(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    Unacked *slot = consumer_reserve_delivery(broker, consumer);
    slot->entry = queue_take_head(broker, queue).entry;
    slot->entry.redelivered |= broker->traits->classic.counts_failures && slot->entry.failures > 0;
    consumer_deliver(broker, queue, consumer, slot, 0, 0);
    refresh(broker, queue);
}

FLATTEN NOINLINE static void dispatch(Broker *broker, Queue *queue) {
    BrokerConsumer *consumer = NULL;
    while (queue->backlog.count > 0 && broker->running &&
           (consumer = next_consumer(broker, queue))) {
        deliver_head(broker, queue, consumer);
    }
}

/* Requeued messages may have overfilled the queue, or outlived their TTL. */
NOINLINE static void trim_and_dispatch(Broker *broker, Queue *queue) {
    queue_trim(broker, queue);
    refresh(broker, queue);
    dispatch(broker, queue);
}

NOINLINE static void wake_throttled(Broker *broker, Channel *channel) {
    QueueIds waiting = channel->throttled;
    channel->throttled = (QueueIds){0};
    ARRAY_EACH (const QueueId, id, &waiting) {
        if (unblock(broker, channel, queue_at(broker, *id))) {
            dispatch(broker, queue_at(broker, *id));
        }
    }
    array_free(&waiting);
}

void classic_resume_global_prefetch(Broker *broker, Channel *channel) {
    if (channel->throttled.count > 0 && !global_prefetch_full(channel)) {
        wake_throttled(broker, channel);
    }
}

/* A full classic queue refuses a message even if a consumer could take it at once. */
bool classic_accepts(const Broker *broker, const Queue *queue, ContentId content) {
    return queue_length(queue) < queue->settings.max_length &&
           queue->waiting_bytes + queue_message_bytes(broker, queue, content) <=
               queue->settings.max_length_bytes;
}

/* A message that goes straight to an auto-ack consumer is never stored, and uses no sequence. */
static void count_direct_delivery(Queue *queue, const BrokerConsumer *consumer,
                                  const QueueEntry *entry) {
    if (consumer->no_ack) {
        queue->arrivals--;
    } else {
        queue_count_sent(queue, entry);
    }
}

static void init_entry(const Broker *broker, Queue *queue, Message message,
                       const DeliveryHistory *history, QueueEntry *out) {
    queue_init_entry(broker, queue, message, history, out);
    if (queue->settings.max_priority > 0) {
        const int priority = content_get(broker->config.contents, message.content)->priority;
        out->level = (uint8_t)CLAMP(priority, 0, queue->settings.max_priority);
    }
}

FLATTEN NOINLINE static void store(Broker *broker, Queue *queue, Message message,
                                   const DeliveryHistory *history) {
    QueueEntry entry;
    init_entry(broker, queue, message, history, &entry);
    queue_put(broker, queue, &entry, PUT_LAST);
    const uint32_t length = queue->backlog.count;
    queue_trim(broker, queue);
    /* RabbitMQ looks for a new head only if the queue was empty or has overflowed. So a message
     * that overtakes by priority gets no timer, and may be delivered after its TTL. */
    if (length == 1 || queue->backlog.count < length) {
        refresh(broker, queue);
    }
}

void classic_enqueue(Broker *broker, Queue *queue, Message message,
                     const DeliveryHistory *history) {
    BrokerConsumer *consumer = broker->running ? next_consumer(broker, queue) : NULL;
    if (consumer) {
        Unacked *slot = consumer_reserve_delivery(broker, consumer);
        init_entry(broker, queue, message, history, &slot->entry);
        count_direct_delivery(queue, consumer, &slot->entry);
        consumer_deliver(broker, queue, consumer, slot, 0, 0);
    } else {
        store(broker, queue, message, history);
    }
}

static void subscribe(Broker *broker, Queue *queue, Channel *channel,
                      const MethodArguments *request) {
    const bool single = queue->settings.single_active_consumer;
    const bool in_exclusive_use = !single && queue->only_consumer != NO_INDEX;
    if (in_exclusive_use || (request->exclusive && (single || queue_live_consumers(queue) > 0))) {
        channel_fail(broker, channel, ACCESS_REFUSED, QUEUE_NAME_FORMAT " in exclusive use",
                     queue->name);
        return;
    }
    output_send_ok(broker, channel, request, METHOD_BASIC_CONSUME_OK,
                   (OkReply){.name = request->consumer_tag});
    /* Credit belongs to the tag, so acks for an earlier consumer with this tag add to it. */
    BrokerConsumer *consumer = consumer_find(broker, channel, request->consumer_tag, queue);
    if (!consumer || consumer->status == CONSUMER_GONE) {
        consumer = consumer_add(broker, channel, queue, request->consumer_tag);
    }
    queue_configure_consumer(broker, consumer, request);
    consumer->prefetch = request->no_ack ? 0 : channel->prefetch;
    consumer->credit = consumer->prefetch ? consumer->prefetch : UNLIMITED_CREDIT;
    consumer_set_status(broker, consumer, CONSUMER_ACTIVE);
    consumer_move(broker, consumer, POSITION_IN_SERVICE_QUEUE);
    if (queue->only_consumer == NO_INDEX && (single || request->exclusive)) {
        queue->only_consumer = consumer_index(broker, consumer);
    }
    queue->had_consumers = true;
    queue_mark_used(broker, queue);
    dispatch(broker, queue);
}

static void get(Broker *broker, Queue *queue, Channel *channel, bool no_ack) {
    queue_mark_used(broker, queue);
    if (queue->backlog.count == 0) {
        output_send(broker, &(Frame){.method = METHOD_BASIC_GET_EMPTY, .channel = channel->id});
        return;
    }
    BrokerConsumer *consumer = consumer_add(broker, channel, queue, NULL);
    consumer->no_ack = no_ack;
    deliver_head(broker, queue, consumer);
    consumer_free_if_done(broker, consumer);
}

/* Returns false if this has auto-deleted the queue. */
static bool after_consumers_left(Broker *broker, Queue *queue) {
    if (queue->auto_delete && queue->had_consumers && queue_live_consumers(queue) == 0 &&
        !broker->crashed) {
        queue_delete(broker, queue, REASON_QUEUE_DELETED);
        return false;
    }
    if (queue->settings.single_active_consumer && queue->only_consumer == NO_INDEX) {
        queue->only_consumer = service_queue_front(&queue->service_queue);
    }
    queue_mark_used(broker, queue);
    return true;
}

/* A queue stops monitoring a channel only when all its flow credit has come back, and that comes in
 * batches. So it usually goes on monitoring a channel that it has delivered to. */
static void cancel(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    if (consumer->served && !contains_queue(&channel->watching_queues, queue->id)) {
        array_push(&channel->watching_queues, queue->id);
    }
    consumer_move(broker, consumer, POSITION_NONE);
    consumer_set_status(broker, consumer, CONSUMER_CANCELLED);
    consumer_free_if_done(broker, consumer);
    if (after_consumers_left(broker, queue) && broker->traits->classic.runs_on_cancel) {
        trim_and_dispatch(broker, queue);
    }
}

static void count_failure(const Broker *broker, RemovedCopy *removed, MoveReasons failures,
                          MoveReason reason) {
    removed->entry.failures +=
        broker->traits->classic.counts_failures && (failures & REASON_BIT(reason));
}

/* Before 4.3 a queue has no redelivered flag for each message, only a count that rises when they
 * leave in order. A message that overtook a backlog (on 3.13, after a single active consumer
 * cancels) is beyond the count, and comes back as if new. The model has no count per priority. */
static bool remembers_sending(const Broker *broker, const Queue *queue, const QueueEntry *entry) {
    return entry->sequence < queue->first_unsent || queue->settings.max_priority > 0 ||
           broker->traits->classic.counts_failures;
}

NOINLINE static void requeue(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason) {
    count_failure(broker, &removed, broker->traits->failed_requeues, reason);
    removed.entry.redelivered = remembers_sending(broker, queue, &removed.entry);
    output_add_copy_notice(broker, NOTICE_REQUEUED, queue, &removed, reason);
    queue_put(broker, queue, &removed.entry, PUT_WHERE_IT_WAS);
}

/* Dead letters leave one priority after another, the highest first. */
NOINLINE static void discard(Broker *broker, Queue *queue, SettleBatch batch) {
    for (int level = queue->settings.max_priority; level >= 0; level--) {
        ARRAY_EACH (const Unacked, unacked, &batch.deliveries) {
            if (unacked->entry.level == level) {
                RemovedCopy removed = consumer_take(broker, queue, batch.consumer, unacked);
                count_failure(broker, &removed, broker->traits->failed_discards, batch.reason);
                dead_letter(broker, queue, removed, batch.reason);
            }
        }
    }
}

static void apply_settlement(Broker *broker, Queue *queue, const SettleBatch *batch) {
    if (batch->action == SETTLE_DISCARD) {
        discard(broker, queue, *batch);
        return;
    }
    for (uint32_t i = 0; i < batch->deliveries.count; i++) {
        const RemovedCopy removed =
            consumer_take(broker, queue, batch->consumer, &batch->deliveries.items[i]);
        if (batch->action == SETTLE_ACK) {
            output_add_copy_notice(broker, NOTICE_ACKED, queue, &removed, REASON_NONE);
        } else {
            requeue(broker, queue, removed, batch->reason);
        }
    }
}

/* In a classic queue, only a consumer that is gone has orphaned tags, and those never come here. */
void classic_settle(Broker *broker, Queue *queue, const SettleBatch *batch) {
    BrokerConsumer *consumer = batch->consumer;
    apply_settlement(broker, queue, batch);
    const bool was_full = consumer->credit == 0 && consumer_live(consumer);
    consumer->credit += batch->deliveries.count;
    const bool unblocked = was_full && unblock_after_settling(broker, consumer, queue);
    consumer_free_if_done(broker, consumer);
    if (batch->action == SETTLE_REQUEUE) {
        trim_and_dispatch(broker, queue);
    } else if (unblocked) {
        dispatch(broker, queue);
    }
}

static void requeue_unacked(Broker *broker, Queue *queue, BrokerConsumer *consumer,
                            MoveReason reason) {
    while (consumer->held > 0) {
        requeue(broker, queue, consumer_take_oldest(broker, consumer), reason);
    }
}

static void resume(Broker *broker, Queue *queue) {
    if (after_consumers_left(broker, queue)) {
        trim_and_dispatch(broker, queue);
    }
}

const QueueOperations CLASSIC_QUEUE_OPERATIONS = {subscribe,       get,    cancel,
                                                  requeue_unacked, resume, refresh};

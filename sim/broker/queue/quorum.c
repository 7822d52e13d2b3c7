/* Quorum queues. A consumer leaves the service queue when its prefetch becomes full. A requeued
 * message is counted, and goes ahead of the messages that were never delivered. */

#include "base/min_max.h"
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/inspect.h"
#include "broker/output.h"
#include "broker/queue/queue.h"
#include "broker/queue/quorum_checkout.h"
#include "broker/routing/dead_letter.h"

enum {
    NORMAL_PRIORITY = 4,
    HIGHEST_PRIORITY = 31,
};

/* A full queue tells the channels that have published to it to stop. It stops a new channel only if
 * it is over its limit at that moment, and it never refuses a dead letter. */
bool quorum_accepts(Queue *queue, Channel *publisher) {
    if (!publisher) {
        return true;
    }
    ARRAY_EACH (const Enqueuer, enqueuer, &publisher->enqueuers) {
        if (id_equal(enqueuer->queue, queue->id)) {
            return !queue->refusing || enqueuer->times_over_limit == queue->times_over_limit;
        }
    }
    const bool over = queue_over_limit(queue);
    array_push(&publisher->enqueuers, (Enqueuer){queue->id, queue->times_over_limit - over});
    return !over;
}

static uint8_t level_of(const Broker *broker, int priority) {
    switch (broker->traits->quorum.priorities) {
    case PRIORITIES_TWO_TO_ONE:
        return priority > NORMAL_PRIORITY;
    case PRIORITIES_STRICT:
        return (uint8_t)(priority == PRIORITY_UNSET ? NORMAL_PRIORITY
                                                    : MIN(priority, HIGHEST_PRIORITY));
    default:
        return 0;
    }
}

void quorum_enqueue(Broker *broker, Queue *queue, Message message, const DeliveryHistory *history) {
    QueueEntry entry;
    queue_init_entry(broker, queue, message, history, &entry);
    entry.level =
        level_of(broker, content_get(broker->config.contents, entry.message.content)->priority);
    queue_put(broker, queue, &entry, PUT_LAST);
    quorum_checkout(broker, queue);
}

/* From 4.3 on, each consumer keeps the timeout that was in force when it subscribed. */
static Micros timeout_us(const Broker *broker, const Queue *queue, Table arguments) {
    if (broker->traits->tick_timeouts) {
        return NEVER;
    }
    const Value *own = table_find(arguments, key_as_argument(KEY_CONSUMER_TIMEOUT));
    return own ? value_as_time_us(own) : queue->settings.consumer_timeout_us;
}

/* A consumer that subscribes again with its old tag takes over its unacked messages. In releases
 * that order consumers by tag, it also takes over its old position in the service queue. */
static BrokerConsumer *returning_consumer(const Broker *broker, const Queue *queue,
                                          const Channel *channel, const char *tag) {
    BrokerConsumer *consumer = consumer_find(broker, channel, tag, queue);
    const bool remembered =
        consumer &&
        (consumer->status == CONSUMER_CANCELLED ||
         (broker->traits->quorum.orders_by_tag && consumer->position == POSITION_IN_SERVICE_QUEUE));
    return remembered && queue->only_consumer == NO_INDEX ? consumer : NULL;
}

/* From now on the queue monitors the channel. */
static void watch_channel(const Queue *queue, Channel *channel) {
    channel->first_quorum_queue_age =
        channel->first_quorum_queue_age ? channel->first_quorum_queue_age : queue->age;
}

static void resume(Broker *broker, Queue *queue) {
    quorum_checkout(broker, queue);
    queue_mark_used(broker, queue);
}

static void subscribe(Broker *broker, Queue *queue, Channel *channel,
                      const MethodArguments *request) {
    if (channel->global_prefetch_limit > 0) {
        channel_fail(broker, channel, NOT_IMPLEMENTED,
                     QUEUE_NAME_FORMAT " does not support global qos", queue->name);
        return;
    }
    output_send_ok(broker, channel, request, METHOD_BASIC_CONSUME_OK,
                   (OkReply){.name = request->consumer_tag});
    BrokerConsumer *consumer = returning_consumer(broker, queue, channel, request->consumer_tag);
    if (!consumer) {
        consumer = consumer_add(broker, channel, queue, request->consumer_tag);
    }
    watch_channel(queue, channel);
    queue_configure_consumer(broker, consumer, request);
    consumer->timeout_us = timeout_us(broker, queue, request->arguments);
    consumer->prefetch = channel->prefetch ? channel->prefetch : QUORUM_PREFETCH;
    consumer->credit = MAX(0, (int64_t)consumer->prefetch - consumer->held);
    if (queue->settings.single_active_consumer) {
        single_active_add_waiting(broker, queue, consumer);
    } else {
        consumer_set_status(broker, consumer, CONSUMER_ACTIVE);
        checkout_add_ready_consumer(broker, consumer);
    }
    resume(broker, queue);
}

static void get(Broker *broker, Queue *queue, Channel *channel, bool no_ack) {
    if (queue->settings.single_active_consumer) {
        channel_fail(broker, channel, RESOURCE_LOCKED,
                     "cannot obtain access to locked " QUEUE_NAME_FORMAT
                     ". basic.get operations are not "
                     "supported by %s queues with single active consumer",
                     queue->name, broker->traits->quorum.name_in_refusal);
        return;
    }
    if (queue->backlog.count == 0) {
        output_send(broker, &(Frame){.method = METHOD_BASIC_GET_EMPTY, .channel = channel->id});
    } else {
        BrokerConsumer *consumer = consumer_add(broker, channel, queue, NULL);
        watch_channel(queue, channel);
        consumer->no_ack = no_ack;
        consumer->timeout_us = timeout_us(broker, queue, (Table){0});
        const QueueEntry entry = queue_take_head(broker, queue).entry;
        checkout_deliver(broker, consumer, &entry);
        consumer_free_if_done(broker, consumer);
        quorum_checkout(broker, queue);
    }
    queue_mark_used(broker, queue);
}

/* Call this after the consumer has settled or lost `count` deliveries. */
static void free_slots(Broker *broker, Queue *queue, BrokerConsumer *consumer, uint32_t count) {
    consumer->credit = MIN(consumer->credit + count, (int64_t)consumer->prefetch);
    checkout_update_deadline(broker, consumer);
    if (consumer->status == CONSUMER_YIELDING && consumer->held == 0) {
        single_active_add_waiting(broker, queue, consumer);
    }
    checkout_add_ready_consumer(broker, consumer);
}

static void free_if_done(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    const bool leaves = consumer->status == CONSUMER_CANCELLED && consumer->held == 0;
    consumer_free_if_done(broker, consumer);
    if (leaves) {
        queue_mark_used(broker, queue);
    }
}

static void cancel(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    consumer->timed_out = 0;
    consumer_set_status(broker, consumer, CONSUMER_CANCELLED);
    consumer_free_if_done(broker, consumer);
    resume(broker, queue);
}

Micros quorum_retry_delay_us(const Queue *queue, const QueueEntry *entry) {
    const EffectiveSettings *settings = &queue->settings;
    const int64_t steps = MAX(1, (int64_t)entry->failures);
    return steps > settings->retry_max_us / settings->retry_min_us ? settings->retry_max_us
                                                                   : steps * settings->retry_min_us;
}

static void requeue(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason,
                    BacklogPosition position) {
    removed.entry.redelivered = true;
    output_add_copy_notice(broker, NOTICE_REQUEUED, queue, &removed, reason);
    queue_put(broker, queue, &removed.entry, position);
}

static void return_message(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason,
                           bool failed) {
    QueueEntry *entry = &removed.entry;
    entry->returns++;
    entry->failures += failed;
    const uint32_t counted =
        broker->traits->quorum.limits_failures ? entry->failures : entry->returns;
    if (counted > queue->settings.delivery_limit) {
        dead_letter(broker, queue, removed, REASON_DELIVERY_LIMIT);
    } else if (failed ? queue->settings.delays_failed : queue->settings.delays_returned) {
        entry->redelivered = true;
        output_add_copy_notice(broker, NOTICE_DELAYED, queue, &removed, reason);
        queue->waiting_bytes += queue_message_bytes(broker, queue, entry->message.content);
        entry_heap_put(&queue->delayed, broker->now_us + quorum_retry_delay_us(queue, entry),
                       entry);
    } else {
        requeue(broker, queue, removed, reason, PUT_WITH_RETURNS);
    }
}

/* Without a delivery limit the queue enqueues the message anew, so that its log can be cut. */
static void send_to_tail(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason) {
    removed.entry.returns++;
    removed.entry.level = 0;
    removed.entry.sequence = queue->arrivals++;
    requeue(broker, queue, removed, reason, PUT_LAST);
}

static bool goes_to_tail(const Broker *broker, const Queue *queue, const SettleBatch *batch) {
    return batch->action == SETTLE_REQUEUE && broker->traits->quorum.unlimited_to_tail &&
           queue->settings.delivery_limit == NO_LIMIT;
}

static void settle_one(Broker *broker, Queue *queue, const SettleBatch *batch,
                       RemovedCopy removed) {
    const MoveReasons reason = REASON_BIT(batch->reason);
    if (batch->action == SETTLE_ACK) {
        output_add_copy_notice(broker, NOTICE_ACKED, queue, &removed, REASON_NONE);
    } else if (batch->action == SETTLE_DISCARD) {
        removed.entry.failures += (broker->traits->failed_discards & reason) != 0;
        dead_letter(broker, queue, removed, batch->reason);
    } else if (goes_to_tail(broker, queue, batch)) {
        send_to_tail(broker, queue, removed, batch->reason);
    } else {
        return_message(broker, queue, removed, batch->reason,
                       broker->traits->failed_requeues & reason);
    }
}

/* A consumer that has timed out is served again once it has settled every overdue tag. */
static void settle_overdue(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    INVARIANT(consumer->orphaned > 0);
    consumer->orphaned--;
    if (consumer->timed_out > 0 && --consumer->timed_out == 0 &&
        consumer->status == CONSUMER_WAITING) {
        single_active_add_waiting(broker, queue, consumer);
    }
}

void quorum_settle(Broker *broker, Queue *queue, SettleBatch batch) {
    BrokerConsumer *consumer = batch.consumer;
    consumer->orphaned++; /* so that no checkout frees the consumer during the loop */
    ARRAY_EACH (const Unacked, unacked, &batch.deliveries) {
        const bool held = !unacked->orphaned;
        if (held) {
            settle_one(broker, queue, &batch, consumer_take(broker, queue, consumer, unacked));
        } else {
            settle_overdue(broker, queue, consumer);
        }
        free_slots(broker, queue, consumer, held);
        if (goes_to_tail(broker, queue, &batch)) {
            quorum_checkout(broker, queue);
        }
    }
    consumer->orphaned--;
    free_if_done(broker, queue, consumer);
    quorum_checkout(broker, queue);
}

void quorum_auto_ack(Broker *broker, BrokerConsumer *consumer, uint32_t count) {
    if (consumer->status != CONSUMER_GONE) {
        Queue *queue = queue_at(broker, consumer->queue);
        free_slots(broker, queue, consumer, count);
        quorum_checkout(broker, queue);
    }
}

static void requeue_unacked(Broker *broker, Queue *queue, BrokerConsumer *consumer,
                            MoveReason reason) {
    const bool failed = broker->traits->failed_requeues & REASON_BIT(REASON_CHANNEL_CLOSED);
    while (consumer->held > 0) {
        return_message(broker, queue, consumer_take_oldest(broker, consumer), reason, failed);
    }
    checkout_update_deadline(broker, consumer);
}

static void refresh(Broker *broker, Queue *queue) {
    while (heap_next_us(&queue->delayed.order) <= broker->now_us) {
        requeue(
            broker, queue,
            queue_account_removal(broker, queue, entry_heap_take(&queue->delayed), COPY_DELAYED),
            REASON_RETRY_DUE, PUT_WITH_RETURNS);
    }
    if (broker->traits->quorum.expires_every_level) {
        checkout_expire_levels(broker, queue);
    }
    quorum_checkout(broker, queue);
}

/* Only the overdue messages go back, and they do not count as failures. */
static void suspend(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    uint32_t count = 0;
    for (; consumer->held > 0; count++) {
        if (consumer_oldest_unacked(broker, consumer)->delivered_us + consumer->timeout_us >
            broker->now_us) {
            break;
        }
        const RemovedCopy removed = consumer_take_oldest(broker, consumer);
        output_add_copy_notice(broker, NOTICE_TIMED_OUT, queue, &removed, REASON_CONSUMER_TIMEOUT);
        return_message(broker, queue, removed, REASON_CONSUMER_TIMEOUT, false);
    }
    consumer->timed_out += count;
    if (queue->only_consumer == consumer_index(broker, consumer)) {
        consumer_set_status(broker, consumer, CONSUMER_YIELDING);
        queue->only_consumer = NO_INDEX;
    }
    free_slots(broker, queue, consumer, count);
}

void quorum_time_out(Broker *broker, SortedConsumers *consumers) {
    sorted_consumers_sort(consumers, checkout_order(broker));
    ARRAY(ChannelId) to_close = {0};
    ARRAY_EACH (const SortedConsumer, item, consumers) {
        BrokerConsumer *consumer = item->consumer;
        Queue *queue = queue_at(broker, consumer->queue);
        suspend(broker, queue, consumer);
        if (!consumer_live(consumer)) {
            array_push(&to_close, consumer->channel); /* there is no subscription to cancel */
        } else if (channel_at(broker, consumer->channel)->state == CHANNEL_OPEN) {
            output_send(broker, &(Frame){METHOD_BASIC_CANCEL, consumer->channel,
                                         .consumer_tag = consumer->tag});
        }
        free_if_done(broker, queue, consumer);
    }
    ARRAY_EACH (const ChannelId, channel, &to_close) {
        timeout_tick_fail(broker, channel_at(broker, *channel), -1);
    }
    array_free(&to_close);
    ARRAY_EACH (const SortedConsumer, item, consumers) {
        quorum_checkout(broker, item->queue);
    }
}

const QueueOperations QUORUM_QUEUE_OPERATIONS = {subscribe,       get,    cancel,
                                                 requeue_unacked, resume, refresh};

#include "broker/queue/quorum_checkout.h"

#include "base/min_max.h"
#include "broker/consumer/consumer.h"
#include "broker/queue/queue.h"
#include "broker/routing/dead_letter.h"

static bool can_take(const BrokerConsumer *consumer) {
    return consumer->status == CONSUMER_ACTIVE && consumer->credit > 0 && consumer->timed_out == 0;
}

void checkout_add_ready_consumer(Broker *broker, BrokerConsumer *consumer) {
    if (consumer->position == POSITION_NONE && can_take(consumer)) {
        consumer_move(broker, consumer, POSITION_IN_SERVICE_QUEUE);
    }
}

void checkout_update_deadline(Broker *broker, BrokerConsumer *consumer) {
    const Unacked *oldest =
        consumer->timeout_us == NEVER ? NULL : consumer_oldest_unacked(broker, consumer);
    broker_timer_set(broker, &consumer->deadline,
                     oldest ? oldest->delivered_us + consumer->timeout_us : NEVER);
}

/* Until the message is first returned to this queue, its failures in earlier queues are used. */
void checkout_deliver(Broker *broker, BrokerConsumer *consumer, const QueueEntry *entry) {
    INVARIANT(consumer->credit >= 0 && consumer->status != CONSUMER_GONE);
    const uint32_t returns = entry->returns ? entry->returns : entry->failures;
    const bool separate_counts = broker->traits->quorum.limits_failures;
    Unacked *slot = consumer_reserve_delivery(broker, consumer);
    slot->entry = *entry;
    slot->entry.redelivered = returns > 0;
    consumer_deliver(broker, queue_at(broker, consumer->queue), consumer, slot,
                     separate_counts ? entry->failures : returns, separate_counts ? returns : 0);
    checkout_update_deadline(broker, consumer);
}

void checkout_expire_levels(Broker *broker, Queue *queue) {
    while (backlog_level_deadline_us(&queue->backlog) <= broker->now_us) {
        const QueueEntry entry = backlog_take_overdue(&queue->backlog, broker->now_us);
        dead_letter(broker, queue, queue_account_removal(broker, queue, entry, COPY_READY),
                    REASON_EXPIRED);
    }
}

static void expire(Broker *broker, Queue *queue) {
    if (!broker->traits->quorum.expires_every_level) {
        queue_expire_head(broker, queue);
    } else if (queue_head_deadline_us(queue) <= broker->now_us) {
        checkout_expire_levels(broker, queue);
    }
}

/* Returns the consumer that takes the next message, or NULL. A consumer that can take no more keeps
 * its position until a message finds it at the front. */
static BrokerConsumer *next_consumer(Broker *broker, Queue *queue) {
    while (service_queue_has_members(&queue->service_queue)) {
        BrokerConsumer *consumer = consumer_at(broker, service_queue_front(&queue->service_queue));
        const bool absent =
            consumer->status == CONSUMER_GONE || consumer->status == CONSUMER_WAITING;
        if (!absent && queue->backlog.count == 0) {
            return NULL;
        }
        consumer_move(broker, consumer, POSITION_NONE);
        if (can_take(consumer)) {
            consumer->credit--;
            checkout_add_ready_consumer(broker, consumer);
            return consumer;
        }
        consumer_free_if_done(broker, consumer);
    }
    return NULL;
}

/* The channel acks for an auto-ack consumer, a moment after the delivery. */
static void defer_auto_ack(Broker *broker, uint32_t consumer) {
    if (broker->deferred_actions.count > 0) {
        DeferredAction *last = ring_back(&broker->deferred_actions);
        if (last->kind == DEFERRED_AUTO_ACK && last->subject == consumer) {
            last->count++;
            return;
        }
    }
    ring_push(&broker->deferred_actions, (DeferredAction){DEFERRED_AUTO_ACK, consumer, .count = 1});
}

/* Each consumer's messages reach its channel together. That matters only when consumers share a
 * channel, or when an auto-ack consumer gets its credit back. */
static void deliver_ready(Broker *broker, Queue *queue) {
    bool grouped = false;
    BrokerConsumer *consumer = NULL;
    for (expire(broker, queue); broker->running && (consumer = next_consumer(broker, queue));
         expire(broker, queue)) {
        grouped |=
            consumer->no_ack || channel_at(broker, consumer->channel)->subscriptions.count > 1;
        sorted_consumers_add(&broker->pending_deliveries, broker, consumer);
        array_push(&broker->pending_entries, queue_take_head(broker, queue).entry);
    }
    if (grouped) {
        sorted_consumers_sort(&broker->pending_deliveries, checkout_order(broker));
    }
    ARRAY_EACH (const SortedConsumer, item, &broker->pending_deliveries) {
        checkout_deliver(broker, item->consumer, &broker->pending_entries.items[item->position]);
        if (item->consumer->no_ack) {
            defer_auto_ack(broker, consumer_index(broker, item->consumer));
        }
    }
    broker->pending_deliveries.count = broker->pending_entries.count = 0;
}

static void reverse_deferred(Broker *broker, uint32_t first, uint32_t end) {
    for (; first + 1 < end; first++, end--) {
        const DeferredAction deferred = *ring_at(&broker->deferred_actions, first);
        *ring_at(&broker->deferred_actions, first) = *ring_at(&broker->deferred_actions, end - 1);
        *ring_at(&broker->deferred_actions, end - 1) = deferred;
    }
}

/* Trimmed messages go to the dead-letter exchange in reverse order, and before any others that this
 * command has dead-lettered. */
static void trim_in_reverse(Broker *broker, Queue *queue) {
    const uint32_t end = broker->deferred_actions.count;
    uint32_t first = end;
    for (uint32_t letters = queue->dead_letters_since_trim; letters > 0 && first > 0; first--) {
        letters -= ring_at(&broker->deferred_actions, first - 1)->kind == DEFERRED_DEAD_LETTER;
    }
    queue_trim(broker, queue);
    reverse_deferred(broker, first, end);
    reverse_deferred(broker, first, broker->deferred_actions.count);
    queue->dead_letters_since_trim = 0;
}

static bool below_soft_limit(int64_t amount, int64_t limit) {
    return limit == NO_LIMIT || (double)amount <= (double)limit * 0.8;
}

/* Publishers are told to stop only once the queue is over its limit, and to go on when it has
 * fallen to four fifths of it. */
static void evaluate_limit(Broker *broker, Queue *queue) {
    if (queue->settings.overflow == OVERFLOW_DROP_HEAD) {
        (broker->traits->quorum.trims_in_reverse ? trim_in_reverse : queue_trim)(broker, queue);
        return;
    }
    const bool low = below_soft_limit(queue_length(queue), queue->settings.max_length) &&
                     below_soft_limit(queue->waiting_bytes, queue->settings.max_length_bytes);
    if (queue_over_limit(queue)) {
        queue->refusing = true;
        queue->times_over_limit++;
    } else if (low) {
        queue->refusing = false;
    }
}

void single_active_add_waiting(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    consumer_set_status(broker, consumer, CONSUMER_WAITING);
    if (consumer->timed_out > 0) {
        return;
    }
    /* The order is the highest priority, then the largest prefetch, then the oldest. */
    const int64_t rank = broker->traits->quorum.ranks_waiting_consumers
                             ? consumer->priority * (int64_t)INT32_MAX + consumer->credit
                             : 0;
    heap_push(&queue->waiting_consumers, (HeapItem){.at_us = -rank,
                                                    .sequence = consumer->age,
                                                    .subject = consumer_index(broker, consumer)});
}

static BrokerConsumer *first_waiting(const Broker *broker, Queue *queue) {
    while (queue->waiting_consumers.count > 0) {
        BrokerConsumer *consumer = consumer_at(broker, queue->waiting_consumers.items[0].subject);
        if (consumer->status == CONSUMER_WAITING &&
            consumer->age == queue->waiting_consumers.items[0].sequence) {
            return consumer;
        }
        heap_pop(&queue->waiting_consumers);
    }
    return NULL;
}

/* Chooses a single active consumer if there is none, or lets one with a higher priority take over.
 * Returns the new active consumer, or NULL. */
static BrokerConsumer *single_active_choose(Broker *broker, Queue *queue) {
    BrokerConsumer *next = first_waiting(broker, queue);
    BrokerConsumer *active = consumer_or_null(broker, queue->only_consumer);
    if (!next || (active && !(broker->traits->quorum.ranks_waiting_consumers &&
                              next->priority > active->priority))) {
        return NULL;
    }
    if (active && active->held > 0) {
        consumer_set_status(broker, active, CONSUMER_YIELDING);
        return NULL;
    }
    heap_pop(&queue->waiting_consumers);
    if (active) {
        single_active_add_waiting(broker, queue, active);
    }
    consumer_set_status(broker, next, CONSUMER_ACTIVE);
    queue->only_consumer = consumer_index(broker, next);
    return next;
}

void quorum_checkout(Broker *broker, Queue *queue) {
    BrokerConsumer *promoted = single_active_choose(broker, queue);
    if (promoted) {
        checkout_add_ready_consumer(broker, promoted);
    }
    deliver_ready(broker, queue);
    evaluate_limit(broker, queue);
    const Micros expiry_us = broker->traits->quorum.expires_every_level
                                 ? backlog_level_deadline_us(&queue->backlog)
                                 : queue_head_deadline_us(queue);
    broker_timer_set(broker, &queue->head_timer,
                     MIN(expiry_us, heap_next_us(&queue->delayed.order)));
}

/* A quorum queue ends every command with a "checkout": it expires overdue messages, delivers what
 * it can, and then applies its length limit. */
#pragma once

#include "broker/consumer/consumer.h"

void quorum_checkout(Broker *broker, Queue *queue);

/* Sends one message to the consumer, with the queue's count headers. */
void checkout_deliver(Broker *broker, BrokerConsumer *consumer, const QueueEntry *entry);

/* Appends the consumer to the service queue, if it can take a message and is not there yet. */
void checkout_add_ready_consumer(Broker *broker, BrokerConsumer *consumer);

/* Call this after any change to the consumer's unacked messages. */
void checkout_update_deadline(Broker *broker, BrokerConsumer *consumer);

/* Dead-letters the overdue heads of the returns and of every priority. */
void checkout_expire_levels(Broker *broker, Queue *queue);

/* The order in which the queue goes through its consumers. */
static inline ConsumerOrder checkout_order(const Broker *broker) {
    return broker->traits->quorum.orders_by_tag ? ORDER_BY_TAG : ORDER_BY_AGE;
}

/* Makes the consumer wait to become the single active consumer. One that has timed out can be
 * chosen only after it has recovered. */
void single_active_add_waiting(Broker *broker, Queue *queue, BrokerConsumer *consumer);

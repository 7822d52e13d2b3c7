/* The broker's consumers, from subscribing until they are freed, and their deliveries. */
#pragma once

#include "broker/state.h"

/* Adds a consumer with no credit. `tag` is NULL for a get. The other consumers may move. */
BrokerConsumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag);

/* Returns the latest consumer of `queue` that has this tag on the channel, even a cancelled one. If
 * `queue` is NULL, it returns the live consumer with this tag. The result is NULL if there is none.
 */
BrokerConsumer *consumer_find(const Broker *broker, const Channel *channel, const char *tag,
                              const Queue *queue);

/* Whether it is a subscription that has not been cancelled. */
static inline bool consumer_live(const BrokerConsumer *consumer) {
    return consumer->status < CONSUMER_CANCELLED;
}

NOINLINE void consumer_set_status(Broker *broker, BrokerConsumer *consumer, ConsumerStatus status);
NOINLINE void consumer_move(Broker *broker, BrokerConsumer *consumer, ConsumerPosition position);

/* A cancelled consumer is gone when it has nothing unacked. It is freed when nothing uses it. */
void consumer_free_if_done(Broker *broker, BrokerConsumer *consumer);

static inline void sorted_consumers_add(SortedConsumers *sorted, const Broker *broker,
                                        BrokerConsumer *consumer) {
    array_push(sorted, (SortedConsumer){queue_at(broker, consumer->queue), consumer,
                                        .position = sorted->count});
}

/* Sorts by queue, and then in that order. Items that are equal keep their order. */
void sorted_consumers_sort(SortedConsumers *sorted, ConsumerOrder order);

/* delivery.c */

/* A delivery is written in place. The caller reserves a slot and fills in its entry. Then
 * consumer_deliver gives it a tag and sends it, with these count headers. */
Unacked *consumer_reserve_delivery(const Broker *broker, const BrokerConsumer *consumer);
void consumer_deliver(Broker *broker, Queue *queue, BrokerConsumer *consumer, Unacked *slot,
                      uint32_t delivery_count, uint32_t acquired_count);

/* These find the consumer's first unacked delivery from that tag on, and its oldest one. They skip
 * orphaned tags, and return NULL if there is none. */
NOINLINE Unacked *consumer_unacked_from(const Broker *broker, const BrokerConsumer *consumer,
                                        uint32_t delivery_tag);
Unacked *consumer_oldest_unacked(const Broker *broker, BrokerConsumer *consumer);

/* Takes the message of the oldest delivery, which must exist. Its tag stays outstanding. */
RemovedCopy consumer_take_oldest(Broker *broker, BrokerConsumer *consumer);

/* Takes the message of a delivery whose tag was just settled. The tag must not be orphaned. */
RemovedCopy consumer_take(const Broker *broker, Queue *queue, BrokerConsumer *consumer,
                          const Unacked *unacked);

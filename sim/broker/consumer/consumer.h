/* Consumers, from subscribing until they are freed, and the orders in which they are gone through.
 */
#pragma once

#include "broker/state.h"

/* A consumer with no credit, in no line. `tag` is NULL for a get. It may move the others. */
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

/* A cancelled consumer is gone once it holds nothing, and is freed once nothing refers to it. */
void consumer_free_if_done(Broker *broker, BrokerConsumer *consumer);

static inline void sorted_consumers_add(SortedConsumers *sorted, const Broker *broker,
                                        BrokerConsumer *consumer) {
    array_push(sorted, (SortedConsumer){queue_at(broker, consumer->queue), consumer,
                                        .position = sorted->count});
}

/* By queue, then in that order, then as they were. */
void sorted_consumers_sort(SortedConsumers *sorted, ConsumerOrder order);

/* delivery.c */

/* A delivery is written in place. The caller drafts it, fills in its entry, and then has it tagged
 * and sent, with these count headers. */
Unacked *consumer_reserve_delivery(const Broker *broker, const BrokerConsumer *consumer);
void consumer_deliver(Broker *broker, Queue *queue, BrokerConsumer *consumer, Unacked *slot,
                      uint32_t delivery_count, uint32_t acquired_count);

/* Of its deliveries that hold a message and whose tags are still on the channel: the first from
 * that tag on; the oldest. NULL if there is none. */
NOINLINE Unacked *consumer_unacked_from(const Broker *broker, const BrokerConsumer *consumer,
                                        uint32_t delivery_tag);
Unacked *consumer_oldest_unacked(const Broker *broker, BrokerConsumer *consumer);

/* Takes that one's message away. There is one, and its tag stays outstanding. */
RemovedCopy consumer_take_oldest(Broker *broker, BrokerConsumer *consumer);

/* Takes the message of a delivery whose tag has left the channel. It is not hollow. */
RemovedCopy consumer_take(const Broker *broker, Queue *queue, BrokerConsumer *consumer,
                          const Unacked *unacked);

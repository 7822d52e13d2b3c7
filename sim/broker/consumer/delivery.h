/* Sending a consumer a message, and taking it away again: what both types of queue share. */
#pragma once

#include "broker/state.h"

/* A delivery is written in place. The caller drafts it, fills in its entry, and then has it tagged
 * and sent, with these count headers. */
Unacked *consumer_reserve_delivery(const Broker *broker, const BrokerConsumer *consumer);
void consumer_deliver(Broker *broker, Queue *queue, BrokerConsumer *consumer, Unacked *draft,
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

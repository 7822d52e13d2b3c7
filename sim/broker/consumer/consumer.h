/* Consumers, from subscribing until they are freed, and the orders in which they are gone through.
 */
#pragma once

#include "broker/state.h"

/* A consumer with no credit, in no line. `tag` is NULL for a get. It may move the others. */
BrokerConsumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag);

/* Its subscriptions with that tag, through `same_tag_link`. Valid until a consumer is added. */
const IndexList *consumers_with_tag(const Channel *channel, const char *tag);

/* Whether it is a subscription that has not been cancelled. */
static inline bool consumer_live(const BrokerConsumer *consumer) {
    return consumer->status < CONSUMER_CANCELLED;
}

NOINLINE void consumer_set_status(Broker *broker, BrokerConsumer *consumer, ConsumerStatus status);
NOINLINE void consumer_move(Broker *broker, BrokerConsumer *consumer, ConsumerPosition place);

/* A cancelled consumer is gone once it holds nothing, and is freed once nothing refers to it. */
void consumer_free_if_done(Broker *broker, BrokerConsumer *consumer);

static inline void sorted_consumers_add(SortedConsumers *sorted, const Broker *broker,
                                        const BrokerConsumer *consumer) {
    array_push(sorted, (SortedConsumer){queue_at(broker, consumer->queue), consumer,
                                        consumer_index(broker, consumer), sorted->count, false});
}

typedef enum {
    ORDER_BY_TAG,     /* as text; a get's tag is the digits of its delivery tag */
    ORDER_BY_AGE,     /* subscriptions oldest first, then gets by tag */
    ORDER_AS_SETTLED, /* gets oldest first, then subscriptions by tag */
} ConsumerOrder;

/* By queue, then in that order, then as they were. */
void sorted_consumers_sort(SortedConsumers *sorted, ConsumerOrder order);

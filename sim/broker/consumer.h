/* Consumers, from subscribing until they are freed, and the orders in which they are gone through.
 */
#pragma once

#include "broker/state.h"

/* A consumer with no credit, in no line. `tag` is NULL for a get. It may move the others. */
Consumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag);

/* Its subscriptions with that tag, through `of_namesakes`. Valid until a consumer is added. */
const List *consumers_named(const Channel *channel, const char *tag);

/* Whether it is a subscription that has not been cancelled. */
static inline bool consumer_live(const Consumer *consumer) {
    return consumer->status < CONSUMER_CANCELLED;
}

NOINLINE void consumer_set_status(Broker *broker, Consumer *consumer, ConsumerStatus status);
NOINLINE void consumer_move(Broker *broker, Consumer *consumer, ConsumerPlace place);

/* A cancelled consumer is gone once it holds nothing, and is freed once nothing refers to it. */
void consumer_tidy(Broker *broker, Consumer *consumer);

static inline void picks_add(Picks *picks, const Broker *broker, const Consumer *consumer) {
    array_push(picks, (Pick){queue_at(broker, consumer->queue), consumer,
                             consumer_index(broker, consumer), picks->count, false});
}

typedef enum {
    BY_TAG,     /* as text; a get's tag is the digits of its delivery tag */
    BY_AGE,     /* subscriptions oldest first, then gets by tag */
    AS_SETTLED, /* gets oldest first, then subscriptions by tag */
} ConsumerOrder;

/* By queue, then in that order, then as they were. */
void picks_sort(Picks *picks, ConsumerOrder order);

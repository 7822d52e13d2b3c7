/* Consumers and what they hold: the bookkeeping that both types of queue share. */
#pragma once

#include "broker/state.h"

/* A consumer with no credit, in no line. `tag` is NULL for a get. It may move the others. */
Consumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag);

/* Whether it is a subscription that has not been cancelled. */
static inline bool consumer_live(const Consumer *consumer) {
    return consumer->status < CONSUMER_CANCELLED;
}

APART void consumer_set_status(Broker *broker, Consumer *consumer, ConsumerStatus status);
APART void consumer_move(Broker *broker, Consumer *consumer, ConsumerPlace place);

/* A cancelled consumer is gone once it holds nothing, and is freed once nothing refers to it. */
void consumer_tidy(Broker *broker, Consumer *consumer);

/* A delivery is written in place. The caller drafts it, fills in its entry, and then has it tagged
 * and sent, with these count headers. */
Unacked *consumer_draft(const Broker *broker, const Consumer *consumer);
void consumer_deliver(Broker *broker, Queue *queue, Consumer *consumer, Unacked *draft,
                      uint32_t delivery_count, uint32_t acquired_count);

/* Of its deliveries that hold a message and whose tags are still on the channel: the first from
 * that tag on; the oldest. NULL if there is none. */
APART Unacked *consumer_held_from(const Broker *broker, const Consumer *consumer,
                                  uint32_t delivery_tag);
Unacked *consumer_oldest(const Broker *broker, Consumer *consumer);

/* Takes that one's message away. There is one, and its tag stays outstanding. */
Taken consumer_take_oldest(Broker *broker, Consumer *consumer);

/* Takes the message of a delivery whose tag has left the channel. It is not hollow. */
Taken consumer_take(const Broker *broker, Queue *queue, Consumer *consumer, const Unacked *unacked);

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

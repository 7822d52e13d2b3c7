#include "broker/consumer/single_active_consumer.h"

#include "broker/consumer/consumer.h"

void single_active_add_waiting(Broker *broker, Queue *queue, BrokerConsumer *consumer) {
    consumer_set_status(broker, consumer, CONSUMER_WAITING);
    if (consumer->timed_out > 0) {
        return;
    }
    /* The highest priority, then the largest prefetch, then the oldest. */
    const int64_t merit = broker->traits->quorum.ranks_waiting_consumers
                              ? consumer->priority * (int64_t)INT32_MAX + consumer->credit
                              : 0;
    heap_push(&queue->waiting_consumers, (HeapItem){.at_us = -merit,
                                                    .sequence = consumer->age,
                                                    .subject = consumer_index(broker, consumer)});
}

static BrokerConsumer *first_successor(const Broker *broker, Queue *queue) {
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

BrokerConsumer *single_active_choose(Broker *broker, Queue *queue) {
    BrokerConsumer *next = first_successor(broker, queue);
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

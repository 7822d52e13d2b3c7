#include "broker/succession.h"

#include "broker/consumer.h"

void succession_wait(Broker *broker, Queue *queue, Consumer *consumer) {
    consumer_set_status(broker, consumer, CONSUMER_WAITING);
    if (consumer->timed_out > 0) {
        return;
    }
    /* The highest priority, then the largest prefetch, then the oldest. */
    const int64_t merit = broker->traits->quorum.ranks_successors
                              ? consumer->priority * (int64_t)INT32_MAX + consumer->credit
                              : 0;
    heap_push(&queue->successors, (Due){.at_us = -merit,
                                        .sequence = consumer->age,
                                        .subject = consumer_index(broker, consumer)});
}

static Consumer *first_successor(const Broker *broker, Queue *queue) {
    while (queue->successors.count > 0) {
        Consumer *consumer = consumer_at(broker, queue->successors.items[0].subject);
        if (consumer->status == CONSUMER_WAITING &&
            consumer->age == queue->successors.items[0].sequence) {
            return consumer;
        }
        heap_pop(&queue->successors);
    }
    return NULL;
}

Consumer *succession_review(Broker *broker, Queue *queue) {
    Consumer *next = first_successor(broker, queue);
    Consumer *active = consumer_or_null(broker, queue->sole_consumer);
    if (!next || (active && !(broker->traits->quorum.ranks_successors &&
                              next->priority > active->priority))) {
        return NULL;
    }
    if (active && active->held > 0) {
        consumer_set_status(broker, active, CONSUMER_YIELDING);
        return NULL;
    }
    heap_pop(&queue->successors);
    if (active) {
        succession_wait(broker, queue, active);
    }
    consumer_set_status(broker, next, CONSUMER_ACTIVE);
    queue->sole_consumer = consumer_index(broker, next);
    return next;
}

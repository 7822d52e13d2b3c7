/* What is asked of quorum queues by name. The rest of them is QUORUM_QUEUE. */
#pragma once

#include "broker/queue.h"

NOINLINE bool quorum_accepts(Queue *queue, Channel *publisher);
NOINLINE void quorum_enqueue(Broker *broker, Queue *queue, Message message, const Past *past);
NOINLINE void quorum_settle(Broker *broker, Queue *queue, Batch batch);

/* The channel settles these deliveries for its auto-ack consumer. */
NOINLINE void quorum_auto_ack(Broker *broker, Consumer *consumer, uint32_t count);

/* From 4.3: the deadlines of these consumers have come, all at once. */
void quorum_time_out(Broker *broker, Picks *consumers);

/* How long the message waits in delayed retry. */
Micros quorum_retry_delay_us(const Queue *queue, const Entry *entry);

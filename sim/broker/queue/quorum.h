/* What is asked of quorum queues by name. The rest of them is QUORUM_QUEUE_OPERATIONS. */
#pragma once

#include "broker/queue/queue.h"

NOINLINE bool quorum_accepts(Queue *queue, Channel *publisher);
NOINLINE void quorum_enqueue(Broker *broker, Queue *queue, Message message,
                             const DeliveryHistory *delivery_history);
NOINLINE void quorum_settle(Broker *broker, Queue *queue, SettleBatch batch);

/* The channel settles these deliveries for its auto-ack consumer. */
NOINLINE void quorum_auto_ack(Broker *broker, BrokerConsumer *consumer, uint32_t count);

/* From 4.3: the deadlines of these consumers have come, all at once. */
void quorum_time_out(Broker *broker, SortedConsumers *consumers);

/* How long the message waits in delayed retry. */
Micros quorum_retry_delay_us(const Queue *queue, const QueueEntry *entry);

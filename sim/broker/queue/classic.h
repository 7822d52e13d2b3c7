/* What is asked of classic queues by name. The rest of them is CLASSIC_QUEUE_OPERATIONS. */
#pragma once

#include "broker/queue/queue.h"

bool classic_accepts(const Broker *broker, const Queue *queue, ContentId content);
void classic_enqueue(Broker *broker, Queue *queue, Message message,
                     const DeliveryHistory *delivery_history);
void classic_settle(Broker *broker, Queue *queue, const SettleBatch *batch);

/* If the channel's global prefetch window has room again, wakes the queues that found it full. */
void classic_resume_global_prefetch(Broker *broker, Channel *channel);

/* What is asked of classic queues by name. The rest of them is CLASSIC_QUEUE. */
#pragma once

#include "broker/queue.h"

bool classic_accepts(const Broker *broker, const Queue *queue, ContentId content);
void classic_enqueue(Broker *broker, Queue *queue, Message message, const Past *past);
void classic_settle(Broker *broker, Queue *queue, const Batch *batch);

/* If the channel's global prefetch window has room again, wakes the queues that found it full. */
void classic_reopen_window(Broker *broker, Channel *channel);

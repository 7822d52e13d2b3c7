/* Who is a quorum queue's single active consumer. */
#pragma once

#include "broker/state.h"

/* The consumer joins those that wait; one that has timed out, only once it has recovered. */
void single_active_add_waiting(Broker *broker, Queue *queue, BrokerConsumer *consumer);

/* Fills a vacancy, or lets a higher priority take over. Returns the new active consumer, or NULL.
 */
BrokerConsumer *single_active_choose(Broker *broker, Queue *queue);

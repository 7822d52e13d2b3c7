/* Who is a quorum queue's single active consumer. */
#pragma once

#include "broker/state.h"

/* The consumer joins those that wait; one that has timed out, only once it has recovered. */
void succession_wait(Broker *broker, Queue *queue, Consumer *consumer);

/* Fills a vacancy, or lets a higher priority take over. Returns the new active consumer, or NULL.
 */
Consumer *succession_review(Broker *broker, Queue *queue);

/* Sending a message that has died in one queue on to others. */
#pragma once

#include "broker/state.h"

/* The copy has left the queue, for a reason that dead-letters it; with no dead-letter exchange it
 * is dropped. One that is `from` COPY_UNREAD was refused, and never was in the queue. */
NOINLINE void dead_letter(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason);

/* The errand that dead_letter leaves. */
NOINLINE void dead_letter_send(Broker *broker, const DeferredAction *deferred);

/* Tries the at-least-once dead letters that the queue holds again. */
void dead_letter_retry(Broker *broker, Queue *queue);

/* The queue is too full for the message, which goes to its dead-letter exchange if it says so. */
NOINLINE void dead_letter_refused(Broker *broker, Queue *queue, ChannelId from, Message message,
                                  const DeliveryHistory *history);

/* Dead-lettering: sending a message that has left one queue to its dead-letter exchange. */
#pragma once

#include "broker/state.h"

/* Dead-letters a copy that has left the queue, or drops it if there is no dead-letter exchange. If
 * `removed.from` is COPY_UNREAD, the queue refused the message and never had it. */
NOINLINE void dead_letter(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason);

/* Runs the deferred action that dead_letter has added. */
NOINLINE void dead_letter_send(Broker *broker, const DeferredAction *deferred);

/* Tries the at-least-once dead letters that the queue holds again. */
void dead_letter_retry(Broker *broker, Queue *queue);

/* The queue is full and refuses the message. With `reject-publish-dlx` it is dead-lettered. */
NOINLINE void dead_letter_refused(Broker *broker, Queue *queue, ChannelId from, Message message,
                                  const DeliveryHistory *history);

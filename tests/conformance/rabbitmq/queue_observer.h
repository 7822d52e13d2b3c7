/* A separate connection that counts the messages in a real broker's queues, and cleans up. */
#pragma once

#include "conformance/rabbitmq/frame_codec.h"
#include "json/json.h"

typedef struct Observer Observer;

/* The caller owns it. Closing it deletes every queue and exchange that it has been told of. */
Observer *observer_open(Address address);
void observer_close(Observer *observer);

/* After the broker has restarted. */
void observer_reconnect(Observer *observer);

/* Learns of what the frame declares. Its strings outlive the observer. */
void observer_note(Observer *observer, const Frame *frame);

/* Returns when the quorum queues have acted on what they were sent before. They all write to one
 * log, so a confirm from a queue of the observer's own tells that the log has got that far. It
 * publishes, and so must not be called under the memory alarm. */
void observer_await_log(Observer *observer);

/* `{"NAME": {"consumers": N, "ready": N}}` for each queue that exists, in the arena. An exclusive
 * queue cannot be looked into, and has no fields. */
Json observer_count(Observer *observer, Arena *arena);

/* Putting frames and notices in the outbox. */
#pragma once

#include "broker/state.h"

/* Nothing more is written to a connection once it has been closed or told to close. */
void outbox_send(Broker *broker, const Frame *frame);

/* For a frame that the caller then writes in place, and that goes nowhere unless it is `heard`. */
Frame *outbox_reserve_frame(Broker *broker, ChannelId channel, bool is_sent);

/* These return the notice, for the caller to add to; it is valid until the next one. */
Notice *outbox_add_notice(Broker *broker, NoticeKind kind, QueueId queue, ChannelId channel);

/* About a copy that moves within its queue, or leaves it and is no longer counted. */
Notice *outbox_add_copy_notice(Broker *broker, NoticeKind kind, const Queue *queue,
                               const RemovedCopy *removed, MoveReason reason);

/* About a publish that the broker will never route. */
void outbox_add_refusal_notice(Broker *broker, const Frame *publish, MoveReason reason);

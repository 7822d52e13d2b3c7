/* Putting frames and notices in the output. */
#pragma once

#include "broker/state.h"

/* The frame is dropped if its connection has been closed or told to close. */
void output_send(Broker *broker, const Frame *frame);

/* Sends an `-ok` reply, if the channel is open and gets those, and the request is not `no_wait`. */
COLD void output_send_ok(Broker *broker, const Channel *channel, const MethodArguments *request,
                         Method method, OkReply ok);

/* Returns a frame for the caller to fill in place. It is dropped unless `is_sent` is true. */
Frame *output_reserve_frame(Broker *broker, ChannelId channel, bool is_sent);

/* These return the notice for the caller to complete. It is valid until the next one is added. */
Notice *output_add_notice(Broker *broker, NoticeKind kind, QueueId queue, ChannelId channel);

/* For a copy that moves within its queue or leaves it. This also updates `Broker.copies`. */
Notice *output_add_copy_notice(Broker *broker, NoticeKind kind, const Queue *queue,
                               const RemovedCopy *removed, MoveReason reason);

/* For a publish that the broker will never route. */
void output_add_refusal_notice(Broker *broker, const Frame *publish, MoveReason reason);

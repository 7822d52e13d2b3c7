/* The life of channels and connections: reading their frames, timing their acks, and closing. */
#pragma once

#include "broker/amqp/reply_code.h"
#include "broker/state.h"

/* connection_reader.c */

void reader_receive_frame(Broker *broker, const Frame *frame);

/* Call this at the end of every call that changes the broker. It runs the deferred actions, updates
 * the memory alarm, and reads from the blocked connections while the alarm is off. */
NOINLINE void reader_finish_pending_work(Broker *broker);

NOINLINE void deferred_actions_run(Broker *broker);

/* timeout_tick.c */

/* The first multiple of `period_us` after `since_us` that is later than `after_us`. */
Micros next_tick_us(Micros since_us, Micros period_us, Micros after_us);

/* Call this before the channel does anything, because an idle channel has stopped ticking. */
void timeout_tick_wake(Broker *broker, Channel *channel);

/* A channel ticks while it is open and has a tag outstanding. Starting it again changes nothing. */
void timeout_tick_start(Broker *broker, Channel *channel);
void timeout_tick_stop(Broker *broker, Channel *channel);

void timeout_tick_fire(Broker *broker, Channel *channel);

/* When the channel's oldest delivery becomes overdue, and when a tick will notice that. The channel
 * must have an outstanding delivery. */
Micros timeout_tick_overdue_us(const Broker *broker, const Channel *channel);
Micros timeout_tick_timeout_us(const Broker *broker, const Channel *channel);

/* Closes the channel with RabbitMQ's error text for an overdue ack. */
void timeout_tick_fail(Broker *broker, Channel *channel, int64_t timeout_ms);

/* close.c */

/* How RabbitMQ's messages name a queue or an exchange. */
#define QUEUE_NAME_FORMAT "queue '%s' in vhost '/'"
#define EXCHANGE_NAME_FORMAT "exchange '%s' in vhost '/'"

/* Sends a close, unless the channel is already closing. Its messages are requeued for `reason`. */
COLD void channel_fail_with_reply(Broker *broker, Channel *channel, MoveReason reason,
                                  CloseReply reply);

/* The same, for the method that is `broker->reading`. */
COLD void channel_fail_with_reason(Broker *broker, Channel *channel, MoveReason reason,
                                   ReplyCode code, const char *format, ...) PRINTF_LIKE(5);

#define channel_fail(broker, channel, ...)                                                         \
    channel_fail_with_reason(broker, channel, REASON_CHANNEL_CLOSED, __VA_ARGS__)

/* Ends the channel. Every queue requeues the channel's unacked messages. */
COLD void channel_end(Broker *broker, Channel *channel, MoveReason reason);

/* Sends `last_frame` unless it is NULL, and ends the connection's channels and exclusive queues. */
COLD void connection_end(Broker *broker, ConnectionId id, const Frame *last_frame,
                         MoveReason reason);

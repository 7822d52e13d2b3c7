/* The end of channels and connections, by an error or otherwise. */
#pragma once

#include "broker/state.h"

/* How RabbitMQ's messages name a queue or an exchange. */
#define QUEUE_NAME_FORMAT "queue '%s' in vhost '/'"
#define EXCHANGE_NAME_FORMAT "exchange '%s' in vhost '/'"

/* Those from 500 up close the whole connection. */
typedef enum {
    CONNECTION_FORCED = 320,
    ACCESS_REFUSED = 403,
    NOT_FOUND = 404,
    RESOURCE_LOCKED = 405,
    PRECONDITION_FAILED = 406,
    NOT_ALLOWED = 530,
    NOT_IMPLEMENTED = 540,
    INTERNAL_ERROR = 541,
} ReplyCode;

/* Sends the close, unless the channel has had one. `reason` is why its messages are requeued. */
COLD void channel_fail_with_reason(Broker *broker, Channel *channel, MoveReason reason,
                                   ReplyCode code, const char *format, ...) PRINTF_LIKE(5);

#define channel_fail(broker, channel, ...)                                                         \
    channel_fail_with_reason(broker, channel, REASON_CHANNEL_CLOSED, __VA_ARGS__)

/* The channel is no more: every queue takes back what it held. */
COLD void channel_end(Broker *broker, Channel *channel, MoveReason reason);

/* Sends a last frame, unless it is NULL, and ends the connection's channels and exclusive queues.
 */
COLD void connection_end(Broker *broker, ConnectionId id, const Frame *farewell, MoveReason reason);

/* RabbitMQ's reply for the code and the detail, with text that lasts. */
CloseReply reply_for(Broker *broker, ReplyCode code, const char *detail);

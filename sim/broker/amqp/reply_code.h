/* The codes with which the broker closes a channel or a connection. */
#pragma once

#include "broker/amqp/frame.h"

/* Codes of 500 and above close the whole connection. */
typedef enum {
    CONNECTION_FORCED = 320,
    ACCESS_REFUSED = 403,
    NOT_FOUND = 404,
    RESOURCE_LOCKED = 405,
    PRECONDITION_FAILED = 406,
    FRAME_ERROR = 501,
    SYNTAX_ERROR = 502,
    COMMAND_INVALID = 503,
    CHANNEL_ERROR = 504,
    UNEXPECTED_FRAME = 505,
    RESOURCE_ERROR = 506,
    NOT_ALLOWED = 530,
    NOT_IMPLEMENTED = 540,
    INTERNAL_ERROR = 541,
} ReplyCode;

/* Builds RabbitMQ's reply: the code's name, and then the detail. The text is in the store. */
CloseReply close_reply(ContentStore *store, ReplyCode code, uint32_t failed_method,
                       const char *format, ...) PRINTF_LIKE(4);
CloseReply close_vreply(ContentStore *store, ReplyCode code, uint32_t failed_method,
                        const char *format, va_list arguments) VPRINTF_LIKE(4);

/* The AMQP 0-9-1 methods that the broker receives and sends. A method and the content that follows
 * it are one Frame. The strings and pointers in a frame are borrowed: from the script or the
 * scenario if a client sent it, and from those or the ContentStore if the broker did. */
#pragma once

#include "broker/amqp/message.h"

ID_TYPE(ConnectionId);
ID_TYPE(ChannelId);
ID_TYPE(QueueId);

typedef enum {
    /* From a client. */
    METHOD_EXCHANGE_DECLARE,
    METHOD_EXCHANGE_BIND,
    METHOD_QUEUE_DECLARE,
    METHOD_QUEUE_BIND,
    METHOD_QUEUE_PURGE,
    METHOD_QUEUE_DELETE,
    METHOD_CONFIRM_SELECT,
    METHOD_BASIC_PUBLISH,
    METHOD_BASIC_QOS,
    METHOD_BASIC_CONSUME,
    METHOD_BASIC_GET,
    METHOD_BASIC_REJECT,
    METHOD_BASIC_RECOVER,
    /* In either direction. From the broker, an ack or a nack is a publisher confirm. */
    METHOD_BASIC_ACK,
    METHOD_BASIC_NACK,
    METHOD_BASIC_CANCEL,
    METHOD_BASIC_CANCEL_OK,
    METHOD_CHANNEL_CLOSE,
    METHOD_CHANNEL_CLOSE_OK,
    METHOD_CONNECTION_CLOSE,
    METHOD_CONNECTION_CLOSE_OK,
    /* From the broker. The other `-ok` replies change nothing for a client, and are not sent. */
    METHOD_BASIC_DELIVER,
    METHOD_BASIC_GET_OK,
    METHOD_BASIC_GET_EMPTY,
    METHOD_BASIC_RETURN,
    METHOD_CONNECTION_BLOCKED,
    METHOD_CONNECTION_UNBLOCKED,
    METHOD_COUNT,
} Method;

/* As the protocol spells it: "basic.ack". */
const char *method_name(Method method);

/* The fields of the methods that set things up. Each method reads only its own; a string that a
 * method reads is not NULL. */
typedef struct {
    const char *queue;
    const char *exchange; /* for exchange.bind, the source */
    const char *destination;
    const char *type;
    const char *routing_key;
    const char *consumer_tag;
    Table arguments;
    uint32_t prefetch_count;
    uint32_t prefetch_size;
    bool global;
    bool durable;
    bool passive;
    bool exclusive;
    bool auto_delete;
    bool internal;
    bool no_ack;
    bool requeue; /* basic.recover */
} MethodArguments;

typedef struct {
    Message message;
    bool mandatory;
} Publish;

typedef struct {
    uint64_t delivery_tag;
    bool multiple;
    bool requeue;
} Settlement;

typedef struct {
    Message message;
    const char *consumer_tag; /* NULL in basic.get-ok */
    uint64_t delivery_tag;
    uint32_t delivery_count; /* the `x-delivery-count` header; 0 if absent */
    uint32_t acquired_count; /* the `x-acquired-count` header; 0 if absent */
    QueueId queue;           /* not on the real wire: a client knows what it subscribed to */
    bool redelivered;
    bool no_ack; /* not on the real wire either */
} Delivery;

typedef struct {
    const char *reply_text;
    uint16_t reply_code;
} CloseReply;

typedef struct {
    Method method;
    ChannelId channel; /* for a connection.* method, any channel of that connection */
    union {
        const MethodArguments *request; /* the methods that MethodArguments describes */
        Publish publish;                /* basic.publish, basic.return */
        Settlement settlement;          /* basic.ack, basic.nack, basic.reject */
        Delivery delivery;              /* basic.deliver, basic.get-ok */
        const char *consumer_tag;       /* basic.cancel, basic.cancel-ok */
        CloseReply reply;               /* channel.close, connection.close, connection.blocked */
    };
} Frame;

static inline bool frame_delivers(const Frame *frame) {
    return frame->method == METHOD_BASIC_DELIVER || frame->method == METHOD_BASIC_GET_OK;
}

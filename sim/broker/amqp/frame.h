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
    /* From the broker. */
    METHOD_BASIC_DELIVER,
    METHOD_BASIC_GET_OK,
    METHOD_BASIC_GET_EMPTY,
    METHOD_BASIC_RETURN,
    METHOD_CONNECTION_BLOCKED,
    METHOD_CONNECTION_UNBLOCKED,
    /* From a real client. A scripted one has no use for these. */
    METHOD_CHANNEL_OPEN,
    METHOD_CHANNEL_FLOW,
    METHOD_ACCESS_REQUEST,
    METHOD_EXCHANGE_DELETE,
    METHOD_EXCHANGE_UNBIND,
    METHOD_QUEUE_UNBIND,
    METHOD_BASIC_RECOVER_ASYNC,
    METHOD_TX_SELECT,
    METHOD_TX_COMMIT,
    METHOD_TX_ROLLBACK,
    /* Not on the wire. It stands for a method that the reader of the socket has found to be
     * invalid, and the broker closes the channel or its connection with `reply`. */
    METHOD_CHANNEL_ERROR,
    /* From the broker, and only on a channel that began with channel.open. These replies change
     * nothing for a scripted client. */
    METHOD_CHANNEL_OPEN_OK,
    METHOD_CHANNEL_FLOW_OK,
    METHOD_ACCESS_REQUEST_OK,
    METHOD_EXCHANGE_DECLARE_OK,
    METHOD_EXCHANGE_DELETE_OK,
    METHOD_EXCHANGE_BIND_OK,
    METHOD_EXCHANGE_UNBIND_OK,
    METHOD_QUEUE_DECLARE_OK,
    METHOD_QUEUE_BIND_OK,
    METHOD_QUEUE_UNBIND_OK,
    METHOD_QUEUE_PURGE_OK,
    METHOD_QUEUE_DELETE_OK,
    METHOD_BASIC_QOS_OK,
    METHOD_BASIC_CONSUME_OK,
    METHOD_BASIC_RECOVER_OK,
    METHOD_CONFIRM_SELECT_OK,
    METHOD_TX_SELECT_OK,
    METHOD_TX_COMMIT_OK,
    METHOD_TX_ROLLBACK_OK,
    METHOD_COUNT,
} Method;

/* As the protocol spells it: "basic.ack". */
const char *method_name(Method method);

/* As the protocol numbers it: the class in the high 16 bits, and the method in the low ones. */
uint32_t method_number(Method method);

/* METHOD_COUNT if no method has that number. */
Method method_from_number(uint32_t number);

/* Whether a frame with this method has a `request`. */
bool frame_has_request(Method method);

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
    bool no_wait;
    bool if_unused;
    bool if_empty;
    bool active;             /* channel.flow */
    uint16_t channel_number; /* channel.open */
} MethodArguments;

/* Returns a copy that lasts as long as the store, for use in a frame. */
const MethodArguments *content_store_request(ContentStore *store, const MethodArguments *request);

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
    union {
        const char *consumer_tag; /* basic.deliver */
        uint64_t message_count;   /* basic.get-ok: how many are still Ready */
    };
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
    uint32_t failed_method; /* its method_number, or 0 */
} CloseReply;

typedef struct {
    const char *name; /* of the queue or the consumer, or NULL */
    uint32_t message_count;
    uint32_t consumer_count;
} OkReply;

typedef struct {
    Method method;
    ChannelId channel; /* for a connection.* method, any channel of that connection */
    union {
        const MethodArguments *request; /* the methods that MethodArguments describes */
        Publish publish;                /* basic.publish, basic.return */
        Settlement settlement;          /* basic.ack, basic.nack, basic.reject */
        Delivery delivery;              /* basic.deliver, basic.get-ok */
        struct {                        /* basic.cancel, basic.cancel-ok */
            const char *consumer_tag;
            bool cancel_no_wait;
        };
        OkReply ok;       /* METHOD_CHANNEL_OPEN_OK and the methods after it */
        CloseReply reply; /* channel.close, connection.close, connection.blocked */
    };
} Frame;

static inline bool frame_delivers(const Frame *frame) {
    return frame->method == METHOD_BASIC_DELIVER || frame->method == METHOD_BASIC_GET_OK;
}

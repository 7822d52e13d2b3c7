#include "broker/amqp/frame.h"

const char *method_name(Method method) {
    static const char *const NAMES[METHOD_COUNT] = {
        [METHOD_EXCHANGE_DECLARE] = "exchange.declare",
        [METHOD_EXCHANGE_BIND] = "exchange.bind",
        [METHOD_QUEUE_DECLARE] = "queue.declare",
        [METHOD_QUEUE_BIND] = "queue.bind",
        [METHOD_QUEUE_PURGE] = "queue.purge",
        [METHOD_QUEUE_DELETE] = "queue.delete",
        [METHOD_CONFIRM_SELECT] = "confirm.select",
        [METHOD_BASIC_PUBLISH] = "basic.publish",
        [METHOD_BASIC_QOS] = "basic.qos",
        [METHOD_BASIC_CONSUME] = "basic.consume",
        [METHOD_BASIC_GET] = "basic.get",
        [METHOD_BASIC_REJECT] = "basic.reject",
        [METHOD_BASIC_RECOVER] = "basic.recover",
        [METHOD_BASIC_ACK] = "basic.ack",
        [METHOD_BASIC_NACK] = "basic.nack",
        [METHOD_BASIC_CANCEL] = "basic.cancel",
        [METHOD_BASIC_CANCEL_OK] = "basic.cancel-ok",
        [METHOD_CHANNEL_CLOSE] = "channel.close",
        [METHOD_CHANNEL_CLOSE_OK] = "channel.close-ok",
        [METHOD_CONNECTION_CLOSE] = "connection.close",
        [METHOD_CONNECTION_CLOSE_OK] = "connection.close-ok",
        [METHOD_BASIC_DELIVER] = "basic.deliver",
        [METHOD_BASIC_GET_OK] = "basic.get-ok",
        [METHOD_BASIC_GET_EMPTY] = "basic.get-empty",
        [METHOD_BASIC_RETURN] = "basic.return",
        [METHOD_CONNECTION_BLOCKED] = "connection.blocked",
        [METHOD_CONNECTION_UNBLOCKED] = "connection.unblocked",
    };
    return NAMES[method];
}

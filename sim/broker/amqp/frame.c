#include "broker/amqp/frame.h"

static const struct {
    const char *name;
    uint16_t class_id;
    uint16_t method_id;
} METHODS[METHOD_COUNT] = {
    [METHOD_EXCHANGE_DECLARE] = {"exchange.declare", 40, 10},
    [METHOD_EXCHANGE_BIND] = {"exchange.bind", 40, 30},
    [METHOD_QUEUE_DECLARE] = {"queue.declare", 50, 10},
    [METHOD_QUEUE_BIND] = {"queue.bind", 50, 20},
    [METHOD_QUEUE_PURGE] = {"queue.purge", 50, 30},
    [METHOD_QUEUE_DELETE] = {"queue.delete", 50, 40},
    [METHOD_CONFIRM_SELECT] = {"confirm.select", 85, 10},
    [METHOD_BASIC_PUBLISH] = {"basic.publish", 60, 40},
    [METHOD_BASIC_QOS] = {"basic.qos", 60, 10},
    [METHOD_BASIC_CONSUME] = {"basic.consume", 60, 20},
    [METHOD_BASIC_GET] = {"basic.get", 60, 70},
    [METHOD_BASIC_REJECT] = {"basic.reject", 60, 90},
    [METHOD_BASIC_RECOVER] = {"basic.recover", 60, 110},
    [METHOD_BASIC_ACK] = {"basic.ack", 60, 80},
    [METHOD_BASIC_NACK] = {"basic.nack", 60, 120},
    [METHOD_BASIC_CANCEL] = {"basic.cancel", 60, 30},
    [METHOD_BASIC_CANCEL_OK] = {"basic.cancel-ok", 60, 31},
    [METHOD_CHANNEL_CLOSE] = {"channel.close", 20, 40},
    [METHOD_CHANNEL_CLOSE_OK] = {"channel.close-ok", 20, 41},
    [METHOD_CONNECTION_CLOSE] = {"connection.close", 10, 50},
    [METHOD_CONNECTION_CLOSE_OK] = {"connection.close-ok", 10, 51},
    [METHOD_BASIC_DELIVER] = {"basic.deliver", 60, 60},
    [METHOD_BASIC_GET_OK] = {"basic.get-ok", 60, 71},
    [METHOD_BASIC_GET_EMPTY] = {"basic.get-empty", 60, 72},
    [METHOD_BASIC_RETURN] = {"basic.return", 60, 50},
    [METHOD_CONNECTION_BLOCKED] = {"connection.blocked", 10, 60},
    [METHOD_CONNECTION_UNBLOCKED] = {"connection.unblocked", 10, 61},
    [METHOD_CHANNEL_OPEN] = {"channel.open", 20, 10},
    [METHOD_CHANNEL_FLOW] = {"channel.flow", 20, 20},
    [METHOD_ACCESS_REQUEST] = {"access.request", 30, 10},
    [METHOD_EXCHANGE_DELETE] = {"exchange.delete", 40, 20},
    [METHOD_EXCHANGE_UNBIND] = {"exchange.unbind", 40, 40},
    [METHOD_QUEUE_UNBIND] = {"queue.unbind", 50, 50},
    [METHOD_BASIC_RECOVER_ASYNC] = {"basic.recover-async", 60, 100},
    [METHOD_TX_SELECT] = {"tx.select", 90, 10},
    [METHOD_TX_COMMIT] = {"tx.commit", 90, 20},
    [METHOD_TX_ROLLBACK] = {"tx.rollback", 90, 30},
    [METHOD_CHANNEL_ERROR] = {"an invalid method", 0, 0},
    [METHOD_CHANNEL_OPEN_OK] = {"channel.open-ok", 20, 11},
    [METHOD_CHANNEL_FLOW_OK] = {"channel.flow-ok", 20, 21},
    [METHOD_ACCESS_REQUEST_OK] = {"access.request-ok", 30, 11},
    [METHOD_EXCHANGE_DECLARE_OK] = {"exchange.declare-ok", 40, 11},
    [METHOD_EXCHANGE_DELETE_OK] = {"exchange.delete-ok", 40, 21},
    [METHOD_EXCHANGE_BIND_OK] = {"exchange.bind-ok", 40, 31},
    [METHOD_EXCHANGE_UNBIND_OK] = {"exchange.unbind-ok", 40, 51},
    [METHOD_QUEUE_DECLARE_OK] = {"queue.declare-ok", 50, 11},
    [METHOD_QUEUE_BIND_OK] = {"queue.bind-ok", 50, 21},
    [METHOD_QUEUE_UNBIND_OK] = {"queue.unbind-ok", 50, 51},
    [METHOD_QUEUE_PURGE_OK] = {"queue.purge-ok", 50, 31},
    [METHOD_QUEUE_DELETE_OK] = {"queue.delete-ok", 50, 41},
    [METHOD_BASIC_QOS_OK] = {"basic.qos-ok", 60, 11},
    [METHOD_BASIC_CONSUME_OK] = {"basic.consume-ok", 60, 21},
    [METHOD_BASIC_RECOVER_OK] = {"basic.recover-ok", 60, 111},
    [METHOD_CONFIRM_SELECT_OK] = {"confirm.select-ok", 85, 11},
    [METHOD_TX_SELECT_OK] = {"tx.select-ok", 90, 11},
    [METHOD_TX_COMMIT_OK] = {"tx.commit-ok", 90, 21},
    [METHOD_TX_ROLLBACK_OK] = {"tx.rollback-ok", 90, 31},
};

const char *method_name(Method method) {
    return METHODS[method].name;
}

uint32_t method_number(Method method) {
    return (uint32_t)METHODS[method].class_id << 16 | METHODS[method].method_id;
}

Method method_from_number(uint32_t number) {
    Method method = 0;
    while (method < METHOD_COUNT && (number == 0 || method_number(method) != number)) {
        method++;
    }
    return method;
}

bool frame_has_request(Method method) {
    return (method <= METHOD_BASIC_RECOVER && method != METHOD_BASIC_PUBLISH &&
            method != METHOD_BASIC_REJECT) ||
           (method >= METHOD_CHANNEL_OPEN && method < METHOD_CHANNEL_ERROR);
}

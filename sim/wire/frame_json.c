#include "wire/frame_json.h"

#include "wire/amqp_field_types.h"

enum {
    NO_ROUTE = 312
};

bool recording_has_method(Method method) {
    return method != METHOD_BASIC_CANCEL_OK && method != METHOD_CHANNEL_CLOSE_OK &&
           method != METHOD_CONNECTION_CLOSE_OK;
}

static void add_content(Arena *arena, JsonArray *members, const Content *content, Table headers) {
    json_add(members, "exchange", json_string(content->exchange));
    json_add(members, "routing_key", json_string(content->routing_key));
    json_add(members, "body", json_string(content->body));
    if (content->priority != PRIORITY_UNSET) {
        json_add(members, "priority", json_number(content->priority));
    }
    if (content->expiration) {
        json_add(members, "expiration", json_string(content->expiration));
    }
    if (headers.count > 0) {
        json_add(members, "headers", table_json(arena, headers));
    }
}

static Table with_count(Arena *arena, Table headers, const char *key, uint32_t count) {
    const Value value = value_integer(count);
    return count > 0 ? table_with(arena, headers, key, &value) : headers;
}

static void add_delivery(Arena *arena, JsonArray *members, const Frame *frame,
                         const Content *content) {
    const Delivery *delivery = &frame->delivery;
    if (frame->method == METHOD_BASIC_DELIVER) {
        json_add(members, "consumer_tag", json_string(delivery->consumer_tag));
    }
    json_add(members, "delivery_tag", json_number((double)delivery->delivery_tag));
    json_add(members, "redelivered", json_bool(delivery->redelivered));
    Table headers =
        with_count(arena, content->headers, "x-acquired-count", delivery->acquired_count);
    headers = with_count(arena, headers, "x-delivery-count", delivery->delivery_count);
    add_content(arena, members, content, headers);
}

static void add_reply(JsonArray *members, CloseReply reply) {
    json_add(members, "reply_code", json_number(reply.reply_code));
    json_add(members, "reply_text", json_string(reply.reply_text));
}

Json frame_to_json(Arena *arena, const Frame *frame, const ContentStore *contents) {
    JsonArray members = {0};
    json_add(&members, "method", json_string(method_name(frame->method)));
    switch (frame->method) {
    case METHOD_BASIC_DELIVER:
    case METHOD_BASIC_GET_OK:
        add_delivery(arena, &members, frame,
                     content_get(contents, frame->delivery.message.content));
        break;
    case METHOD_BASIC_RETURN: {
        const Content *content = content_get(contents, frame->publish.message.content);
        add_reply(&members, (CloseReply){"NO_ROUTE", NO_ROUTE, 0});
        add_content(arena, &members, content, content->headers);
        break;
    }
    case METHOD_BASIC_ACK:
    case METHOD_BASIC_NACK:
        json_add(&members, "delivery_tag", json_number((double)frame->settlement.delivery_tag));
        break;
    case METHOD_BASIC_CANCEL:
        json_add(&members, "consumer_tag", json_string(frame->consumer_tag));
        break;
    case METHOD_CHANNEL_CLOSE:
    case METHOD_CONNECTION_CLOSE:
        add_reply(&members, frame->reply);
        break;
    case METHOD_CONNECTION_BLOCKED:
        json_add(&members, "reason", json_string(frame->reply.reply_text));
        break;
    default:
        break;
    }
    return json_end_object(arena, &members);
}

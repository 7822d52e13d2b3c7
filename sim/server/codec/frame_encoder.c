#include "server/codec/frame_encoder.h"

#include "base/invariant.h"
#include "base/min_max.h"

enum {
    LONGEST_SHORT_STRING_BYTES = 255,
    LONGEST_METHOD_BYTES = 2048, /* connection.start is the longest */
};

/* Makes room for a frame, and returns where its payload goes. */
static char *begin_frame(Text *out, size_t most_payload_bytes) {
    array_reserve(out, out->count + (uint32_t)most_payload_bytes + FRAME_OVERHEAD_BYTES);
    return out->items + out->count + FRAME_HEADER_BYTES;
}

static void end_frame(Text *out, uint8_t type, uint16_t channel_number, size_t payload_bytes) {
    char *frame = out->items + out->count;
    write_big_endian(frame, (uint64_t)type << 48 | (uint64_t)channel_number << 32 | payload_bytes,
                     FRAME_HEADER_BYTES);
    frame[FRAME_HEADER_BYTES + payload_bytes] = (char)AMQP_FRAME_END;
    out->count += (uint32_t)payload_bytes + FRAME_OVERHEAD_BYTES;
}

void write_raw_frame(Text *out, uint8_t type, uint16_t channel_number, Bytes payload) {
    memcpy(begin_frame(out, payload.count), payload.items, payload.count);
    end_frame(out, type, channel_number, payload.count);
}

void write_method(Text *out, uint16_t channel_number, amqp_method_number_t id, void *fields) {
    char *payload = begin_frame(out, METHOD_ID_BYTES + LONGEST_METHOD_BYTES);
    write_big_endian(payload, id, METHOD_ID_BYTES);
    const int size_bytes = amqp_encode_method(
        id, fields, (amqp_bytes_t){LONGEST_METHOD_BYTES, payload + METHOD_ID_BYTES});
    INVARIANT(size_bytes >= 0);
    end_frame(out, AMQP_FRAME_METHOD, channel_number, METHOD_ID_BYTES + (size_t)size_bytes);
}

/* An argument, such as a dead-letter key, may be longer than a method can carry. */
static amqp_bytes_t short_string(const char *text) {
    return encode_bytes((Bytes){text, (uint32_t)MIN(strlen(text), LONGEST_SHORT_STRING_BYTES)});
}

static Value value_long(int64_t integer) {
    return (Value){VALUE_INTEGER, AMQP_FIELD_KIND_I64, .integer = integer};
}

/* The broker's own counts have no wire type. RabbitMQ sends them in 64 bits, beside a `time`. */
static Table complete_deaths(Arena *arena, Table headers, int64_t now_s) {
    const Value *deaths = table_find(headers, "x-death");
    if (!deaths || deaths->kind != VALUE_LIST) {
        return headers;
    }
    Value *records = arena_copy(arena, deaths->list.items, deaths->list.count * sizeof *records);
    for (Value *record = records; record < records + deaths->list.count; record++) {
        const Value *count =
            record->kind == VALUE_TABLE ? table_find(record->table, "count") : NULL;
        if (count && count->kind == VALUE_INTEGER && !count->wire_type) {
            const Value long_count = value_long(count->integer);
            const Value time = {VALUE_INTEGER, AMQP_FIELD_KIND_TIMESTAMP, .integer = now_s};
            record->table = table_with(arena, record->table, "count", &long_count);
            if (!table_find(record->table, "time")) {
                record->table = table_with(arena, record->table, "time", &time);
            }
        }
    }
    const Value completed = {VALUE_LIST, .list = {records, deaths->list.count}};
    return table_with(arena, headers, "x-death", &completed);
}

static Table with_count(Arena *arena, Table headers, const char *key, uint32_t count) {
    const Value value = value_long(count);
    return count > 0 ? table_with(arena, headers, key, &value) : headers;
}

static void write_content_header(Text *out, uint16_t channel_number, const Content *content,
                                 Arena *arena) {
    amqp_basic_properties_t properties = encode_properties(arena, content);
    const size_t most_bytes = table_size_bytes(content->headers) +
                              (size_t)(TEXT_PROPERTY_COUNT + 2) * (LONGEST_SHORT_STRING_BYTES + 1);
    char *payload = begin_frame(out, CONTENT_HEADER_BYTES + most_bytes);
    write_big_endian(payload, (uint64_t)AMQP_BASIC_CLASS << 16, 4);
    write_big_endian(payload + 4, content_body(content).count, 8);
    const int size_bytes = amqp_encode_properties(
        AMQP_BASIC_CLASS, &properties, (amqp_bytes_t){most_bytes, payload + CONTENT_HEADER_BYTES});
    INVARIANT(size_bytes >= 0);
    end_frame(out, AMQP_FRAME_HEADER, channel_number, CONTENT_HEADER_BYTES + (size_t)size_bytes);
}

static void write_body(Text *out, const FrameEncoding *encoding, Bytes body) {
    const uint32_t most_bytes = encoding->frame_max_bytes - FRAME_OVERHEAD_BYTES;
    for (uint32_t at = 0; at < body.count; at += most_bytes) {
        write_raw_frame(out, AMQP_FRAME_BODY, encoding->channel_number,
                        (Bytes){body.items + at, MIN(most_bytes, body.count - at)});
    }
}

static void write_message(Text *out, const FrameEncoding *encoding, const Frame *frame) {
    const Delivery *d = &frame->delivery;
    const Message message = frame_delivers(frame) ? d->message : frame->publish.message;
    Content content = *content_get(encoding->contents, message.content);
    const amqp_bytes_t exchange = short_string(content.exchange);
    const amqp_bytes_t key = short_string(content.routing_key);
    const uint16_t channel = encoding->channel_number;
    if (frame->method == METHOD_BASIC_DELIVER) {
        write_method(out, channel, AMQP_BASIC_DELIVER_METHOD,
                     &(amqp_basic_deliver_t){short_string(d->consumer_tag), d->delivery_tag,
                                             d->redelivered, exchange, key});
    } else if (frame->method == METHOD_BASIC_GET_OK) {
        write_method(out, channel, AMQP_BASIC_GET_OK_METHOD,
                     &(amqp_basic_get_ok_t){d->delivery_tag, d->redelivered, exchange, key,
                                            (uint32_t)d->message_count});
    } else {
        write_method(out, channel, AMQP_BASIC_RETURN_METHOD,
                     &(amqp_basic_return_t){AMQP_NO_ROUTE, encode_text("NO_ROUTE"), exchange, key});
    }
    Arena arena = {0};
    content.headers = complete_deaths(&arena, content.headers, encoding->now_s);
    if (frame_delivers(frame)) {
        content.headers =
            with_count(&arena, content.headers, "x-acquired-count", d->acquired_count);
        content.headers =
            with_count(&arena, content.headers, "x-delivery-count", d->delivery_count);
    }
    write_content_header(out, channel, &content, &arena);
    write_body(out, encoding, content_body(&content));
    arena_free(&arena);
}

/* Zeroed, this is right for each method that has no fields, or only empty ones. */
typedef union {
    amqp_channel_close_t channel_close;
    amqp_connection_close_t connection_close;
    amqp_connection_blocked_t blocked;
    amqp_channel_flow_ok_t flow_ok;
    amqp_access_request_ok_t access_ok;
    amqp_queue_declare_ok_t declare_ok;
    amqp_queue_purge_ok_t purge_ok;
    amqp_queue_delete_ok_t delete_ok;
    amqp_basic_consume_ok_t consume_ok;
    amqp_basic_cancel_t cancel;
    amqp_basic_cancel_ok_t cancel_ok;
    amqp_basic_ack_t ack;
    amqp_basic_nack_t nack;
} MethodFields;

static void fill_fields(const Frame *frame, MethodFields *out) {
    const CloseReply *reply = &frame->reply;
    const Settlement *settlement = &frame->settlement;
    switch (frame->method) {
    case METHOD_CHANNEL_CLOSE:
        out->channel_close = (amqp_channel_close_t){
            reply->reply_code, short_string(reply->reply_text),
            (uint16_t)(reply->failed_method >> 16), (uint16_t)reply->failed_method};
        break;
    case METHOD_CONNECTION_CLOSE:
        out->connection_close = (amqp_connection_close_t){
            reply->reply_code, short_string(reply->reply_text),
            (uint16_t)(reply->failed_method >> 16), (uint16_t)reply->failed_method};
        break;
    case METHOD_CONNECTION_BLOCKED:
        out->blocked.reason = short_string(reply->reply_text);
        break;
    case METHOD_CHANNEL_FLOW_OK:
        out->flow_ok.active = true;
        break;
    case METHOD_ACCESS_REQUEST_OK:
        out->access_ok.ticket = 1;
        break;
    case METHOD_QUEUE_DECLARE_OK:
        out->declare_ok = (amqp_queue_declare_ok_t){
            short_string(frame->ok.name), frame->ok.message_count, frame->ok.consumer_count};
        break;
    case METHOD_QUEUE_PURGE_OK:
        out->purge_ok.message_count = frame->ok.message_count;
        break;
    case METHOD_QUEUE_DELETE_OK:
        out->delete_ok.message_count = frame->ok.message_count;
        break;
    case METHOD_BASIC_CONSUME_OK:
        out->consume_ok.consumer_tag = short_string(frame->ok.name);
        break;
    case METHOD_BASIC_CANCEL:
        out->cancel = (amqp_basic_cancel_t){short_string(frame->consumer_tag), .nowait = true};
        break;
    case METHOD_BASIC_CANCEL_OK:
        out->cancel_ok.consumer_tag = short_string(frame->consumer_tag);
        break;
    case METHOD_BASIC_ACK:
        out->ack = (amqp_basic_ack_t){settlement->delivery_tag, settlement->multiple};
        break;
    case METHOD_BASIC_NACK:
        /* In a confirm, RabbitMQ leaves `requeue` at the default of the specification. */
        out->nack = (amqp_basic_nack_t){settlement->delivery_tag, settlement->multiple, true};
        break;
    default:
        break;
    }
}

void write_frame(Text *out, const FrameEncoding *encoding, const Frame *frame) {
    if (frame_delivers(frame) || frame->method == METHOD_BASIC_RETURN) {
        write_message(out, encoding, frame);
        return;
    }
    MethodFields fields;
    memset(&fields, 0, sizeof fields);
    fill_fields(frame, &fields);
    write_method(out, encoding->channel_number, method_number(frame->method), &fields);
}

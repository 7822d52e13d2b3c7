/* Putting a basic.publish together from its method, its content header and its body frames. */
#include <inttypes.h>

#include "server/session/session.h"

PartialPublish *partial_publish_find(const AmqpSession *session, uint16_t channel_number) {
    ARRAY_EACH (PartialPublish, publish, &session->publishes) {
        if (publish->channel_number == channel_number) {
            return publish;
        }
    }
    return NULL;
}

void partial_publish_begin(AmqpSession *session, uint16_t channel_number,
                           const amqp_basic_publish_t *method) {
    if (session->publishes.count >= session->channel_max) {
        session_fail(session, CHANNEL_ERROR, AMQP_BASIC_PUBLISH_METHOD, "expected 'channel.open'");
        return;
    }
    array_push(&session->publishes, (PartialPublish){.channel_number = channel_number,
                                                     .mandatory = method->mandatory,
                                                     .immediate = method->immediate});
    PartialPublish *publish = array_last(&session->publishes);
    publish->content.exchange = decode_name(&publish->decoder, method->exchange);
    publish->content.routing_key = decode_name(&publish->decoder, method->routing_key);
    session_accepts(session, &publish->decoder, AMQP_BASIC_PUBLISH_METHOD);
}

void partial_publish_drop(AmqpSession *session, PartialPublish *publish) {
    arena_free(&publish->decoder.arena);
    array_free(&publish->body);
    *publish = session->publishes.items[--session->publishes.count];
}

static bool is_too_large(const AmqpSession *session, const PartialPublish *publish) {
    return publish->body_bytes > session->shared->traits->largest_message_bytes;
}

static void read_header(AmqpSession *session, PartialPublish *publish, uint8_t type,
                        Bytes payload) {
    const uint32_t method = AMQP_BASIC_PUBLISH_METHOD;
    if (type != AMQP_FRAME_HEADER || read_big_endian(payload.items + 2, 2) != 0) {
        session_fail(session, UNEXPECTED_FRAME, method,
                     "expected content header for class 60, got non content header frame instead");
        return;
    }
    const uint64_t class_id = read_big_endian(payload.items, 2);
    const Bytes encoded = {payload.items + CONTENT_HEADER_BYTES,
                           payload.count - CONTENT_HEADER_BYTES};
    void *properties = NULL;
    if (class_id != AMQP_BASIC_CLASS) {
        session_fail(session, UNEXPECTED_FRAME, method,
                     "expected content header for class 60, got one for class %" PRIu64 " instead",
                     class_id);
    } else if (amqp_decode_properties(AMQP_BASIC_CLASS, &session->pool, encode_bytes(encoded),
                                      &properties) != AMQP_STATUS_OK) {
        session_fail(session, FRAME_ERROR, method, "cannot decode the properties of the message");
    } else {
        decode_properties(&publish->decoder, properties, &publish->content);
        publish->body_bytes = read_big_endian(payload.items + 4, 8);
        publish->has_header = session_accepts(session, &publish->decoder, method);
    }
}

/* The body of a message that is too large is read, but not kept. */
static void read_body(AmqpSession *session, PartialPublish *publish, uint8_t type, Bytes payload) {
    if (type != AMQP_FRAME_BODY) {
        session_fail(session, UNEXPECTED_FRAME, AMQP_BASIC_PUBLISH_METHOD,
                     "expected content body, got non content body frame instead");
    } else if (payload.count > publish->body_bytes - publish->received_bytes) {
        session_fail(session, FRAME_ERROR, AMQP_BASIC_PUBLISH_METHOD,
                     "the body is longer than its content header says");
    } else {
        publish->received_bytes += payload.count;
        if (!is_too_large(session, publish)) {
            text_add_bytes(&publish->body, payload.items, payload.count);
        }
    }
}

/* The name of a `CC` or `BCC` header that is not an array, or NULL. */
static const char *invalid_routing_header(Table headers) {
    const Value *cc = table_find(headers, "CC");
    return cc && cc->kind != VALUE_LIST ? "CC" : table_find(headers, "BCC") ? "BCC" : NULL;
}

/* The refusals that need no broker. The code is 0 if there is none. */
static CloseReply find_refusal(const AmqpSession *session, const PartialPublish *publish) {
    ContentStore *store = session->shared->contents;
    const uint32_t method = AMQP_BASIC_PUBLISH_METHOD;
    const char *header = invalid_routing_header(publish->content.headers);
    if (publish->immediate) {
        return close_reply(store, NOT_IMPLEMENTED, method, "immediate=true");
    }
    if (is_too_large(session, publish)) {
        return close_reply(store, PRECONDITION_FAILED, method,
                           "message size %" PRIu64 " is larger than configured max size %u",
                           publish->body_bytes, session->shared->traits->largest_message_bytes);
    }
    if (header) {
        return close_reply(store, PRECONDITION_FAILED, method,
                           "invalid message: {unacceptable_type_in_header,\"%s\",%s}", header,
                           value_type_name(table_find(publish->content.headers, header)));
    }
    return (CloseReply){0};
}

bool partial_publish_read(AmqpSession *session, PartialPublish *publish, uint8_t type,
                          Bytes payload, Frame *out) {
    if (publish->has_header) {
        read_body(session, publish, type, payload);
    } else {
        read_header(session, publish, type, payload);
    }
    if (session->state != SESSION_RUNNING || publish->received_bytes < publish->body_bytes) {
        return false;
    }
    *out = (Frame){METHOD_CHANNEL_ERROR, .reply = find_refusal(session, publish)};
    if (out->reply.reply_code == 0) {
        publish->content.body = text_string(&publish->body);
        publish->content.body_bytes = publish->body.count;
        const Message message = {.id = NO_ID(MessageId),
                                 .content =
                                     content_intern(session->shared->contents, &publish->content)};
        *out = (Frame){METHOD_BASIC_PUBLISH, .publish = {message, publish->mandatory}};
    }
    partial_publish_drop(session, publish);
    return true;
}

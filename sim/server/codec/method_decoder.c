#include "server/codec/method_decoder.h"

/* RabbitMQ takes line breaks out of the names in declarations and bindings. */
static const char *stripped_name(Decoder *decoder, amqp_bytes_t bytes) {
    char *name = arena_string(&decoder->arena, decode_name(decoder, bytes));
    char *end = name;
    for (const char *at = name; *at; at++) {
        if (*at != '\n' && *at != '\r') {
            *end++ = *at;
        }
    }
    *end = '\0';
    return name;
}

static MethodArguments binding(Decoder *decoder, amqp_bytes_t source, amqp_bytes_t key,
                               amqp_table_t arguments, bool no_wait) {
    return (MethodArguments){.exchange = stripped_name(decoder, source),
                             .routing_key = decode_name(decoder, key),
                             .arguments = decode_table(decoder, arguments),
                             .no_wait = no_wait};
}

static void decode_exchange_request(Decoder *decoder, amqp_method_t method, MethodArguments *out) {
    if (method.id == AMQP_EXCHANGE_DECLARE_METHOD) {
        const amqp_exchange_declare_t *m = method.decoded;
        *out = (MethodArguments){.exchange = stripped_name(decoder, m->exchange),
                                 .type = decode_name(decoder, m->type),
                                 .arguments = decode_table(decoder, m->arguments),
                                 .passive = m->passive,
                                 .durable = m->durable,
                                 .auto_delete = m->auto_delete,
                                 .internal = m->internal,
                                 .no_wait = m->nowait};
    } else if (method.id == AMQP_EXCHANGE_DELETE_METHOD) {
        const amqp_exchange_delete_t *m = method.decoded;
        *out = (MethodArguments){.exchange = stripped_name(decoder, m->exchange),
                                 .if_unused = m->if_unused,
                                 .no_wait = m->nowait};
    } else if (method.id == AMQP_EXCHANGE_BIND_METHOD) {
        const amqp_exchange_bind_t *m = method.decoded;
        *out = binding(decoder, m->source, m->routing_key, m->arguments, m->nowait);
        out->destination = stripped_name(decoder, m->destination);
    } else if (method.id == AMQP_EXCHANGE_UNBIND_METHOD) {
        const amqp_exchange_unbind_t *m = method.decoded;
        *out = binding(decoder, m->source, m->routing_key, m->arguments, m->nowait);
        out->destination = stripped_name(decoder, m->destination);
    }
}

static void decode_queue_request(Decoder *decoder, amqp_method_t method, MethodArguments *out) {
    if (method.id == AMQP_QUEUE_DECLARE_METHOD) {
        const amqp_queue_declare_t *m = method.decoded;
        *out = (MethodArguments){.queue = stripped_name(decoder, m->queue),
                                 .arguments = decode_table(decoder, m->arguments),
                                 .passive = m->passive,
                                 .durable = m->durable,
                                 .exclusive = m->exclusive,
                                 .auto_delete = m->auto_delete,
                                 .no_wait = m->nowait};
    } else if (method.id == AMQP_QUEUE_BIND_METHOD) {
        const amqp_queue_bind_t *m = method.decoded;
        *out = binding(decoder, m->exchange, m->routing_key, m->arguments, m->nowait);
        out->queue = stripped_name(decoder, m->queue);
    } else if (method.id == AMQP_QUEUE_UNBIND_METHOD) {
        const amqp_queue_unbind_t *m = method.decoded;
        *out = binding(decoder, m->exchange, m->routing_key, m->arguments, false);
        out->queue = stripped_name(decoder, m->queue);
    } else if (method.id == AMQP_QUEUE_PURGE_METHOD) {
        const amqp_queue_purge_t *m = method.decoded;
        *out = (MethodArguments){.queue = decode_name(decoder, m->queue), .no_wait = m->nowait};
    } else if (method.id == AMQP_QUEUE_DELETE_METHOD) {
        const amqp_queue_delete_t *m = method.decoded;
        *out = (MethodArguments){.queue = stripped_name(decoder, m->queue),
                                 .if_unused = m->if_unused,
                                 .if_empty = m->if_empty,
                                 .no_wait = m->nowait};
    }
}

static void decode_other_request(Decoder *decoder, amqp_method_t method, MethodArguments *out) {
    if (method.id == AMQP_BASIC_QOS_METHOD) {
        const amqp_basic_qos_t *m = method.decoded;
        *out = (MethodArguments){.prefetch_size = m->prefetch_size,
                                 .prefetch_count = m->prefetch_count,
                                 .global = m->global};
    } else if (method.id == AMQP_BASIC_CONSUME_METHOD) {
        const amqp_basic_consume_t *m = method.decoded;
        *out = (MethodArguments){.queue = decode_name(decoder, m->queue),
                                 .consumer_tag = decode_name(decoder, m->consumer_tag),
                                 .arguments = decode_table(decoder, m->arguments),
                                 .no_ack = m->no_ack,
                                 .exclusive = m->exclusive,
                                 .no_wait = m->nowait};
    } else if (method.id == AMQP_BASIC_GET_METHOD) {
        const amqp_basic_get_t *m = method.decoded;
        *out = (MethodArguments){.queue = decode_name(decoder, m->queue), .no_ack = m->no_ack};
    } else if (method.id == AMQP_BASIC_RECOVER_METHOD) {
        out->requeue = ((const amqp_basic_recover_t *)method.decoded)->requeue;
    } else if (method.id == AMQP_BASIC_RECOVER_ASYNC_METHOD) {
        out->requeue = ((const amqp_basic_recover_async_t *)method.decoded)->requeue;
    } else if (method.id == AMQP_CONFIRM_SELECT_METHOD) {
        out->no_wait = ((const amqp_confirm_select_t *)method.decoded)->nowait;
    } else if (method.id == AMQP_CHANNEL_FLOW_METHOD) {
        out->active = ((const amqp_channel_flow_t *)method.decoded)->active;
    }
}

CloseReply decode_close(Decoder *decoder, uint16_t code, amqp_bytes_t text,
                        ContentStore *contents) {
    return (CloseReply){content_store_text(contents, decode_name(decoder, text)), code, 0};
}

static bool decode_without_request(Decoder *decoder, amqp_method_t method, ContentStore *contents,
                                   Frame *out) {
    if (method.id == AMQP_BASIC_ACK_METHOD) {
        const amqp_basic_ack_t *m = method.decoded;
        out->settlement = (Settlement){m->delivery_tag, m->multiple, false};
    } else if (method.id == AMQP_BASIC_NACK_METHOD) {
        const amqp_basic_nack_t *m = method.decoded;
        out->settlement = (Settlement){m->delivery_tag, m->multiple, m->requeue};
    } else if (method.id == AMQP_BASIC_REJECT_METHOD) {
        const amqp_basic_reject_t *m = method.decoded;
        out->settlement = (Settlement){m->delivery_tag, false, m->requeue};
    } else if (method.id == AMQP_BASIC_CANCEL_METHOD) {
        const amqp_basic_cancel_t *m = method.decoded;
        out->consumer_tag = content_store_text(contents, decode_name(decoder, m->consumer_tag));
        out->cancel_no_wait = m->nowait;
    } else if (method.id == AMQP_BASIC_CANCEL_OK_METHOD) {
        const amqp_basic_cancel_ok_t *m = method.decoded;
        out->consumer_tag = content_store_text(contents, decode_name(decoder, m->consumer_tag));
    } else if (method.id == AMQP_CHANNEL_CLOSE_METHOD) {
        const amqp_channel_close_t *m = method.decoded;
        out->reply = decode_close(decoder, m->reply_code, m->reply_text, contents);
    } else {
        return method.id == AMQP_CHANNEL_CLOSE_OK_METHOD;
    }
    return true;
}

bool decode_method(Decoder *decoder, amqp_method_t method, uint16_t channel_number,
                   ContentStore *contents, Frame *out) {
    memset(out, 0, sizeof *out);
    out->method = method_from_number(method.id);
    if (!frame_has_request(out->method)) {
        return decode_without_request(decoder, method, contents, out);
    }
    MethodArguments request = {0};
    request.channel_number = out->method == METHOD_CHANNEL_OPEN ? channel_number : 0;
    decode_exchange_request(decoder, method, &request);
    decode_queue_request(decoder, method, &request);
    decode_other_request(decoder, method, &request);
    out->request = content_store_request(contents, &request);
    return true;
}

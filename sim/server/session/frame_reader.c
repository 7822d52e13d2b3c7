/* Cutting the input into frames, and refusing those that are malformed or out of place. */
#include <ctype.h>

#include "base/min_max.h"
#include "server/codec/method_decoder.h"
#include "server/server_limits.h"
#include "server/session/session.h"

enum {
    SHOWN_PAYLOAD_BYTES = 16
};

typedef struct {
    uint8_t type;
    uint16_t channel_number;
    Bytes payload;
} RawFrame;

/* Appends the bytes as Erlang prints a binary: as text if it can. */
static void describe_binary(Bytes bytes, Text *out) {
    bool printable = bytes.count > 0;
    ARRAY_EACH (const char, byte, &bytes) {
        printable &= (uint8_t)*byte < 128 && isprint(*byte);
    }
    text_add(out, printable ? "<<\"" : "<<");
    for (uint32_t i = 0; i < bytes.count; i++) {
        text_format(out, printable ? "%c" : i ? ",%u" : "%u", (uint8_t)bytes.items[i]);
    }
    text_add(out, printable ? "\">>" : ">>");
}

static void fail_frame(AmqpSession *session, ReplyCode code, const RawFrame *frame,
                       const char *reason) {
    const uint32_t count = MIN(frame->payload.count, SHOWN_PAYLOAD_BYTES);
    Text start = {0};
    describe_binary((Bytes){frame->payload.items, count}, &start);
    session_fail(session, code, 0, "type %u, %s octets = %s%s%s", frame->type,
                 count < frame->payload.count ? "first 16" : "all", text_string(&start),
                 *reason ? ": " : "", reason);
    array_free(&start);
}

/* After this, nobody can tell where the next frame begins. */
static void fail_fatally(AmqpSession *session, const RawFrame *frame, Text *reason) {
    if (session->state == SESSION_RUNNING) {
        fail_frame(session, FRAME_ERROR, frame, text_string(reason));
    }
    amqp_session_end(session, "The client sent a malformed frame.");
    array_free(reason);
}

static bool take_frame(AmqpSession *session, RawFrame *out) {
    const Bytes rest = byte_queue_rest(&session->input);
    if (rest.count < FRAME_HEADER_BYTES) {
        return false;
    }
    *out = (RawFrame){(uint8_t)rest.items[0],
                      (uint16_t)read_big_endian(rest.items + 1, 2),
                      {rest.items + FRAME_HEADER_BYTES, 0}};
    const uint32_t size_bytes = (uint32_t)read_big_endian(rest.items + 3, 4);
    Text reason = {0};
    /* Some clients do not count the frame's own bytes, and RabbitMQ allows that. */
    if (size_bytes > session->frame_max_bytes) {
        text_format(&reason, "{frame_too_large,%u,%u}", size_bytes,
                    session->frame_max_bytes - FRAME_OVERHEAD_BYTES);
        fail_fatally(session, out, &reason);
        return false;
    }
    if (rest.count < size_bytes + FRAME_OVERHEAD_BYTES) {
        return false;
    }
    out->payload.count = size_bytes;
    const uint8_t end_marker = (uint8_t)out->payload.items[size_bytes];
    if (end_marker != AMQP_FRAME_END) {
        text_format(&reason, "{invalid_frame_end_marker,%u}", end_marker);
        fail_fatally(session, out, &reason);
        return false;
    }
    session->input.used += size_bytes + FRAME_OVERHEAD_BYTES;
    return true;
}

static bool is_known_frame(const RawFrame *frame) {
    const uint32_t size_bytes = frame->payload.count;
    return (frame->type == AMQP_FRAME_METHOD && size_bytes >= METHOD_ID_BYTES) ||
           (frame->type == AMQP_FRAME_HEADER && size_bytes >= CONTENT_HEADER_BYTES) ||
           frame->type == AMQP_FRAME_BODY ||
           (frame->type == AMQP_FRAME_HEARTBEAT && size_bytes == 0);
}

/* rabbitmq-c does not know connection.update-secret. Its fields are not needed. */
static bool decode_fields(AmqpSession *session, Bytes payload, amqp_method_t *out) {
    *out = (amqp_method_t){(uint32_t)read_big_endian(payload.items, METHOD_ID_BYTES), NULL};
    const Bytes fields = {payload.items + METHOD_ID_BYTES, payload.count - METHOD_ID_BYTES};
    const int status =
        out->id == UPDATE_SECRET_METHOD
            ? AMQP_STATUS_OK
            : amqp_decode_method(out->id, &session->pool, encode_bytes(fields), &out->decoded);
    if (status == AMQP_STATUS_UNKNOWN_METHOD) {
        session_fail(session, COMMAND_INVALID, out->id, "unimplemented method");
    } else if (status != AMQP_STATUS_OK) {
        Text shown = {0};
        describe_binary((Bytes){fields.items, MIN(fields.count, UINT8_MAX)}, &shown);
        session_fail(session, FRAME_ERROR, out->id, "cannot decode %s", text_string(&shown));
        array_free(&shown);
    }
    return status == AMQP_STATUS_OK;
}

static bool open_channel(AmqpSession *session, uint16_t number) {
    if (session_number_state(session, number) != NUMBER_FREE) {
        session_fail(session, CHANNEL_ERROR, AMQP_CHANNEL_OPEN_METHOD,
                     "second 'channel.open' seen");
    } else if (session->channels >= session->channel_max) {
        session_fail(session, NOT_ALLOWED, 0,
                     "number of channels opened (%u) has reached the negotiated channel_max (%u)",
                     session->channels, session->channel_max);
    } else if (session->shared->channels >= MAX_CHANNELS_IN_ALL) {
        session_fail(session, NOT_ALLOWED, 0,
                     "number of channels opened on node 'acklab' has reached the maximum allowed "
                     "limit of (%d)",
                     MAX_CHANNELS_IN_ALL);
    } else {
        session_set_number_state(session, number, NUMBER_OPEN);
    }
    return session->state == SESSION_RUNNING;
}

/* Follows the opening and closing of a channel. Returns whether the broker is to get the method. */
static bool follow_channel(AmqpSession *session, uint16_t number, amqp_method_number_t id) {
    const ChannelNumberState state = session_number_state(session, number);
    if (id == AMQP_CHANNEL_OPEN_METHOD) {
        return open_channel(session, number);
    }
    if (state == NUMBER_FREE) {
        session_fail(session, CHANNEL_ERROR, id, "expected 'channel.open'");
        return false;
    }
    if (state == NUMBER_OPEN && id == AMQP_CHANNEL_CLOSE_OK_METHOD) {
        session_fail(session, COMMAND_INVALID, id, "unimplemented method");
        return false;
    }
    if (id == (state == NUMBER_OPEN ? AMQP_CHANNEL_CLOSE_METHOD : AMQP_CHANNEL_CLOSE_OK_METHOD)) {
        session_set_number_state(session, number, NUMBER_FREE);
    }
    return true;
}

static bool read_channel_method(AmqpSession *session, const RawFrame *frame, Frame *out) {
    amqp_method_t method;
    if (!decode_fields(session, frame->payload, &method)) {
        return false;
    }
    if (method.id == AMQP_BASIC_PUBLISH_METHOD) {
        partial_publish_begin(session, frame->channel_number, method.decoded);
        return false;
    }
    if (!follow_channel(session, frame->channel_number, method.id)) {
        return false;
    }
    Decoder decoder = {0};
    if (!decode_method(&decoder, method, frame->channel_number, session->shared->contents, out)) {
        session_fail(session, COMMAND_INVALID, method.id, "unimplemented method");
    }
    session_accepts(session, &decoder, method.id);
    arena_free(&decoder.arena);
    return session->state == SESSION_RUNNING;
}

static bool read_on_channel(AmqpSession *session, const RawFrame *frame, Frame *out) {
    PartialPublish *publish = partial_publish_find(session, frame->channel_number);
    if (publish) {
        return partial_publish_read(session, publish, frame->type, frame->payload, out) &&
               follow_channel(session, frame->channel_number, AMQP_BASIC_PUBLISH_METHOD);
    }
    if (frame->type != AMQP_FRAME_METHOD) {
        session_fail(session, UNEXPECTED_FRAME, 0,
                     "expected method frame, got non method frame instead");
        return false;
    }
    return read_channel_method(session, frame, out);
}

static bool read_frame(AmqpSession *session, const RawFrame *frame, ServerEvent *out) {
    const bool on_channel = frame->channel_number != 0;
    const bool heartbeat = frame->type == AMQP_FRAME_HEARTBEAT;
    amqp_method_t method;
    out->kind = SERVER_FRAME;
    out->channel_number = frame->channel_number;
    if (!on_channel && frame->type == AMQP_FRAME_METHOD && is_known_frame(frame)) {
        return decode_fields(session, frame->payload, &method) &&
               handshake_read_method(session, method, out);
    }
    if (session->state > SESSION_RUNNING) {
        return false;
    }
    if (!is_known_frame(frame)) {
        fail_frame(session, FRAME_ERROR, frame, "unknown_frame");
    } else if (on_channel && !heartbeat && session->state == SESSION_RUNNING) {
        return read_on_channel(session, frame, &out->frame);
    } else if (on_channel || !heartbeat) {
        fail_frame(session, UNEXPECTED_FRAME, frame, "");
    }
    return false;
}

static bool read_until_event(AmqpSession *session, ServerEvent *out) {
    if (session->state == SESSION_AWAITS_HEADER) {
        const Bytes rest = byte_queue_rest(&session->input);
        if (rest.count < PROTOCOL_HEADER_BYTES) {
            return false;
        }
        session->input.used += PROTOCOL_HEADER_BYTES;
        handshake_read_header(session, rest.items);
    }
    RawFrame frame;
    while (session->state != SESSION_ENDED && take_frame(session, &frame)) {
        const bool made_event = read_frame(session, &frame, out);
        recycle_amqp_pool(&session->pool);
        if (made_event) {
            return true;
        }
    }
    return false;
}

bool amqp_session_next_event(AmqpSession *session, ServerEvent *out) {
    bool made_event = false;
    if (!session->blocked) {
        made_event = read_until_event(session, out);
        session->needs_input = !made_event;
    }
    if (!made_event && session->loss_to_report) {
        session->loss_to_report = false;
        *out = (ServerEvent){.kind = SERVER_LOST};
        made_event = true;
    }
    out->frame.channel = NO_ID(ChannelId);
    out->text = text_string(&session->event_text);
    return made_event;
}

/* The life of a session: its state, its timers, and what it sends. */
#include "server/session/session.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "broker/broker.h"
#include "server/server_limits.h"

enum {
    POOL_PAGE_BYTES = 2048,
    KEPT_BUFFER_BYTES = 16384,
};

void byte_queue_shrink(ByteQueue *queue) {
    const Bytes rest = byte_queue_rest(queue);
    if (rest.count == 0 && queue->bytes.capacity > KEPT_BUFFER_BYTES) {
        array_free(&queue->bytes);
        queue->used = 0;
    } else if (queue->used > 0 && queue->used >= rest.count) {
        memmove(queue->bytes.items, rest.items, rest.count);
        queue->bytes.count = rest.count;
        queue->used = 0;
    }
}

AmqpSession *amqp_session_new(SessionShared *shared) {
    AmqpSession *session = memory_new(sizeof *session);
    session->shared = shared;
    session->frame_max_bytes = shared->traits->least_frame_max_bytes;
    session->state_since_us = session->heard_us = shared->now_us;
    init_amqp_pool(&session->pool, POOL_PAGE_BYTES);
    shared->sessions++;
    return session;
}

static void drop_publishes(AmqpSession *session) {
    while (session->publishes.count > 0) {
        partial_publish_drop(session, array_last(&session->publishes));
    }
}

void amqp_session_free(AmqpSession *session) {
    session->shared->sessions--;
    session->shared->channels -= session->channels;
    drop_publishes(session);
    array_free(&session->publishes);
    array_free(&session->numbers);
    array_free(&session->event_text);
    array_free(&session->input.bytes);
    array_free(&session->output.bytes);
    empty_amqp_pool(&session->pool);
    free(session);
}

void session_set_state(AmqpSession *session, SessionState state) {
    session->state = state;
    session->state_since_us = session->shared->now_us;
    session->blocked &= state <= SESSION_CLOSE_RECEIVED;
}

ChannelNumberState session_number_state(const AmqpSession *session, uint16_t channel_number) {
    return channel_number < session->numbers.count ? session->numbers.items[channel_number].state
                                                   : NUMBER_FREE;
}

void session_set_number_state(AmqpSession *session, uint16_t channel_number,
                              ChannelNumberState state) {
    const bool was_used = session_number_state(session, channel_number) != NUMBER_FREE;
    const uint32_t change = (uint32_t)(state != NUMBER_FREE) - (uint32_t)was_used;
    session->channels += change;
    session->shared->channels += change;
    array_resize(&session->numbers, MAX(session->numbers.count, channel_number + 1U));
    session->numbers.items[channel_number] = (ChannelNumber){.state = state};
}

static void report_loss(AmqpSession *session, const char *because) {
    if (session->known) {
        text_clear(&session->event_text);
        text_add(&session->event_text, because);
        session->loss_to_report = true;
    }
    session->known = false;
}

void amqp_session_end(AmqpSession *session, const char *because) {
    report_loss(session, because);
    if (session->state != SESSION_ENDED) {
        session_set_state(session, SESSION_ENDED);
    }
}

static void write_to_client(AmqpSession *session, uint16_t channel_number, const Frame *frame) {
    const FrameEncoding encoding = {session->shared->contents, session->frame_max_bytes,
                                    channel_number, session->shared->date_s};
    write_frame(&session->output.bytes, &encoding, frame);
    session->sent_since_check = true;
}

static void note_refusal(AmqpSession *session, const char *why) {
    text_clear(&session->shared->refusal);
    text_add(&session->shared->refusal, why);
    session->refusal_to_report = true;
}

void session_refuse(AmqpSession *session, const char *format, ...) {
    Text why = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&why, format, arguments);
    va_end(arguments);
    note_refusal(session, text_string(&why));
    array_free(&why);
    amqp_session_end(session, "");
}

void session_fail(AmqpSession *session, ReplyCode code, uint32_t failed_method, const char *format,
                  ...) {
    if (session->state >= SESSION_CLOSE_SENT) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const CloseReply reply =
        close_vreply(session->shared->contents, code, failed_method, format, arguments);
    va_end(arguments);
    write_to_client(session, 0, &(Frame){METHOD_CONNECTION_CLOSE, .reply = reply});
    report_loss(session, reply.reply_text);
    if (session->state < SESSION_RUNNING) {
        note_refusal(session, reply.reply_text);
    }
    session_set_state(session, SESSION_CLOSE_SENT);
}

bool session_accepts(AmqpSession *session, const Decoder *decoder, uint32_t method) {
    if (decoder->error) {
        session_fail(session, decoder->error_code, decoder->error_code == FRAME_ERROR ? 0 : method,
                     "%s", decoder->error);
    }
    return !decoder->error;
}

static void send_on_connection(AmqpSession *session, const Frame *frame) {
    if (frame->method == METHOD_CONNECTION_CLOSE || frame->method == METHOD_CONNECTION_CLOSE_OK) {
        write_to_client(session, 0, frame);
        session->known = false;
        session_set_state(session, SESSION_CLOSE_SENT);
        return;
    }
    session->blocked = frame->method == METHOD_CONNECTION_BLOCKED;
    session->heard_us = session->shared->now_us;
    if (session->wants_blocked) {
        write_to_client(session, 0, frame);
    }
}

/* RabbitMQ sends the acks that are ready together as one frame with `multiple`, if no earlier
 * publish is unconfirmed. Here, acks are ready together if the first has not left yet. */
static void send_confirm(AmqpSession *session, uint16_t channel_number, Frame frame) {
    Text *output = &session->output.bytes;
    const uint64_t sent = ++session->numbers.items[channel_number].confirms_sent;
    const bool is_ack = frame.method == METHOD_BASIC_ACK;
    if (is_ack && sent == frame.settlement.delivery_tag && session->last_confirm.end > 0 &&
        session->last_confirm.end == output->count &&
        session->last_confirm.channel_number == channel_number &&
        session->last_confirm.number < sent) {
        output->count = session->last_confirm.start;
        frame.settlement.multiple = true;
    }
    const uint32_t start = output->count;
    write_to_client(session, channel_number, &frame);
    session->last_confirm = (UnsentConfirm){frame.settlement.delivery_tag, start,
                                            is_ack ? output->count : 0, channel_number};
}

void amqp_session_send(AmqpSession *session, uint16_t channel_number, const Frame *frame) {
    if (!session->known) {
        return;
    }
    if (method_number(frame->method) >> 16 == AMQP_CONNECTION_CLASS) {
        send_on_connection(session, frame);
        return;
    }
    /* A channel that has been told to close hears only the answer to a close of its own. */
    if ((session_number_state(session, channel_number) == NUMBER_CLOSE_SENT &&
         frame->method != METHOD_CHANNEL_CLOSE_OK) ||
        (frame->method == METHOD_BASIC_CANCEL && !session->wants_cancel)) {
        return;
    }
    if (frame->method == METHOD_BASIC_ACK || frame->method == METHOD_BASIC_NACK) {
        send_confirm(session, channel_number, *frame);
        return;
    }
    write_to_client(session, channel_number, frame);
    if (frame->method == METHOD_CHANNEL_CLOSE) {
        session_set_number_state(session, channel_number, NUMBER_CLOSE_SENT);
    }
}

void amqp_session_note_written(AmqpSession *session, uint32_t size_bytes) {
    session->output.used += size_bytes;
    session->last_confirm.end = 0;
    byte_queue_shrink(&session->output);
}

bool amqp_session_in_progress(const AmqpSession *session) {
    return session->state < SESSION_RUNNING ||
           (session->state == SESSION_RUNNING && !session->blocked &&
            (byte_queue_rest(&session->input).count > 0 || session->publishes.count > 0));
}

/* Twice in each interval, RabbitMQ sends a heartbeat if it has sent nothing else. */
static void send_heartbeat_if_due(AmqpSession *session) {
    const Micros now_us = session->shared->now_us;
    if (session->heartbeat_us > 0 && now_us >= session->heartbeat_check_us) {
        if (!session->sent_since_check) {
            write_raw_frame(&session->output.bytes, AMQP_FRAME_HEARTBEAT, 0, bytes_of(""));
        }
        session->sent_since_check = false;
        session->heartbeat_check_us = now_us + session->heartbeat_us / 2;
    }
}

void amqp_session_check_time(AmqpSession *session) {
    const Micros now_us = session->shared->now_us;
    const Micros in_state_us = now_us - session->state_since_us;
    if (session->state < SESSION_RUNNING || session->state >= SESSION_CLOSE_SENT) {
        if (session->state < SESSION_RUNNING && in_state_us > HANDSHAKE_TIMEOUT_US) {
            session_refuse(session, "it did not finish the handshake within %s",
                           time_describe(HANDSHAKE_TIMEOUT_US).text);
        } else if (in_state_us > STALL_TIMEOUT_US) {
            amqp_session_end(session, "");
        }
        return;
    }
    send_heartbeat_if_due(session);
    if (session->blocked || !session->needs_input) {
        session->heard_us = now_us; /* the client is not silent if it is not being read */
    } else if (now_us >=
               heartbeat_deadline_us(session->tuned_us, session->heartbeat_us, session->heard_us)) {
        amqp_session_end(session, "The client missed its heartbeats.");
    } else if (amqp_session_in_progress(session) && now_us - session->heard_us > STALL_TIMEOUT_US) {
        amqp_session_end(session, "The client stopped in the middle of a frame or a message.");
    }
}

size_t amqp_session_buffered_bytes(const AmqpSession *session) {
    size_t size_bytes =
        byte_queue_rest(&session->input).count + byte_queue_rest(&session->output).count;
    ARRAY_EACH (const PartialPublish, publish, &session->publishes) {
        size_bytes += publish->body.count + publish->decoder.arena.size_bytes;
    }
    return size_bytes;
}

/* One AMQP connection, from the first byte to the last. Bytes and the time go in; events and bytes
 * come out. It has no socket and no clock, so a test or a fuzzer can drive it. */
#pragma once

#include "broker/version_traits.h"
#include "server/codec/frame_encoder.h"
#include "server/server.h"

/* What the sessions of one server have in common. */
typedef struct {
    const VersionTraits *traits;
    ContentStore *contents;
    Micros now_us;
    int64_t date_s;
    uint32_t sessions; /* how many there are */
    uint32_t channels; /* open on all of them */
    Text refusal;      /* see server_last_refusal */
} SessionShared;

typedef enum {
    SESSION_AWAITS_HEADER,
    SESSION_STARTING,
    SESSION_TUNING,
    SESSION_OPENING,
    SESSION_RUNNING,
    SESSION_CLOSE_RECEIVED, /* the broker has yet to answer the client's connection.close */
    SESSION_CLOSE_SENT,     /* the client has yet to answer the broker's, or to close the socket */
    SESSION_ENDED,          /* nothing more is read; what is in `output` is still to be sent */
} SessionState;

typedef enum {
    NUMBER_FREE,
    NUMBER_OPEN,
    NUMBER_CLOSE_SENT,
} ChannelNumberState;

typedef struct {
    ChannelNumberState state;
    uint64_t confirms_sent;
} ChannelNumber;

/* A basic.publish whose content has not all arrived. */
typedef struct {
    Decoder decoder; /* owns the content's strings */
    Content content;
    Text body;
    uint64_t body_bytes; /* as the content header announces it */
    uint64_t received_bytes;
    uint16_t channel_number;
    bool mandatory;
    bool immediate;
    bool has_header;
} PartialPublish;

/* Where the latest basic.ack is in the output. */
typedef struct {
    uint64_t number;
    uint32_t start;
    uint32_t end; /* 0 if there is none, or it may have left */
    uint16_t channel_number;
} UnsentConfirm;

/* Bytes that are added at the end and used from the front. */
typedef struct {
    Text bytes;
    uint32_t used;
} ByteQueue;

static inline Bytes byte_queue_rest(const ByteQueue *queue) {
    return (Bytes){text_string(&queue->bytes) + queue->used, queue->bytes.count - queue->used};
}

/* Gives back the room of the used bytes, when that is worth the copying. */
void byte_queue_shrink(ByteQueue *queue);

typedef struct {
    SessionShared *shared;
    SessionState state;
    ByteQueue input;
    ByteQueue output;
    UnsentConfirm last_confirm;
    amqp_pool_t pool; /* for what rabbitmq-c decodes from one frame */

    Text event_text; /* the client's name, and later the reason for the loss */
    uint32_t frame_max_bytes;
    uint32_t channel_max;
    Micros heartbeat_us;
    bool wants_cancel; /* the capabilities that the client has announced */
    bool wants_blocked;

    ARRAY(ChannelNumber) numbers;
    uint32_t channels;
    ARRAY(PartialPublish) publishes;

    bool blocked;
    bool needs_input; /* all whole frames have been read */
    bool known;       /* its owner has had SERVER_CONNECTED, and believes that it is open */
    bool loss_to_report;
    bool refusal_to_report;

    Micros state_since_us;
    Micros tuned_us;
    Micros heard_us;
    Micros heartbeat_check_us;
    bool sent_since_check;
} AmqpSession;

/* The caller owns the session. `shared` is borrowed. */
AmqpSession *amqp_session_new(SessionShared *shared);
void amqp_session_free(AmqpSession *session);

/* Reads frames from `input` until they make an event. It fills in all of it but the socket. */
bool amqp_session_next_event(AmqpSession *session, ServerEvent *out);

/* Writes a frame of the broker to `output`. */
void amqp_session_send(AmqpSession *session, uint16_t channel_number, const Frame *frame);

/* Takes that many bytes from the front of `output`. */
void amqp_session_note_written(AmqpSession *session, uint32_t size_bytes);

/* Sends a heartbeat if one is due, and ends the session if the client has been silent too long. */
void amqp_session_check_time(AmqpSession *session);

/* Ends it without a word to the client. */
void amqp_session_end(AmqpSession *session, const char *because);

/* Whether the client is in the middle of the handshake, a frame or a message. */
bool amqp_session_in_progress(const AmqpSession *session);

size_t amqp_session_buffered_bytes(const AmqpSession *session);

/* The rest is for the files of this folder. */

void session_set_state(AmqpSession *session, SessionState state);
ChannelNumberState session_number_state(const AmqpSession *session, uint16_t channel_number);
void session_set_number_state(AmqpSession *session, uint16_t channel_number,
                              ChannelNumberState state);

/* Sends connection.close. The owner gets SERVER_LOST, with the same text. */
void session_fail(AmqpSession *session, ReplyCode code, uint32_t failed_method, const char *format,
                  ...) PRINTF_LIKE(4);

/* Ends the handshake as RabbitMQ does, without a word to the client. The reason is for the log. */
void session_refuse(AmqpSession *session, const char *format, ...) PRINTF_LIKE(2);

/* Fails the session if the decoder has met an error. Returns whether it has not. */
bool session_accepts(AmqpSession *session, const Decoder *decoder, uint32_t method);

/* handshake.c */
enum {
    PROTOCOL_HEADER_BYTES = 8,
    UPDATE_SECRET_METHOD = 10 << 16 | 70,
    UPDATE_SECRET_OK_METHOD = 10 << 16 | 71,
};
void handshake_read_header(AmqpSession *session, const char *header);

/* For a method on channel 0. Returns whether it has made an event. */
bool handshake_read_method(AmqpSession *session, amqp_method_t method, ServerEvent *out);

/* publish_reader.c */
PartialPublish *partial_publish_find(const AmqpSession *session, uint16_t channel_number);
void partial_publish_begin(AmqpSession *session, uint16_t channel_number,
                           const amqp_basic_publish_t *method);
void partial_publish_drop(AmqpSession *session, PartialPublish *publish);

/* For the next frame on its channel. Returns whether the message is whole, and `out` is filled. */
bool partial_publish_read(AmqpSession *session, PartialPublish *publish, uint8_t type,
                          Bytes payload, Frame *out);

#include "conformance/rabbitmq/client_session.h"

#include <poll.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "conformance/rabbitmq/rabbit_node.h"

/* How long the broker may take over anything before a play goes on without it. */
static const Micros GIVE_UP_US = 20 * SECOND;

typedef struct {
    amqp_connection_state_t amqp; /* NULL once it is lost */
    ARRAY(ChannelId) channels;    /* by their number less one */
    bool blocked;
} Socket;

typedef struct {
    ConnectionId connection;
    amqp_channel_t number;
    bool open;
    bool confirming;
    uint32_t replies_owed; /* by the broker: to exchange.declare, and to a close */
    uint64_t published;
    ARRAY(uint64_t) unconfirmed;
} SessionChannel;

struct ClientSession {
    SessionOptions options;
    Observer *observer;
    ARRAY(Socket) sockets;
    ARRAY(SessionChannel) lines;
    Frames heard;
    uint64_t frames_read;
    bool alarm_on;
};

ClientSession *session_new(SessionOptions options) {
    ClientSession *session = memory_new(sizeof *session);
    session->options = options;
    session->observer = observer_open(options.address);
    return session;
}

static void lose(ClientSession *session, Socket *socket) {
    if (socket->amqp) {
        codec_reset(socket->amqp);
    }
    socket->amqp = NULL;
    ARRAY_EACH (const ChannelId, channel, &socket->channels) {
        session->lines.items[channel->index].open = false;
    }
}

void session_free(ClientSession *session) {
    ARRAY_EACH (Socket, socket, &session->sockets) {
        lose(session, socket);
        array_free(&socket->channels);
    }
    ARRAY_EACH (SessionChannel, line, &session->lines) {
        array_free(&line->unconfirmed);
    }
    observer_close(session->observer);
    array_free(&session->sockets);
    array_free(&session->lines);
    array_free(&session->heard);
    free(session);
}

Frames *session_received(ClientSession *session) {
    return &session->heard;
}

bool session_channel_open(const ClientSession *session, ChannelId channel) {
    return session->lines.items[channel.index].open;
}

static void hear_confirms(ClientSession *session, SessionChannel *line, Frame frame) {
    const Settlement settlement = frame.settlement;
    for (uint32_t i = 0; i < line->unconfirmed.count;) {
        const uint64_t number = line->unconfirmed.items[i];
        if (number == settlement.delivery_tag ||
            (settlement.multiple && number < settlement.delivery_tag)) {
            frame.settlement = (Settlement){.delivery_tag = number};
            array_push(&session->heard, frame);
            array_remove(&line->unconfirmed, i);
        } else {
            i++;
        }
    }
}

static const char *with_plain_vhost(const ClientSession *session, const char *text) {
    Text own = {0};
    Text plain = {0};
    text_format(&own, "vhost '%s'", session->options.address.vhost);
    const char *found = strstr(text, text_string(&own));
    if (found) {
        text_format(&plain, "%.*svhost '/'%s", (int)(found - text), text,
                    found + strlen(text_string(&own)));
        text = content_store_text(session->options.contents, text_string(&plain));
    }
    array_free(&own);
    array_free(&plain);
    return text;
}

static void hear_close(ClientSession *session, Socket *socket, SessionChannel *line, Frame frame) {
    const bool whole = frame.method == METHOD_CONNECTION_CLOSE;
    frame.reply.reply_text = with_plain_vhost(session, frame.reply.reply_text);
    if (line->open) {
        array_push(&session->heard, frame);
    }
    line->open = false;
    line->replies_owed = 0;
    if (session->options.answers_closes || whole) {
        codec_send(socket->amqp, line->number,
                   &(Frame){.method = whole ? METHOD_CONNECTION_CLOSE_OK : METHOD_CHANNEL_CLOSE_OK},
                   NULL);
    }
    if (whole) {
        lose(session, socket);
    }
}

/* The connection's own methods are heard on its latest channel. */
static void hear(ClientSession *session, Socket *socket, const amqp_frame_t *received) {
    const ChannelId channel = received->channel ? socket->channels.items[received->channel - 1]
                                                : *array_last(&socket->channels);
    SessionChannel *line = &session->lines.items[channel.index];
    Frame frame;
    if (!codec_receive(socket->amqp, received, session->options.contents, &frame)) {
        line->replies_owed -= received->payload.method.id == AMQP_EXCHANGE_DECLARE_OK_METHOD &&
                              line->replies_owed > 0;
        return;
    }
    frame.channel = channel;
    if (frame.method == METHOD_CONNECTION_BLOCKED || frame.method == METHOD_CONNECTION_UNBLOCKED) {
        socket->blocked = frame.method == METHOD_CONNECTION_BLOCKED;
    }
    if (frame.method == METHOD_CHANNEL_CLOSE || frame.method == METHOD_CONNECTION_CLOSE) {
        hear_close(session, socket, line, frame);
    } else if (frame.method == METHOD_CONNECTION_CLOSE_OK) {
        lose(session, socket);
    } else if (frame.method == METHOD_CHANNEL_CLOSE_OK) {
        line->replies_owed = 0;
    } else if (line->open &&
               (frame.method == METHOD_BASIC_ACK || frame.method == METHOD_BASIC_NACK)) {
        hear_confirms(session, line, frame);
    } else if (line->open) {
        array_push(&session->heard, frame);
    }
}

static void read_socket(ClientSession *session, Socket *socket) {
    while (socket->amqp) {
        amqp_frame_t received;
        const int status =
            amqp_simple_wait_frame_noblock(socket->amqp, &received, &(struct timeval){0});
        if (status == AMQP_STATUS_TIMEOUT) {
            amqp_maybe_release_buffers(socket->amqp);
            return;
        }
        session->frames_read++;
        if (status != AMQP_STATUS_OK) {
            lose(session, socket);
        } else if (received.frame_type == AMQP_FRAME_METHOD) {
            hear(session, socket, &received);
        }
    }
}

/* Waits that long at most for anything to come, and reads all that has. */
static void read_sockets(ClientSession *session, Micros patience_us) {
    struct pollfd *waits = memory_new((session->sockets.count + 1) * sizeof *waits);
    for (uint32_t i = 0; i < session->sockets.count; i++) {
        const amqp_connection_state_t amqp = session->sockets.items[i].amqp;
        waits[i] = (struct pollfd){.fd = amqp ? amqp_get_sockfd(amqp) : -1, .events = POLLIN};
    }
    poll(waits, session->sockets.count, (int)((patience_us + MILLISECOND - 1) / MILLISECOND));
    for (uint32_t i = 0; i < session->sockets.count; i++) {
        if (waits[i].revents) {
            read_socket(session, &session->sockets.items[i]);
        }
    }
    free(waits);
}

void session_listen(ClientSession *session, Micros time_us) {
    const Micros until_us = clock_now_us() + time_us;
    do {
        read_sockets(session, MAX(0, until_us - clock_now_us()));
    } while (clock_now_us() < until_us);
}

static bool anything_owed(const ClientSession *session) {
    bool owed = false;
    ARRAY_EACH (const SessionChannel, line, &session->lines) {
        const Socket *socket = &session->sockets.items[line->connection.index];
        owed |= socket->amqp && !socket->blocked &&
                (line->replies_owed > 0 || (line->open && line->unconfirmed.count > 0));
    }
    return owed;
}

static void await_replies(ClientSession *session) {
    const Micros until_us = clock_now_us() + GIVE_UP_US;
    while (anything_owed(session) && clock_now_us() < until_us) {
        read_sockets(session, 100 * MILLISECOND);
    }
}

static void transmit(ClientSession *session, SessionChannel *line, const Frame *frame) {
    codec_send(session->sockets.items[line->connection.index].amqp, line->number, frame,
               session->options.contents);
    const bool closes =
        frame->method == METHOD_CHANNEL_CLOSE || frame->method == METHOD_CONNECTION_CLOSE;
    line->replies_owed += frame->method == METHOD_CONNECTION_CLOSE ||
                          (line->open && (closes || frame->method == METHOD_EXCHANGE_DECLARE));
    line->open &= !closes;
    line->confirming |= frame->method == METHOD_CONFIRM_SELECT;
    if (frame->method == METHOD_BASIC_PUBLISH && line->confirming) {
        array_push(&line->unconfirmed, ++line->published);
    }
}

/* A channel takes its methods in order, so the answer to a harmless one tells that it has got
 * there. */
static void catch_up(ClientSession *session, SessionChannel *line) {
    static const MethodArguments PING = {
        .exchange = "amq.direct", .type = "direct", .passive = true};
    if (line->open) {
        transmit(session, line, &(Frame){METHOD_EXCHANGE_DECLARE, .request = &PING});
    }
    await_replies(session);
}

ConnectionId session_connect(ClientSession *session) {
    array_push(&session->sockets, (Socket){.amqp = codec_connect(session->options.address, 0)});
    return (ConnectionId){session->sockets.count - 1};
}

ChannelId session_open_channel(ClientSession *session, ConnectionId connection) {
    Socket *socket = &session->sockets.items[connection.index];
    const ChannelId channel = {session->lines.count};
    array_push(&socket->channels, channel);
    array_push(&session->lines, (SessionChannel){connection, (amqp_channel_t)socket->channels.count,
                                                 .open = socket->amqp != NULL});
    if (socket->amqp) {
        amqp_send_method(socket->amqp, array_last(&session->lines)->number,
                         AMQP_CHANNEL_OPEN_METHOD, &(amqp_channel_open_t){amqp_empty_bytes});
    }
    return channel;
}

void session_send(ClientSession *session, const Frame *frame) {
    SessionChannel *line = &session->lines.items[frame->channel.index];
    if (session->sockets.items[line->connection.index].amqp) {
        transmit(session, line, frame);
        catch_up(session, line);
        observer_note(session->observer, frame);
    }
}

void session_drop(ClientSession *session, ConnectionId connection) {
    lose(session, &session->sockets.items[connection.index]);
    session_listen(session, 3 * MILLISECOND);
}

void session_await_log(ClientSession *session) {
    if (session->alarm_on) {
        session_listen(session, 10 * MILLISECOND);
    } else {
        observer_await_log(session->observer);
    }
}

Json session_wait_until_quiet(ClientSession *session, Arena *arena) {
    const bool slowly = session->options.patient || session->alarm_on;
    Json queues = {0};
    for (uint32_t quiet_rounds = 0; quiet_rounds < (slowly ? 4 : 1);) {
        const uint64_t frames_read = session->frames_read;
        session_await_log(session);
        const Json before = queues;
        queues = observer_count(session->observer, arena);
        session_listen(session, slowly ? 10 * MILLISECOND : 0);
        await_replies(session);
        const bool quiet = frames_read == session->frames_read && json_equal(&before, &queues);
        quiet_rounds = quiet ? quiet_rounds + 1 : 0;
    }
    return queues;
}

void session_note_restart(ClientSession *session) {
    session->alarm_on = false;
    observer_reconnect(session->observer);
}

void session_note_alarm(ClientSession *session, bool on) {
    session->alarm_on = on;
    session_listen(session, 200 * MILLISECOND);
}

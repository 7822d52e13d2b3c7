/* Moving bytes between the sockets and their sessions. */
#include "server/server.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "platform/clock.h"
#include "platform/tcp.h"
#include "server/server_limits.h"
#include "server/session/session.h"

enum {
    READ_BYTES = 64 * 1024,
    MOST_INPUT_BYTES = 2 * FRAME_MAX_BYTES, /* a socket is not read while this much waits */
    /* So many clients above the limit can be told about it. Any more are reset. */
    SPARE_SOCKETS = 16,
    MEASURE_EVERY_BYTES = 1 << 20,
};

/* How often the sessions look at their timers. */
static const Micros CHECK_US = 100 * MILLISECOND;

/* Closing a socket that has unread bytes resets it, and the client may then miss the last frame. So
 * an ended session waits this long for the client to close first. */
static const Micros LINGER_US = 3 * SECOND;

typedef struct {
    SocketId id;
    TcpSocket *tcp; /* NULL once it is closed */
    AmqpSession *session;
    Micros wrote_us; /* when it last had nothing to write, or could write some */
    bool input_ended;
    bool output_ended;
} ServerSocket;

struct Server {
    EventLoop *loop;
    ServerOptions options;
    TcpListener *listener;
    SessionShared shared;
    ARRAY(ServerSocket) sockets; /* in the order of their ids */
    uint32_t sockets_made;
    uint32_t next_to_read;
    size_t unmeasured_bytes; /* added to the buffers since they were last measured */
    bool accepting;
};

PRINTF_LIKE(2) static void log_line(const Server *server, const char *format, ...) {
    if (server->options.log) {
        Text sentence = {0};
        va_list arguments;
        va_start(arguments, format);
        text_vformat(&sentence, format, arguments);
        va_end(arguments);
        server->options.log(server->options.log_context, text_string(&sentence));
        array_free(&sentence);
    }
}

static void read_clock(Server *server) {
    server->shared.now_us = event_loop_now_us(server->loop);
    server->shared.date_s = clock_now();
}

Server *server_open(EventLoop *loop, const ServerOptions *options, Problems *problems) {
    TcpListener *listener = tcp_listen(loop, options->port, problems);
    if (!listener) {
        return NULL;
    }
    Server *server = memory_new(sizeof *server);
    server->loop = loop;
    server->options = *options;
    server->listener = listener;
    server->shared.traits = version_traits(options->version);
    server->shared.contents = options->contents;
    server->accepting = true;
    read_clock(server);
    return server;
}

uint16_t server_port(const Server *server) {
    return tcp_listener_port(server->listener);
}

static void write_output(const Server *server, ServerSocket *socket) {
    const Bytes rest = byte_queue_rest(&socket->session->output);
    const int64_t count = rest.count == 0        ? 0
                          : socket->output_ended ? TCP_ENDED
                                                 : tcp_write(socket->tcp, rest.items, rest.count);
    socket->output_ended |= count == TCP_ENDED;
    amqp_session_note_written(socket->session, count == TCP_ENDED ? rest.count : (uint32_t)count);
    if (count != 0 || rest.count == 0) {
        socket->wrote_us = server->shared.now_us;
    }
}

static void close_socket(ServerSocket *socket, bool reset, const char *because) {
    if (socket->tcp) {
        tcp_close(socket->tcp, reset);
    }
    socket->tcp = NULL;
    AmqpSession *session = socket->session;
    amqp_session_end(session, because);
    session->input.used = session->input.bytes.count;
    amqp_session_note_written(session, byte_queue_rest(&session->output).count);
}

void server_close(Server *server) {
    if (!server) {
        return;
    }
    ARRAY_EACH (ServerSocket, socket, &server->sockets) {
        if (socket->tcp) {
            write_output(server, socket);
        }
        close_socket(socket, false, "");
        amqp_session_free(socket->session);
    }
    array_free(&server->sockets);
    array_free(&server->shared.refusal);
    tcp_listener_close(server->listener);
    free(server);
}

static int compare_id(const void *id, const void *socket) {
    const uint32_t a = ((const SocketId *)id)->index;
    const uint32_t b = ((const ServerSocket *)socket)->id.index;
    return (a > b) - (a < b);
}

/* NULL unless it is open. */
static ServerSocket *find_socket(const Server *server, SocketId id) {
    ServerSocket *socket = server->sockets.count == 0
                               ? NULL
                               : bsearch(&id, server->sockets.items, server->sockets.count,
                                         sizeof *socket, compare_id);
    return socket && socket->tcp ? socket : NULL;
}

const TcpSocket *server_tcp(const Server *server, SocketId id) {
    const ServerSocket *socket = find_socket(server, id);
    return socket ? socket->tcp : NULL;
}

size_t server_buffered_bytes(const Server *server) {
    size_t size_bytes = 0;
    ARRAY_EACH (const ServerSocket, socket, &server->sockets) {
        size_bytes += socket->tcp ? amqp_session_buffered_bytes(socket->session) : 0;
    }
    return size_bytes;
}

static void count_buffered(Server *server, size_t added_bytes) {
    server->unmeasured_bytes += added_bytes;
    if (server->unmeasured_bytes < MEASURE_EVERY_BYTES) {
        return;
    }
    server->unmeasured_bytes = 0;
    if (server_buffered_bytes(server) <= MAX_BUFFERED_BYTES) {
        return;
    }
    ServerSocket *largest = NULL;
    ARRAY_EACH (ServerSocket, socket, &server->sockets) {
        if (socket->tcp && (!largest || amqp_session_buffered_bytes(socket->session) >
                                            amqp_session_buffered_bytes(largest->session))) {
            largest = socket;
        }
    }
    if (largest) {
        close_socket(largest, true,
                     "The client's unread and unfinished messages took too much memory.");
    }
}

static bool wants_input(const ServerSocket *socket) {
    return !socket->input_ended &&
           byte_queue_rest(&socket->session->input).count < MOST_INPUT_BYTES;
}

static void read_input(Server *server, ServerSocket *socket) {
    AmqpSession *session = socket->session;
    char bytes[READ_BYTES];
    const int64_t count = tcp_read(socket->tcp, bytes, sizeof bytes);
    socket->input_ended = count == TCP_ENDED;
    if (count > 0 && session->state != SESSION_ENDED) {
        text_add_bytes(&session->input.bytes, bytes, (size_t)count);
        session->heard_us = server->shared.now_us;
        session->needs_input = false;
        count_buffered(server, (size_t)count);
    }
}

/* Frames that arrived before the end of the stream are still read, unless the socket is blocked. */
static void close_if_done(const Server *server, ServerSocket *socket) {
    const AmqpSession *session = socket->session;
    const Micros now_us = server->shared.now_us;
    const bool written = byte_queue_rest(&session->output).count == 0;
    const bool ended = session->state == SESSION_ENDED;
    if (session->blocked ? socket->input_ended || socket->output_ended
                         : socket->input_ended && session->needs_input) {
        close_socket(socket, false, "The client's socket closed.");
    } else if (now_us - socket->wrote_us > STALL_TIMEOUT_US) {
        close_socket(socket, true, "The client stopped reading from its socket.");
    } else if (ended && written && now_us - session->state_since_us > LINGER_US) {
        close_socket(socket, false, "");
    } else if (ended && written && !socket->output_ended) {
        tcp_end_writing(socket->tcp);
        socket->output_ended = true;
    }
}

/* Returns whether a session has an event to give without any new input. */
static bool prepare_sockets(Server *server) {
    bool has_event = false;
    uint32_t kept = 0;
    ARRAY_EACH (ServerSocket, socket, &server->sockets) {
        AmqpSession *session = socket->session;
        if (socket->tcp) {
            write_output(server, socket);
            close_if_done(server, socket);
        }
        if (socket->tcp) {
            byte_queue_shrink(&session->input);
            tcp_watch(socket->tcp, wants_input(socket),
                      byte_queue_rest(&session->output).count > 0);
        }
        has_event |= session->loss_to_report;
        if (socket->tcp || session->loss_to_report) {
            server->sockets.items[kept++] = *socket;
        } else {
            amqp_session_free(session);
        }
    }
    server->sockets.count = kept;
    return has_event;
}

static void accept_clients(Server *server) {
    for (TcpSocket *tcp = NULL; (tcp = tcp_accept(server->listener));) {
        if (server->accepting && server->sockets.count < MAX_SOCKETS + SPARE_SOCKETS) {
            array_push(&server->sockets, (ServerSocket){{server->sockets_made++},
                                                        tcp,
                                                        amqp_session_new(&server->shared),
                                                        .wrote_us = server->shared.now_us});
        } else {
            tcp_close(tcp, true);
        }
    }
}

void server_wait(Server *server, Micros wait_us) {
    read_clock(server);
    const bool has_event = prepare_sockets(server);
    event_loop_run_once(server->loop, has_event                   ? 0
                                      : server->sockets.count > 0 ? MIN(wait_us, CHECK_US)
                                                                  : wait_us);
    read_clock(server);
    accept_clients(server);
    ARRAY_EACH (ServerSocket, socket, &server->sockets) {
        if (socket->tcp && wants_input(socket) && tcp_readable(socket->tcp)) {
            read_input(server, socket);
        }
        amqp_session_check_time(socket->session);
    }
    server->next_to_read = 0;
}

static bool next_event_of(Server *server, ServerSocket *socket, ServerEvent *out) {
    bool found = amqp_session_next_event(socket->session, out);
    if (!found && socket->tcp && socket->input_ended) {
        write_output(server, socket);
        close_if_done(server, socket);
        found = amqp_session_next_event(socket->session, out);
    }
    out->socket = socket->id;
    const uint32_t client = socket->id.index + 1;
    if (socket->session->refusal_to_report) {
        socket->session->refusal_to_report = false;
        log_line(server, "Client %u could not log in: %s", client, server_last_refusal(server));
    } else if (found && out->kind == SERVER_CONNECTED) {
        log_line(server,
                 *out->text ? "Client %u has connected as \"%s\"." : "Client %u has connected.%s",
                 client, out->text);
    } else if (found && out->kind == SERVER_LOST) {
        log_line(server, "The connection of client %u is lost. %s", client, out->text);
    }
    return found;
}

/* It goes round once from the socket that gave the last event, since sending to an earlier socket
 * may have unblocked it. */
bool server_next_event(Server *server, ServerEvent *out) {
    const uint32_t count = server->sockets.count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t position = (server->next_to_read + i) % count;
        if (next_event_of(server, &server->sockets.items[position], out)) {
            server->next_to_read = position;
            return true;
        }
    }
    return false;
}

static void log_close(const Server *server, SocketId id, uint16_t channel_number,
                      const Frame *frame) {
    const uint32_t client = id.index + 1;
    if (frame->method == METHOD_CHANNEL_CLOSE) {
        log_line(server, "The broker closed channel %u of client %u: %s", channel_number, client,
                 frame->reply.reply_text);
    } else if (frame->method == METHOD_CONNECTION_CLOSE) {
        log_line(server, "The broker closed the connection of client %u: %s", client,
                 frame->reply.reply_text);
    } else if (frame->method == METHOD_CONNECTION_CLOSE_OK) {
        log_line(server, "Client %u has closed its connection.", client);
    }
}

void server_send(Server *server, SocketId id, uint16_t channel_number, const Frame *frame) {
    const ServerSocket *socket = find_socket(server, id);
    if (socket) {
        const uint32_t before_bytes = socket->session->output.bytes.count;
        log_close(server, id, channel_number, frame);
        amqp_session_send(socket->session, channel_number, frame);
        count_buffered(server, socket->session->output.bytes.count - before_bytes);
    }
}

void server_reset(Server *server, SocketId id) {
    ServerSocket *socket = find_socket(server, id);
    if (socket) {
        write_output(server, socket);
        close_socket(socket, true, "");
        socket->session->loss_to_report = false;
    }
}

void server_set_accepting(Server *server, bool accepting) {
    server->accepting = accepting;
    ARRAY_EACH (ServerSocket, socket, &server->sockets) {
        if (!accepting && socket->session->state < SESSION_RUNNING) {
            close_socket(socket, true, "");
        }
    }
}

const char *server_last_refusal(const Server *server) {
    return text_string(&server->shared.refusal);
}

bool server_busy(const Server *server) {
    ARRAY_EACH (const ServerSocket, socket, &server->sockets) {
        if (socket->tcp && (amqp_session_in_progress(socket->session) ||
                            byte_queue_rest(&socket->session->output).count > 0)) {
            return true;
        }
    }
    return false;
}

/* An AMQP 0-9-1 listener on the loopback address. It turns bytes into Frames and back, and does
 * what needs no broker: the handshake, heartbeats, and the refusal of malformed frames.
 *
 * It has no broker of its own. The caller takes events and sends frames when it chooses, so it can
 * look at each frame in both directions, and hold it for as long as it likes. */
#pragma once

#include "broker/amqp/frame.h"
#include "broker/version.h"
#include "platform/tcp.h"

typedef struct Server Server;

/* Ids count up from 0 and are never used again. Calls for a socket that has gone do nothing. */
ID_TYPE(SocketId);

/* Told of each client that connects, leaves or is refused, and of each error that it is sent. */
typedef void ServerLog(void *context, const char *sentence);

typedef struct {
    uint16_t port;          /* 0 for any free port */
    Version version;        /* of RabbitMQ, as the handshake announces it */
    ContentStore *contents; /* borrowed; it keeps all that the frames of events point to */
    ServerLog *log;         /* or NULL */
    void *log_context;
} ServerOptions;

typedef enum {
    SERVER_CONNECTED, /* a client has logged in */
    SERVER_FRAME,     /* it has sent `frame` */
    SERVER_LOST,      /* the last event of a connection that ends without a closing handshake */
} ServerEventKind;

typedef struct {
    ServerEventKind kind;
    SocketId socket;
    /* The client's own number for the channel, and 0 for a connection.* method. A channel begins
     * with a channel.open frame, and the client may use its number again after it has closed. */
    uint16_t channel_number;
    /* `frame.channel` and a message's id are none: the caller knows the broker's ids. */
    Frame frame;
    /* CONNECTED: the name that the client gave itself, or "". LOST: why, as a sentence. Valid
     * until the next call to the server. */
    const char *text;
} ServerEvent;

/* The caller owns the server. Closing it closes every socket. The loop is borrowed. */
Server *server_open(EventLoop *loop, const ServerOptions *options, Problems *problems);
void server_close(Server *server);

uint16_t server_port(const Server *server);

/* Writes what has been sent, and runs the event loop once. It waits until something happens on the
 * loop, but at most `wait_us`: 0 does not wait, and NEVER sets no limit. */
void server_wait(Server *server, Micros wait_us);

/* Takes the next event from the bytes that have arrived. It never waits. */
bool server_next_event(Server *server, ServerEvent *out);

/* Sends a frame of the broker. The bytes leave at the next server_wait. The socket gives no more
 * events after connection.close or close-ok. After connection.blocked it gives no more frames,
 * until connection.unblocked. */
void server_send(Server *server, SocketId id, uint16_t channel_number, const Frame *frame);

/* Writes what has been sent, and resets the socket. No event follows, not even SERVER_LOST. */
void server_reset(Server *server, SocketId id);

/* While this is false, as for a stopped broker, a client that has not logged in is reset. */
void server_set_accepting(Server *server, bool accepting);

/* Why the latest client that was refused could not log in, or "". */
const char *server_last_refusal(const Server *server);

/* Returns the socket, which the server owns; or NULL if it has gone. */
const TcpSocket *server_tcp(const Server *server, SocketId id);

/* Whether a client is in the middle of its handshake or of a frame, or has bytes left to get. */
bool server_busy(const Server *server);

/* The memory in the buffers of all sockets. */
size_t server_buffered_bytes(const Server *server);

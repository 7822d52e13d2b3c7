/* TCP on the loopback address. No call waits: the event loop does that. Only a build with
 * ACKLAB_SERVER has this. */
#pragma once

#include "platform/event_loop.h"

typedef struct TcpListener TcpListener;
typedef struct TcpSocket TcpSocket;

/* Listens on 127.0.0.1, and on no other address. Port 0 means any free port. */
TcpListener *tcp_listen(EventLoop *loop, uint16_t port, Problems *problems);
void tcp_listener_close(TcpListener *listener);
uint16_t tcp_listener_port(const TcpListener *listener);

/* The next client, or NULL. The caller owns the socket. */
TcpSocket *tcp_accept(TcpListener *listener);

/* With `reset`, the peer gets an error and not the end of the stream. */
void tcp_close(TcpSocket *socket, bool reset);

/* Says what ends a wait of the event loop: bytes to read, and room to write. */
void tcp_watch(TcpSocket *socket, bool reading, bool writing);

/* Whether the event loop has seen something to read since the last tcp_read. */
bool tcp_readable(const TcpSocket *socket);

enum {
    TCP_ENDED = -1
};

/* These return how many bytes they moved, which may be 0, or TCP_ENDED. */
int64_t tcp_read(TcpSocket *socket, char *out, size_t size_bytes);
int64_t tcp_write(TcpSocket *socket, const char *bytes, size_t size_bytes);

/* For the other files of platform/libevent. */
int tcp_descriptor(const TcpSocket *socket);

/* The peer reads the end of the stream, after all that has been written. */
void tcp_end_writing(TcpSocket *socket);

#include "platform/tcp.h"

#include <errno.h>
#include <event2/event.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "base/containers/ring.h"
#include "base/memory.h"

/* How long the listener rests when the process has no file descriptor left for a client. */
static const struct timeval ACCEPT_PAUSE = {.tv_usec = 200000};

struct TcpListener {
    struct evconnlistener *listener;
    struct event *resume;
    RING(TcpSocket *) accepted;
};

struct TcpSocket {
    evutil_socket_t descriptor;
    struct event *read;
    struct event *write;
    bool reading;
    bool writing;
    bool readable;
};

static void on_ready(evutil_socket_t descriptor, short what, void *socket) {
    (void)descriptor;
    ((TcpSocket *)socket)->readable |= (what & EV_READ) != 0;
}

static void on_accept(struct evconnlistener *source, evutil_socket_t descriptor,
                      struct sockaddr *address, int address_bytes, void *context) {
    (void)address, (void)address_bytes;
    struct event_base *base = evconnlistener_get_base(source);
    const int on = 1;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    TcpSocket *socket = memory_new(sizeof *socket);
    socket->descriptor = descriptor;
    socket->read = event_new(base, descriptor, EV_READ | EV_PERSIST, on_ready, socket);
    socket->write = event_new(base, descriptor, EV_WRITE | EV_PERSIST, on_ready, socket);
    socket->readable = true;
    TcpListener *listener = context;
    ring_push(&listener->accepted, socket);
}

static void on_accept_error(struct evconnlistener *source, void *listener) {
    evconnlistener_disable(source);
    evtimer_add(((TcpListener *)listener)->resume, &ACCEPT_PAUSE);
}

static void on_resume(evutil_socket_t unused, short what, void *listener) {
    (void)unused, (void)what;
    evconnlistener_enable(((TcpListener *)listener)->listener);
}

TcpListener *tcp_listen(EventLoop *loop, uint16_t port, Problems *problems) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    TcpListener *listener = memory_new(sizeof *listener);
    listener->listener =
        evconnlistener_new_bind(event_loop_base(loop), on_accept, listener,
                                LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE,
                                SOMAXCONN, (const struct sockaddr *)&address, sizeof address);
    if (!listener->listener) {
        problem_add(problems, "cannot listen on 127.0.0.1:%u: %s", port,
                    errno == EADDRINUSE ? "another program is using this port" : strerror(errno));
        free(listener);
        return NULL;
    }
    listener->resume = evtimer_new(event_loop_base(loop), on_resume, listener);
    evconnlistener_set_error_cb(listener->listener, on_accept_error);
    return listener;
}

void tcp_listener_close(TcpListener *listener) {
    for (TcpSocket *socket = NULL; (socket = tcp_accept(listener));) {
        tcp_close(socket, true);
    }
    ring_free(&listener->accepted);
    event_free(listener->resume);
    evconnlistener_free(listener->listener);
    free(listener);
}

uint16_t tcp_listener_port(const TcpListener *listener) {
    struct sockaddr_in address = {0};
    socklen_t size_bytes = sizeof address;
    getsockname(evconnlistener_get_fd(listener->listener), (struct sockaddr *)&address,
                &size_bytes);
    return ntohs(address.sin_port);
}

TcpSocket *tcp_accept(TcpListener *listener) {
    if (listener->accepted.count == 0) {
        return NULL;
    }
    TcpSocket *socket = *ring_front(&listener->accepted);
    ring_drop_front(&listener->accepted);
    return socket;
}

void tcp_close(TcpSocket *socket, bool reset) {
    if (reset) {
        const struct linger abruptly = {.l_onoff = 1};
        setsockopt(socket->descriptor, SOL_SOCKET, SO_LINGER, &abruptly, sizeof abruptly);
    }
    event_free(socket->read);
    event_free(socket->write);
    evutil_closesocket(socket->descriptor);
    free(socket);
}

static void watch(struct event *event, bool *watched, bool wanted) {
    if (wanted && !*watched) {
        event_add(event, NULL);
    } else if (!wanted && *watched) {
        event_del(event);
    }
    *watched = wanted;
}

void tcp_watch(TcpSocket *socket, bool reading, bool writing) {
    watch(socket->read, &socket->reading, reading);
    watch(socket->write, &socket->writing, writing);
}

bool tcp_readable(const TcpSocket *socket) {
    return socket->readable;
}

static int64_t failed(void) {
    return errno == EAGAIN || errno == EINTR ? 0 : TCP_ENDED;
}

int64_t tcp_read(TcpSocket *socket, char *out, size_t size_bytes) {
    socket->readable = false;
    const ssize_t count = recv(socket->descriptor, out, size_bytes, 0);
    return count > 0 ? count : count == 0 ? TCP_ENDED : failed();
}

int64_t tcp_write(TcpSocket *socket, const char *bytes, size_t size_bytes) {
    const ssize_t count = send(socket->descriptor, bytes, size_bytes, MSG_NOSIGNAL);
    return count >= 0 ? count : failed();
}

void tcp_end_writing(TcpSocket *socket) {
    shutdown(socket->descriptor, SHUT_WR);
}

int tcp_descriptor(const TcpSocket *socket) {
    return socket->descriptor;
}

#include "platform/http_server.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/http.h>
#include <event2/util.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <stdio.h>

#include "base/containers/ring.h"
#include "base/memory.h"

enum {
    MAX_HEADER_BYTES = 64 << 10,
    MAX_BODY_BYTES = 16 << 20,
    IDLE_SECONDS = 24 * 3600,
};

struct HttpRequest {
    struct evhttp_request *request;
    char *path;
    size_t secret_bytes;
};

struct HttpServer {
    struct evhttp *http;
    char secret[40]; /* the start of every path */
    char url[80];
    RING(HttpRequest *) waiting;
};

static void receive(struct evhttp_request *request, void *context) {
    HttpServer *server = context;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (!path || !starts_with(path, server->secret)) {
        evhttp_send_error(request, HTTP_NOTFOUND, NULL);
        return;
    }
    HttpRequest *kept = memory_new(sizeof *kept);
    *kept = (HttpRequest){request, evhttp_uridecode(path, 0, NULL), strlen(server->secret)};
    ring_push(&server->waiting, kept);
}

HttpServer *http_server_open(EventLoop *loop, Problems *problems) {
    HttpServer *server = memory_new(sizeof *server);
    server->http = evhttp_new(event_loop_base(loop));
    struct evhttp_bound_socket *socket =
        server->http ? evhttp_bind_socket_with_handle(server->http, "127.0.0.1", 0) : NULL;
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    if (!socket ||
        getsockname(evhttp_bound_socket_get_fd(socket), (struct sockaddr *)&address, &size) != 0) {
        problem_add(problems, "cannot listen on 127.0.0.1: %s", strerror(errno));
        http_server_close(server);
        return NULL;
    }
    uint64_t random[2];
    evutil_secure_rng_get_bytes(random, sizeof random);
    snprintf(server->secret, sizeof server->secret, "/%016" PRIx64 "%016" PRIx64, random[0],
             random[1]);
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%u%s", ntohs(address.sin_port),
             server->secret);
    evhttp_set_max_headers_size(server->http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(server->http, MAX_BODY_BYTES);
    evhttp_set_timeout(server->http, IDLE_SECONDS);
    evhttp_set_gencb(server->http, receive, server);
    return server;
}

void http_server_close(HttpServer *server) {
    if (!server) {
        return;
    }
    for (HttpRequest *request = NULL; (request = http_server_take(server));) {
        http_request_answer(request, HTTP_SERVUNAVAIL, "");
    }
    ring_free(&server->waiting);
    if (server->http) {
        evhttp_free(server->http);
    }
    free(server);
}

const char *http_server_url(const HttpServer *server) {
    return server->url;
}

HttpRequest *http_server_take(HttpServer *server) {
    if (server->waiting.count == 0) {
        return NULL;
    }
    HttpRequest *request = *ring_front(&server->waiting);
    ring_drop_front(&server->waiting);
    return request;
}

bool http_request_is_post(const HttpRequest *request) {
    return evhttp_request_get_command(request->request) == EVHTTP_REQ_POST;
}

const char *http_request_path(const HttpRequest *request) {
    return request->path ? request->path + request->secret_bytes : "";
}

const char *http_request_header(const HttpRequest *request, const char *name) {
    return evhttp_find_header(evhttp_request_get_input_headers(request->request), name);
}

void http_request_answer(HttpRequest *request, int status, const char *text) {
    evhttp_add_header(evhttp_request_get_output_headers(request->request), "Content-Type",
                      "text/plain; charset=utf-8");
    evbuffer_add(evhttp_request_get_output_buffer(request->request), text, strlen(text));
    evhttp_send_reply(request->request, status, NULL, NULL);
    free(request->path);
    free(request);
}

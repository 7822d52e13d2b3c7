/* A small HTTP server on a free port of the loopback address. The caller takes the requests, and
 * answers each one when it chooses. Only a build with ACKLAB_SERVER has this. */
#pragma once

#include "platform/event_loop.h"

typedef struct HttpServer HttpServer;
typedef struct HttpRequest HttpRequest;

/* The caller owns the server. It answers every request that it has taken before it closes it. */
HttpServer *http_server_open(EventLoop *loop, Problems *problems);
void http_server_close(HttpServer *server);

/* The URL has a random part, so nobody can guess it. Any other URL gets the status 404. */
const char *http_server_url(const HttpServer *server);

/* Returns the oldest request that has not been taken, or NULL. It never waits. */
HttpRequest *http_server_take(HttpServer *server);

/* The results are valid until the request is answered. The path is what follows the server's URL,
 * without its query, and decoded: "/charge/shop-1". A header is NULL if it is absent. */
bool http_request_is_post(const HttpRequest *request);
const char *http_request_path(const HttpRequest *request);
const char *http_request_header(const HttpRequest *request, const char *name);

/* Sends the text as the body, and frees the request. */
void http_request_answer(HttpRequest *request, int status, const char *text);

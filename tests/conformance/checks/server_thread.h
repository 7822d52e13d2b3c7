/* acklab's own server, on a thread, for the client that plays the scripts on RabbitMQ. */
#pragma once

#include "wire/testcase.h"

typedef struct ServerThread ServerThread;

/* A new broker with the script's version and policies, on a free port. The caller owns it. */
ServerThread *server_thread_start(const Testcase *testcase, Micros tick_us);
void server_thread_stop(ServerThread *thread);

uint16_t server_thread_port(const ServerThread *thread);

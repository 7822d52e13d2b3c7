/* The model broker behind a listener, with no scenario around it. It keeps no history and no
 * accounts, so it can run without end in the same memory. Its time is the real time. */
#pragma once

#include "broker/broker.h"
#include "server/server.h"

typedef struct Standalone Standalone;

typedef struct {
    uint16_t port;       /* 0 for any free port */
    BrokerConfig config; /* its content store is not used: this broker has its own */
    ServerLog *log;      /* or NULL; it is also told of the memory alarm */
    void *log_context;
} StandaloneOptions;

/* The caller owns it. Closing it stops the broker cleanly. The loop is borrowed. */
Standalone *standalone_open(EventLoop *loop, const StandaloneOptions *options, Problems *problems);
void standalone_close(Standalone *standalone);

uint16_t standalone_port(const Standalone *standalone);

/* Waits at most `wait_us` for a client or a timer, and handles all that has come. Returns false if
 * the broker has reached a limit, and cannot go on. */
bool standalone_step(Standalone *standalone, Micros wait_us, Problems *problems);

/* The memory of the broker and its messages, with what has not been given back yet. */
size_t standalone_size_bytes(const Standalone *standalone);

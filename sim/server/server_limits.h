/* The limits of the AMQP listener. docs/limits.md lists them for users. */
#pragma once

#include "base/sim_time.h"

enum {
    /* What RabbitMQ proposes in connection.tune. */
    FRAME_MAX_BYTES = 131072,
    CHANNEL_MAX = 2047,
    HEARTBEAT_S = 60,

    MAX_SOCKETS = 1000,
    MAX_CHANNELS_IN_ALL = 65536,
    MAX_TABLE_DEPTH = 100,

    /* For the buffers of all sockets. Above it, the connection that has most of them is reset. */
    MAX_BUFFERED_BYTES = 512 << 20,

    /* For a broker without a lesson: its messages, its topology and the buffers. Above the first,
     * the memory alarm is on. Above the second, nothing more can be declared. */
    MEMORY_ALARM_BYTES = 256 << 20,
    MEMORY_FULL_BYTES = 384 << 20,
};

#define HANDSHAKE_TIMEOUT_US (10 * SECOND)

/* For the rest of a frame or a message, for room to write, and for a connection.close-ok. */
#define STALL_TIMEOUT_US (30 * SECOND)

/* A transcript is a conversation with a broker, with one method on each line:
 *
 *     a> queue.declare {"queue": "q"}
 *     a< queue.declare-ok {"queue": "q"}
 *
 * `a>` is what connection a sends on channel 1, and `b2<` is what b receives on channel 2. See
 * frame_text.h for the rest of the line. `end` means that the socket closes. A connection logs in,
 * and a channel opens, at its first line, unless that line sends `bytes` or channel.open. A name
 * that the broker makes up is written as $1, $2 and so on. A line that begins with # is a comment.
 */
#pragma once

#include "server/standalone.h"

typedef struct {
    uint16_t port;
    Micros quiet_us;            /* how long to listen for more than the transcript has */
    void (*run)(void *context); /* lets a broker on this thread work; or NULL */
    void *context;
} TranscriptBroker;

/* Sends the `>` lines, and appends the transcript with the answers that this broker gave. At the
 * end it deletes the queues and exchanges that it has declared. */
void transcript_play(const TranscriptBroker *broker, const char *transcript, Text *out);

/* For a Standalone on this thread. */
TranscriptBroker transcript_broker(Standalone *standalone);

/* Plays it on a new acklab server, of version 4.2. */
void transcript_play_on_acklab(const char *transcript, Text *out);

/* Returns whether they differ. If so, it appends the first line that does, from both. */
bool transcript_differs(const char *recorded, const char *played, Text *out);

/* Appends all that a client sends to log in. */
void add_handshake(uint32_t heartbeat_s, Text *out);

/* Returns the descriptor of a new socket, or -1. */
int connect_to_loopback(uint16_t port);

/* Clients of a real broker, behind calls like those of the model. */
#pragma once

#include "conformance/rabbitmq/queue_observer.h"

typedef ARRAY(Frame) Frames;

typedef struct ClientSession ClientSession;

typedef struct {
    Address address;
    ContentStore *contents; /* of the frames that are sent and heard */
    bool answers_closes;    /* at once; otherwise that is for the caller */
    bool patient;           /* waits longer before it believes that the broker is quiet */
} SessionOptions;

/* The caller owns the session. Freeing it leaves the vhost as it found it. */
ClientSession *session_new(SessionOptions options);
void session_free(ClientSession *session);

/* Ids count up from 0. */
ConnectionId session_connect(ClientSession *session);
ChannelId session_open_channel(ClientSession *session, ConnectionId connection);

/* Whether the channel has neither sent nor been sent a close, and has its connection. */
bool session_channel_open(const ClientSession *session, ChannelId channel);

/* These return when the broker has at least begun to act. */
void session_send(ClientSession *session, const Frame *frame);
void session_drop(ClientSession *session, ConnectionId connection);

/* Listens for that long. */
void session_listen(ClientSession *session, Micros time_us);

/* Returns when the quorum queues have acted on what has been sent. */
void session_await_log(ClientSession *session);

/* Listens until the broker is quiet. Returns its queues, as observer_count does. */
Json session_wait_until_quiet(ClientSession *session, Arena *arena);

/* What the broker has sent since the caller last emptied this, with one frame for each confirm. A
 * channel hears nothing after a close. Replies name the vhost "/". */
Frames *session_received(ClientSession *session);

/* What has been done to the broker from outside. */
void session_note_restart(ClientSession *session);
void session_note_alarm(ClientSession *session, bool on);

/* Converting between the model's frames and those of rabbitmq-c. */
#pragma once

#include <amqp.h>
#include <sys/time.h>

#include "broker/amqp/frame.h"

/* Where a client connects. */
typedef struct {
    uint16_t port;
    const char *vhost;
} Address;

/* A connection that has logged in, or NULL. */
amqp_connection_state_t codec_connect(Address address, int heartbeat_s);

/* Whether the broker says that it is of that release, such as "4.2". */
bool codec_is_release(Address address, const char *release);

/* Resets the socket, as a crash of the network would, and frees the connection. */
void codec_reset(amqp_connection_state_t connection);

/* Sends a frame that a client may send. A valid MessageId goes out as the `message_id` property. */
void codec_send(amqp_connection_state_t connection, amqp_channel_t channel, const Frame *frame,
                const ContentStore *contents);

/* Reads the content that follows the method, if it has any, and fills in all of the frame but its
 * channel. Returns false for a reply that the model does not have. The strings are in the store. */
bool codec_receive(amqp_connection_state_t connection, const amqp_frame_t *received,
                   ContentStore *contents, Frame *out);

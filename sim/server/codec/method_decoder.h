/* Turning a client's method, as rabbitmq-c has decoded it, into a Frame. */
#pragma once

#include "server/codec/field_codec.h"

/* Fills in all but the channel; the strings are in the store. Returns false for a method that a
 * client may not send on a channel, and for basic.publish, which needs its content. */
bool decode_method(Decoder *decoder, amqp_method_t method, uint16_t channel_number,
                   ContentStore *contents, Frame *out);

/* The reply of a client's channel.close or connection.close. */
CloseReply decode_close(Decoder *decoder, uint16_t code, amqp_bytes_t text, ContentStore *contents);

/* AMQP frames as lines of text, such as `queue.declare {"queue": "q", "durable": true}`. This uses
 * neither rabbitmq-c nor the server's codec, so that it can find their mistakes.
 *
 * A field that is zero, false or empty is left out. A method with content also has "body" and
 * "properties". A value in a table begins with the letter of its type: "S:text", "I:5", "x:%00%FF".
 * In a string, %00 stands for that byte. `bytes "%01%00"` sends those bytes, and no frame around
 * them. */
#pragma once

#include "broker/amqp/field_table.h"

/* Appends the frames of the line. A mistake in the line ends the program. */
void frames_from_text(const char *line, uint16_t channel_number, Text *out);

/* If the bytes begin with a whole method and all its content, this appends its line, and returns
 * how many bytes it took. Otherwise it returns 0. */
uint32_t frames_to_text(Bytes bytes, uint16_t *channel_number, Text *out);

/* What the readers of publishers and consumers share with the rest. */
#pragma once

#include "scenario/reader/draft.h"

extern const JsonType CLIENT_TYPE; /* for FIELDS_AT, into a copy of CLIENT_DEFAULTS */

#define CLIENT_DEFAULTS                                                                            \
    { .reconnect_after_us = NEVER, .restart_after_us = NEVER, .heartbeat_us = 60 * SECOND }

/* The id that a file means by "shop-2", or by an id of its own; none after reporting that there is
 * no such message. */
MessageId message_require(const JsonReader *reader, const Scenario *scenario, const char *name,
                          const Json *at);

/* Gives a basic.consume that names no queue the one that its consumer has. `consumer` may be NULL.
 */
void consume_complete(const JsonReader *reader, const ConsumerSpec *consumer, WireStep *step,
                      const Json *at);

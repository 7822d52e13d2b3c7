/* The keys that configure a queue, as arguments ("x-message-ttl") or in a policy ("message-ttl"):
 * which release and type takes each, and what values. */
#pragma once

#include "broker/amqp/field_table.h"
#include "broker/version.h"

typedef enum {
    /* Modelled. */
    KEY_MESSAGE_TTL,
    KEY_EXPIRES,
    KEY_MAX_LENGTH,
    KEY_MAX_LENGTH_BYTES,
    KEY_OVERFLOW,
    KEY_DEAD_LETTER_EXCHANGE,
    KEY_DEAD_LETTER_ROUTING_KEY,
    KEY_DEAD_LETTER_STRATEGY,
    KEY_DELIVERY_LIMIT,
    KEY_DELAYED_RETRY_TYPE,
    KEY_DELAYED_RETRY_MIN,
    KEY_DELAYED_RETRY_MAX,
    KEY_CONSUMER_TIMEOUT,
    KEY_MAX_PRIORITY,
    KEY_SINGLE_ACTIVE_CONSUMER,
    KEY_QUEUE_TYPE,
    /* About storage, clusters and streams: only accepted or refused. */
    KEY_QUEUE_MODE,
    KEY_QUEUE_VERSION,
    KEY_QUEUE_MASTER_LOCATOR,
    KEY_QUEUE_LEADER_LOCATOR,
    KEY_MAX_IN_MEMORY_LENGTH,
    KEY_MAX_IN_MEMORY_BYTES,
    KEY_QUORUM_INITIAL_GROUP_SIZE,
    KEY_CONSUMER_DISCONNECTED_TIMEOUT,
    KEY_MAX_AGE,
    KEY_STREAM_MAX_SEGMENT_SIZE_BYTES,
    KEY_INITIAL_CLUSTER_SIZE,
    KEY_COUNT,
} QueueKey;

const char *key_as_argument(QueueKey key);
const char *key_in_policy(QueueKey key);
QueueKey key_by_name(const char *name, bool as_argument); /* returns KEY_COUNT if there is none */

/* Whether the key changes how such a queue behaves, given as an argument or else in a policy. */
bool key_has_effect(Version version, QueueType type, QueueKey key, bool as_argument);

/* These return whether RabbitMQ accepts the arguments. If not, they append its error text. */
bool queue_arguments_valid(Version version, QueueType type, const char *queue, Table arguments,
                           Text *why);
bool queue_arguments_equivalent(Version version, QueueType type, const char *queue, Table current,
                                Table received, Text *why);
bool consumer_arguments_valid(Version version, QueueType type, const char *queue, Table arguments,
                              Text *why);

/* The same for an argument of a queue or an exchange whose value must be an exchange's name. */
bool exchange_argument_valid(const char *kind, const char *name, Table arguments, const char *key,
                             Text *why);

/* The same for one field of a declaration that is made again. An absent value is NULL. */
bool field_equivalent(const char *kind, const char *name, const char *field, const Value *current,
                      const Value *received, Text *why);

/* The settings in force on a queue, from its arguments, its policy and the defaults. */
#pragma once

#include "broker/inspect.h"
#include "broker/queue/argument_checks.h"

#define NO_LIMIT INT64_MAX

typedef enum {
    OVERFLOW_DROP_HEAD,
    OVERFLOW_REJECT_PUBLISH,
    OVERFLOW_REJECT_PUBLISH_DLX,
} Overflow;

typedef struct {
    Micros message_ttl_us; /* a time that is not set is NEVER */
    Micros expires_us;
    Micros consumer_timeout_us;
    int64_t max_length; /* a limit that is not set is NO_LIMIT */
    int64_t max_length_bytes;
    int64_t delivery_limit;
    const char *dead_letter_exchange;    /* or NULL */
    const char *dead_letter_routing_key; /* or NULL */
    Micros retry_min_us;
    Micros retry_max_us;
    Overflow overflow;
    uint8_t max_priority;
    bool delays_failed; /* which returns wait in delayed retry */
    bool delays_returned;
    bool at_least_once; /* its dead letters are held until a queue has taken them */
    bool single_active_consumer;
} EffectiveSettings;

/* What a queue's settings are made from. */
typedef struct {
    const BrokerConfig *config;
    const AppliedPolicy *policy; /* or NULL */
    Table arguments;
    QueueType type;
} SettingSources;

/* Returns false if nothing sets the key. */
bool setting_resolve(const SettingSources *sources, QueueKey key, QueueSetting *out);
EffectiveSettings settings_resolve(const SettingSources *sources);

/* NULL if the queue or exchange has none. */
const AppliedPolicy *policy_for(const BrokerConfig *config, const char *name, bool for_exchange);

#define ALTERNATE_EXCHANGE "alternate-exchange"

/* The alternate exchange that the exchange's policy sets, or NULL. An argument wins over it. */
const char *alternate_by_policy(const BrokerConfig *config, const char *exchange);

/* Reads a count of milliseconds. Any other value, or one above LONGEST_TIME, gives NEVER. */
Micros value_as_time_us(const Value *value);

/* Reads policies, and finds which one applies to each queue and exchange. */
#pragma once

#include "broker/amqp/field_table.h"
#include "broker/version.h"
#include "json/field_tables.h"

typedef enum {
    APPLY_TO_ALL,
    APPLY_TO_QUEUES,
    APPLY_TO_CLASSIC_QUEUES,
    APPLY_TO_QUORUM_QUEUES,
    APPLY_TO_STREAMS,
    APPLY_TO_EXCHANGES,
} ApplyTo;

/* Records a queue or an exchange that matches a policy's pattern, but does not get the policy. */
typedef struct {
    const char *target; /* NULL if there is none */
    const char *cause;  /* the policy that wins there, or the key that the queue cannot take */
    uint32_t count;     /* how many there are; `target` is the first */
} PolicyMismatch;

typedef struct Policy {
    const char *name;
    const char *pattern;
    ApplyTo apply_to;
    int64_t priority;
    Table definition;

    /* The results of matching. */
    const Json *origin;
    uint32_t exchanges;                /* how many it applies to */
    uint32_t queues[QUEUE_QUORUM + 1]; /* by type */
    PolicyMismatch shadowed;           /* by a higher priority */
    PolicyMismatch tied;               /* with an earlier policy of the same priority */
    PolicyMismatch unsupported;
} Policy;

typedef SLICE(Policy) Policies;

extern const JsonType POLICY_TYPE;

/* If the policy does not apply to a name that it matches, appends the reason and returns true. */
bool policy_describe_mismatch(const Policy *policy, Text *out);

/* Returns whether this key makes RabbitMQ skip the whole policy for this type of queue. */
bool policy_key_excludes(const char *key, QueueType type);

/* Policies, and which of them holds for each queue and exchange. */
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

/* A queue or an exchange whose name a policy matches, and to which it still does not apply. */
typedef struct {
    const char *target; /* NULL if there is none */
    const char *cause;  /* the policy that wins there, or the key that the queue cannot take */
    uint32_t count;     /* of such targets; this is the first */
} PolicyMismatch;

typedef struct Policy {
    const char *name;
    const char *pattern;
    ApplyTo apply_to;
    int64_t priority;
    Table definition;

    /* What came of it. */
    const Json *origin;
    uint32_t exchanges;                /* how many it applies to */
    uint32_t queues[QUEUE_QUORUM + 1]; /* by type */
    PolicyMismatch shadowed;           /* by a higher priority */
    PolicyMismatch tied;               /* with an earlier one of the same */
    PolicyMismatch unsupported;
} Policy;

typedef SLICE(Policy) Policies;

extern const JsonType POLICY_TYPE;

/* Appends why the policy does not apply to something whose name it matches, if that is so. */
bool policy_describe_mismatch(const Policy *policy, Text *out);

/* Whether a policy with this key does not apply to that type of queue at all. */
bool policy_key_excludes(const char *key, QueueType type);

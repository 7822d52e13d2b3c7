/* All the differences between the modelled releases, except the queue arguments that they accept
 * (see argument_checks.c). The broker's code tests a trait, and never a version. */
#pragma once

#include "broker/notice.h"
#include "broker/version.h"

/* A bit set of MoveReason values. */
typedef uint32_t MoveReasons;
#define REASON_BIT(reason) ((MoveReasons)1 << (reason))

typedef enum {
    PRIORITIES_IGNORED,
    PRIORITIES_TWO_TO_ONE, /* high and normal, and normal is not starved */
    PRIORITIES_STRICT,
} QuorumPriorities;

typedef struct {
    bool global_qos;          /* otherwise `global` is read as false */
    bool transient_queues;    /* may be declared without being exclusive */
    bool transient_exchanges; /* are lost in a restart; Khepri, the newer store, keeps them too */
    bool tick_timeouts;  /* a channel's tick finds overdue acks; otherwise a quorum queue does */
    bool trusts_x_death; /* a publisher's `x-death` is carried on by the next death */
    bool fills_in_type;  /* a queue with no `x-queue-type` gets "classic" as that argument */

    /* What a real client meets at the socket. */
    const char *release; /* the one whose behaviour was recorded or read */
    uint32_t least_frame_max_bytes;
    uint32_t largest_message_bytes;
    bool replies_use_queue; /* the address of a direct reply counts as a queue */
    bool speaks_amqp_1_0;   /* so it has the ANONYMOUS login, and answers a bad header as 1.0 */

    /* What adds to a message's failure count, which travels with it when it is dead-lettered. */
    MoveReasons failed_requeues;
    MoveReasons failed_discards;

    struct {
        bool runs_on_cancel; /* a single active consumer's successor gets the backlog at once */
        bool counts_failures;
    } classic;

    struct {
        int64_t delivery_limit; /* the default; negative for none */
        bool negative_limit_is_off;
        bool limits_failures;         /* the limit is on failures; otherwise on all returns */
        bool unlimited_to_tail;       /* with no limit, a nack sends the message to the back */
        bool orders_by_tag;           /* consumers are visited by tag; otherwise by age */
        bool ranks_waiting_consumers; /* by priority and prefetch; a higher priority takes over */
        bool trims_in_reverse;        /* the order in which overflow reaches the DLX */
        bool expires_every_level;     /* TTL looks at the head of each priority */
        bool counts_property_bytes;   /* toward `max-length-bytes` */
        bool policy_sets_expires;     /* otherwise the smaller of policy and argument does */
        QuorumPriorities priorities;
        const char *name_in_refusal; /* how the refusal of a basic.get spells the type */
    } quorum;
} VersionTraits;

const VersionTraits *version_traits(Version version);

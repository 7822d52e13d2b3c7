/* Where a message is, or where and why it was lost or repeated. */
#pragma once

#include "explain/events/event_text.h"

/* Everything that is reported about a message. Messages with the same outcome share one line. */
typedef struct {
    Fate fate;
    MoveReason reason;
    QueueId queue;
    ClientId client; /* of a consumer's instances, any one */
    bool redelivered;
    bool republished;     /* by a publisher */
    bool forwarded_again; /* some consumer has published it more than once */
    bool forward_failed;
    EventNodeId forwarders; /* 0 unless a handler has published it */
    bool has_siblings;
    CopyLoss lost_sibling;
    EffectId repeated; /* the first effect that was applied more than once, or none */
    EffectId lost;     /* the first that never will be, or none */
    uint64_t harms;    /* a hash of all the effects that were repeated or lost */
} MessageOutcome;

typedef struct {
    MessageId first;
    uint32_t count;
} MessageRange;

typedef struct {
    uint32_t least;
    uint32_t most;
} CountRange;

enum {
    RANGES_KEPT = 4
};

typedef struct {
    MessageOutcome ending;
    uint32_t count;
    bool several_instances;
    CountRange deliveries; /* without the one that each forwarding consumer adds */
    CountRange published;
    CountRange forwards;
    CountRange applied;               /* of the repeated effect */
    MessageRange ranges[RANGES_KEPT]; /* the first few */
    uint32_t range_count;
} FateGroup;

/* In the order of each group's first message. */
typedef ARRAY(FateGroup) FateGroups;

/* Every message is in exactly one group. The caller owns the result, and frees it as an array. */
FateGroups group_messages_by_fate(const World *world);

/* Whether the `reason` of a message with this fate is the reason for the fate. */
bool fate_has_own_reason(Fate fate);

/* A group of one. */
FateGroup fate_of_message(const World *world, MessageId message);

/* Appends the messages: "shop-1 to shop-5, shop-9". */
void fate_name_messages(Text *out, const World *world, const FateGroup *group);

/* Appends sentences that follow those names: "The worker acked it. It was delivered twice." */
Tone fate_describe(Text *out, const World *world, const FateGroup *group);

/* Appends why that one copy was lost. It says nothing about the message's other copies. */
void lost_copy_describe(Text *out, const World *world, const LostCopy *lost_copy);

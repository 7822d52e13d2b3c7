/* What has happened in the business: the effects that handlers have applied, and the inbox tables
 * in which they record ids. It survives every crash. */
#pragma once

#include "base/containers/paged_array.h"
#include "world/event.h"

enum {
    LATEST_IDS_KEPT = 16
};

typedef struct {
    MessageId message;
    bool ignored; /* it was a repeat, and did nothing */
    bool out_of_order;
} LatestId;

/* The latest ids that an effect or the inbox tables were given, for showing their order. */
typedef struct {
    LatestId items[LATEST_IDS_KEPT];
    uint64_t count; /* of all so far */
} LatestIds;

static inline uint32_t latest_ids_kept(const LatestIds *ids) {
    return ids->count < LATEST_IDS_KEPT ? (uint32_t)ids->count : LATEST_IDS_KEPT;
}

/* Position 0 is the oldest that is kept. */
static inline LatestId latest_ids_at(const LatestIds *ids, uint32_t position) {
    return ids->items[(ids->count - latest_ids_kept(ids) + position) % LATEST_IDS_KEPT];
}

typedef struct {
    PagedArray marks;
    uint64_t applied;
    uint32_t applied_ids;
    uint32_t missing;
    uint32_t lost;
    uint32_t repeated_ids;
    LatestIds latest;
} EffectLedger;

typedef struct {
    PagedArray inbox;
} QueueInbox;

typedef struct {
    ARRAY(EffectLedger) effects;
    ARRAY(QueueInbox) queues;
    LatestIds recorded;
} Ledger;

/* Comes before the first message enters the queue. */
void ledger_add_queue(Ledger *ledger, QueueId queue);

/* From now on the message is owed the effect, unless it has had it. */
void ledger_expect_effect(Ledger *ledger, EffectId effect, MessageId message, bool has_copy);

/* A message's last copy has gone, so what it is still owed is lost; or it has a copy again. */
void ledger_last_copy_gone(Ledger *ledger, MessageId message);
void ledger_copy_returned(Ledger *ledger, MessageId message);

/* Runs an `effect` step. */
NOINLINE StepOutcome ledger_apply(Ledger *ledger, const Step *step, MessageId message,
                                  bool out_of_order);
uint32_t ledger_applications(const Ledger *ledger, EffectId effect, MessageId message);
bool ledger_is_missing(const Ledger *ledger, EffectId effect, MessageId message);

/* Whether every effect knows the same of both messages. */
bool ledger_similar(const Ledger *ledger, MessageId a, MessageId b);

/* Returns whether the id was new to the queue's inbox. */
NOINLINE bool ledger_record(Ledger *ledger, QueueId queue, MessageId message);
bool ledger_recorded(const Ledger *ledger, QueueId queue, MessageId message);

void ledger_visit_storage(Ledger *ledger, StorageVisitor *visitor);

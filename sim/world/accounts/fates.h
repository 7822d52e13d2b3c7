/* Where every message is, or how it ended.
 *
 * A copy's place is one of the fates FATE_IN_FLIGHT, FATE_READY, FATE_UNACKED and FATE_DELAYED.
 * Every published id costs one small Trail. Only an id that is repeated, or that has several copies
 * at once, costs more. */
#pragma once

#include "world/accounts/message_status.h"
#include "world/tracing/message_history.h"

typedef struct {
    uint32_t requeues;
    uint32_t republished : 31;
    uint32_t dead_letter : 1; /* whether the newest copy was made by dead-lettering */
} RepeatCounts;

/* Of a message that a publish has routed to several queues, whose copies go their own ways. */
typedef struct {
    uint32_t siblings; /* the copies beyond the first of each publish, refused ones included */
    uint16_t reason_plus_one; /* the queue of the copy that `reason` and `dead_letter` are about */
    uint16_t lost_plus_one;   /* that of the latest copy to be lost; and how it was */
    uint16_t lost_fate;
    uint16_t lost_reason;
} FanoutCopies;

/* Of a message that handlers have published again. */
typedef struct {
    uint32_t count : 31;
    uint32_t failed : 1;   /* a publish since the first of them has made no copy */
    EventNodeId consumers; /* in `Fates.forwarders`: an event for each, the first time */
} ForwardCounts;

typedef struct {
    StatusTable statuses;
    PagedArray repeats;
    PagedArray fanouts;
    PagedArray copy_locations;
    PagedArray forwards;
    EventTree forwarders;
    uint32_t published_ids;
    uint32_t id_limit; /* above the ids that are not the scenario's own */
} Fates;

/* Of a message that has a copy, or has had one since the last publish. */
static inline MessageStatus *fates_status(const Fates *fates, MessageId message) {
    return status_table_at(&fates->statuses, message);
}

static inline RepeatCounts *fates_repeats(Fates *fates, MessageId message) {
    return paged_array_get_or_add(&fates->repeats, message.index, sizeof(RepeatCounts));
}

/* A copy sets out for the broker. Returns whether it is the first, which is then also counted. */
bool fates_publish(Fates *fates, MessageId message, ClientId publisher);

/* One more copy appears in that place. */
NOINLINE void fates_add_copy(Fates *fates, MessageId message, Fate place, QueueId queue);

/* A copy goes to another place; or to an end, which is the message's fate if no other is left.
 * `queue` is none unless it is in one before or after, and `client` unless one holds or has settled
 * it. */
void fates_move(Fates *fates, MessageId message, Fate from, Fate to, QueueId queue,
                ClientId client);

/* A handler of that consumer has published the message. */
void fates_note_forward(Fates *fates, MessageId message, ClientId consumer);

/* A publish has made no copy. */
void fates_note_failed_publish(Fates *fates, MessageId message);

/* A publish has made a second or later copy, or had one refused. */
void fates_add_sibling(Fates *fates, MessageId message);

/* Why the copy that is now in that queue, or has just left it, was moved. */
void fates_note_reason(Fates *fates, MessageId message, QueueId queue, MoveReason reason);

/* Follows the loss of a copy, so that it can be told though a sibling has the last word. */
void fates_note_loss(Fates *fates, MessageId message, CopyLoss loss);

uint32_t fates_copies(const Fates *fates, MessageId message);
MessageView fates_view(const Fates *fates, MessageId message);

/* Whether two trails differ in nothing but their client. One with copies in several places is like
 * no other. */
bool message_status_similar(const MessageStatus *a, const MessageStatus *b);

/* Whether the same is known of both messages, apart from their trails. */
bool fates_similar(const Fates *fates, MessageId a, MessageId b);

void fates_visit_storage(Fates *fates, StorageVisitor *visitor);

/* Where every message is, or how it ended.
 *
 * A copy's "place" is one of the fates FATE_IN_FLIGHT, FATE_READY, FATE_UNACKED and FATE_DELAYED.
 * Every published id costs one small MessageStatus. An id costs more only if it is repeated, or has
 * several copies at once. */
#pragma once

#include "world/accounts/message_status.h"
#include "world/tracing/message_history.h"

typedef struct {
    uint32_t requeues;
    uint32_t republished : 31;
    uint32_t dead_letter : 1; /* whether the newest copy was made by dead-lettering */
} RepeatCounts;

/* Kept for a message that one publish has routed to several queues. */
typedef struct {
    uint32_t siblings; /* the copies beyond the first of each publish, refused ones included */
    uint16_t reason_plus_one; /* the queue of the copy that `reason` and `dead_letter` are about */
    uint16_t lost_plus_one;   /* the queue of the latest copy that was lost */
    uint16_t lost_fate;
    uint16_t lost_reason;
} FanoutCopies;

/* Kept for a message that handlers have published again. */
typedef struct {
    uint32_t count : 31;
    uint32_t failed : 1;   /* a publish since the first of them has made no copy */
    EventNodeId consumers; /* in `Fates.forwarders`: one event for each consumer */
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

/* The message must have a copy, or have had one since the last publish of any message. */
static inline MessageStatus *fates_status(const Fates *fates, MessageId message) {
    return status_table_at(&fates->statuses, message);
}

static inline RepeatCounts *fates_repeats(Fates *fates, MessageId message) {
    return paged_array_get_or_add(&fates->repeats, message.index, sizeof(RepeatCounts));
}

/* A client sends the message. Returns true the first time, and has then also counted its copy. */
bool fates_publish(Fates *fates, MessageId message, ClientId publisher);

/* One more copy appears in that place. */
NOINLINE void fates_add_copy(Fates *fates, MessageId message, Fate place, QueueId queue);

/* Moves a copy to another place, or ends it. The end of the last copy is the message's fate.
 * `queue` is the queue that the copy enters or leaves, and `client` holds it or has settled it.
 * Each is none if there is no such queue or client. */
void fates_move(Fates *fates, MessageId message, Fate from, Fate to, QueueId queue,
                ClientId client);

/* A handler of that consumer has published the message. */
void fates_note_forward(Fates *fates, MessageId message, ClientId consumer);

/* A publish has made no copy. */
void fates_note_failed_publish(Fates *fates, MessageId message);

/* A publish has made a second or later copy, or had one refused. */
void fates_add_sibling(Fates *fates, MessageId message);

/* Notes why the copy that is in that queue, or has just left it, was moved. */
void fates_note_reason(Fates *fates, MessageId message, QueueId queue, MoveReason reason);

/* Notes a lost copy, so that it can be reported even if another copy decides the message's fate. */
void fates_note_loss(Fates *fates, MessageId message, CopyLoss loss);

uint32_t fates_copies(const Fates *fates, MessageId message);
MessageView fates_view(const Fates *fates, MessageId message);

/* Whether two statuses are equal except for their client. It is false for several copies. */
bool message_status_similar(const MessageStatus *a, const MessageStatus *b);

/* Whether everything but the MessageStatus is equal for the two messages. */
bool fates_similar(const Fates *fates, MessageId a, MessageId b);

void fates_visit_storage(Fates *fates, StorageVisitor *visitor);

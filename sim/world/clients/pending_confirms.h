/* A channel's publishes in confirm mode, by sequence number, until the broker has answered them. */
#pragma once

#include "base/containers/ring.h"
#include "broker/amqp/frame.h"

typedef struct {
    Publish publish;
    Micros sent_us;
    uint64_t resent_as; /* the sequence number of its resend after a timeout, or 0 */
    bool answered;
    bool awaited; /* the latest try of a message that the publisher is still unsure of */
} PendingPublish;

typedef struct {
    RING(PendingPublish) list;
    uint64_t forgotten; /* the first in the list has the next sequence number */
} PendingPublishes;

static inline uint64_t pending_publishes_last(const PendingPublishes *pending_publishes) {
    return pending_publishes->forgotten + pending_publishes->list.count;
}

/* NULL if it is forgotten, or not yet sent. */
static inline PendingPublish *pending_publishes_find(const PendingPublishes *pending_publishes,
                                                     uint64_t sequence) {
    if (sequence <= pending_publishes->forgotten ||
        sequence > pending_publishes_last(pending_publishes)) {
        return NULL;
    }
    return ring_at(&pending_publishes->list,
                   (uint32_t)(sequence - pending_publishes->forgotten - 1));
}

static inline MessageId pending_publishes_message(const PendingPublishes *pending_publishes,
                                                  uint64_t sequence) {
    const PendingPublish *pending_publish = pending_publishes_find(pending_publishes, sequence);
    return pending_publish ? pending_publish->publish.message.id : NO_ID(MessageId);
}

static inline void pending_publishes_forget_answered(PendingPublishes *pending_publishes) {
    for (const PendingPublish *first = NULL;
         (first = pending_publishes_find(pending_publishes, pending_publishes->forgotten + 1)) &&
         first->answered;) {
        ring_drop_front(&pending_publishes->list);
        pending_publishes->forgotten++;
    }
}

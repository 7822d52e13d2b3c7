/* A channel's publishes in confirm mode, by sequence number, until the broker has answered them. */
#pragma once

#include "base/containers/ring.h"
#include "broker/amqp/frame.h"

typedef struct {
    Publish publish;
    Micros sent_us;
    uint64_t resent_as; /* the sequence number of its resend after a timeout, or 0 */
    uint32_t handler;   /* in a consumer, the index of the handler that sent it */
    bool answered;
    bool awaited; /* it is the latest try of a message that is not yet confirmed */
} PendingPublish;

typedef struct {
    RING(PendingPublish) list;
    uint64_t forgotten; /* the first in the list has the next sequence number */
} PendingPublishes;

static inline uint64_t pending_last(const PendingPublishes *publishes) {
    return publishes->forgotten + publishes->list.count;
}

/* Returns NULL if the publish has been dropped from the list, or has not been sent yet. */
static inline PendingPublish *pending_find(const PendingPublishes *publishes, uint64_t sequence) {
    if (sequence <= publishes->forgotten || sequence > pending_last(publishes)) {
        return NULL;
    }
    return ring_at(&publishes->list, (uint32_t)(sequence - publishes->forgotten - 1));
}

static inline MessageId pending_message(const PendingPublishes *publishes, uint64_t sequence) {
    const PendingPublish *pending = pending_find(publishes, sequence);
    return pending ? pending->publish.message.id : NO_ID(MessageId);
}

static inline void pending_drop_answered(PendingPublishes *publishes) {
    for (const PendingPublish *first = NULL;
         (first = pending_find(publishes, publishes->forgotten + 1)) && first->answered;) {
        ring_drop_front(&publishes->list);
        publishes->forgotten++;
    }
}

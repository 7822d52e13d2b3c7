/* A channel's publishes in confirm mode, by sequence number, until the broker has answered them. */
#pragma once

#include "base/ring.h"
#include "broker/frame.h"

typedef struct {
    Publish publish;
    Micros sent_us;
    uint64_t resent_as; /* the sequence number of its resend after a timeout, or 0 */
    bool answered;
    bool awaited; /* the latest try of a message that the publisher is still unsure of */
} Receipt;

typedef struct {
    RING(Receipt) list;
    uint64_t forgotten; /* the first in the list has the next sequence number */
} Receipts;

static inline uint64_t receipts_last(const Receipts *receipts) {
    return receipts->forgotten + receipts->list.count;
}

/* NULL if it is forgotten, or not yet sent. */
static inline Receipt *receipts_find(const Receipts *receipts, uint64_t sequence) {
    if (sequence <= receipts->forgotten || sequence > receipts_last(receipts)) {
        return NULL;
    }
    return ring_at(&receipts->list, (uint32_t)(sequence - receipts->forgotten - 1));
}

static inline MessageId receipts_message(const Receipts *receipts, uint64_t sequence) {
    const Receipt *receipt = receipts_find(receipts, sequence);
    return receipt ? receipt->publish.message.id : NO_ID(MessageId);
}

static inline void receipts_forget_answered(Receipts *receipts) {
    for (const Receipt *first = NULL;
         (first = receipts_find(receipts, receipts->forgotten + 1)) && first->answered;) {
        ring_drop_front(&receipts->list);
        receipts->forgotten++;
    }
}

/* One queue's copy of a message. */
#pragma once

#include <assert.h>

#include "broker/amqp/message.h"

typedef struct {
    Message message;
    Micros expires_us; /* NEVER without a TTL */
    uint32_t sequence; /* its place in the order of arrival */
    uint32_t returns;  /* how often this queue has had it back */
    uint32_t failures; /* the returns that count as failed, here and in earlier queues */
    uint8_t level;     /* its priority, as this queue sees it */
    bool redelivered;
    bool was_dead_lettered; /* its `x-death` is the broker's own record, and not just a publisher's
                               header */
} QueueEntry;

/* What a message brings to a queue from its publisher and the queues before. */
typedef struct {
    uint32_t failures;
    bool was_dead_lettered;
    bool has_ttl;
} DeliveryHistory;

static_assert(sizeof(QueueEntry) <= 40, "a waiting message costs this much");

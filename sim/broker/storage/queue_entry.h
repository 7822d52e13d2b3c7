/* One queue's copy of a message. */
#pragma once

#include <assert.h>

#include "broker/amqp/message.h"

typedef struct {
    Message message;
    Micros expires_us; /* NEVER without a TTL */
    uint32_t sequence; /* its place in the order of arrival */
    uint32_t returns;  /* how often it has been returned to this queue */
    uint32_t failures; /* the returns that count as failed, here and in earlier queues */
    uint8_t level;     /* its priority, as this queue sees it */
    bool redelivered;
    bool was_dead_lettered; /* the broker wrote its `x-death`, and not only a publisher */
} QueueEntry;

/* What a queue needs to know about a message's publisher and its earlier queues. */
typedef struct {
    uint32_t failures;
    bool was_dead_lettered;
    bool has_ttl;
} DeliveryHistory;

static_assert(sizeof(QueueEntry) <= 40, "a waiting message costs this much");

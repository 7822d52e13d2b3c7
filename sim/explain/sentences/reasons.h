/* Why RabbitMQ moved or removed a message. Events, fates and diagnoses share these sentences. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    NO_REASON_SENTENCE,
    BECAUSE_NACK,
    BECAUSE_REJECT,
    BECAUSE_RECOVER,
    BECAUSE_CHANNEL_CLOSED,
    BECAUSE_CONNECTION_LOST,
    BECAUSE_CONSUMER_TIMEOUT,
    BECAUSE_RETRY_DUE,
    BECAUSE_EXPIRED,
    BECAUSE_MAXLEN,
    BECAUSE_DELIVERY_LIMIT,
    BECAUSE_PURGED,
    BECAUSE_QUEUE_DELETED,
    BECAUSE_QUEUE_EXPIRED,
    BECAUSE_RESTART,
    BECAUSE_ROLLBACK,
    BECAUSE_NO_EXCHANGE,
    /* Why a dead letter reached no queue. */
    BECAUSE_DEAD_LETTER_NO_ROUTE,
    BECAUSE_DEAD_LETTER_FULL,
    BECAUSE_DEAD_LETTER_CYCLE,
    REASON_SENTENCE_COUNT,
} ReasonSentence;

extern const Template REASON_SENTENCES[REASON_SENTENCE_COUNT];

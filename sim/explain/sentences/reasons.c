#include "explain/sentences/reasons.h"

const Template REASON_SENTENCES[REASON_SENTENCE_COUNT] = {
    [BECAUSE_NACK] = {.one = "The reason is that a consumer nacked it.",
                      .many = "The reason is that a consumer nacked them."},
    [BECAUSE_REJECT] = {.one = "The reason is that a consumer rejected it.",
                        .many = "The reason is that a consumer rejected them."},
    [BECAUSE_RECOVER] = {.one = "The reason is that the consumer sent basic.recover."},
    [BECAUSE_CHANNEL_CLOSED] = {.one = "The reason is that the channel was closed."},
    [BECAUSE_CONNECTION_LOST] = {.one = "The reason is that the connection was lost."},
    [BECAUSE_CONSUMER_TIMEOUT] = {.one = "The reason is that the ack timed out."},
    [BECAUSE_RETRY_DUE] = {.one = "The reason is that the retry delay ended."},
    [BECAUSE_EXPIRED] = {.one = "The reason is that its TTL ran out.",
                         .many = "The reason is that their TTL ran out."},
    [BECAUSE_MAXLEN] = {.one = "The reason is that its queue was full.",
                        .many = "The reason is that their queue was full."},
    [BECAUSE_DELIVERY_LIMIT] = {.one = "The reason is that it went over the delivery limit.",
                                .many = "The reason is that they went over the delivery limit."},
    [BECAUSE_PURGED] = {.one = "The reason is that the queue was purged."},
    [BECAUSE_QUEUE_DELETED] = {.one = "The reason is that the queue was deleted."},
    [BECAUSE_QUEUE_EXPIRED] = {.one = "The reason is that the queue expired."},
    [BECAUSE_RESTART] = {.one = "The reason is that RabbitMQ restarted."},
    [BECAUSE_ROLLBACK] = {.one = "The reason is that the transaction was rolled back."},
    [BECAUSE_NO_EXCHANGE] = {.one = "The reason is that the exchange does not exist."},

    /* Why a dead letter reached no queue. */
    [BECAUSE_DEAD_LETTER_NO_ROUTE] = {.one = "No queue matched the dead letter."},
    [BECAUSE_DEAD_LETTER_FULL] = {.one = "The dead-letter queue was full."},
    [BECAUSE_DEAD_LETTER_CYCLE] = {.one = "The dead letter was in a cycle of queues."},
};

/* A notice reports something that the broker did. No client receives notices. The world uses them
 * to account for every copy of every message. */
#pragma once

#include "broker/amqp/frame.h"

typedef enum {
    /* A copy appears in `queue`. `channel` published it, or is none for a dead letter. */
    NOTICE_ENQUEUED,
    /* A copy moves within `queue`. */
    NOTICE_DELIVERED, /* Ready to Unacked, on `channel` with `delivery_tag` */
    NOTICE_REQUEUED,  /* Unacked or delayed, back to Ready */
    NOTICE_DELAYED,   /* Unacked to delayed retry */
    /* A copy leaves `queue`. */
    NOTICE_ACKED,         /* by `channel`, with `delivery_tag` */
    NOTICE_AUTO_ACKED,    /* delivered to `channel` and removed at once */
    NOTICE_DEAD_LETTERED, /* reached a queue: one NOTICE_ENQUEUED follows for each */
    NOTICE_DROPPED,       /* reached no other queue; `dead_lettered` if it was sent on at all */
    /* A publish on `channel` makes no copy. */
    NOTICE_UNROUTABLE, /* no queue matched; a basic.return follows if it was mandatory */
    NOTICE_REFUSED,    /* `queue` is full; or, with no queue, the channel could not take it */
    /* No message. */
    NOTICE_SUBSCRIBED,
    NOTICE_UNSUBSCRIBED,
    NOTICE_QUEUE_DELETED,
    NOTICE_TIMEOUT_CHECKED, /* `channel`'s periodic check found its oldest delivery in time */
    NOTICE_TIMED_OUT,       /* `message`, on `channel`, was unacked for too long */
    NOTICE_UNREAD,          /* a frame on `channel` waits, since its connection is blocked */
    NOTICE_ALARM_ON,
    NOTICE_ALARM_OFF,
} NoticeKind;

/* Why a copy was requeued, delayed, dead-lettered, dropped or refused. */
typedef enum {
    REASON_NONE,
    REASON_NACK,
    REASON_REJECT,
    REASON_RECOVER,
    REASON_CHANNEL_CLOSED,
    REASON_CONNECTION_LOST,
    REASON_CONSUMER_TIMEOUT,
    REASON_RETRY_DUE,
    REASON_EXPIRED,
    REASON_MAXLEN,
    REASON_DELIVERY_LIMIT,
    REASON_PURGED,
    REASON_QUEUE_DELETED,
    REASON_QUEUE_EXPIRED,
    REASON_RESTART,
    REASON_ROLLBACK,
    REASON_NO_EXCHANGE,
} MoveReason;

/* The reason that `x-death` gives for a message that is dead-lettered for this reason. */
static inline DeathReason death_reason(MoveReason reason) {
    return reason == REASON_EXPIRED          ? DEATH_EXPIRED
           : reason == REASON_MAXLEN         ? DEATH_MAXLEN
           : reason == REASON_DELIVERY_LIMIT ? DEATH_DELIVERY_LIMIT
                                             : DEATH_REJECTED;
}

typedef enum {
    COPY_READY,
    COPY_UNACKED,
    COPY_DELAYED, /* in delayed retry, or a dead letter held until it is confirmed */
    COPY_UNREAD,  /* published on a blocked connection; it has no queue yet */
} CopyState;

/* Why a dead letter reached no queue. */
typedef enum {
    DEAD_LETTER_NO_ROUTE,
    DEAD_LETTER_FULL,
    DEAD_LETTER_CYCLE,
} DeadLetterFailure;

typedef struct {
    NoticeKind kind : 8;
    MoveReason reason : 8;
    CopyState from : 8;             /* of a copy that moves within its queue, or leaves it */
    DeadLetterFailure dead_end : 8; /* why a dead letter was dropped */
    /* Set once for every basic.publish that the broker is given: on its first NOTICE_ENQUEUED, or
     * if it makes no copy, on its last NOTICE_UNROUTABLE or NOTICE_REFUSED. */
    bool ends_publish;
    bool redelivered;
    bool dead_lettered;
    Message message;
    uint64_t delivery_tag;
    QueueId queue;
    ChannelId channel; /* for a copy that stops being Unacked, the channel that held it */
} Notice;

/* For each kind of trouble: why RabbitMQ acts as it does, what usually fixes it, and which lesson
 * teaches it. */
#pragma once

#include "broker/notice.h"

typedef enum {
    ADVICE_NONE,
    /* Work that is done twice. */
    ADVICE_UNACKED_COMES_BACK,
    ADVICE_STOPPED_TOO_SOON,
    ADVICE_BLOCKED_HEARTBEATS,
    ADVICE_ACK_TIMEOUT,
    ADVICE_CHANNEL_ERROR,
    ADVICE_RETRY_REPEATS_WORK,
    ADVICE_MULTIPLE_NACK,
    ADVICE_RESEND,
    ADVICE_SAME_ID,
    ADVICE_FORWARDED_TWICE,
    ADVICE_COPY_PER_QUEUE,
    ADVICE_EFFECT_IN_TWO_STEPS,
    ADVICE_ERROR_IS_NO_PROOF,
    ADVICE_OUTBOX_REPEATS,
    /* Work that is never done. */
    ADVICE_UNROUTABLE,
    ADVICE_NO_EXCHANGE,
    ADVICE_PUBLISH_CAN_FAIL,
    ADVICE_UNSENT,
    ADVICE_RESEND_FROM_MEMORY,
    ADVICE_CONFIRM_BEFORE_ACK,
    ADVICE_REJECT_DISCARDS,
    ADVICE_DEAD_LETTER_ROUTE,
    ADVICE_DEAD_LETTER_READER,
    ADVICE_EXPIRY,
    ADVICE_DROP_HEAD,
    ADVICE_DELIVERY_LIMIT,
    ADVICE_QUEUE_REMOVED,
    ADVICE_QUEUE_WAS_GONE,
    ADVICE_ONE_PATH_FOR_A_BATCH,
    ADVICE_PERSISTENCE,
    ADVICE_CONFIRM_MEANS_WRITTEN,
    ADVICE_AUTO_ACK,
    ADVICE_ACK_LAST,
    ADVICE_MULTIPLE_ACK,
    ADVICE_STALE_TAG,
    ADVICE_SWALLOWED_ERROR,
    ADVICE_RECORD_WITH_EFFECT,
    ADVICE_REDELIVERED_IS_NO_PROOF,
    ADVICE_GAVE_UP,
    ADVICE_OUTAGE,
    ADVICE_TOO_OLD,
    ADVICE_QUEUE_PER_SERVICE,
    ADVICE_HANDLER_SKIPS_EFFECT,
    ADVICE_WRONG_QUEUE,
    /* Work that does not move. */
    ADVICE_FORGOTTEN_ACK,
    ADVICE_THROW_LEAVES_UNACKED,
    ADVICE_CANCEL_KEEPS_UNACKED,
    ADVICE_REQUEUE_LOOP,
    ADVICE_NACK_IS_NOT_COUNTED,
    ADVICE_RETRY_LOOP,
    ADVICE_CRASH_LOOP,
    ADVICE_SCALES_ON_READY,
    ADVICE_HUNG_HANDLER,
    ADVICE_BATCH_OVER_PREFETCH,
    ADVICE_NO_PREFETCH,
    ADVICE_UNEVEN_PREFETCH,
    ADVICE_MEMORY_ALARM,
    ADVICE_NOBODY_RESTARTS,
    ADVICE_NOBODY_RECONNECTS,
    ADVICE_HEAD_OF_LINE,
    /* Work that is done in the wrong order. */
    ADVICE_OUT_OF_ORDER,
    ADVICE_COUNT,
} AdviceId;

typedef struct {
    const char *why;
    const char *fix;
    const char *lesson; /* the id of a bundled lesson */
} Advice;

/* NULL for ADVICE_NONE. */
const Advice *advice_get(AdviceId id);

/* For a message that its queue removed for this reason, with no dead-letter exchange to save it. */
AdviceId advice_for_removal(MoveReason reason);

/* For a channel that the broker has closed with this error; ADVICE_NONE if it is a rare one. */
AdviceId advice_for_close(CloseReply close);

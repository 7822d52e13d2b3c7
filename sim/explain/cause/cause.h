/* Why an effect was lost or repeated for a message, worked out from the message's history. */
#pragma once

#include "explain/advice.h"
#include "explain/cause/event_chain.h"

/* One thing that happened. Each has its sentence in sentences/causes.c. */
typedef enum {
    FACT_NONE,
    /* Why a message was handled twice. */
    FACT_CRASHED_BEFORE_ACK,
    FACT_STOPPED_BEFORE_ACK,
    FACT_DISCONNECTED_BEFORE_ACK,
    FACT_BLOCKED_HEARTBEATS,
    FACT_LINK_WENT_SILENT,
    FACT_BROKER_RESTARTED_BEFORE_ACK,
    FACT_ACK_TIMED_OUT,
    FACT_CHANNEL_ERROR_BEFORE_ACK,
    FACT_CHANNEL_CLOSED_BEFORE_ACK,
    FACT_THREW_AND_REQUEUED,
    FACT_REQUEUED_AFTER_ACTION,
    FACT_REQUEUED_BY_ANOTHER_NACK,
    FACT_REQUEUED_BY_RECOVER,
    FACT_ENDED_WITHOUT_ACK,
    FACT_THREW_WITHOUT_ACK,
    FACT_DELIVERED_AGAIN_LATER,
    FACT_ACK_NEVER_ARRIVED,
    FACT_FIRST_HANDLER_WENT_ON,
    FACT_DEAD_LETTERED_AFTER_ACTION,
    FACT_RETRIED_AFTER_ACTION,
    FACT_TWO_SERVICES_APPLY_IT,
    FACT_STEP_RUNS_TWICE,
    FACT_ROUTED_TO_TWO_QUEUES,
    FACT_RESENT_AFTER_NACK,
    FACT_RESENT_AFTER_TIMEOUT,
    FACT_RESENT_AFTER_RECONNECT,
    FACT_SAME_ID_PUBLISHED_TWICE,
    FACT_FORWARDED_AGAIN,
    FACT_CALL_SEEMED_TO_FAIL,
    FACT_RETRY_RAN_IT_AGAIN,
    FACT_ROW_SENT_AGAIN,
    /* Why a publish made no copy. */
    FACT_UNROUTABLE,
    FACT_QUEUE_REFUSED,
    FACT_NO_SUCH_EXCHANGE,
    FACT_CHANNEL_REFUSED,
    FACT_LOST_ON_THE_WAY,
    FACT_NEVER_LEFT_THE_PROCESS,
    FACT_NO_CHANNEL_TO_PUBLISH_ON,
    FACT_QUEUE_WAS_GONE,
    FACT_NOT_SENT_AGAIN,
    FACT_ACKED_WITHOUT_CONFIRM,
    FACT_ACKED_DESPITE_CONFIRM,
    FACT_CONFIRMED_BUT_UNROUTABLE,
    FACT_ROW_DELETED_WITHOUT_CONFIRM,
    /* Why a queue removed it. */
    FACT_MOVED_AFTER_FAILURE,
    FACT_KEPT_CRASHING,
    FACT_REJECTED,
    FACT_THREW_AND_REJECTED,
    FACT_EXPIRED,
    FACT_PUSHED_OUT,
    FACT_OVER_DELIVERY_LIMIT,
    FACT_PURGED,
    FACT_QUEUE_DELETED,
    FACT_QUEUE_EXPIRED,
    FACT_QUEUE_NOT_DURABLE,
    FACT_NOT_PERSISTENT,
    FACT_NOT_YET_WRITTEN,
    FACT_NO_DEAD_LETTER_EXCHANGE,
    FACT_DEAD_LETTER_UNROUTABLE,
    FACT_DEAD_LETTER_QUEUE_FULL,
    FACT_DEAD_LETTER_CYCLE,
    FACT_DEAD_LETTER_ENDED_ELSEWHERE,
    /* Why a handler did not finish it, and why it did not come back. */
    FACT_CRASHED_BEFORE_ACTION,
    FACT_OUT_OF_MEMORY,
    FACT_STOPPED_BEFORE_ACTION,
    FACT_DELIVERY_LOST,
    FACT_THREW_BEFORE_ACTION,
    FACT_HANDLER_TIMED_OUT,
    FACT_HANDLER_SKIPPED_ACTION,
    FACT_WAS_AUTO_ACKED,
    FACT_WAS_ACKED_FIRST,
    FACT_ACKED_BY_MULTIPLE,
    FACT_ACKED_BY_OLD_TAG,
    FACT_ACKED_ANYWAY,
    FACT_MOVED_AND_ACKED,
    FACT_RECORDED_THEN_CRASHED,
    FACT_RECORDED_THEN_FAILED,
    FACT_SKIPPED_AS_RECORDED,
    FACT_SKIPPED_AS_REDELIVERED,
    FACT_SKIPPED_WITH_ITS_BATCH,
    FACT_GAVE_UP_RETRYING,
    FACT_SERVICE_WAS_DOWN,
    FACT_SKIPPED_AS_OLD,
    FACT_TAKES_EVERY_SECOND,
    FACT_TAKES_A_SHARE,
    FACT_NO_HANDLER_HAS_IT,
    FACT_WRONG_QUEUE,
    FACT_COUNT,
} CauseFact;

enum {
    MAX_CAUSE_FACTS = 4
};

typedef struct {
    CauseFact facts[MAX_CAUSE_FACTS]; /* in the order of their sentences; none if unknown */
    AdviceId advice;
    /* What the facts name. Each may be none. */
    ClientId client;
    ClientId other_client;
    ClientId forwarder;
    QueueId queue;
    QueueId other_queue;
    bool about_publish; /* the step that mattered in `client` is a publish, and not the effect */
    const Step *outbox_step; /* or it is this effect, which writes an outbox row; else NULL */
} Cause;

/* The effect was applied at least twice; this explains the second time. */
Cause cause_of_repeat(const World *world, const EventChain *chain, EffectId effect);

/* The effect is lost. */
Cause cause_of_loss(const World *world, const EventChain *chain, EffectId effect);

/* A cause with no facts yet, about the client and the queue of that event, which may be NULL. */
Cause cause_new(const MessageEvent *event);

/* Appends a fact, and gives the cause that advice unless it is ADVICE_NONE. */
void cause_add(Cause *cause, CauseFact fact, AdviceId advice);

/* Appends the sentences of its facts. */
void cause_describe(Text *out, const World *world, const Cause *cause, EffectId effect);

/* The events that a story can tell, and the words for each. */
#pragma once

#include "explain/sentences/template.h"

typedef enum {
    STORY_NONE,
    STORY_PUBLISHED,
    STORY_FORWARDED,
    STORY_ENQUEUED,
    STORY_DELIVERED,
    STORY_AUTO_ACKED,
    STORY_RECEIVED,
    STORY_REDELIVERED,
    STORY_WORK,
    STORY_EFFECT,
    STORY_EFFECT_REPEATED,
    STORY_EFFECT_SKIPPED,
    STORY_EFFECT_LOST,
    STORY_EFFECT_FAILED,
    STORY_RETRY_WAITS,
    STORY_RETRY_GAVE_UP,
    STORY_PAUSE,
    STORY_OUTAGE,
    STORY_OUTAGE_ENDED,
    STORY_RECORDED,
    STORY_THROW,
    STORY_HANG,
    STORY_ACK,
    STORY_ACK_NOT_SENT,
    STORY_ACKED,
    STORY_NACK,
    STORY_REJECT,
    STORY_REQUEUED,
    STORY_DELAYED,
    STORY_DEAD_LETTERED,
    STORY_EXPIRED,
    STORY_OVER_DELIVERY_LIMIT,
    STORY_DROPPED,
    STORY_REFUSED,
    STORY_UNROUTABLE,
    STORY_RETURNED,
    STORY_CONFIRMED,
    STORY_PUBLISH_NACKED,
    STORY_PUBLISH_LOST,
    STORY_DELIVERY_LOST,
    STORY_ACK_LOST,
    STORY_CONFIRM_LOST,
    STORY_FRAME_LOST,
    STORY_HANDLER_ENDED,
    STORY_LEFT_UNACKED,
    STORY_CRASHED,
    STORY_STOPPED,
    STORY_STARTED,
    STORY_RESTARTED,
    STORY_DISCONNECTED,
    STORY_CONNECTION_ENDED, /* the broker learns what the story has told already */
    STORY_CONNECTION_CLOSED,
    STORY_CHANNEL_CLOSED,
    STORY_CHANNEL_ERROR,
    STORY_ACK_TIMED_OUT,
    STORY_HEARTBEAT_TIMED_OUT,
    STORY_HANDLER_TIMED_OUT,
    STORY_CONFIRM_TIMED_OUT,
    STORY_BROKER_STOPPED,
    STORY_BROKER_STARTED,
    STORY_ALARM,
    STORY_PARTITION,
    STORY_DRAIN,
    STORY_FAULT,
    /* These tell of a state, and no record gives them. */
    STORY_PREFETCH_FULL,
    STORY_CONSUMER_HOLDS,
    STORY_WAITING,
    STORY_QUEUES_EMPTY,
    STORY_GOAL_MISSED,
    STORY_KIND_COUNT,
} StoryEventKind;

/* A step and a title have no full stop. */
typedef struct {
    Template step;
    Template title;   /* of the callout; it may be empty, and then the step is the title */
    const char *rule; /* the text of the callout if nothing is wrong there; may be NULL */
} StorySentences;

extern const StorySentences STORY_SENTENCES[STORY_KIND_COUNT];

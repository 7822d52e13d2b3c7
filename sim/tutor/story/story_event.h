/* The events that a story can tell: how each is recognised, how much it matters, and its words. */
#pragma once

#include "tutor/story/story.h"
#include "world/view.h"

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
    STORY_KIND_COUNT,
} StoryEventKind;

/* How good a key moment an event is. The highest wins. */
typedef enum {
    IMPORTANCE_NONE,
    IMPORTANCE_MINOR,
    IMPORTANCE_PROGRESS,
    IMPORTANCE_FIRST_ACK,
    IMPORTANCE_STUCK, /* from here on, something has gone wrong */
    IMPORTANCE_REQUEUE,
    IMPORTANCE_FAILURE,
    IMPORTANCE_TIMEOUT,
    IMPORTANCE_HARM_AVOIDED, /* from here on, the event is the end of its story */
    IMPORTANCE_DROP,
    IMPORTANCE_HARM,
} Importance;

typedef struct {
    uint32_t points; /* a bit for each PointKind that names it */
    Importance importance;
    uint32_t weight; /* from 0 to 9: how much it explains, as a step beside the key moment */
    StoryColour colour;
    StageTargetKind part; /* STAGE_TARGET_CONSUMER stands for any client */
    const char *step;
    const char *title; /* of its callout; NULL for the same as `step` */
    /* In place of those two, for an effect that the scenario has no words for. */
    const char *plain_step;
    const char *plain_title;
} StoryEventType;

extern const StoryEventType STORY_EVENT_TYPES[STORY_KIND_COUNT];

/* Each id may be none. */
typedef struct {
    StoryEventKind kind;
    uint32_t run;
    StoryPosition position;
    uint32_t record; /* its place among the records of its event */
    MessageId message;
    ClientId client;
    QueueId queue;
    EffectId effect;
    bool multiple;  /* an ack or a nack that settles other messages too */
    uint64_t ready; /* of a state, as is the next */
    uint64_t unacked;
} StoryEvent;

static inline const StoryEventType *story_event_type(const StoryEvent *event) {
    return &STORY_EVENT_TYPES[event->kind];
}

/* These two leave the run and the position for the caller to set. */
StoryEvent story_event_of_record(const Scenario *scenario, const EventRecord *record);
StoryEvent story_event_of_queues(const World *world);

StageTarget story_event_part(const Scenario *scenario, const StoryEvent *event);
StageTarget stage_target_of_client(const Scenario *scenario, ClientId client);

/* In the arena. `world` is any moment of the run from the event on, and only supplies names. */
const char *story_event_step_text(Arena *arena, const World *world, const StoryEvent *event);
const char *story_event_title(Arena *arena, const World *world, const StoryEvent *event);

/* The rule behind a routine event, for its callout; NULL if the event has none. */
const char *story_event_rule(const StoryEvent *event);

/* The events that a story can tell: how each is recognised, and how much it matters. */
#pragma once

#include "explain/sentences/lessons/stories.h"
#include "tutor/story/story.h"
#include "world/view.h"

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

/* A page's `story` and `callout`, as its file gives them. Whatever refers to the scenario stays
 * JSON here: see story_plan.h. */
#pragma once

#include "tutor/text/prose.h"

enum {
    MAX_STORY_STEPS = 6
};

/* The kinds of event that a lesson can name. */
typedef enum {
    POINT_PUBLISHED,
    POINT_ENQUEUED,
    POINT_DELIVERED,
    POINT_RECEIVED,
    POINT_WORK,
    POINT_EFFECT,
    POINT_RECORD,
    POINT_THROW,
    POINT_ACK,
    POINT_ACKED,
    POINT_NACK,
    POINT_REJECT,
    POINT_REQUEUED,
    POINT_DEAD_LETTERED,
    POINT_DROPPED,
    POINT_REFUSED,
    POINT_UNROUTABLE,
    POINT_RETURNED,
    POINT_CONFIRMED,
    POINT_FRAME_LOST,
    POINT_HANDLER_ENDED,
    POINT_CRASHED,
    POINT_STOPPED,
    POINT_STARTED,
    POINT_DISCONNECTED,
    POINT_CHANNEL_CLOSED,
    POINT_TIMED_OUT,
    POINT_BROKER_STOPPED,
    POINT_BROKER_STARTED,
    POINT_FAULT,
} PointKind;

/* `{"event": "requeued", "message": "shop-2"}`. The names are NULL if they are not given. */
typedef struct {
    PointKind kind;
    const Json *message;
    const Json *client;
    const Json *queue;
    uint32_t number; /* which match, from 1 */
} EventPointSpec;

typedef struct {
    const Json *at;
    Markup text;
    bool key;
    bool earlier;
    uint32_t side;
    const Json *origin;
} StoryStepSpec;

typedef SLICE(StoryStepSpec) StorySpec;

typedef enum {
    CALLOUT_TONE_OF_EVENT, /* it takes the colour of its key moment */
    CALLOUT_TONE_GOOD,
    CALLOUT_TONE_WARNING,
    CALLOUT_TONE_HARM,
} CalloutTone;

/* Each member is zero if it is not given. */
typedef struct {
    Markup title;
    Markup text;
    const Json *part;
    CalloutTone tone;
} CalloutSpec;

/* For an EventPointSpec, a StorySpec and a CalloutSpec. */
extern const JsonType EVENT_POINT_TYPE, STORY_TYPE, CALLOUT_TYPE;

/* The story of a stretch of a run: the few steps that tell what happened, the key moment among
 * them, and the callout that stands on the stage at that moment. */
#pragma once

#include "tutor/lesson/stage_target.h"
#include "tutor/story/story_spec.h"
#include "world/event.h"

/* Which of the theme's colours a step takes. */
typedef enum {
    STORY_COLOUR_PLAIN,
    STORY_COLOUR_READY,
    STORY_COLOUR_UNACKED,
    STORY_COLOUR_DONE,
    STORY_COLOUR_HARM,
} StoryColour;

/* A place in one run, or in two that share a clock. */
typedef struct {
    EventNumber moments[MAX_RUNS];
    Micros at_us;
} StoryPosition;

typedef struct {
    StoryPosition position;
    uint32_t run; /* the side of a comparison that it is about; otherwise 0 */
    const char *text;
    StoryColour colour;
    MessageId message; /* none if it is about no single message */
    StageTarget part;  /* may be STAGE_TARGET_NONE */
    bool first_ack;    /* the run's first ack arrives, and the page shows no other */
} StoryStep;

typedef struct {
    const char *title; /* NULL if there is no callout */
    const char *text;  /* may be empty */
    uint32_t run;
    StageTarget part; /* may be STAGE_TARGET_NONE */
    StoryColour colour;
    MessageId message; /* as in a step */
} Callout;

#define UNKNOWN_EVENT_COUNT UINT64_MAX

/* Its texts belong to the search that made it. A page on which nothing happens has no steps, and
 * may still have a callout. */
typedef struct {
    StoryStep steps[MAX_STORY_STEPS]; /* in the order of time; the first may be before the page */
    uint32_t count;
    uint32_t key; /* the index of the key moment, if there are steps */
    Callout callout;
    bool authored; /* the steps are the page's own, so its links to steps are valid */
    bool routine;  /* acklab found the steps, and nothing went wrong */
    /* The sum of the runs' moments at the page's end, or UNKNOWN_EVENT_COUNT if that is far. */
    uint64_t end_events;
} Story;

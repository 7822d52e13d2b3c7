/* A page's `story` and `callout`, with their names resolved against the page's runs. */
#pragma once

#include "tutor/runs/page_metrics.h"
#include "tutor/story/story.h"

typedef enum {
    STORY_AT_TIME,
    STORY_AT_END,
    STORY_AT_CONDITION,
    STORY_AT_EVENT,
} StoryPointForm;

typedef struct {
    const StoryStepSpec *spec;
    StoryPointForm form;
    Micros at_us;
    PageCondition when;
    PointKind kind; /* of an event, as are the rest */
    uint32_t number;
    MessageId message;   /* none for any */
    ClientTarget client; /* CLIENT_NONE for any */
    QueueId queue;       /* none for any */
} StoryPoint;

/* A plain value. If it is zeroed, acklab finds all of the story. */
typedef struct {
    StoryPoint points[MAX_STORY_STEPS];
    uint32_t count;
    CalloutSpec callout;
    PagePart callout_part;
    /* For an attempt at a challenge that has failed: how it misses its goal, and the part that
     * shows this. If nothing else goes wrong, that is the key moment. The text may be NULL. */
    const char *missed_goal;
    StageTarget missed_part;
} StoryPlan;

/* Reports each name that the runs do not have. */
void story_plan_read(const JsonReader *reader, const PageRuns *runs, const Page *page,
                     StoryPlan *out);

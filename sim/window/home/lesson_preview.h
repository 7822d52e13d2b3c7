/* One early moment of a lesson's run, reduced to one queue and one consumer, for the picture on
 * the Continue card. */
#pragma once

#include "scenario/scenario.h"

enum {
    MAX_PREVIEW_MESSAGES = 5
};

/* `count` messages, and the numbers of the first ones. */
typedef struct {
    uint32_t count;
    uint32_t numbers[MAX_PREVIEW_MESSAGES];
} PreviewMessages;

typedef enum {
    TROUBLE_NONE,
    TROUBLE_EXCEPTION,
    TROUBLE_HUNG,
    TROUBLE_CRASHED,
    TROUBLE_DISCONNECTED,
    TROUBLE_CHANNEL_CLOSED,
} PreviewTrouble;

/* It borrows the scenario, and its names are the scenario's. */
typedef struct {
    const Scenario *scenario;
    const char *queue;    /* NULL if there is nothing to show */
    const char *consumer; /* NULL if the scenario has none */
    PreviewMessages ready;
    PreviewMessages unacked;
    PreviewMessages on_the_wire; /* at most one */
    PreviewMessages held;
    PreviewTrouble trouble;
} LessonPreview;

/* It takes the first moment at which something goes wrong in the consumer, or else the first at
 * which messages are in as many places as possible. What follows from that moment is left for the
 * lesson to ask. The work is limited, however long the run is. */
LessonPreview lesson_preview(const Scenario *scenario);

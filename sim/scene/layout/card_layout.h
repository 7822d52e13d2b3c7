/* The inside of each card. A part that has no room has no height. */
#pragma once

#include "scene/layout/layout.h"

typedef struct {
    float least;
    float most;
} SizeRange;

/* One state of a queue's messages: its name and count, and the track that holds the messages. */
typedef struct {
    Rect whole;
    Rect label;
    Rect track;
} QueueBar;

typedef struct {
    Rect header;
    QueueBar ready;
    QueueBar unacked;
    Rect outcome; /* what last became of a message */
    Rect footer;  /* the diagnosis; in a medium card it is the same row as `outcome` */
} QueueCard;

typedef struct {
    Rect header;
    Rect slots;
    Rect counts;
    Rect body; /* the handler's steps, and below them the diagnosis */
} ConsumerCard;

SizeRange card_height(const LayoutNode *node);
QueueCard queue_card(const LayoutNode *node);
ConsumerCard consumer_card(const LayoutNode *node);

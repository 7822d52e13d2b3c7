/* The inside of each card. A part that its density leaves out has no height. */
#pragma once

#include "scene/layout/layout.h"

#define CARD_LINE_HEIGHT 18.0F

typedef struct {
    Rect header;
    Rect ready_bar;
    Rect unacked_bar;
    Rect ready_caption;
    Rect ready_chips;
    Rect unacked_caption;
    Rect unacked_chips;
    Rect footer;
} QueueCard;

typedef struct {
    Rect header;
    Rect slots;
    Rect tally;
    Rect diagnosis;
} ConsumerCard;

float card_height(const LayoutNode *node);
QueueCard queue_card(const LayoutNode *node);
ConsumerCard consumer_card(const LayoutNode *node);

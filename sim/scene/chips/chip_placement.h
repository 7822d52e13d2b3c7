/* The messages and frames on the stage at one instant: a pure function of a world, a layout and a
 * time. An unacked message is two chips: a hollow one in its queue and a solid one in a slot. */
#pragma once

#include "scene/activity/queue_outcome.h"
#include "scene/chips/message_chip.h"

/* Replaces the chips; those that travel come last. */
void chips_place(Chips *chips, const ChipContext *context);

/* A queue's counts as the stage shows them, with its unsent deliveries still Ready. */
QueueInfo shown_queue_info(const ChipContext *context, QueueId queue);

/* The deliveries that count against a consumer's prefetch, without those still shown as Ready. */
uint64_t shown_unacked(const ChipContext *context, const LayoutNode *node);

/* The outcome that the queue's card has room for. */
QueueOutcome shown_queue_outcome(const ChipContext *context, const LayoutNode *node);

/* How many unacked deliveries the broker allows a consumer. */
typedef struct {
    uint32_t slots; /* 0 for no limit */
    bool known;     /* before it subscribes, only a plain prefetch is */
    bool summed;    /* over several subscriptions */
} PrefetchLimit;

PrefetchLimit consumer_prefetch_limit(const World *world, ConsumerId consumer);

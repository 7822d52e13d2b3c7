/* The messages and frames on the stage at one instant: a pure function of a world, a layout and a
 * time. An unacked message is two chips: a hollow one in its queue and a solid one in a slot. */
#pragma once

#include "scene/chips/message_chip.h"

/* Replaces the chips; those that travel come last. */
void chips_place(Chips *chips, const ChipContext *instant);

/* Moves each chip `share` of the way to where it will be after the next event, and fades those
 * that will be gone. */
void chips_interpolate(Chips *chips, const Chips *next, float share);

/* How many unacked deliveries the broker allows a consumer. */
typedef struct {
    uint32_t slots; /* 0 for no limit */
    bool known;     /* before it subscribes, only a plain prefetch is */
    bool summed;    /* over several subscriptions */
} PrefetchLimit;

PrefetchLimit consumer_prefetch_limit(const World *world, ConsumerId consumer);

#include "world/bounds.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"
#include "world/state.h"

enum {
    MEGABYTE = 1024 * 1024,
    /* Measuring walks the whole world, so the more parts it has, the less often. */
    EVENTS_BETWEEN_MEASURES = 32768,
    MORE_EVENTS_FOR_A_PART = 16,
};

typedef struct {
    uint64_t used;
    uint64_t most;
    const char *what;
    const char *advice;
} Bound;

#define FLOOD_ADVICE "Publish fewer, or look for a cycle that multiplies them."

/* 0 unless it is time to measure. */
static uint64_t world_megabytes(World *world, size_t passing_bytes) {
    if (world->events < world->bounds.measure_at) {
        return 0;
    }
    const uint64_t parts = (uint64_t)world->clients.count + broker_queue_count(world->broker);
    world->bounds.measure_at = world->events + EVENTS_BETWEEN_MEASURES +
                               MORE_EVENTS_FOR_A_PART * parts + world->network.channels.count;
    world->bounds.measured = true;
    return (world_size_bytes(world) + passing_bytes) / MEGABYTE;
}

static uint64_t events_at_this_instant(World *world) {
    if (world->bounds.instant_us != world->now_us) {
        world->bounds.instant_us = world->now_us;
        world->bounds.instant_began = world->events;
    }
    return world->events - world->bounds.instant_began;
}

void bounds_count_content(World *world, ContentId content) {
    const size_t size_bytes = content_store_size_then_bytes(world->contents, content);
    world->bounds.content_bytes = MAX(world->bounds.content_bytes, size_bytes);
}

static void check(World *world, size_t passing_bytes) {
    const Bound bounds[] = {
        {broker_messages_held(world->broker), MOST_LIVE_MESSAGES, "messages in the broker",
         FLOOD_ADVICE},
        {broker_ran_away(world->broker) ? UINT64_MAX : 0, MOST_CHAINED_DEATHS,
         "dead letters that follow from one event", "Look for a cycle that multiplies them."},
        {world->network.frames, MOST_LIVE_MESSAGES, "frames in flight", FLOOD_ADVICE},
        {world->holdings, MOST_LIVE_MESSAGES, "deliveries held by consumers", FLOOD_ADVICE},
        {world->accounts.fates.published_ids, MOST_MESSAGE_IDS, "published messages",
         "Lower a count, or the duration."},
        {world->network.channels.count, MOST_CHANNELS, "channels opened",
         "Look for a client that reconnects or restarts without a pause."},
        {world->events, MOST_EVENTS, "events", "Shorten the duration, or slow down what repeats."},
        {events_at_this_instant(world), MOST_EVENTS_AT_ONCE, "events at one instant",
         "Give what repeats some time to take."},
        {world->triggers.tests, MOST_FAULT_TESTS, "tests of whether a fault is due",
         "Have fewer faults wait for a step or a condition; one with a time costs nothing."},
        {world->bounds.content_bytes / MEGABYTE, MOST_CONTENT_MEGABYTES,
         "MB of different message headers",
         "Each retry in a loop changes x-death or a counter. Limit the number of retries, wait "
         "longer "
         "between them, or shorten the duration."},
        {world_megabytes(world, passing_bytes), MOST_WORLD_MEGABYTES, "MB of memory",
         "Publish fewer messages, or shorten the duration."},
    };
    for (const Bound *bound = bounds; bound < bounds + COUNT_OF(bounds); bound++) {
        if (bound->used > bound->most) {
            snprintf(world->bounds.reached, sizeof world->bounds.reached,
                     "It passed the limit of %s %s. %s", count_describe(bound->most).text,
                     bound->what, bound->advice);
            world->review_at = 0;
            return;
        }
    }
}

void bounds_check(World *world) {
    check(world, 0);
}

void bounds_trim(World *world) {
    if (world->bounds.measured) {
        world->bounds.measured = false;
        world_trim(world);
    }
}

void bounds_check_flood(World *world, size_t passing_bytes) {
    world->bounds.measure_at = 0;
    world->review_at = 0;
    check(world, passing_bytes);
}

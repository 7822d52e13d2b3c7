#include "world/run_limits.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "world/state.h"

enum {
    MEGABYTE = 1024 * 1024,
    /* Measuring visits the whole world, so a world with more parts is measured less often. */
    EVENTS_BETWEEN_MEASURES = 32768,
    MORE_EVENTS_FOR_A_PART = 16,
};

typedef struct {
    uint64_t used;
    uint64_t max;
    const char *what;
    const char *advice;
} RunLimit;

#define TOO_MANY_ADVICE "Publish fewer, or look for a cycle that multiplies them."

/* Returns 0 unless it is time to measure. */
static uint64_t world_megabytes(World *world, size_t temporary_bytes) {
    if (world->events < world->limits.measure_at) {
        return 0;
    }
    const uint64_t parts = (uint64_t)world->clients.count + broker_queue_count(world->broker);
    world->limits.measure_at = world->events + EVENTS_BETWEEN_MEASURES +
                               MORE_EVENTS_FOR_A_PART * parts + world->network.channels.count;
    world->limits.measured = true;
    return (world_size_bytes(world) + temporary_bytes) / MEGABYTE;
}

static uint64_t events_at_this_instant(World *world) {
    if (world->limits.instant_us != world->now_us) {
        world->limits.instant_us = world->now_us;
        world->limits.instant_began = world->events;
    }
    return world->events - world->limits.instant_began;
}

void run_limits_count_content(World *world, ContentId content) {
    const size_t size_bytes = content_store_size_at_bytes(world->contents, content);
    world->limits.content_bytes = MAX(world->limits.content_bytes, size_bytes);
}

void run_limits_check(World *world, size_t temporary_bytes) {
    const RunLimit limits[] = {
        {broker_messages_held(world->broker), MAX_LIVE_MESSAGES, "messages in the broker",
         TOO_MANY_ADVICE},
        {broker_hit_dead_letter_limit(world->broker) ? UINT64_MAX : 0, MAX_CHAINED_DEATHS,
         "dead letters that follow from one event", "Look for a cycle that multiplies them."},
        {world->network.frames, MAX_LIVE_MESSAGES, "frames in flight", TOO_MANY_ADVICE},
        {world->deliveries, MAX_LIVE_MESSAGES, "deliveries held by consumers", TOO_MANY_ADVICE},
        {world->accounts.fates.published_ids, MAX_MESSAGE_IDS, "published messages",
         "Lower a count, or the duration."},
        {world->network.channels.count, MAX_CHANNELS, "channels opened",
         "Look for a client that reconnects or restarts without a pause."},
        {world->events, MAX_EVENTS, "events", "Shorten the duration, or slow down what repeats."},
        {events_at_this_instant(world), MAX_EVENTS_AT_ONCE, "events at one instant",
         "Give what repeats some time to take."},
        {world->triggers.tests, MAX_FAULT_TESTS, "tests of whether a fault is due",
         "Have fewer faults wait for a step or a condition; one with a time costs nothing."},
        {world->limits.content_bytes / MEGABYTE, MAX_CONTENT_MEGABYTES,
         "MB of different message headers",
         "Each retry in a loop changes x-death or a counter. Limit the number of retries, wait "
         "longer between them, or shorten the duration."},
        {world_megabytes(world, temporary_bytes), MAX_WORLD_MEGABYTES, "MB of memory",
         "Publish fewer messages, or shorten the duration."},
    };
    for (const RunLimit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        if (limit->used > limit->max) {
            snprintf(world->limits.reached, sizeof world->limits.reached,
                     "It passed the limit of %s %s. %s", count_describe(limit->max).text,
                     limit->what, limit->advice);
            world->review_at = 0;
            return;
        }
    }
}

void run_limits_end_recording(World *world) {
    snprintf(world->limits.reached, sizeof world->limits.reached,
             "This is a recording, so it cannot show what the program would do after another "
             "fault.");
}

#include "world/run_limits.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/min_max.h"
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
} RunLimit;

#define FLOOD_ADVICE "Publish fewer, or look for a cycle that multiplies them."

/* 0 unless it is time to measure. */
static uint64_t world_megabytes(World *world, size_t passing_bytes) {
    if (world->events < world->run_limits.measure_at) {
        return 0;
    }
    const uint64_t parts = (uint64_t)world->clients.count + broker_queue_count(world->broker);
    world->run_limits.measure_at = world->events + EVENTS_BETWEEN_MEASURES +
                                   MORE_EVENTS_FOR_A_PART * parts + world->network.channels.count;
    world->run_limits.measured = true;
    return (world_size_bytes(world) + passing_bytes) / MEGABYTE;
}

static uint64_t events_at_this_instant(World *world) {
    if (world->run_limits.instant_us != world->now_us) {
        world->run_limits.instant_us = world->now_us;
        world->run_limits.instant_began = world->events;
    }
    return world->events - world->run_limits.instant_began;
}

void run_limits_count_content(World *world, ContentId content) {
    const size_t size_bytes = content_store_size_at_bytes(world->contents, content);
    world->run_limits.content_bytes = MAX(world->run_limits.content_bytes, size_bytes);
}

void run_limits_check(World *world, size_t passing_bytes) {
    const RunLimit run_limits[] = {
        {broker_messages_held(world->broker), MAX_LIVE_MESSAGES, "messages in the broker",
         FLOOD_ADVICE},
        {broker_hit_dead_letter_limit(world->broker) ? UINT64_MAX : 0, MAX_CHAINED_DEATHS,
         "dead letters that follow from one event", "Look for a cycle that multiplies them."},
        {world->network.frames, MAX_LIVE_MESSAGES, "frames in flight", FLOOD_ADVICE},
        {world->client_deliveries, MAX_LIVE_MESSAGES, "deliveries held by consumers", FLOOD_ADVICE},
        {world->accounts.fates.published_ids, MAX_MESSAGE_IDS, "published messages",
         "Lower a count, or the duration."},
        {world->network.channels.count, MAX_CHANNELS, "channels opened",
         "Look for a client that reconnects or restarts without a pause."},
        {world->events, MAX_EVENTS, "events", "Shorten the duration, or slow down what repeats."},
        {events_at_this_instant(world), MAX_EVENTS_AT_ONCE, "events at one instant",
         "Give what repeats some time to take."},
        {world->triggers.tests, MAX_FAULT_TESTS, "tests of whether a fault is due",
         "Have fewer faults wait for a step or a condition; one with a time costs nothing."},
        {world->run_limits.content_bytes / MEGABYTE, MAX_CONTENT_MEGABYTES,
         "MB of different message headers",
         "Each retry in a loop changes x-death or a counter. Limit the number of retries, wait "
         "longer "
         "between them, or shorten the duration."},
        {world_megabytes(world, passing_bytes), MAX_WORLD_MEGABYTES, "MB of memory",
         "Publish fewer messages, or shorten the duration."},
    };
    for (const RunLimit *bound = run_limits; bound < run_limits + COUNT_OF(run_limits); bound++) {
        if (bound->used > bound->most) {
            snprintf(world->run_limits.reached, sizeof world->run_limits.reached,
                     "It passed the limit of %s %s. %s", count_describe(bound->most).text,
                     bound->what, bound->advice);
            world->review_at = 0;
            return;
        }
    }
}

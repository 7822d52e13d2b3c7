#include "world/bounds.h"

#include <stdio.h>

#include "base/memory.h"
#include "world/state.h"

enum {
    MEGABYTE = 1024 * 1024,
    EVENTS_BETWEEN_MEASURES = 4096 * EVENTS_BETWEEN_CHECKS, /* measuring walks the whole world */
};

typedef struct {
    uint64_t used;
    uint64_t most;
    const char *what;
    const char *advice;
} Bound;

#define FLOOD_ADVICE "Publish fewer, or look for a cycle that multiplies them."

void bounds_check(World *world) {
    const bool measures = world->events % EVENTS_BETWEEN_MEASURES == 0;
    const Bound bounds[] = {
        {broker_messages_held(world->broker), MOST_LIVE_MESSAGES, "messages in the broker",
         FLOOD_ADVICE},
        {world->network.frames, MOST_LIVE_MESSAGES, "frames in flight", FLOOD_ADVICE},
        {pool_live(&world->holdings), MOST_LIVE_MESSAGES, "deliveries held by consumers",
         FLOOD_ADVICE},
        {world->accounts.fates.published_ids, MOST_MESSAGE_IDS, "published messages",
         "Lower a count, or the duration."},
        {world->events, MOST_EVENTS, "events", "Shorten the duration, or slow down what repeats."},
        {world->events - world->instant_began, MOST_EVENTS_AT_ONCE, "events at one instant",
         "Give what repeats some time to take."},
        {content_store_size_bytes(world->contents) / MEGABYTE, MOST_CONTENT_MEGABYTES,
         "MB of different message headers",
         "Look for a retry loop whose counter or x-death grows without a cap."},
        {measures ? world_size_bytes(world) / MEGABYTE : 0, MOST_WORLD_MEGABYTES, "MB of memory",
         "Publish fewer messages, or shorten the duration."},
    };
    for (const Bound *bound = bounds; bound < bounds + COUNT_OF(bounds); bound++) {
        if (bound->used > bound->most) {
            snprintf(world->limit, sizeof world->limit, "It passed the limit of %s %s. %s",
                     count_describe(bound->most).text, bound->what, bound->advice);
            return;
        }
    }
}

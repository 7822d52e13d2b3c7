/* Copies of a world at evenly spaced moments. When they pass their budget, the spacing doubles and
 * every second copy is freed. So a run of any length keeps a limited number. */
#pragma once

#include "world/world.h"

enum {
    CHECKPOINTS_BUDGET_BYTES = 256 << 20,
    QUICK_REPLAY_EVENTS = 65536 /* replaying this many takes a few milliseconds */
};

typedef struct {
    World *world;
    size_t size_bytes;
} Checkpoint;

typedef struct {
    ARRAY(Checkpoint) kept; /* the nth is at moment n * spacing */
    EventNumber spacing;
    size_t size_bytes;
} Checkpoints;

/* Where a seek stops: at the last moment that passes neither of these. */
typedef struct {
    EventNumber moment;
    Micros at_us;
} SeekLimit;

static inline bool world_is_past(const World *world, SeekLimit limit) {
    return world_events(world) > limit.moment || world_now_us(world) > limit.at_us;
}

/* How many events could run in the time that it takes to copy a world of this size. */
static inline uint64_t copy_cost_events(size_t size_bytes) {
    return 16 + size_bytes / 256;
}

/* Takes over `start`, a world at moment 0. */
Checkpoints checkpoints_new(World *start);
void checkpoints_free(Checkpoints *checkpoints);

/* Call once for each moment, in order. Copies the world if one is due. */
void checkpoints_offer(Checkpoints *checkpoints, const World *world);

/* Returns the latest checkpoint that is not past the limit. */
const Checkpoint *checkpoints_before(const Checkpoints *checkpoints, SeekLimit limit);

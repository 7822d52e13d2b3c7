#include "history/replay/checkpoints.h"

enum {
    FIRST_SPACING = 64,
    MAX_CHECKPOINTS = 256,
    QUICK_BUDGET_BYTES = 2 << 20,
};

static void keep(Checkpoints *checkpoints, World *world) {
    const size_t size_bytes = world_size_bytes(world);
    array_push(&checkpoints->kept, (Checkpoint){world, size_bytes});
    checkpoints->size_bytes += size_bytes;
}

Checkpoints checkpoints_new(World *start) {
    Checkpoints checkpoints = {.spacing = FIRST_SPACING};
    keep(&checkpoints, start);
    return checkpoints;
}

void checkpoints_free(Checkpoints *checkpoints) {
    ARRAY_EACH (Checkpoint, checkpoint, &checkpoints->kept) {
        world_free(checkpoint->world);
    }
    array_free(&checkpoints->kept);
}

static void drop_every_other(Checkpoints *checkpoints) {
    Checkpoint *kept = checkpoints->kept.items;
    for (uint32_t i = 0; i < checkpoints->kept.count; i++) {
        if (i % 2 == 0) {
            kept[i / 2] = kept[i];
        } else {
            checkpoints->size_bytes -= kept[i].size_bytes;
            world_free(kept[i].world);
        }
    }
    checkpoints->kept.count = (checkpoints->kept.count + 1) / 2;
    checkpoints->spacing *= 2;
}

static bool is_due(const Checkpoints *checkpoints, const World *world) {
    return world_events(world) == checkpoints->kept.count * checkpoints->spacing;
}

/* A replay that is already quick is worth only a little memory. A checkpoint is useless if copying
 * it takes longer than replaying from the one before. */
static bool has_room(const Checkpoints *checkpoints, size_t size_bytes) {
    const size_t total_bytes = checkpoints->size_bytes + size_bytes;
    return checkpoints->kept.count < MAX_CHECKPOINTS && total_bytes <= CHECKPOINTS_BUDGET_BYTES &&
           (checkpoints->spacing >= QUICK_REPLAY_EVENTS || total_bytes <= QUICK_BUDGET_BYTES) &&
           copy_cost_events(size_bytes) <= checkpoints->spacing;
}

void checkpoints_offer(Checkpoints *checkpoints, const World *world) {
    while (is_due(checkpoints, world)) {
        if (has_room(checkpoints, world_size_bytes(world))) {
            keep(checkpoints, world_copy(world));
        } else {
            drop_every_other(checkpoints);
        }
    }
}

const Checkpoint *checkpoints_before(const Checkpoints *checkpoints, SeekLimit limit) {
    const Checkpoint *checkpoint = array_last(&checkpoints->kept);
    while (checkpoint > checkpoints->kept.items && world_is_past(checkpoint->world, limit)) {
        checkpoint--;
    }
    return checkpoint;
}

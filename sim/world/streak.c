/* Finding runs of messages that all went the same way, so that a report can tell each run once. */
#include "world/state.h"

/* Adds `count` messages to the streak, if all of their trails are like its first. */
static bool extend(const World *world, Streak *streak, const Trail *first, TrailKinds trails,
                   uint32_t count) {
    bool several = false;
    ARRAY_EACH (const Trail, trail, &trails) {
        if (!trail_alike(first, trail) ||
            client_at(world, trail->client)->spec != client_at(world, first->client)->spec) {
            return false;
        }
        several |= !id_equal(trail->client, first->client);
    }
    streak->several_instances |= several;
    streak->count += count;
    return true;
}

WHOLE Streak world_streak(const World *world, MessageId first, uint32_t most) {
    const Fates *fates = &world->accounts.fates;
    const Ledger *ledger = &world->accounts.ledger;
    const Trail *like = trails_find(&fates->trails, first);
    Streak streak = {.count = 1};
    while (streak.count < most && like->fate != FATE_UNPUBLISHED) {
        const MessageId next = {first.index + streak.count};
        if (!fates_alike(fates, first, next) || !ledger_alike(ledger, first, next)) {
            break;
        }
        const TrailKinds page = trails_kinds(&fates->trails, next);
        const bool whole = page.count > 0 && most - streak.count >= PAGE_ITEMS &&
                           fates_blank(fates, next) && ledger_blank(ledger, next);
        if (!(whole && extend(world, &streak, like, page, PAGE_ITEMS)) &&
            !extend(world, &streak, like, (TrailKinds){trails_find(&fates->trails, next), 1}, 1)) {
            break;
        }
    }
    return streak;
}

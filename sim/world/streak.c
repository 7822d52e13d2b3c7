/* Finding runs of messages that all went the same way, so that a report can tell each run once. */
#include "world/state.h"

FLATTEN Streak world_streak(const World *world, MessageId first, uint32_t most) {
    const Fates *fates = &world->accounts.fates;
    const Trail *like = trails_find(&fates->trails, first);
    Streak streak = {.count = 1};
    for (; streak.count < most && like->fate != FATE_UNPUBLISHED; streak.count++) {
        const MessageId next = {first.index + streak.count};
        const Trail *trail = trails_find(&fates->trails, next);
        if (!fates_alike(fates, first, next) ||
            !ledger_alike(&world->accounts.ledger, first, next) || !trail_alike(like, trail) ||
            client_at(world, trail->client)->spec != client_at(world, like->client)->spec) {
            break;
        }
        streak.several_instances |= !id_equal(trail->client, like->client);
    }
    return streak;
}

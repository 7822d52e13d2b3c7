/* Finding runs of messages that all went the same way, so that a report can tell each run once. */
#include "world/state.h"

FLATTEN SimilarMessages world_similar_messages(const World *world, MessageId first, uint32_t most) {
    const Fates *fates = &world->accounts.fates;
    const MessageStatus *like = status_table_find(&fates->statuses, first);
    SimilarMessages streak = {.count = 1};
    for (; streak.count < most && like->fate != FATE_UNPUBLISHED; streak.count++) {
        const MessageId next = {first.index + streak.count};
        const MessageStatus *trail = status_table_find(&fates->statuses, next);
        if (!fates_similar(fates, first, next) ||
            !ledger_similar(&world->accounts.ledger, first, next) ||
            !message_status_similar(like, trail) ||
            client_at(world, trail->client)->spec != client_at(world, like->client)->spec) {
            break;
        }
        streak.several_instances |= !id_equal(trail->client, like->client);
    }
    return streak;
}

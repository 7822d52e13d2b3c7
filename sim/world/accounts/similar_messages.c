/* Finding consecutive messages that ended in the same way, so that a report can group them. */
#include "world/state.h"

FLATTEN SimilarMessages world_similar_messages(const World *world, MessageId first, uint32_t most) {
    const Fates *fates = &world->accounts.fates;
    const MessageStatus *like = status_table_find(&fates->statuses, first);
    SimilarMessages similar = {.count = 1};
    for (; similar.count < most && like->fate != FATE_UNPUBLISHED; similar.count++) {
        const MessageId next = {first.index + similar.count};
        const MessageStatus *status = status_table_find(&fates->statuses, next);
        if (!fates_similar(fates, first, next) ||
            !ledger_similar(&world->accounts.ledger, first, next) ||
            !message_status_similar(like, status) ||
            client_at(world, status->client)->spec != client_at(world, like->client)->spec) {
            break;
        }
        similar.several_instances |= !id_equal(status->client, like->client);
    }
    return similar;
}

#include "world/support/world_hash.h"

#include "base/random.h"
#include "broker/consistency.h"
#include "world/state.h"

#define MIX(hash, ...)                                                                             \
    mix_all(hash, (const uint64_t[]){__VA_ARGS__},                                                 \
            sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static uint64_t mix_all(uint64_t hash, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = hash_mix(hash, values[i]);
    }
    return hash;
}

static uint64_t hash_entry(TimerEntry entry) {
    const uint64_t name = hash_mix(hash_mix(0, entry.timer.kind), entry.timer.subject);
    return entry.at_us == NEVER ? 0
                                : hash_mix(hash_mix(name, (uint64_t)entry.at_us), entry.sequence);
}

/* This is a sum, because it does not matter where the queue keeps each timer. */
static uint64_t timers_hash(const TimerQueue *queue) {
    uint64_t hash = 0;
    for (size_t at = 1; at <= queue->near.count; at++) {
        hash += hash_entry(
            (TimerEntry){queue->near.at_us[at], queue->near.sequence[at], queue->near.timer[at]});
    }
    for (uint32_t kind = 0; kind < MAX_TIMER_KINDS; kind++) {
        for (uint32_t subject = 0; subject < queue->settings[kind].count; subject++) {
            const TimerSetting setting = queue->settings[kind].items[subject];
            hash += hash_entry((TimerEntry){setting.at_us, setting.sequence, {kind, subject}});
        }
    }
    return hash;
}

/* This reads every byte, so the items must have no padding. */
static uint64_t paged_array_hash(uint64_t hash, const PagedArray *table) {
    ARRAY_EACH (const PageBytes, page, table) {
        hash = hash_bytes(hash, page->items, page->count);
    }
    return hash;
}

static uint64_t status_table_hash(uint64_t hash, const StatusTable *statuses) {
    ARRAY_EACH (const PackedPage, packed, &statuses->packed) {
        hash = hash_bytes(hash, packed->kinds.items, packed->kinds.count * sizeof(MessageStatus));
        hash = hash_bytes(hash, packed->kind_indices.items, packed->kind_indices.count);
    }
    return paged_array_hash(hash, &statuses->open);
}

static void hash_copy(const MessageCopy *copy, void *context) {
    uint64_t *hash = context;
    *hash = MIX(*hash, copy->message.id.index, copy->state, copy->queue.index, copy->redelivered,
                (uint64_t)copy->due_us);
}

static uint64_t hash_pipe(uint64_t hash, const Pipe *pipe) {
    for (uint32_t i = 0; i < pipe_packets(pipe); i++) {
        const Packet *packet = pipe_at(pipe, i);
        hash = MIX(hash, packet->frame.method, packet->frame.channel.index, packet->message.index,
                   (uint64_t)packet->sent_us, packet->sequence, packet->followers);
    }
    return hash;
}

static uint64_t hash_client(uint64_t hash, const Client *client) {
    hash = hash_bytes(hash, &client->counters, sizeof client->counters);
    hash = MIX(hash, client->state, (uint64_t)client->since_us, client->channel.index);
    if (client->kind == CLIENT_PUBLISHER) {
        return MIX(hash, client->publisher.sent, client->publisher.awaited);
    }
    for (uint32_t i = 0; i < client->consumer.deliveries.all.length; i++) {
        const ClientDelivery *held = deliveries_at(&client->consumer.deliveries, i);
        if (!held->key.gone) {
            hash = MIX(hash, held->delivery.message.id.index, held->delivery.delivery_tag,
                       held->state, held->settled, held->stale);
        }
    }
    return hash;
}

static uint64_t hash_accounts(uint64_t hash, const Accounts *accounts) {
    hash = paged_array_hash(status_table_hash(hash, &accounts->fates.statuses),
                            &accounts->fates.repeats);
    ARRAY_EACH (const QueueCounters, counters, &accounts->queues) {
        hash = hash_bytes(hash, counters, offsetof(QueueCounters, last_requeue));
    }
    ARRAY_EACH (const PagedArray, retries, &accounts->retries) {
        hash = paged_array_hash(hash, retries);
    }
    ARRAY_EACH (const EffectLedger, effect, &accounts->ledger.effects) {
        hash = paged_array_hash(hash, &effect->marks);
    }
    ARRAY_EACH (const QueueInbox, queue, &accounts->ledger.queues) {
        hash = paged_array_hash(hash, &queue->inbox);
    }
    return hash;
}

uint64_t world_hash(const World *world) {
    uint64_t hash =
        MIX(0, world->events, (uint64_t)world->event_us, (uint64_t)world->broker_due_us);
    broker_each_copy(world->broker, hash_copy, &hash);
    hash = hash_mix(hash, timers_hash(&world->timers) + timers_hash(&world->publish_timers));
    ARRAY_EACH (const Link, link, &world->network.links.slots) {
        hash = hash_pipe(hash_pipe(hash, &link->pipes[TO_BROKER]), &link->pipes[TO_CLIENT]);
    }
    ARRAY_EACH (const Client, client, &world->clients) {
        hash = hash_client(hash, client);
    }
    return hash_accounts(hash, &world->accounts);
}

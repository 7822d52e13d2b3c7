/* Giving back the memory of what is gone. The content store only grows, so all that the broker
 * still uses is copied to a new store, which then takes the place of the old one. */
#include "base/memory.h"
#include "base/random.h"
#include "broker/queue/queue.h"
#include "broker/routing/route_cache.h"

typedef struct {
    const ContentStore *from;
    ContentStore *to;
    ARRAY(uint32_t) moved; /* by the old id: the new id plus one, or 0 */
} Compaction;

static void move_text(Compaction *compaction, const char **text) {
    *text = *text ? content_store_text(compaction->to, *text) : NULL;
}

static void move_table(Compaction *compaction, Table *table) {
    *table = content_store_table(compaction->to, *table);
}

static void move_message(Compaction *compaction, Message *message) {
    const uint32_t old = message->content.index;
    if (old >= compaction->moved.count) {
        array_resize(&compaction->moved, old + 1);
    }
    uint32_t *moved = &compaction->moved.items[old];
    if (*moved == 0) {
        const Content *content = content_get(compaction->from, message->content);
        *moved = content_intern(compaction->to, content).index + 1;
    }
    message->content.index = *moved - 1;
}

static bool move_entry(QueueEntry *entry, void *compaction) {
    move_message(compaction, &entry->message);
    return true;
}

static void move_frame(Compaction *compaction, Frame *frame) {
    if (frame->method == METHOD_BASIC_PUBLISH) {
        move_message(compaction, &frame->publish.message);
    } else if (frame_has_request(frame->method) && frame->request) {
        frame->request = content_store_request(compaction->to, frame->request);
    } else if (frame->method == METHOD_BASIC_CANCEL || frame->method == METHOD_BASIC_CANCEL_OK) {
        move_text(compaction, &frame->consumer_tag);
    } else if (frame->method == METHOD_CHANNEL_ERROR) {
        move_text(compaction, &frame->reply.reply_text);
    }
}

static void move_queue(Compaction *compaction, Queue *queue) {
    move_text(compaction, &queue->name);
    move_table(compaction, &queue->arguments);
    move_text(compaction, &queue->settings.dead_letter_exchange);
    move_text(compaction, &queue->settings.dead_letter_routing_key);
    queue->last_death.before = NO_ID(ContentId);
    backlog_filter(&queue->backlog, move_entry, compaction);
    for (uint32_t i = 0; i < queue->delayed.order.count; i++) {
        move_entry(pool_at(&queue->delayed.entries, queue->delayed.order.items[i].subject),
                   compaction);
    }
    for (uint32_t i = 0; i < queue->held_dead_letters.count; i++) {
        move_entry(&ring_at(&queue->held_dead_letters, i)->entry, compaction);
    }
}

/* A deleted queue needs its slot only while a tag refers to one of its consumers. */
static void compact_queues(Broker *broker, Compaction *compaction) {
    hash_index_free(&broker->queues_by_name);
    broker->free_queues.count = 0;
    ARRAY_EACH (Queue, queue, &broker->queues) {
        if (queue->exists || index_list_first(&queue->consumers) != NO_INDEX) {
            move_queue(compaction, queue);
            hash_index_add(&broker->queues_by_name, hash_string(0, queue->name), queue->id.index);
            continue;
        }
        StorageVisitor visitor = {.action = STORAGE_FREE};
        queue_visit_storage(queue, &visitor);
        storage_visitor_end(&visitor);
        *queue = queue_empty_slot(queue->id, "");
        array_push(&broker->free_queues, queue->id);
    }
}

/* The router is built again from the exchanges and bindings that exist. */
static void compact_router(Router *router, Compaction *compaction) {
    Router kept = {0};
    uint32_t *new_index = memory_new(router->exchanges.count * sizeof *new_index);
    for (uint32_t i = 0; i < router->exchanges.count; i++) {
        Exchange exchange = router->exchanges.items[i];
        new_index[i] = kept.exchanges.count;
        if (exchange.exists) {
            move_text(compaction, &exchange.name);
            move_text(compaction, &exchange.alternate);
            move_table(compaction, &exchange.arguments);
            exchange.bindings = 0;
            router_add(&kept, exchange);
        }
    }
    ARRAY_EACH (Binding, binding, &router->bindings) {
        if (binding->destination != NO_INDEX) {
            move_text(compaction, &binding->key);
            move_table(compaction, &binding->arguments);
            binding->source = new_index[binding->source];
            binding->destination =
                binding->to_exchange ? new_index[binding->destination] : binding->destination;
            router_bind(&kept, *binding);
        }
    }
    free(new_index);
    StorageVisitor visitor = {.action = STORAGE_FREE};
    router_visit_storage(router, &visitor);
    storage_visitor_end(&visitor);
    *router = kept;
}

static void compact_connections(Broker *broker, Compaction *compaction) {
    for (uint32_t left = broker->blocked.count; left > 0; left--) {
        const ConnectionId id = *ring_front(&broker->blocked);
        ring_drop_front(&broker->blocked);
        if (connection_at(broker, id)->open) {
            ring_push(&broker->blocked, id);
        }
    }
    broker->free_connections.count = 0;
    for (ConnectionId id = {0}; id.index < broker->connections.count; id.index++) {
        Connection *connection = connection_at(broker, id);
        for (uint32_t i = 0; i < connection->unread.count; i++) {
            move_frame(compaction, ring_at(&connection->unread, i));
        }
        if (!connection->open) {
            array_push(&broker->free_connections, id);
        } else if (connection->channels.count > 0) {
            connection->control_channel = connection->channels.items[0];
        }
    }
}

/* A closed channel keeps its slot while a confirm or its connection may still name it. */
static bool channel_unused(const Broker *broker, const Channel *channel) {
    const Connection *connection = connection_at(broker, channel->connection);
    return channel->state == CHANNEL_CLOSED && channel->confirms_pending == 0 &&
           index_list_first(&channel->subscriptions) == NO_INDEX &&
           index_list_first(&channel->gets) == NO_INDEX && connection->unread.count == 0 &&
           !(connection->open && id_equal(connection->control_channel, channel->id));
}

/* These lists only grow, and a slot in them may be given to another queue. */
static void forget_deleted_queues(const Broker *broker, Channel *channel) {
    uint32_t kept = 0;
    ARRAY_EACH (const QueueId, id, &channel->watching_queues) {
        if (queue_at(broker, *id)->exists) {
            channel->watching_queues.items[kept++] = *id;
        }
    }
    channel->watching_queues.count = kept;
    kept = 0;
    ARRAY_EACH (const Enqueuer, enqueuer, &channel->enqueuers) {
        if (queue_at(broker, enqueuer->queue)->exists) {
            channel->enqueuers.items[kept++] = *enqueuer;
        }
    }
    channel->enqueuers.count = kept;
}

static void compact_channel(Broker *broker, Compaction *compaction, Channel *channel) {
    move_text(compaction, &channel->last_declared);
    move_text(compaction, &channel->reply_queue);
    for (uint32_t i = 0; i < channel->tags.length; i++) {
        Unacked *unacked = sequence_map_at(&channel->tags, i, sizeof *unacked);
        if (!unacked->tag.gone) {
            move_entry(&unacked->entry, compaction);
        }
    }
    ARRAY_EACH (TransactionPublish, held, &channel->transaction.publishes) {
        move_message(compaction, &held->publish.message);
    }
    hash_index_free(&channel->consumers_by_tag);
    CONSUMERS_EACH (consumer, broker, &channel->subscriptions, channel_link) {
        move_text(compaction, &consumer->tag);
        hash_index_add(&channel->consumers_by_tag, hash_string(0, consumer->tag),
                       consumer_index(broker, consumer));
    }
    forget_deleted_queues(broker, channel);
}

void broker_compact(Broker *broker) {
    INVARIANT(broker->output.frames.count == 0 && broker->output.notices.count == 0);
    Compaction compaction = {.from = broker->config.contents, .to = content_store_new()};
    compact_queues(broker, &compaction);
    compact_router(&broker->router, &compaction);
    compact_connections(broker, &compaction);
    broker->free_channels.count = 0;
    ARRAY_EACH (Channel, channel, &broker->channels) {
        if (channel_unused(broker, channel)) {
            channel->last_declared = channel->reply_queue = NULL;
            array_push(&broker->free_channels, channel->id);
        } else {
            compact_channel(broker, &compaction, channel);
        }
    }
    route_cache_clear(&broker->routes);
    content_store_swap(broker->config.contents, compaction.to);
    content_store_free(compaction.to);
    array_free(&compaction.moved);
    broker_trim(broker);
}

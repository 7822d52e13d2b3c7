#include "broker/inspect.h"

#include "base/min_max.h"
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/queue/queue.h"

bool broker_running(const Broker *broker) {
    return broker->running;
}

const Router *broker_router(const Broker *broker) {
    return &broker->router;
}

bool broker_alarm_on(const Broker *broker) {
    return broker->alarm_on;
}

bool broker_hit_dead_letter_limit(const Broker *broker) {
    return broker->hit_dead_letter_limit;
}

uint64_t broker_messages_held(const Broker *broker) {
    return broker->copies + broker->unread_publishes + broker->uncommitted_publishes;
}

uint32_t broker_queue_count(const Broker *broker) {
    return broker->queues.count;
}

QueueInfo broker_queue_info(const Broker *broker, QueueId queue) {
    const Queue *at = queue_at(broker, queue);
    return (QueueInfo){
        .name = at->name,
        .type = at->type,
        .exists = at->exists,
        .durable = at->durable,
        .ready = at->backlog.count,
        .unacked = at->unacked,
        .delayed = queue_delayed_count(at),
        .total = at->backlog.count + at->unacked + queue_delayed_count(at),
        .consumers = queue_live_consumers(at),
        .declared_consumers = queue_declared_consumers(at),
        .expires_us = at->unused_timer.due_us,
    };
}

uint32_t broker_queue_settings(const Broker *broker, QueueId queue, QueueSetting *out,
                               uint32_t limit) {
    const SettingSources sources = queue_setting_sources(broker, queue_at(broker, queue));
    uint32_t count = 0;
    for (QueueKey key = 0; key < KEY_QUEUE_TYPE && count < limit; key++) {
        count += setting_resolve(&sources, key, &out[count]);
    }
    return count;
}

static MessageCopy waiting_copy(const Queue *queue, const QueueEntry *entry, CopyState state,
                                Micros since_us, Micros due_us) {
    return (MessageCopy){entry->message,   state, entry->redelivered, queue->id,
                         NO_ID(ChannelId), 0,     since_us,           due_us};
}

static uint32_t list_ready(const Broker *broker, const Queue *queue, MessageCopy *out,
                           uint32_t limit) {
    Backlog preview = backlog_preview(&queue->backlog, limit);
    uint32_t count = 0;
    while (preview.count > 0 && count < limit) {
        const QueueEntry entry = backlog_take(&preview);
        const Micros since_us =
            entry.expires_us == NEVER
                ? entry.message.timestamp_us
                : entry.expires_us - queue_ttl_us(broker, queue, entry.message.content);
        out[count++] = waiting_copy(queue, &entry, COPY_READY, since_us, entry.expires_us);
    }
    backlog_free(&preview);
    return count;
}

static MessageCopy unacked_copy(const Broker *broker, const Unacked *unacked) {
    const BrokerConsumer *consumer = consumer_at(broker, unacked->consumer);
    return (MessageCopy){
        unacked->entry.message, COPY_UNACKED,        unacked->entry.redelivered, consumer->queue,
        consumer->channel,      unacked->tag.number, unacked->delivered_us,      NEVER};
}

/* The heap is ordered by when the queue made each delivery. `left` is how many deliveries the
 * consumer has from this one on. */
static void push_delivery(Heap *next, const Queue *queue, const Unacked *unacked, uint32_t left) {
    const int64_t turns_ago = (queue->turns - unacked->turn) & INT32_MAX;
    heap_push(next, (HeapItem){-turns_ago, unacked->tag.number, left, unacked->consumer});
}

static uint32_t list_unacked(const Broker *broker, const Queue *queue, MessageCopy *out,
                             uint32_t limit) {
    Heap next = {0};
    CONSUMERS_EACH (consumer, broker, &queue->holders, holders_link) {
        push_delivery(&next, queue, consumer_unacked_from(broker, consumer, consumer->oldest_tag),
                      consumer->held);
    }
    uint32_t count = 0;
    while (next.count > 0 && count < limit) {
        const HeapItem first = heap_pop(&next);
        const BrokerConsumer *consumer = consumer_at(broker, first.subject);
        const uint32_t tag = (uint32_t)first.sequence;
        out[count++] = unacked_copy(broker, consumer_unacked_from(broker, consumer, tag));
        if (first.kind > 1) {
            push_delivery(&next, queue, consumer_unacked_from(broker, consumer, tag + 1),
                          first.kind - 1);
        }
    }
    array_free(&next);
    return count;
}

static uint32_t list_delayed(const Queue *queue, MessageCopy *out, uint32_t limit) {
    EntryHeap preview = entry_heap_preview(&queue->delayed, limit);
    uint32_t count = 0;
    while (preview.order.count > 0) {
        const Micros due_us = heap_next_us(&preview.order);
        const QueueEntry entry = entry_heap_take(&preview);
        const Micros since_us = due_us - quorum_retry_delay_us(queue, &entry);
        out[count++] = waiting_copy(queue, &entry, COPY_DELAYED, since_us, due_us);
    }
    entry_heap_free(&preview);
    for (uint32_t i = 0; i < queue->held_dead_letters.count && count < limit; i++) {
        const HeldDeadLetter *held = ring_at(&queue->held_dead_letters, i);
        out[count++] = waiting_copy(queue, &held->entry, COPY_DELAYED, held->since_us, NEVER);
    }
    return count;
}

uint32_t broker_queue_copies(const Broker *broker, QueueId queue, CopyState state, MessageCopy *out,
                             uint32_t limit) {
    const Queue *at = queue_at(broker, queue);
    return state == COPY_READY     ? list_ready(broker, at, out, limit)
           : state == COPY_UNACKED ? list_unacked(broker, at, out, limit)
           : state == COPY_DELAYED ? list_delayed(at, out, limit)
                                   : 0;
}

ChannelId broker_longest_holder(const Broker *broker, QueueId queue) {
    const BrokerConsumer *holder =
        consumer_or_null(broker, index_list_first(&queue_at(broker, queue)->holders));
    return holder ? holder->channel : NO_ID(ChannelId);
}

/* Adds the consumers' unacked count, oldest delivery and first deadline to `info`. */
static void add_unacked_info(const Broker *broker, const IndexList *consumers, ChannelInfo *info) {
    CONSUMERS_EACH (consumer, broker, consumers, channel_link) {
        if (consumer->held == 0) {
            continue;
        }
        const Unacked *oldest = consumer_unacked_from(broker, consumer, consumer->oldest_tag);
        if (info->unacked == 0 || oldest->tag.number < info->oldest.delivery_tag) {
            info->oldest = unacked_copy(broker, oldest);
            info->overdue_us = consumer->deadline.due_us;
        }
        info->unacked += consumer->held;
        info->timeout_us = MIN(info->timeout_us, consumer->deadline.due_us);
    }
}

ChannelInfo broker_channel_info(const Broker *broker, ChannelId channel) {
    if (!id_valid(channel)) {
        return (ChannelInfo){
            .connection = NO_ID(ConnectionId), .overdue_us = NEVER, .timeout_us = NEVER};
    }
    const Channel *at = channel_at(broker, channel);
    ChannelInfo info = {
        .connection = at->connection,
        .connected = connection_at(broker, at->connection)->open,
        .open = at->state == CHANNEL_OPEN,
        .blocked = connection_at(broker, at->connection)->blocked,
        .global_prefetch = at->global_prefetch_limit,
        .overdue_us = NEVER,
        .timeout_us = NEVER,
    };
    add_unacked_info(broker, &at->subscriptions, &info);
    add_unacked_info(broker, &at->gets, &info);
    if (at->tick.due_us != NEVER) {
        info.overdue_us = timeout_tick_overdue_us(broker, at);
        info.timeout_us = timeout_tick_timeout_us(broker, at);
    }
    return info;
}

bool broker_tag_is_orphaned(const Broker *broker, ChannelId channel, uint64_t delivery_tag) {
    const Unacked *unacked = delivery_tags_find(&channel_at(broker, channel)->tags, delivery_tag);
    return unacked && unacked->orphaned;
}

uint32_t broker_channel_subscriptions(const Broker *broker, ChannelId channel,
                                      SubscriptionInfo *out, uint32_t limit) {
    if (!id_valid(channel)) {
        return 0;
    }
    uint32_t count = 0;
    CONSUMERS_EACH (consumer, broker, &channel_at(broker, channel)->subscriptions, channel_link) {
        if (count == limit) {
            break;
        }
        const Queue *queue = queue_at(broker, consumer->queue);
        if (consumer_live(consumer)) {
            out[count++] = (SubscriptionInfo){
                .consumer_tag = consumer->tag,
                .queue = consumer->queue,
                .prefetch = consumer->no_ack ? 0 : consumer->prefetch,
                .unacked = consumer->held,
                .priority = consumer->priority,
                .no_ack = consumer->no_ack,
                .waiting = queue->settings.single_active_consumer &&
                           queue->only_consumer != consumer_index(broker, consumer),
                .suspended = consumer->timed_out > 0,
            };
        }
    }
    return count;
}

bool broker_find_setting(const Broker *broker, QueueId queue, const char *key,
                         QueueSetting *found) {
    const SettingSources sources = queue_setting_sources(broker, queue_at(broker, queue));
    const QueueKey known = key_by_name(key, false);
    return known < KEY_QUEUE_TYPE && setting_resolve(&sources, known, found);
}

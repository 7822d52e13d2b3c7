#include "broker/inspect.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "broker/channel/timeout_tick.h"
#include "broker/consumer/consumer.h"
#include "broker/consumer/delivery.h"
#include "broker/queue/queue.h"
#include "broker/queue/quorum.h"

bool broker_running(const Broker *broker) {
    return broker->running;
}

bool broker_alarm_on(const Broker *broker) {
    return broker->alarm_on;
}

bool broker_hit_dead_letter_limit(const Broker *broker) {
    return broker->hit_dead_letter_limit;
}

uint64_t broker_messages_held(const Broker *broker) {
    return broker->copies + broker->unread_publishes;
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

/* Where copies go, one by one, until there have been enough. */
typedef struct {
    void (*visit)(const MessageCopy *copy, void *context);
    void *context;
    uint64_t wanted;
} CopyVisitor;

static void show(CopyVisitor *tour, MessageCopy copy) {
    tour->wanted--;
    tour->visit(&copy, tour->context);
}

static uint32_t wanted_of(const CopyVisitor *tour, uint32_t count) {
    return (uint32_t)MIN(tour->wanted, count);
}

static MessageCopy waiting_copy(const Queue *queue, const QueueEntry *entry, CopyState state,
                                Micros since_us, Micros due_us) {
    return (MessageCopy){entry->message,   state, entry->redelivered, queue->id,
                         NO_ID(ChannelId), 0,     since_us,           due_us};
}

static void tour_ready(const Broker *broker, const Queue *queue, CopyVisitor *tour) {
    Backlog preview = backlog_preview(&queue->backlog, wanted_of(tour, queue->backlog.count));
    while (preview.count > 0 && tour->wanted > 0) {
        const QueueEntry entry = backlog_take(&preview);
        const Micros since_us =
            entry.expires_us == NEVER
                ? entry.message.timestamp_us
                : entry.expires_us - queue_ttl_us(broker, queue, entry.message.content);
        show(tour, waiting_copy(queue, &entry, COPY_READY, since_us, entry.expires_us));
    }
    backlog_free(&preview);
}

static MessageCopy unacked_copy(const Broker *broker, const Unacked *unacked) {
    const BrokerConsumer *consumer = consumer_at(broker, unacked->consumer);
    return (MessageCopy){
        unacked->entry.message, COPY_UNACKED,        unacked->entry.redelivered, consumer->queue,
        consumer->channel,      unacked->tag.number, unacked->delivered_us,      NEVER};
}

/* Lines up the consumer's next delivery by its turn, and says how many it has from there on. */
static void offer(Heap *next, const Queue *queue, const Unacked *unacked, uint32_t left) {
    const int64_t turns_ago = (queue->turns - unacked->turn) & INT32_MAX;
    heap_push(next, (HeapItem){-turns_ago, unacked->tag.number, left, unacked->consumer});
}

static void tour_unacked(const Broker *broker, const Queue *queue, CopyVisitor *tour) {
    Heap next = {0};
    CONSUMERS_EACH (consumer, broker, &queue->holders, holders_link) {
        offer(&next, queue, consumer_unacked_from(broker, consumer, consumer->oldest_tag),
              consumer->held);
    }
    while (next.count > 0 && tour->wanted > 0) {
        const HeapItem first = heap_pop(&next);
        const BrokerConsumer *consumer = consumer_at(broker, first.subject);
        show(tour, unacked_copy(broker,
                                consumer_unacked_from(broker, consumer, (uint32_t)first.sequence)));
        if (first.kind > 1) {
            offer(&next, queue,
                  consumer_unacked_from(broker, consumer, (uint32_t)first.sequence + 1),
                  first.kind - 1);
        }
    }
    array_free(&next);
}

static void tour_delayed(const Queue *queue, CopyVisitor *tour) {
    EntryHeap preview =
        entry_heap_preview(&queue->delayed, wanted_of(tour, queue->delayed.order.count));
    while (preview.order.count > 0) {
        const Micros due_us = heap_next_us(&preview.order);
        const QueueEntry entry = entry_heap_take(&preview);
        show(tour, waiting_copy(queue, &entry, COPY_DELAYED,
                                due_us - quorum_retry_delay_us(queue, &entry), due_us));
    }
    entry_heap_free(&preview);
    for (uint32_t i = 0; i < queue->held_dead_letters.count && tour->wanted > 0; i++) {
        const HeldDeadLetter *held = ring_at(&queue->held_dead_letters, i);
        show(tour, waiting_copy(queue, &held->entry, COPY_DELAYED, held->since_us, NEVER));
    }
}

static void tour_queue(const Broker *broker, const Queue *queue, CopyState state,
                       CopyVisitor *tour) {
    if (state == COPY_READY) {
        tour_ready(broker, queue, tour);
    } else if (state == COPY_UNACKED) {
        tour_unacked(broker, queue, tour);
    } else if (state == COPY_DELAYED) {
        tour_delayed(queue, tour);
    }
}

static void write_copy(const MessageCopy *copy, void *context) {
    MessageCopy **next = context;
    *(*next)++ = *copy;
}

uint32_t broker_queue_copies(const Broker *broker, QueueId queue, CopyState state, MessageCopy *out,
                             uint32_t limit) {
    CopyVisitor tour = {write_copy, &out, limit};
    tour_queue(broker, queue_at(broker, queue), state, &tour);
    return limit - (uint32_t)tour.wanted;
}

ChannelId broker_longest_holder(const Broker *broker, QueueId queue) {
    const BrokerConsumer *holder =
        consumer_or_null(broker, index_list_first(&queue_at(broker, queue)->holders));
    return holder ? holder->channel : NO_ID(ChannelId);
}

static void tour_unread(const Connection *connection, CopyVisitor *tour) {
    for (uint32_t i = 0; i < connection->unread.count; i++) {
        const Frame *frame = ring_at(&connection->unread, i);
        if (frame->method == METHOD_BASIC_PUBLISH) {
            const Message message = frame->publish.message;
            show(tour, (MessageCopy){message, COPY_UNREAD, .queue = NO_ID(QueueId),
                                     .channel = frame->channel, .since_us = message.timestamp_us,
                                     .due_us = NEVER});
        }
    }
}

void broker_each_copy(const Broker *broker, void (*visit)(const MessageCopy *copy, void *context),
                      void *context) {
    CopyVisitor tour = {visit, context, UINT64_MAX};
    ARRAY_EACH (const Queue, queue, &broker->queues) {
        for (CopyState state = COPY_READY; state < COPY_UNREAD; state++) {
            tour_queue(broker, queue, state, &tour);
        }
    }
    ARRAY_EACH (const Connection, connection, &broker->connections) {
        tour_unread(connection, &tour);
    }
}

/* The channel's consumers that hold something: how much, the oldest, and the first deadline. */
static void survey(const Broker *broker, const IndexList *consumers, ChannelInfo *info) {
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
    survey(broker, &at->subscriptions, &info);
    survey(broker, &at->gets, &info);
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
    QueueSetting settings[32];
    const uint32_t count = broker_queue_settings(broker, queue, settings, COUNT_OF(settings));
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(settings[i].key, key) == 0) {
            *found = settings[i];
            return true;
        }
    }
    return false;
}

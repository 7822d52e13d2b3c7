#include "broker/queue/queue.h"

#include <string.h>

#include "base/min_max.h"
#include "base/random.h"
#include "broker/channel/channel.h"
#include "broker/consumer/consumer.h"
#include "broker/output.h"
#include "broker/routing/dead_letter.h"
#include "broker/routing/route_cache.h"

/* A quorum queue checks only this often whether it has expired. */
static const Micros QUORUM_TICK_US = 5 * SECOND;

QueueId broker_find_queue(const Broker *broker, const char *name) {
    HashProbe probe = {.hash = hash_string(0, name)};
    while (hash_index_next(&broker->queues_by_name, &probe)) {
        if (strcmp(broker->queues.items[probe.position].name, name) == 0) {
            return (QueueId){probe.position};
        }
    }
    return NO_ID(QueueId);
}

Queue *queue_find(const Broker *broker, const char *name) {
    const QueueId id = broker_find_queue(broker, name);
    return id_valid(id) && queue_at(broker, id)->exists ? queue_at(broker, id) : NULL;
}

Queue queue_empty_slot(QueueId id, const char *name) {
    return (Queue){
        .name = name,
        .operations = &CLASSIC_QUEUE_OPERATIONS,
        .id = id,
        .only_consumer = NO_INDEX,
        .head_timer = broker_timer_new(TIMER_QUEUE_HEAD, id.index),
        .dead_letter_timer = broker_timer_new(TIMER_HELD_DEAD_LETTERS, id.index),
        .unused_timer = broker_timer_new(TIMER_QUEUE_UNUSED, id.index),
    };
}

/* A deleted queue keeps its slot, because the tags of its consumers still point to it. */
static Queue *queue_slot(Broker *broker, const char *name) {
    QueueId id = broker_find_queue(broker, name);
    if (!id_valid(id)) {
        id.index = broker->queues.count;
        if (broker->free_queues.count > 0) {
            id = broker->free_queues.items[--broker->free_queues.count];
        } else {
            array_resize(&broker->queues, id.index + 1);
        }
        hash_index_add(&broker->queues_by_name, hash_string(0, name), id.index);
        *queue_at(broker, id) = queue_empty_slot(id, name);
    }
    return queue_at(broker, id);
}

/* Quorum queues have to wait for their log, which answers the oldest first. */
int queue_compare(const Queue *a, const Queue *b, ReachedBy reached_by) {
    if (a->type != b->type) {
        return a->type == QUEUE_CLASSIC ? -1 : 1;
    }
    const int by_age = (a->age > b->age) - (a->age < b->age);
    if (a->type == QUEUE_QUORUM || reached_by == REACHED_BY_PUBLISH) {
        return by_age;
    }
    return reached_by == REACHED_BY_CLOSE ? -by_age : strcmp(a->name, b->name);
}

SettingSources queue_setting_sources(const Broker *broker, const Queue *queue) {
    return (SettingSources){&broker->config, policy_for(&broker->config, queue->name, false),
                            queue->arguments, queue->type};
}

void queue_create(Broker *broker, const MethodArguments *request, QueueType type,
                  ConnectionId owner) {
    Queue *queue = queue_slot(broker, request->queue);
    INVARIANT(!queue->exists && queue_length(queue) == 0 && queue->unacked == 0);
    queue->type = type;
    queue->age = ++broker->queues_made;
    queue->operations = type == QUEUE_QUORUM ? &QUORUM_QUEUE_OPERATIONS : &CLASSIC_QUEUE_OPERATIONS;
    queue->arguments = request->arguments;
    const SettingSources sources = queue_setting_sources(broker, queue);
    queue->settings = settings_resolve(&sources);
    queue->owner = owner;
    queue->exists = true;
    queue->durable = request->durable;
    queue->auto_delete = request->auto_delete;
    queue->had_consumers = queue->refusing = false;
    queue->backlog.two_to_one =
        type == QUEUE_QUORUM && broker->traits->quorum.priorities == PRIORITIES_TWO_TO_ONE;
    queue->backlog.turn = 0;
    queue->first_unsent = queue->arrivals;
    queue->dead_letters_since_trim = 0;
    queue->last_death.before = NO_ID(ContentId);
    queue->started_us = broker->now_us;
    queue_mark_used(broker, queue);
    route_cache_clear(&broker->routes);
}

static void drop(Broker *broker, Queue *queue, RemovedCopy removed, MoveReason reason) {
    output_add_copy_notice(broker, NOTICE_DROPPED, queue, &removed, reason);
}

void queue_drop_waiting(Broker *broker, Queue *queue, MoveReason reason) {
    while (queue->backlog.count > 0) {
        drop(broker, queue, queue_take_head(broker, queue), reason);
    }
    queue->backlog.turn = 0;
    while (queue->delayed.order.count > 0) {
        drop(broker, queue,
             queue_account_removal(broker, queue, entry_heap_take(&queue->delayed), COPY_DELAYED),
             reason);
    }
    while (queue->held_dead_letters.count > 0) {
        const QueueEntry entry = ring_front(&queue->held_dead_letters)->entry;
        ring_drop_front(&queue->held_dead_letters);
        drop(broker, queue, queue_account_removal(broker, queue, entry, COPY_DELAYED), reason);
    }
    broker_timer_set(broker, &queue->dead_letter_timer, NEVER);
}

/* The consumer's tags stay valid, but settling them has no effect. */
static void remove_consumer(Broker *broker, Queue *queue, BrokerConsumer *consumer,
                            MoveReason reason) {
    if (consumer_live(consumer) && channel_at(broker, consumer->channel)->state == CHANNEL_OPEN) {
        output_send(broker, &(Frame){METHOD_BASIC_CANCEL, consumer->channel,
                                     .consumer_tag = consumer->tag});
    }
    while (consumer->held > 0) {
        drop(broker, queue, consumer_take_oldest(broker, consumer), reason);
    }
    broker_timer_set(broker, &consumer->deadline, NEVER);
    consumer_move(broker, consumer, POSITION_NONE);
    consumer_set_status(broker, consumer, CONSUMER_GONE);
}

void queue_delete(Broker *broker, Queue *queue, MoveReason reason) {
    SortedConsumers consumers = {0};
    CONSUMERS_EACH (consumer, broker, &queue->consumers, queue_link) {
        sorted_consumers_add(&consumers, broker, consumer);
    }
    sorted_consumers_sort(&consumers, ORDER_BY_TAG);
    ARRAY_EACH (const SortedConsumer, item, &consumers) {
        remove_consumer(broker, queue, item->consumer, reason);
        consumer_free_if_done(broker, item->consumer);
    }
    array_free(&consumers);

    queue_drop_waiting(broker, queue, reason);
    queue->exists = false;
    broker_timer_set(broker, &queue->head_timer, NEVER);
    broker_timer_set(broker, &queue->unused_timer, NEVER);
    router_unbind(&broker->router, queue->id.index, false);
    route_cache_clear(&broker->routes);
    output_add_notice(broker, NOTICE_QUEUE_DELETED, queue->id, NO_ID(ChannelId))->reason = reason;
}

Micros queue_ttl_us(const Broker *broker, const Queue *queue, ContentId content) {
    const Micros own_us = content_facts(broker->config.contents, content)->ttl_us;
    const Micros ttl_us = MIN(own_us, queue->settings.message_ttl_us);
    /* A quorum queue stores a message before it can deliver it, so 0 would deliver none. */
    return ttl_us == 0 && queue->type == QUEUE_QUORUM ? MILLISECOND : ttl_us;
}

bool queue_accepts(const Broker *broker, Queue *queue, Channel *publisher, ContentId content) {
    if (queue->settings.overflow == OVERFLOW_DROP_HEAD) {
        return true;
    }
    return queue->type == QUEUE_CLASSIC ? classic_accepts(broker, queue, content)
                                        : quorum_accepts(queue, publisher);
}

void queue_init_entry(const Broker *broker, Queue *queue, Message message,
                      const DeliveryHistory *history, QueueEntry *out) {
    const bool has_ttl = history->has_ttl || queue->settings.message_ttl_us != NEVER;
    out->expires_us =
        has_ttl ? broker->now_us + queue_ttl_us(broker, queue, message.content) : NEVER;
    out->message = message;
    out->sequence = queue->arrivals++;
    out->returns = 0;
    out->failures = history->failures;
    out->level = 0;
    out->redelivered = false;
    out->was_dead_lettered = history->was_dead_lettered;
}

void queue_receive(Broker *broker, Queue *queue, ChannelId from, Message message,
                   const DeliveryHistory *history, bool ends_publish) {
    Notice *notice = output_add_notice(broker, NOTICE_ENQUEUED, queue->id, from);
    notice->message = message;
    notice->ends_publish = ends_publish;
    broker->copies++;
    if (queue->type == QUEUE_CLASSIC) {
        classic_enqueue(broker, queue, message, history);
    } else {
        quorum_enqueue(broker, queue, message, history);
    }
}

void queue_settle(Broker *broker, Queue *queue, const SettleBatch *batch) {
    if (queue->type == QUEUE_CLASSIC) {
        classic_settle(broker, queue, batch);
    } else {
        quorum_settle(broker, queue, *batch);
    }
}

int64_t queue_message_bytes(const Broker *broker, const Queue *queue, ContentId content) {
    if (queue->settings.max_length_bytes == NO_LIMIT) {
        return 0;
    }
    const ContentFacts *facts = content_facts(broker->config.contents, content);
    const bool whole = queue->type == QUEUE_QUORUM && broker->traits->quorum.counts_property_bytes;
    return (int64_t)facts->body_bytes + (whole ? facts->properties_bytes : 0);
}

void queue_put(Broker *broker, Queue *queue, const QueueEntry *entry, BacklogPosition position) {
    queue->waiting_bytes += queue_message_bytes(broker, queue, entry->message.content);
    backlog_put(&queue->backlog, entry, position);
}

RemovedCopy queue_account_removal(Broker *broker, Queue *queue, QueueEntry entry, CopyState from) {
    queue->waiting_bytes -= queue_message_bytes(broker, queue, entry.message.content);
    return (RemovedCopy){entry, 0, NO_ID(ChannelId), from};
}

bool queue_over_limit(const Queue *queue) {
    return queue_length(queue) > queue->settings.max_length ||
           queue->waiting_bytes > queue->settings.max_length_bytes;
}

void queue_trim(Broker *broker, Queue *queue) {
    while (queue->settings.overflow == OVERFLOW_DROP_HEAD && queue_over_limit(queue) &&
           queue->backlog.count > 0) {
        dead_letter(broker, queue, queue_take_head(broker, queue), REASON_MAXLEN);
    }
}

Micros queue_head_deadline_us(const Queue *queue) {
    return queue->backlog.count > 0 ? backlog_head(&queue->backlog)->expires_us : NEVER;
}

void queue_expire_head(Broker *broker, Queue *queue) {
    while (queue_head_deadline_us(queue) <= broker->now_us) {
        dead_letter(broker, queue, queue_take_head(broker, queue), REASON_EXPIRED);
    }
}

uint32_t queue_live_consumers(const Queue *queue) {
    const uint32_t *count = queue->by_status;
    return count[CONSUMER_ACTIVE] + count[CONSUMER_YIELDING] + count[CONSUMER_WAITING];
}

uint32_t queue_declared_consumers(const Queue *queue) {
    const uint32_t *count = queue->by_status;
    return count[CONSUMER_ACTIVE] + count[CONSUMER_YIELDING] +
           (queue->type == QUEUE_QUORUM ? count[CONSUMER_CANCELLED] : 0);
}

void queue_mark_used(Broker *broker, Queue *queue) {
    Micros due_us = queue_declared_consumers(queue) > 0
                        ? NEVER
                        : time_after(broker->now_us, queue->settings.expires_us);
    if (due_us != NEVER && queue->type == QUEUE_QUORUM) {
        due_us = next_tick_us(queue->started_us, QUORUM_TICK_US, due_us);
    }
    broker_timer_set(broker, &queue->unused_timer, due_us);
}

void queue_configure_consumer(Broker *broker, BrokerConsumer *consumer,
                              const MethodArguments *request) {
    const Value *value = table_find(request->arguments, "x-priority");
    const int32_t priority = value ? (int32_t)CLAMP(value->integer, INT32_MIN, INT32_MAX) : 0;
    if (priority != consumer->priority) {
        consumer_move(broker, consumer, POSITION_NONE);
    }
    consumer->priority = priority;
    consumer->no_ack = request->no_ack;
}

void queue_visit_storage(Queue *queue, StorageVisitor *visitor) {
    backlog_visit_storage(&queue->backlog, visitor);
    entry_heap_visit_storage(&queue->delayed, visitor);
    visit_ring(visitor, &queue->held_dead_letters);
    visit_array(visitor, &queue->service_queue.lower);
    visit_array(visitor, &queue->waiting_consumers);
}

#include "broker/queue.h"

#include <string.h>

#include "base/number.h"
#include "base/random.h"
#include "broker/classic.h"
#include "broker/consumer.h"
#include "broker/dead_letter.h"
#include "broker/delivery.h"
#include "broker/outbox.h"
#include "broker/quorum.h"
#include "broker/routes.h"
#include "broker/tick.h"

/* A quorum queue looks only this often at whether it has expired. */
static const Micros QUORUM_TICK_US = 5 * SECOND;

QueueId broker_find_queue(const Broker *broker, const char *name) {
    Probe probe = {.hash = hash_string(0, name)};
    while (lookup_next(&broker->queues_by_name, &probe)) {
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

/* The name keeps its slot, to which the tags of a deleted queue's consumers still lead. */
static Queue *queue_slot(Broker *broker, const char *name) {
    QueueId id = broker_find_queue(broker, name);
    if (!id_valid(id)) {
        id.index = broker->queues.count;
        lookup_add(&broker->queues_by_name, hash_string(0, name), id.index);
        array_push(&broker->queues, (Queue){
                                        .name = name,
                                        .id = id,
                                        .sole_consumer = NO_INDEX,
                                        .head_timer = timer_new(TIMER_QUEUE_HEAD, id.index),
                                        .letter_timer = timer_new(TIMER_HELD_LETTERS, id.index),
                                        .unused_timer = timer_new(TIMER_QUEUE_UNUSED, id.index),
                                    });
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

SettingSources queue_sources(const Broker *broker, const Queue *queue) {
    return (SettingSources){&broker->config, policy_for(&broker->config, queue->name, false),
                            queue->arguments, queue->type};
}

void queue_create(Broker *broker, const Request *request, QueueType type, ConnectionId owner) {
    Queue *queue = queue_slot(broker, request->queue);
    INVARIANT(!queue->exists && queue_length(queue) == 0 && queue->unacked == 0);
    queue->type = type;
    queue->age = ++broker->queues_made;
    queue->kind = type == QUEUE_QUORUM ? &QUORUM_QUEUE : &CLASSIC_QUEUE;
    queue->arguments = request->arguments;
    const SettingSources sources = queue_sources(broker, queue);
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
    queue->fresh_letters = 0;
    queue->last_death.before = NO_ID(ContentId);
    queue->started_us = broker->now_us;
    queue_touch(broker, queue);
    routes_forget(&broker->routes);
}

static void drop(Broker *broker, Queue *queue, Taken taken, Reason reason) {
    outbox_note_copy(broker, NOTICE_DROPPED, queue, &taken, reason);
}

void queue_drop_waiting(Broker *broker, Queue *queue, Reason reason) {
    while (queue->backlog.count > 0) {
        drop(broker, queue, queue_take_head(broker, queue), reason);
    }
    queue->backlog.turn = 0;
    while (queue->delayed.order.count > 0) {
        drop(broker, queue, queue_lift(broker, queue, shelf_take(&queue->delayed), COPY_DELAYED),
             reason);
    }
    while (queue->held_letters.count > 0) {
        const Entry entry = ring_front(&queue->held_letters)->entry;
        ring_drop_front(&queue->held_letters);
        drop(broker, queue, queue_lift(broker, queue, entry, COPY_DELAYED), reason);
    }
    timer_set(broker, &queue->letter_timer, NEVER);
}

/* Its tags stay valid, and settle nothing. */
static void dismiss(Broker *broker, Queue *queue, Consumer *consumer, Reason reason) {
    if (consumer_live(consumer) && channel_at(broker, consumer->channel)->state == CHANNEL_OPEN) {
        outbox_send(broker, &(Frame){METHOD_BASIC_CANCEL, consumer->channel,
                                     .consumer_tag = consumer->tag});
    }
    while (consumer->held > 0) {
        drop(broker, queue, consumer_take_oldest(broker, consumer), reason);
    }
    timer_set(broker, &consumer->deadline, NEVER);
    consumer_move(broker, consumer, PLACE_NOWHERE);
    consumer_set_status(broker, consumer, CONSUMER_GONE);
}

void queue_delete(Broker *broker, Queue *queue, Reason reason) {
    Picks consumers = {0};
    CONSUMERS_EACH (consumer, broker, &queue->consumers, of_queue) {
        picks_add(&consumers, broker, consumer);
    }
    picks_sort(&consumers, BY_TAG);
    ARRAY_EACH (const Pick, pick, &consumers) {
        dismiss(broker, queue, consumer_at(broker, pick->index), reason);
        consumer_tidy(broker, consumer_at(broker, pick->index));
    }
    array_free(&consumers);

    queue_drop_waiting(broker, queue, reason);
    queue->exists = false;
    timer_set(broker, &queue->head_timer, NEVER);
    timer_set(broker, &queue->unused_timer, NEVER);
    router_unbind_queue(&broker->router, queue->id);
    routes_forget(&broker->routes);
    outbox_note(broker, NOTICE_QUEUE_DELETED, queue->id, NO_ID(ChannelId))->reason = reason;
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

void queue_admit(const Broker *broker, Queue *queue, Message message, const Past *past,
                 Entry *out) {
    const bool mortal = past->has_ttl || queue->settings.message_ttl_us != NEVER;
    out->expires_us =
        mortal ? broker->now_us + queue_ttl_us(broker, queue, message.content) : NEVER;
    out->message = message;
    out->sequence = queue->arrivals++;
    out->returns = 0;
    out->failures = past->failures;
    out->level = 0;
    out->redelivered = false;
    out->has_died = past->has_died;
}

void queue_receive(Broker *broker, Queue *queue, ChannelId from, Message message, const Past *past,
                   bool ends_publish) {
    Notice *notice = outbox_note(broker, NOTICE_ENQUEUED, queue->id, from);
    notice->message = message;
    notice->ends_publish = ends_publish;
    broker->copies++;
    if (queue->type == QUEUE_CLASSIC) {
        classic_enqueue(broker, queue, message, past);
    } else {
        quorum_enqueue(broker, queue, message, past);
    }
}

void queue_settle(Broker *broker, Queue *queue, const Batch *batch) {
    if (queue->type == QUEUE_CLASSIC) {
        classic_settle(broker, queue, batch);
    } else {
        quorum_settle(broker, queue, *batch);
    }
}

int64_t queue_weigh(const Broker *broker, const Queue *queue, ContentId content) {
    if (queue->settings.max_length_bytes == NO_LIMIT) {
        return 0;
    }
    const ContentFacts *facts = content_facts(broker->config.contents, content);
    const bool whole = queue->type == QUEUE_QUORUM && broker->traits->quorum.weighs_properties;
    return (int64_t)facts->body_bytes + (whole ? facts->properties_bytes : 0);
}

void queue_put(Broker *broker, Queue *queue, const Entry *entry, Placing placing) {
    queue->waiting_bytes += queue_weigh(broker, queue, entry->message.content);
    backlog_put(&queue->backlog, entry, placing);
}

Taken queue_lift(Broker *broker, Queue *queue, Entry entry, CopyState from) {
    queue->waiting_bytes -= queue_weigh(broker, queue, entry.message.content);
    return (Taken){entry, 0, NO_ID(ChannelId), from};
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

void queue_touch(Broker *broker, Queue *queue) {
    Micros due_us = queue_declared_consumers(queue) > 0
                        ? NEVER
                        : time_after(broker->now_us, queue->settings.expires_us);
    if (due_us != NEVER && queue->type == QUEUE_QUORUM) {
        due_us = next_tick_us(queue->started_us, QUORUM_TICK_US, due_us);
    }
    timer_set(broker, &queue->unused_timer, due_us);
}

Consumer *queue_find_consumer(const Broker *broker, const Queue *queue, const Channel *channel,
                              const char *tag) {
    Consumer *latest = NULL;
    const List *namesakes = consumers_named(channel, tag);
    CONSUMERS_EACH (consumer, broker, namesakes, of_namesakes) {
        if (id_equal(consumer->queue, queue->id)) {
            latest = consumer;
        }
    }
    return latest;
}

void queue_configure_consumer(Broker *broker, Consumer *consumer, const Request *request) {
    const Value *value = table_find(request->arguments, "x-priority");
    const int32_t priority = value ? (int32_t)CLAMP(value->integer, INT32_MIN, INT32_MAX) : 0;
    if (priority != consumer->priority) {
        consumer_move(broker, consumer, PLACE_NOWHERE);
    }
    consumer->priority = priority;
    consumer->no_ack = request->no_ack;
}

void queue_walk(Queue *queue, Walk *walk) {
    backlog_walk(&queue->backlog, walk);
    shelf_walk(&queue->delayed, walk);
    walk_ring(walk, &queue->held_letters);
    walk_array(walk, &queue->line.lower);
    walk_array(walk, &queue->successors);
}

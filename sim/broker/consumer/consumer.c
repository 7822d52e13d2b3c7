#include "broker/consumer/consumer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "broker/output.h"
#include "broker/queue/queue.h"

static IndexList *channel_list(const Broker *broker, const BrokerConsumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    return consumer->tag ? &channel->subscriptions : &channel->gets;
}

BrokerConsumer *consumer_find(const Broker *broker, const Channel *channel, const char *tag,
                              const Queue *queue) {
    BrokerConsumer *latest = NULL;
    HashProbe probe = {.hash = hash_string(0, tag)};
    while (hash_index_next(&channel->consumers_by_tag, &probe)) {
        BrokerConsumer *consumer = consumer_at(broker, probe.position);
        if (consumer->tag && strcmp(consumer->tag, tag) == 0 &&
            id_equal(consumer->channel, channel->id) &&
            (queue ? id_equal(consumer->queue, queue->id) : consumer_live(consumer)) &&
            (!latest || consumer->age > latest->age)) {
            latest = consumer;
        }
    }
    return latest;
}

static void index_by_tag(Channel *channel, const char *tag, uint32_t index) {
    HashProbe probe = {.hash = hash_string(0, tag)};
    while (hash_index_next(&channel->consumers_by_tag, &probe)) {
        if (probe.position == index) {
            return;
        }
    }
    hash_index_add(&channel->consumers_by_tag, probe.hash, index);
}

BrokerConsumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag) {
    const uint32_t index = pool_take(&broker->consumers);
    BrokerConsumer *consumer = consumer_at(broker, index);
    *consumer = (BrokerConsumer){
        .tag = tag,
        .age = tag ? ++broker->subscriptions : channel->last_delivery_tag + 1,
        .timeout_us = NEVER,
        .deadline = broker_timer_new(TIMER_CONSUMER_DEADLINE, index),
        .channel = channel->id,
        .queue = queue->id,
        .status = CONSUMER_CANCELLED,
    };
    queue->by_status[CONSUMER_CANCELLED]++;
    index_list_append(&queue->consumers, INDEX_LIST_LINKS(&broker->consumers, queue_link), index);
    index_list_append(channel_list(broker, consumer),
                      INDEX_LIST_LINKS(&broker->consumers, channel_link), index);
    if (tag) {
        index_by_tag(channel, tag, index);
    }
    return consumer;
}

void consumer_set_status(Broker *broker, BrokerConsumer *consumer, ConsumerStatus status) {
    Queue *queue = queue_at(broker, consumer->queue);
    const bool was_live = consumer_live(consumer);
    INVARIANT(queue->by_status[consumer->status] > 0);
    queue->by_status[consumer->status]--;
    queue->by_status[status]++;
    consumer->status = status;
    if (was_live != consumer_live(consumer)) {
        output_add_notice(broker, was_live ? NOTICE_UNSUBSCRIBED : NOTICE_SUBSCRIBED, queue->id,
                          consumer->channel);
    }
    if (status > CONSUMER_YIELDING && queue->only_consumer == consumer_index(broker, consumer)) {
        queue->only_consumer = NO_INDEX;
    }
}

FLATTEN void consumer_move(Broker *broker, BrokerConsumer *consumer, ConsumerPosition position) {
    const IndexListLinks links = INDEX_LIST_LINKS(&broker->consumers, position_link);
    const uint32_t index = consumer_index(broker, consumer);
    ServiceQueue *service_queue = &queue_at(broker, consumer->queue)->service_queue;
    IndexList *blocked = &channel_at(broker, consumer->channel)->blocked;
    if (consumer->position == POSITION_IN_SERVICE_QUEUE) {
        service_queue_leave(service_queue, links, index, consumer->priority);
    } else if (consumer->position == POSITION_BLOCKED) {
        index_list_remove(blocked, links, index);
    }
    consumer->position = position;
    if (position == POSITION_IN_SERVICE_QUEUE) {
        service_queue_join(service_queue, links, index, consumer->priority);
    } else if (position == POSITION_BLOCKED) {
        index_list_append(blocked, links, index);
    }
}

NOINLINE static void free_if_unused(Broker *broker, BrokerConsumer *consumer) {
    if (consumer->status == CONSUMER_CANCELLED && consumer->held == 0) {
        consumer_set_status(broker, consumer, CONSUMER_GONE);
    }
    if (consumer->status != CONSUMER_GONE || consumer->held + consumer->orphaned > 0 ||
        consumer->position != POSITION_NONE) {
        return;
    }
    const uint32_t index = consumer_index(broker, consumer);
    Queue *queue = queue_at(broker, consumer->queue);
    queue->by_status[CONSUMER_GONE]--;
    INVARIANT(consumer->deadline.due_us == NEVER);
    index_list_remove(&queue->consumers, INDEX_LIST_LINKS(&broker->consumers, queue_link), index);
    index_list_remove(channel_list(broker, consumer),
                      INDEX_LIST_LINKS(&broker->consumers, channel_link), index);
    consumer->tag = NULL; /* so that consumer_find skips the free slot */
    array_free(&consumer->runs);
    pool_release(&broker->consumers, index);
}

void consumer_free_if_done(Broker *broker, BrokerConsumer *consumer) {
    if (!consumer_live(consumer)) {
        free_if_unused(broker, consumer);
    }
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static const char *tag_text(const BrokerConsumer *consumer, CountText *digits) {
    if (!consumer->tag) {
        (void)snprintf(digits->text, sizeof digits->text, "%" PRIu32, consumer->age);
    }
    return consumer->tag ? consumer->tag : digits->text;
}

static int compare_consumers(const BrokerConsumer *a, const BrokerConsumer *b,
                             ConsumerOrder order) {
    if (order != ORDER_BY_TAG && !a->tag != !b->tag) {
        return !a->tag == (order == ORDER_AS_SETTLED) ? -1 : 1;
    }
    if (order == (a->tag ? ORDER_BY_AGE : ORDER_AS_SETTLED)) {
        return compare_numbers(a->age, b->age);
    }
    CountText digits[2];
    const int by_tag = strcmp(tag_text(a, &digits[0]), tag_text(b, &digits[1]));
    return by_tag ? by_tag : compare_numbers(a->age, b->age);
}

static int compare_sorted(const void *first, const void *second) {
    const SortedConsumer *a = first;
    const SortedConsumer *b = second;
    const ConsumerOrder order = a->order;
    if (a->leads != b->leads && a->queue->type == b->queue->type) {
        return a->leads ? -1 : 1;
    }
    if (a->queue != b->queue) {
        return queue_compare(a->queue, b->queue,
                             order == ORDER_AS_SETTLED ? REACHED_BY_SETTLEMENT : REACHED_BY_CLOSE);
    }
    const int by_consumer =
        a->consumer == b->consumer ? 0 : compare_consumers(a->consumer, b->consumer, order);
    return by_consumer ? by_consumer : compare_numbers(a->position, b->position);
}

void sorted_consumers_sort(SortedConsumers *sorted, ConsumerOrder order) {
    ARRAY_EACH (SortedConsumer, item, sorted) {
        item->order = order;
    }
    array_sort(sorted, compare_sorted);
}

#include "broker/consumer/consumer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "broker/outbox.h"
#include "broker/queue/queue.h"

static IndexList *channel_list(const Broker *broker, const BrokerConsumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    return consumer->tag ? &channel->subscriptions : &channel->gets;
}

static IndexList *find_namesakes(const Channel *channel, const char *tag) {
    HashProbe probe = {.hash = hash_string(0, tag)};
    while (hash_index_next(&channel->consumer_tags_by_name, &probe)) {
        if (strcmp(channel->consumer_tags.items[probe.position].tag, tag) == 0) {
            return &channel->consumer_tags.items[probe.position].consumers;
        }
    }
    return NULL;
}

const IndexList *consumers_with_tag(const Channel *channel, const char *tag) {
    static const IndexList NONE;
    const IndexList *namesakes = find_namesakes(channel, tag);
    return namesakes ? namesakes : &NONE;
}

static void join_namesakes(Broker *broker, Channel *channel, const char *tag, uint32_t index) {
    IndexList *namesakes = find_namesakes(channel, tag);
    if (!namesakes) {
        hash_index_add(&channel->consumer_tags_by_name, hash_string(0, tag),
                       channel->consumer_tags.count);
        array_push(&channel->consumer_tags, (ConsumersWithTag){.tag = tag});
        namesakes = &array_last(&channel->consumer_tags)->consumers;
    }
    index_list_append(namesakes, INDEX_LIST_LINKS(&broker->consumers, same_tag_link), index);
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
        join_namesakes(broker, channel, tag, index);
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
        outbox_add_notice(broker, was_live ? NOTICE_UNSUBSCRIBED : NOTICE_SUBSCRIBED, queue->id,
                          consumer->channel);
    }
    if (status > CONSUMER_YIELDING && queue->only_consumer == consumer_index(broker, consumer)) {
        queue->only_consumer = NO_INDEX;
    }
}

FLATTEN void consumer_move(Broker *broker, BrokerConsumer *consumer, ConsumerPosition place) {
    const IndexListLinks links = INDEX_LIST_LINKS(&broker->consumers, position_link);
    const uint32_t index = consumer_index(broker, consumer);
    ServiceQueue *service_queue = &queue_at(broker, consumer->queue)->service_queue;
    IndexList *blocked = &channel_at(broker, consumer->channel)->blocked;
    if (consumer->place == POSITION_IN_SERVICE_QUEUE) {
        service_queue_leave(service_queue, links, index, consumer->priority);
    } else if (consumer->place == POSITION_BLOCKED) {
        index_list_remove(blocked, links, index);
    }
    consumer->place = place;
    if (place == POSITION_IN_SERVICE_QUEUE) {
        service_queue_join(service_queue, links, index, consumer->priority);
    } else if (place == POSITION_BLOCKED) {
        index_list_append(blocked, links, index);
    }
}

NOINLINE static void retire(Broker *broker, BrokerConsumer *consumer) {
    if (consumer->status == CONSUMER_CANCELLED && consumer->held == 0) {
        consumer_set_status(broker, consumer, CONSUMER_GONE);
    }
    if (consumer->status != CONSUMER_GONE || consumer->held + consumer->orphaned > 0 ||
        consumer->place != POSITION_NONE) {
        return;
    }
    const uint32_t index = consumer_index(broker, consumer);
    Queue *queue = queue_at(broker, consumer->queue);
    queue->by_status[CONSUMER_GONE]--;
    INVARIANT(consumer->deadline.due_us == NEVER);
    index_list_remove(&queue->consumers, INDEX_LIST_LINKS(&broker->consumers, queue_link), index);
    index_list_remove(channel_list(broker, consumer),
                      INDEX_LIST_LINKS(&broker->consumers, channel_link), index);
    IndexList *namesakes =
        consumer->tag ? find_namesakes(channel_at(broker, consumer->channel), consumer->tag) : NULL;
    if (namesakes) {
        index_list_remove(namesakes, INDEX_LIST_LINKS(&broker->consumers, same_tag_link), index);
    }
    array_free(&consumer->runs);
    pool_release(&broker->consumers, index);
}

void consumer_free_if_done(Broker *broker, BrokerConsumer *consumer) {
    if (!consumer_live(consumer)) {
        retire(broker, consumer);
    }
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

typedef struct {
    char text[24];
} Digits;

static const char *tag_text(const BrokerConsumer *consumer, Digits *digits) {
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
    Digits digits[2];
    const int by_tag = strcmp(tag_text(a, &digits[0]), tag_text(b, &digits[1]));
    return by_tag ? by_tag : compare_numbers(a->age, b->age);
}

static int compare_picks(const SortedConsumer *a, const SortedConsumer *b, ConsumerOrder order) {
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

static int by_tag(const void *a, const void *b) {
    return compare_picks(a, b, ORDER_BY_TAG);
}

static int by_age(const void *a, const void *b) {
    return compare_picks(a, b, ORDER_BY_AGE);
}

static int as_settled(const void *a, const void *b) {
    return compare_picks(a, b, ORDER_AS_SETTLED);
}

void sorted_consumers_sort(SortedConsumers *sorted, ConsumerOrder order) {
    static int (*const COMPARISONS[])(const void *, const void *) = {
        [ORDER_BY_TAG] = by_tag, [ORDER_BY_AGE] = by_age, [ORDER_AS_SETTLED] = as_settled};
    if (sorted->count > 1) {
        qsort(sorted->items, sorted->count, sizeof(SortedConsumer), COMPARISONS[order]);
    }
}

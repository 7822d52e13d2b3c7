#include "broker/consumer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "broker/outbox.h"
#include "broker/queue.h"

static List *channel_list(const Broker *broker, const Consumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    return consumer->tag ? &channel->subscriptions : &channel->gets;
}

static List *find_namesakes(const Channel *channel, const char *tag) {
    Probe probe = {.hash = hash_string(0, tag)};
    while (lookup_next(&channel->consumer_tags_by_name, &probe)) {
        if (strcmp(channel->consumer_tags.items[probe.position].tag, tag) == 0) {
            return &channel->consumer_tags.items[probe.position].consumers;
        }
    }
    return NULL;
}

const List *consumers_named(const Channel *channel, const char *tag) {
    static const List NONE;
    const List *namesakes = find_namesakes(channel, tag);
    return namesakes ? namesakes : &NONE;
}

static void join_namesakes(Broker *broker, Channel *channel, const char *tag, uint32_t index) {
    List *namesakes = find_namesakes(channel, tag);
    if (!namesakes) {
        lookup_add(&channel->consumer_tags_by_name, hash_string(0, tag),
                   channel->consumer_tags.count);
        array_push(&channel->consumer_tags, (Namesakes){.tag = tag});
        namesakes = &array_last(&channel->consumer_tags)->consumers;
    }
    list_append(namesakes, LINKS(&broker->consumers, of_namesakes), index);
}

Consumer *consumer_add(Broker *broker, Channel *channel, Queue *queue, const char *tag) {
    const uint32_t index = pool_take(&broker->consumers);
    Consumer *consumer = consumer_at(broker, index);
    *consumer = (Consumer){
        .tag = tag,
        .age = tag ? ++broker->subscriptions : channel->last_delivery_tag + 1,
        .timeout_us = NEVER,
        .deadline = timer_new(TIMER_CONSUMER_DEADLINE, index),
        .channel = channel->id,
        .queue = queue->id,
        .status = CONSUMER_CANCELLED,
    };
    queue->by_status[CONSUMER_CANCELLED]++;
    list_append(&queue->consumers, LINKS(&broker->consumers, of_queue), index);
    list_append(channel_list(broker, consumer), LINKS(&broker->consumers, of_channel), index);
    if (tag) {
        join_namesakes(broker, channel, tag, index);
    }
    return consumer;
}

void consumer_set_status(Broker *broker, Consumer *consumer, ConsumerStatus status) {
    Queue *queue = queue_at(broker, consumer->queue);
    const bool was_live = consumer_live(consumer);
    INVARIANT(queue->by_status[consumer->status] > 0);
    queue->by_status[consumer->status]--;
    queue->by_status[status]++;
    consumer->status = status;
    if (was_live != consumer_live(consumer)) {
        outbox_note(broker, was_live ? NOTICE_UNSUBSCRIBED : NOTICE_SUBSCRIBED, queue->id,
                    consumer->channel);
    }
    if (status > CONSUMER_YIELDING && queue->sole_consumer == consumer_index(broker, consumer)) {
        queue->sole_consumer = NO_INDEX;
    }
}

FLATTEN void consumer_move(Broker *broker, Consumer *consumer, ConsumerPlace place) {
    const ListLinks links = LINKS(&broker->consumers, of_place);
    const uint32_t index = consumer_index(broker, consumer);
    Line *line = &queue_at(broker, consumer->queue)->line;
    List *blocked = &channel_at(broker, consumer->channel)->blocked;
    if (consumer->place == PLACE_IN_LINE) {
        line_leave(line, links, index, consumer->priority);
    } else if (consumer->place == PLACE_BLOCKED) {
        list_remove(blocked, links, index);
    }
    consumer->place = place;
    if (place == PLACE_IN_LINE) {
        line_join(line, links, index, consumer->priority);
    } else if (place == PLACE_BLOCKED) {
        list_append(blocked, links, index);
    }
}

NOINLINE static void retire(Broker *broker, Consumer *consumer) {
    if (consumer->status == CONSUMER_CANCELLED && consumer->held == 0) {
        consumer_set_status(broker, consumer, CONSUMER_GONE);
    }
    if (consumer->status != CONSUMER_GONE || consumer->held + consumer->hollow > 0 ||
        consumer->place != PLACE_NOWHERE) {
        return;
    }
    const uint32_t index = consumer_index(broker, consumer);
    Queue *queue = queue_at(broker, consumer->queue);
    queue->by_status[CONSUMER_GONE]--;
    INVARIANT(consumer->deadline.due_us == NEVER);
    list_remove(&queue->consumers, LINKS(&broker->consumers, of_queue), index);
    list_remove(channel_list(broker, consumer), LINKS(&broker->consumers, of_channel), index);
    List *namesakes =
        consumer->tag ? find_namesakes(channel_at(broker, consumer->channel), consumer->tag) : NULL;
    if (namesakes) {
        list_remove(namesakes, LINKS(&broker->consumers, of_namesakes), index);
    }
    array_free(&consumer->runs);
    pool_release(&broker->consumers, index);
}

void consumer_tidy(Broker *broker, Consumer *consumer) {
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

static const char *tag_text(const Consumer *consumer, Digits *digits) {
    if (!consumer->tag) {
        (void)snprintf(digits->text, sizeof digits->text, "%" PRIu32, consumer->age);
    }
    return consumer->tag ? consumer->tag : digits->text;
}

static int compare_consumers(const Consumer *a, const Consumer *b, ConsumerOrder order) {
    if (order != BY_TAG && !a->tag != !b->tag) {
        return !a->tag == (order == AS_SETTLED) ? -1 : 1;
    }
    if (order == (a->tag ? BY_AGE : AS_SETTLED)) {
        return compare_numbers(a->age, b->age);
    }
    Digits digits[2];
    const int by_tag = strcmp(tag_text(a, &digits[0]), tag_text(b, &digits[1]));
    return by_tag ? by_tag : compare_numbers(a->age, b->age);
}

static int compare_picks(const Pick *a, const Pick *b, ConsumerOrder order) {
    if (a->leads != b->leads && a->queue->type == b->queue->type) {
        return a->leads ? -1 : 1;
    }
    if (a->queue != b->queue) {
        return queue_compare(a->queue, b->queue,
                             order == AS_SETTLED ? REACHED_BY_SETTLEMENT : REACHED_BY_CLOSE);
    }
    const int by_consumer =
        a->consumer == b->consumer ? 0 : compare_consumers(a->consumer, b->consumer, order);
    return by_consumer ? by_consumer : compare_numbers(a->position, b->position);
}

static int by_tag(const void *a, const void *b) {
    return compare_picks(a, b, BY_TAG);
}

static int by_age(const void *a, const void *b) {
    return compare_picks(a, b, BY_AGE);
}

static int as_settled(const void *a, const void *b) {
    return compare_picks(a, b, AS_SETTLED);
}

void picks_sort(Picks *picks, ConsumerOrder order) {
    static int (*const COMPARISONS[])(const void *, const void *) = {
        [BY_TAG] = by_tag, [BY_AGE] = by_age, [AS_SETTLED] = as_settled};
    if (picks->count > 1) {
        qsort(picks->items, picks->count, sizeof(Pick), COMPARISONS[order]);
    }
}

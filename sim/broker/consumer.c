#include "broker/consumer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "broker/outbox.h"
#include "broker/queue.h"
#include "broker/tick.h"

static List *channel_list(const Broker *broker, const Consumer *consumer) {
    Channel *channel = channel_at(broker, consumer->channel);
    return consumer->tag ? &channel->subscriptions : &channel->gets;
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
    return consumer;
}

void consumer_set_status(Broker *broker, Consumer *consumer, ConsumerStatus status) {
    Queue *queue = queue_at(broker, consumer->queue);
    const bool was_live = consumer_live(consumer);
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

WHOLE void consumer_move(Broker *broker, Consumer *consumer, ConsumerPlace place) {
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

APART static void retire(Broker *broker, Consumer *consumer) {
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
    list_remove(&queue->consumers, LINKS(&broker->consumers, of_queue), index);
    list_remove(channel_list(broker, consumer), LINKS(&broker->consumers, of_channel), index);
    pool_release(&broker->consumers, index);
}

void consumer_tidy(Broker *broker, Consumer *consumer) {
    if (!consumer_live(consumer)) {
        retire(broker, consumer);
    }
}

Unacked *consumer_draft(const Broker *broker, const Consumer *consumer) {
    return series_draft(&channel_at(broker, consumer->channel)->tags, sizeof(Unacked));
}

static void hold(Broker *broker, Queue *queue, Consumer *consumer, Channel *channel,
                 Unacked *draft) {
    series_add(&channel->tags, &draft->tag, channel->last_delivery_tag);
    draft->delivered_us = broker->now_us;
    draft->consumer = consumer_index(broker, consumer);
    draft->turn = ++queue->turns;
    queue->unacked++;
    if (consumer->held++ == 0) {
        consumer->oldest_tag = channel->last_delivery_tag;
        list_append(&queue->holders, LINKS(&broker->consumers, of_holders), draft->consumer);
    }
    tick_start(broker, channel);
}

void consumer_deliver(Broker *broker, Queue *queue, Consumer *consumer, Unacked *draft,
                      uint32_t delivery_count, uint32_t acquired_count) {
    Channel *channel = channel_at(broker, consumer->channel);
    const Taken taken = {draft->entry, ++channel->last_delivery_tag, consumer->channel, COPY_READY};
    tick_wake(broker, channel);
    consumer->served = true;
    Frame *frame = outbox_draft(broker, consumer->channel, !channel->muted);
    frame->method = consumer->tag ? METHOD_BASIC_DELIVER : METHOD_BASIC_GET_OK;
    frame->delivery =
        (Delivery){taken.entry.message, consumer->tag, taken.delivery_tag,      delivery_count,
                   acquired_count,      queue->id,     taken.entry.redelivered, consumer->no_ack};
    if (consumer->no_ack) {
        outbox_note_copy(broker, NOTICE_AUTO_ACKED, queue, &taken, REASON_NONE);
    } else {
        outbox_note_copy(broker, NOTICE_DELIVERED, queue, &taken, REASON_NONE);
        hold(broker, queue, consumer, channel, draft);
    }
}

Unacked *consumer_held_from(const Broker *broker, const Consumer *consumer, uint32_t delivery_tag) {
    const Tags *tags = &channel_at(broker, consumer->channel)->tags;
    for (uint32_t i = series_position(tags, delivery_tag, sizeof(Unacked)); i < tags->length; i++) {
        Unacked *unacked = series_at(tags, i, sizeof *unacked);
        if (!unacked->tag.gone && unacked->turn != HOLLOW &&
            consumer_at(broker, unacked->consumer) == consumer) {
            return unacked;
        }
    }
    return NULL;
}

Unacked *consumer_oldest(const Broker *broker, Consumer *consumer) {
    Unacked *oldest =
        consumer->held > 0 ? consumer_held_from(broker, consumer, consumer->oldest_tag) : NULL;
    consumer->oldest_tag =
        oldest ? oldest->tag.number : channel_at(broker, consumer->channel)->last_delivery_tag + 1;
    return oldest;
}

Taken consumer_take(const Broker *broker, Queue *queue, Consumer *consumer,
                    const Unacked *unacked) {
    queue->unacked--;
    if (--consumer->held == 0) {
        list_remove(&queue->holders, LINKS(&broker->consumers, of_holders),
                    consumer_index(broker, consumer));
    }
    return (Taken){unacked->entry, unacked->tag.number, consumer->channel, COPY_UNACKED};
}

Taken consumer_take_oldest(Broker *broker, Consumer *consumer) {
    Unacked *oldest = consumer_oldest(broker, consumer);
    oldest->turn = HOLLOW;
    consumer->hollow++;
    return consumer_take(broker, queue_at(broker, consumer->queue), consumer, oldest);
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

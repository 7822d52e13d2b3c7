#include "broker/delivery.h"

#include "broker/outbox.h"
#include "broker/tick.h"

/* A consumer's deliveries lie among its channel's tags in runs, between those of others. */

static Unacked *held_in_run(const Broker *broker, const Consumer *consumer, uint32_t from_tag) {
    const Tags *tags = &channel_at(broker, consumer->channel)->tags;
    for (uint32_t i = series_position(tags, from_tag, sizeof(Unacked)); i < tags->length; i++) {
        Unacked *unacked = series_at(tags, i, sizeof *unacked);
        if (consumer_at(broker, unacked->consumer) != consumer) {
            break;
        }
        if (!unacked->tag.gone && !unacked->hollow) {
            return unacked;
        }
    }
    return NULL;
}

static uint32_t first_run_after(const Consumer *consumer, uint32_t delivery_tag) {
    uint32_t low = 0;
    for (uint32_t high = consumer->runs.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (consumer->runs.items[middle] <= delivery_tag) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Leaves as much room again as is in use, so that it is seldom needed. */
static void forget_settled_runs(const Broker *broker, Consumer *consumer) {
    uint32_t kept = 0;
    ARRAY_EACH (const uint32_t, start, &consumer->runs) {
        const bool passed = kept > 0 && *start <= consumer->runs.items[kept - 1];
        const Unacked *held = passed ? NULL : held_in_run(broker, consumer, *start);
        if (held) {
            consumer->runs.items[kept++] = held->tag.number;
        }
    }
    consumer->runs.count = kept;
    array_reserve(&consumer->runs, 2 * kept);
}

NOINLINE static void begin_run(const Broker *broker, Consumer *consumer, uint32_t delivery_tag) {
    if (consumer->runs.count == consumer->runs.capacity) {
        forget_settled_runs(broker, consumer);
    }
    array_push(&consumer->runs, delivery_tag);
}

Unacked *consumer_draft(const Broker *broker, const Consumer *consumer) {
    return series_draft(&channel_at(broker, consumer->channel)->tags, sizeof(Unacked));
}

static void hold(Broker *broker, Queue *queue, Consumer *consumer, Channel *channel,
                 Unacked *draft) {
    const uint32_t index = consumer_index(broker, consumer);
    if (consumer->held++ == 0) {
        consumer->oldest_tag = channel->last_delivery_tag;
        consumer->runs.count = 0;
        list_append(&queue->holders, LINKS(&broker->consumers, of_holders), index);
    } else if (channel->last_consumer != index) {
        begin_run(broker, consumer, channel->last_delivery_tag);
    }
    series_add(&channel->tags, &draft->tag, channel->last_delivery_tag);
    draft->delivered_us = broker->now_us;
    draft->consumer = channel->last_consumer = index;
    draft->turn = ++queue->turns & INT32_MAX;
    draft->hollow = false;
    queue->unacked++;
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
    Unacked *held = held_in_run(broker, consumer, delivery_tag);
    if (held) {
        return held;
    }
    for (uint32_t run = first_run_after(consumer, delivery_tag);
         !held && run < consumer->runs.count; run++) {
        held = held_in_run(broker, consumer, consumer->runs.items[run]);
    }
    return held;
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
    INVARIANT(consumer->held > 0 && queue->unacked > 0);
    queue->unacked--;
    if (--consumer->held == 0) {
        list_remove(&queue->holders, LINKS(&broker->consumers, of_holders),
                    consumer_index(broker, consumer));
    }
    return (Taken){unacked->entry, unacked->tag.number, consumer->channel, COPY_UNACKED};
}

Taken consumer_take_oldest(Broker *broker, Consumer *consumer) {
    Unacked *oldest = consumer_oldest(broker, consumer);
    INVARIANT(oldest && !oldest->hollow);
    oldest->hollow = true;
    consumer->hollow++;
    return consumer_take(broker, queue_at(broker, consumer->queue), consumer, oldest);
}

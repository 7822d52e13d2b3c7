/* Sending a message to a consumer, and taking it back. Both types of queue use this. */
#include "broker/consumer/consumer.h"

#include "broker/channel/channel.h"
#include "broker/output.h"

/* The consumers of a channel share its tags. A "run" is a range of tags that all went to one
 * consumer. Each consumer notes where its runs begin, so that it can skip the others' tags. */

static Unacked *held_in_run(const Broker *broker, const BrokerConsumer *consumer,
                            uint32_t from_tag) {
    const DeliveryTags *tags = &channel_at(broker, consumer->channel)->tags;
    for (uint32_t i = sequence_map_position(tags, from_tag, sizeof(Unacked)); i < tags->length;
         i++) {
        Unacked *unacked = sequence_map_at(tags, i, sizeof *unacked);
        if (consumer_at(broker, unacked->consumer) != consumer) {
            break;
        }
        if (!unacked->tag.gone && !unacked->orphaned) {
            return unacked;
        }
    }
    return NULL;
}

static uint32_t first_run_after(const BrokerConsumer *consumer, uint32_t delivery_tag) {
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

/* This leaves half of the array free, so that it is rarely called. */
static void forget_settled_runs(const Broker *broker, BrokerConsumer *consumer) {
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

NOINLINE static void begin_run(const Broker *broker, BrokerConsumer *consumer,
                               uint32_t delivery_tag) {
    if (consumer->runs.count == consumer->runs.capacity) {
        forget_settled_runs(broker, consumer);
    }
    array_push(&consumer->runs, delivery_tag);
}

Unacked *consumer_reserve_delivery(const Broker *broker, const BrokerConsumer *consumer) {
    return sequence_map_reserve(&channel_at(broker, consumer->channel)->tags, sizeof(Unacked));
}

static void add_unacked(Broker *broker, Queue *queue, BrokerConsumer *consumer, Channel *channel,
                        Unacked *slot) {
    const uint32_t index = consumer_index(broker, consumer);
    if (consumer->held++ == 0) {
        consumer->oldest_tag = channel->last_delivery_tag;
        consumer->runs.count = 0;
        index_list_append(&queue->holders, INDEX_LIST_LINKS(&broker->consumers, holders_link),
                          index);
    } else if (channel->last_consumer != index) {
        begin_run(broker, consumer, channel->last_delivery_tag);
    }
    sequence_map_add(&channel->tags, &slot->tag, channel->last_delivery_tag);
    slot->delivered_us = broker->now_us;
    slot->consumer = channel->last_consumer = index;
    slot->turn = ++queue->turns & INT32_MAX;
    slot->orphaned = false;
    queue->unacked++;
    timeout_tick_start(broker, channel);
}

void consumer_deliver(Broker *broker, Queue *queue, BrokerConsumer *consumer, Unacked *slot,
                      uint32_t delivery_count, uint32_t acquired_count) {
    Channel *channel = channel_at(broker, consumer->channel);
    const RemovedCopy removed = {slot->entry, ++channel->last_delivery_tag, consumer->channel,
                                 COPY_READY};
    timeout_tick_wake(broker, channel);
    consumer->served = true;
    Frame *frame = output_reserve_frame(broker, consumer->channel, !channel->connection_ended);
    frame->method = consumer->tag ? METHOD_BASIC_DELIVER : METHOD_BASIC_GET_OK;
    frame->delivery = (Delivery){
        removed.entry.message, {consumer->tag}, removed.delivery_tag,      delivery_count,
        acquired_count,        queue->id,       removed.entry.redelivered, consumer->no_ack};
    if (consumer->no_ack) {
        output_add_copy_notice(broker, NOTICE_AUTO_ACKED, queue, &removed, REASON_NONE);
    } else {
        output_add_copy_notice(broker, NOTICE_DELIVERED, queue, &removed, REASON_NONE);
        add_unacked(broker, queue, consumer, channel, slot);
    }
}

Unacked *consumer_unacked_from(const Broker *broker, const BrokerConsumer *consumer,
                               uint32_t delivery_tag) {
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

Unacked *consumer_oldest_unacked(const Broker *broker, BrokerConsumer *consumer) {
    Unacked *oldest =
        consumer->held > 0 ? consumer_unacked_from(broker, consumer, consumer->oldest_tag) : NULL;
    consumer->oldest_tag =
        oldest ? oldest->tag.number : channel_at(broker, consumer->channel)->last_delivery_tag + 1;
    return oldest;
}

RemovedCopy consumer_take(const Broker *broker, Queue *queue, BrokerConsumer *consumer,
                          const Unacked *unacked) {
    INVARIANT(consumer->held > 0 && queue->unacked > 0);
    queue->unacked--;
    if (--consumer->held == 0) {
        index_list_remove(&queue->holders, INDEX_LIST_LINKS(&broker->consumers, holders_link),
                          consumer_index(broker, consumer));
    }
    return (RemovedCopy){unacked->entry, unacked->tag.number, consumer->channel, COPY_UNACKED};
}

RemovedCopy consumer_take_oldest(Broker *broker, BrokerConsumer *consumer) {
    Unacked *oldest = consumer_oldest_unacked(broker, consumer);
    INVARIANT(oldest && !oldest->orphaned);
    oldest->orphaned = true;
    consumer->orphaned++;
    return consumer_take(broker, queue_at(broker, consumer->queue), consumer, oldest);
}

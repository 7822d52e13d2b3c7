#include "world/state.h"
#include "world/tracing/tracing.h"

static void count_buffered(World *world, Client *client, int change) {
    client->consumer.deliveries.buffered += (uint32_t)change;
    client_add_to_counter(world, client, METRIC_CONSUMER_BUFFERED, change);
}

ClientDelivery *deliveries_add(World *world, Client *client, const Delivery *delivery) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    deliveries->last = client->external ? deliveries->last + 1
                                        : deliveries->stale_to + (uint32_t)delivery->delivery_tag;
    ClientDelivery *held = sequence_map_reserve(&deliveries->all, sizeof *held);
    sequence_map_add(&deliveries->all, &held->key, deliveries->last);
    held->delivery = *delivery;
    held->received_us = world->now_us;
    held->attempt = account_attempt(world, delivery);
    held->state = DELIVERY_BUFFERED;
    held->settled = delivery->no_ack;
    held->stale = held->threw = false;
    world->deliveries++;
    count_buffered(world, client, 1);
    return held;
}

static void remove_delivery(World *world, ClientDeliveries *deliveries, ClientDelivery *held) {
    deliveries->stale -= held->stale;
    world->deliveries--;
    sequence_map_remove(&deliveries->all, &held->key, sizeof *held);
}

static void forget_copy(World *world, Client *client, const ClientDelivery *held) {
    if (is_traced(world)) {
        trace_discard(world, client, &held->delivery,
                      held->state == DELIVERY_RUNNING ? DISCARDED_IN_HANDLER : DISCARDED_IN_BUFFER);
    }
    account_unhandled(world, &held->delivery, client->id);
    account_copy_gone(world, held->delivery.message.id);
    client->consumer.deliveries.running -= held->state == DELIVERY_RUNNING;
    count_buffered(world, client, -(held->state == DELIVERY_BUFFERED));
}

/* An abandoned delivery is only an unsettled tag. In any other state it counts as a copy. */
static void discard(World *world, Client *client, ClientDelivery *held) {
    if (held->state != DELIVERY_ABANDONED) {
        forget_copy(world, client, held);
    }
    remove_delivery(world, &client->consumer.deliveries, held);
}

ClientDelivery *deliveries_take(World *world, Client *client, uint32_t count, HandlerId handler) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    ClientDelivery *first = deliveries_first_buffered(deliveries);
    deliveries->running += count;
    count_buffered(world, client, -(int)count);
    for (ClientDelivery *held = first;; held = deliveries_after(deliveries, held)) {
        held->state = DELIVERY_RUNNING;
        held->handler = handler;
        if (--count == 0) {
            break;
        }
    }
    return first;
}

ClientDelivery *deliveries_add_running(World *world, Client *client, const Frame *frame) {
    deliveries_add(world, client, &frame->delivery);
    ClientDelivery *held = deliveries_take(world, client, 1, NO_ID(HandlerId));
    held->channel = frame->channel;
    return held;
}

void deliveries_forget(World *world, Client *client, ClientDelivery *abandoned) {
    remove_delivery(world, &client->consumer.deliveries, abandoned);
}

void deliveries_finish(World *world, Client *client, ClientDelivery *held, bool threw) {
    if (threw) {
        account_unhandled(world, &held->delivery, client->id);
    }
    account_copy_gone(world, held->delivery.message.id);
    client->consumer.deliveries.running--;
    if (delivery_is_unsettled(held)) {
        held->state = DELIVERY_ABANDONED;
        held->threw = threw;
    } else {
        remove_delivery(world, &client->consumer.deliveries, held);
    }
}

static void mark_settled(World *world, Client *client, ClientDelivery *held) {
    held->settled = true;
    if (held->state == DELIVERY_ABANDONED || client->consumer.spec->by_hand) {
        discard(world, client, held);
    }
}

MessageId deliveries_settle(World *world, Client *client, Settlement settlement) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    const uint64_t tag = settlement.delivery_tag;
    const bool received = tag > 0 && tag <= deliveries->last - deliveries->stale_to;
    const uint32_t number = received ? deliveries->stale_to + (uint32_t)tag : deliveries->last;
    ClientDelivery *named = received ? deliveries_find(deliveries, number) : NULL;
    const MessageId message = named ? named->delivery.message.id : NO_ID(MessageId);
    if (named && !settlement.multiple) {
        mark_settled(world, client, named);
    }
    while (settlement.multiple && deliveries->covered_to < number) {
        ClientDelivery *covered = deliveries_find(deliveries, ++deliveries->covered_to);
        if (covered) {
            mark_settled(world, client, covered);
        }
    }
    return message;
}

static void record_emptied(World *world, const Client *client, uint32_t buffered_before) {
    const uint32_t emptied = buffered_before - client->consumer.deliveries.buffered;
    if (emptied > 0) {
        record_count(world, RECORD_BUFFER_EMPTIED, client->id, emptied);
    }
}

static bool runs_stale_buffer(const ConsumerSpec *spec) {
    return spec->client.profile && spec->client.profile->runs_stale_buffer && !spec->by_hand;
}

/* Removing the first item shifts all positions, so the loop begins at the newest. */
void deliveries_lose_channel(World *world, Client *client) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    const uint32_t buffered = deliveries->buffered;
    const uint32_t first =
        sequence_map_position(&deliveries->all, deliveries->stale_to + 1, sizeof(ClientDelivery));
    for (uint32_t end = deliveries->all.length; end > first; end--) {
        ClientDelivery *held = deliveries_at(deliveries, end - 1);
        if (held->key.gone) {
            continue;
        }
        if (held->state == DELIVERY_RUNNING || held->delivery.no_ack ||
            (held->state == DELIVERY_BUFFERED && runs_stale_buffer(client->consumer.spec))) {
            held->stale = true;
            deliveries->stale++;
        } else {
            discard(world, client, held);
        }
    }
    sequence_map_close_gaps(&deliveries->all, first, sizeof(ClientDelivery));
    deliveries->stale_to = deliveries->covered_to = deliveries->last;
    record_emptied(world, client, buffered);
}

void deliveries_drop_buffer(World *world, Client *client) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    const uint32_t buffered = deliveries->buffered;
    const bool requeues = client->spec->profile->cancelled_buffer == CANCELLED_BUFFER_REQUEUED;
    while (deliveries->buffered > 0) {
        ClientDelivery *held = deliveries_first_buffered(deliveries);
        if (!delivery_is_unsettled(held)) {
            discard(world, client, held);
        } else if (requeues) {
            client_settle(world, client, METHOD_BASIC_REJECT,
                          (Settlement){held->delivery.delivery_tag, .requeue = true},
                          held->delivery.message.id);
            discard(world, client, held);
        } else {
            forget_copy(world, client, held);
            held->state = DELIVERY_ABANDONED;
        }
    }
    record_emptied(world, client, buffered);
}

void deliveries_clear(World *world, Client *client) {
    ClientDeliveries *deliveries = &client->consumer.deliveries;
    const uint32_t buffered = deliveries->buffered;
    while (deliveries->all.length > 0) {
        discard(world, client, deliveries_at(deliveries, 0));
    }
    record_emptied(world, client, buffered);
    sequence_map_free(&deliveries->all);
    *deliveries = (ClientDeliveries){0};
}

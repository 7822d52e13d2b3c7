#include "world/state.h"
#include "world/tracing/tracing.h"

static void count_buffered(World *world, Client *client, int change) {
    client->consumer.client_deliveries.buffered += (uint32_t)change;
    client_add_to_counter(world, client, METRIC_CONSUMER_BUFFERED, change);
}

ClientDelivery *client_deliveries_add(World *world, Client *client, const Delivery *delivery) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    client_deliveries->last = client_deliveries->stale_to + (uint32_t)delivery->delivery_tag;
    ClientDelivery *client_delivery =
        sequence_map_reserve(&client_deliveries->all, sizeof *client_delivery);
    sequence_map_add(&client_deliveries->all, &client_delivery->key, client_deliveries->last);
    client_delivery->delivery = *delivery;
    client_delivery->received_us = world->now_us;
    client_delivery->attempt = account_attempt(world, delivery);
    client_delivery->state = DELIVERY_BUFFERED;
    client_delivery->settled = delivery->no_ack;
    client_delivery->stale = client_delivery->threw = false;
    world->client_deliveries++;
    count_buffered(world, client, 1);
    return client_delivery;
}

static void let_go(World *world, ClientDeliveries *client_deliveries,
                   ClientDelivery *client_delivery) {
    client_deliveries->stale -= client_delivery->stale;
    world->client_deliveries--;
    sequence_map_remove(&client_deliveries->all, &client_delivery->key, sizeof *client_delivery);
}

/* An abandoned delivery is only a tag that is still owed; the others are copies of a message. */
static void discard(World *world, Client *client, ClientDelivery *client_delivery) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    if (client_delivery->state != DELIVERY_ABANDONED) {
        if (is_traced(world)) {
            trace_discard(world, client, &client_delivery->delivery,
                          client_delivery->state == DELIVERY_RUNNING ? DISCARDED_IN_HANDLER
                                                                     : DISCARDED_IN_BUFFER);
        }
        account_unhandled(world, &client_delivery->delivery, client->id);
        account_copy_gone(world, client_delivery->delivery.message.id);
        client_deliveries->running -= client_delivery->state == DELIVERY_RUNNING;
        count_buffered(world, client, -(client_delivery->state == DELIVERY_BUFFERED));
    }
    let_go(world, client_deliveries, client_delivery);
}

ClientDelivery *client_deliveries_take(World *world, Client *client, uint32_t count,
                                       HandlerId handler) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    ClientDelivery *first = client_deliveries_first_buffered(client_deliveries);
    client_deliveries->running += count;
    count_buffered(world, client, -(int)count);
    for (ClientDelivery *client_delivery = first;;
         client_delivery = client_deliveries_after(client_deliveries, client_delivery)) {
        client_delivery->state = DELIVERY_RUNNING;
        client_delivery->handler = handler;
        if (--count == 0) {
            break;
        }
    }
    return first;
}

void client_deliveries_finish(World *world, Client *client, ClientDelivery *client_delivery,
                              bool threw) {
    if (threw) {
        account_unhandled(world, &client_delivery->delivery, client->id);
    }
    account_copy_gone(world, client_delivery->delivery.message.id);
    client->consumer.client_deliveries.running--;
    if (client_delivery_unsettled(client_delivery)) {
        client_delivery->state = DELIVERY_ABANDONED;
        client_delivery->threw = threw;
    } else {
        let_go(world, &client->consumer.client_deliveries, client_delivery);
    }
}

static void mark_settled(World *world, Client *client, ClientDelivery *client_delivery) {
    client_delivery->settled = true;
    if (client_delivery->state == DELIVERY_ABANDONED || client->consumer.spec->by_hand) {
        discard(world, client, client_delivery);
    }
}

MessageId client_deliveries_settle(World *world, Client *client, Settlement settlement) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    const uint64_t tag = settlement.delivery_tag;
    const bool received = tag > 0 && tag <= client_deliveries->last - client_deliveries->stale_to;
    const uint32_t number =
        received ? client_deliveries->stale_to + (uint32_t)tag : client_deliveries->last;
    ClientDelivery *named = received ? client_deliveries_find(client_deliveries, number) : NULL;
    const MessageId message = named ? named->delivery.message.id : NO_ID(MessageId);
    if (named && !settlement.multiple) {
        mark_settled(world, client, named);
    }
    while (settlement.multiple && client_deliveries->covered_to < number) {
        ClientDelivery *covered =
            client_deliveries_find(client_deliveries, ++client_deliveries->covered_to);
        if (covered) {
            mark_settled(world, client, covered);
        }
    }
    return message;
}

static void record_emptied(World *world, const Client *client, uint32_t buffered_before) {
    const uint32_t emptied = buffered_before - client->consumer.client_deliveries.buffered;
    if (emptied > 0) {
        record_count(world, RECORD_BUFFER_EMPTIED, client->id, emptied);
    }
}

/* Going from the newest, only the last to leave can be at the front and so move the positions. */
void client_deliveries_lose_channel(World *world, Client *client) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    const uint32_t buffered = client_deliveries->buffered;
    const uint32_t first = sequence_map_position(
        &client_deliveries->all, client_deliveries->stale_to + 1, sizeof(ClientDelivery));
    for (uint32_t end = client_deliveries->all.length; end > first; end--) {
        ClientDelivery *client_delivery = client_deliveries_at(client_deliveries, end - 1);
        if (client_delivery->key.gone) {
            continue;
        }
        if (client_delivery->state == DELIVERY_RUNNING || client_delivery->delivery.no_ack) {
            client_delivery->stale = true;
            client_deliveries->stale++;
        } else {
            discard(world, client, client_delivery);
        }
    }
    sequence_map_close_gaps(&client_deliveries->all, first, sizeof(ClientDelivery));
    client_deliveries->stale_to = client_deliveries->covered_to = client_deliveries->last;
    record_emptied(world, client, buffered);
}

void client_deliveries_clear(World *world, Client *client) {
    ClientDeliveries *client_deliveries = &client->consumer.client_deliveries;
    const uint32_t buffered = client_deliveries->buffered;
    while (client_deliveries->all.length > 0) {
        discard(world, client, client_deliveries_at(client_deliveries, 0));
    }
    record_emptied(world, client, buffered);
    sequence_map_free(&client_deliveries->all);
    *client_deliveries = (ClientDeliveries){0};
}

#include <assert.h>

#include "base/number.h"
#include "world/state.h"

static void count_buffered(World *world, Client *client, int change) {
    client->consumer.holdings.buffered += (uint32_t)change;
    client_tally(world, client, METRIC_CONSUMER_BUFFERED, change);
}

void holdings_add(World *world, Client *client, const Delivery *delivery) {
    Holdings *holdings = &client->consumer.holdings;
    const HoldingId id = {pool_take(&world->holdings)};
    Holding *holding = holding_at(world, id);
    holding->delivery = *delivery;
    holding->received_us = world->now_us;
    holding->older = holdings->newest;
    holding->newer = NO_ID(HoldingId);
    holding->state = HELD_BUFFERED;
    holding->settled = delivery->no_ack;
    holding->stale = holding->threw = false;
    *(id_valid(holdings->newest) ? &holding_at(world, holdings->newest)->newer
                                 : &holdings->oldest) = id;
    holdings->newest = id;
    if (!id_valid(holdings->first_buffered)) {
        holdings->first_buffered = id;
    }
    if (!id_valid(holdings->first_uncovered)) {
        holdings->first_uncovered = id;
    }
    if (delivery->delivery_tag <= holdings->highest_stale_tag) {
        array_push(&holdings->by_tag, id);
        assert(holdings->by_tag.count == delivery->delivery_tag);
    }
    count_buffered(world, client, 1);
}

static void unlink_holding(World *world, Holdings *holdings, HoldingId id) {
    const Holding *holding = holding_at(world, id);
    *(id_valid(holding->older) ? &holding_at(world, holding->older)->newer : &holdings->oldest) =
        holding->newer;
    *(id_valid(holding->newer) ? &holding_at(world, holding->newer)->older : &holdings->newest) =
        holding->older;
    if (id_equal(holdings->first_buffered, id)) {
        holdings->first_buffered = holding->newer;
    }
    if (id_equal(holdings->first_uncovered, id)) {
        holdings->first_uncovered = holding->newer;
    }
    if (holding->delivery.delivery_tag <= holdings->by_tag.count && !holding->stale) {
        holdings->by_tag.items[holding->delivery.delivery_tag - 1] = NO_ID(HoldingId);
    }
    holdings->stale -= holding->stale;
    pool_release(&world->holdings, id.index);
}

/* An abandoned delivery is only a tag that is still owed; the others are copies of a message. */
static void discard(World *world, Client *client, HoldingId id) {
    Holdings *holdings = &client->consumer.holdings;
    const Holding *holding = holding_at(world, id);
    if (holding->state == HELD_ABANDONED) {
        holdings->abandoned--;
    } else {
        account_unhandled(world, &holding->delivery, client->id);
        account_copy_gone(world, holding->delivery.message.id);
        holdings->running -= holding->state == HELD_RUNNING;
        count_buffered(world, client, -(holding->state == HELD_BUFFERED));
    }
    unlink_holding(world, holdings, id);
}

HoldingId holdings_take(World *world, Client *client, uint32_t count, HandlerId handler) {
    Holdings *holdings = &client->consumer.holdings;
    const HoldingId first = holdings->first_buffered;
    for (uint32_t i = 0; i < count; i++) {
        Holding *holding = holding_at(world, holdings->first_buffered);
        holding->state = HELD_RUNNING;
        holding->handler = handler;
        holdings->first_buffered = holding->newer;
    }
    holdings->running += count;
    count_buffered(world, client, -(int)count);
    return first;
}

void holdings_finish(World *world, Client *client, HoldingId id, bool threw) {
    Holdings *holdings = &client->consumer.holdings;
    Holding *holding = holding_at(world, id);
    if (threw) {
        account_unhandled(world, &holding->delivery, client->id);
    }
    account_copy_gone(world, holding->delivery.message.id);
    holdings->running--;
    if (holding_owed(holding)) {
        holding->state = HELD_ABANDONED;
        holding->threw = threw;
        holdings->abandoned++;
    } else {
        unlink_holding(world, holdings, id);
    }
}

/* The oldest that the settlement can concern, or none. */
static HoldingId first_concerned(const Holdings *holdings, Settlement settlement) {
    const uint64_t tag = settlement.delivery_tag;
    if (settlement.multiple || tag == 0 || tag > holdings->highest_stale_tag) {
        return holdings->first_uncovered;
    }
    return tag <= holdings->by_tag.count ? holdings->by_tag.items[tag - 1] : NO_ID(HoldingId);
}

MessageId holdings_settle(World *world, Client *client, Settlement settlement) {
    Holdings *holdings = &client->consumer.holdings;
    const bool everything = settlement.multiple && settlement.delivery_tag == 0;
    MessageId named = NO_ID(MessageId);
    HoldingId next = first_concerned(holdings, settlement);
    while (id_valid(next)) {
        const HoldingId id = next;
        Holding *holding = holding_at(world, id);
        if (!everything && holding->delivery.delivery_tag > settlement.delivery_tag) {
            break;
        }
        next = holding->newer;
        if (holding->delivery.delivery_tag == settlement.delivery_tag) {
            named = holding->delivery.message.id;
        } else if (!settlement.multiple) {
            continue;
        }
        holding->settled = true;
        if (holding->state == HELD_ABANDONED || client->consumer.spec->by_hand) {
            discard(world, client, id);
        }
    }
    if (settlement.multiple) {
        holdings->first_uncovered = next;
    }
    return named;
}

static void record_emptied(World *world, const Client *client, uint32_t buffered_before) {
    const uint32_t emptied = buffered_before - client->consumer.holdings.buffered;
    if (emptied > 0) {
        record_count(world, RECORD_BUFFER_EMPTIED, client->id, emptied);
    }
}

void holdings_lose_channel(World *world, Client *client) {
    Holdings *holdings = &client->consumer.holdings;
    const uint32_t buffered = holdings->buffered;
    HoldingId older = holdings->newest;
    while (id_valid(older) && !holding_at(world, older)->stale) {
        const HoldingId id = older;
        Holding *holding = holding_at(world, id);
        older = holding->older;
        if (holding->state == HELD_RUNNING || holding->delivery.no_ack) {
            holding->stale = true;
            holdings->stale++;
            holdings->highest_stale_tag =
                MAX(holdings->highest_stale_tag, holding->delivery.delivery_tag);
        } else {
            discard(world, client, id);
        }
    }
    holdings->first_uncovered = NO_ID(HoldingId);
    array_free(&holdings->by_tag);
    record_emptied(world, client, buffered);
}

void holdings_clear(World *world, Client *client) {
    Holdings *holdings = &client->consumer.holdings;
    const uint32_t buffered = holdings->buffered;
    while (id_valid(holdings->oldest)) {
        discard(world, client, holdings->oldest);
    }
    array_free(&holdings->by_tag);
    holdings->highest_stale_tag = 0;
    pool_shed(&world->holdings);
    record_emptied(world, client, buffered);
}

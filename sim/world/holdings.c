#include "world/state.h"
#include "world/tracing.h"

static void count_buffered(World *world, Client *client, int change) {
    client->consumer.holdings.buffered += (uint32_t)change;
    client_tally(world, client, METRIC_CONSUMER_BUFFERED, change);
}

Holding *holdings_add(World *world, Client *client, const Delivery *delivery) {
    Holdings *holdings = &client->consumer.holdings;
    holdings->last = holdings->stale_to + (uint32_t)delivery->delivery_tag;
    Holding *holding = series_draft(&holdings->all, sizeof *holding);
    series_add(&holdings->all, &holding->serial, holdings->last);
    holding->delivery = *delivery;
    holding->received_us = world->now_us;
    holding->attempt = account_attempt(world, delivery);
    holding->state = HELD_BUFFERED;
    holding->settled = delivery->no_ack;
    holding->stale = holding->threw = false;
    world->holdings++;
    count_buffered(world, client, 1);
    return holding;
}

static void let_go(World *world, Holdings *holdings, Holding *holding) {
    holdings->stale -= holding->stale;
    world->holdings--;
    series_remove(&holdings->all, &holding->serial, sizeof *holding);
}

/* An abandoned delivery is only a tag that is still owed; the others are copies of a message. */
static void discard(World *world, Client *client, Holding *holding) {
    Holdings *holdings = &client->consumer.holdings;
    if (holding->state != HELD_ABANDONED) {
        if (is_traced(world)) {
            trace_discard(world, client, holding);
        }
        account_unhandled(world, &holding->delivery, client->id);
        account_copy_gone(world, holding->delivery.message.id);
        holdings->running -= holding->state == HELD_RUNNING;
        count_buffered(world, client, -(holding->state == HELD_BUFFERED));
    }
    let_go(world, holdings, holding);
}

Holding *holdings_take(World *world, Client *client, uint32_t count, HandlerId handler) {
    Holdings *holdings = &client->consumer.holdings;
    Holding *first = holdings_first_buffered(holdings);
    holdings->running += count;
    count_buffered(world, client, -(int)count);
    for (Holding *holding = first;; holding = holdings_after(holdings, holding)) {
        holding->state = HELD_RUNNING;
        holding->handler = handler;
        if (--count == 0) {
            break;
        }
    }
    return first;
}

void holdings_finish(World *world, Client *client, Holding *holding, bool threw) {
    if (threw) {
        account_unhandled(world, &holding->delivery, client->id);
    }
    account_copy_gone(world, holding->delivery.message.id);
    client->consumer.holdings.running--;
    if (holding_owed(holding)) {
        holding->state = HELD_ABANDONED;
        holding->threw = threw;
    } else {
        let_go(world, &client->consumer.holdings, holding);
    }
}

static void mark_settled(World *world, Client *client, Holding *holding) {
    holding->settled = true;
    if (holding->state == HELD_ABANDONED || client->consumer.spec->by_hand) {
        discard(world, client, holding);
    }
}

MessageId holdings_settle(World *world, Client *client, Settlement settlement) {
    Holdings *holdings = &client->consumer.holdings;
    const uint64_t tag = settlement.delivery_tag;
    const bool received = tag > 0 && tag <= holdings->last - holdings->stale_to;
    const uint32_t number = received ? holdings->stale_to + (uint32_t)tag : holdings->last;
    Holding *named = received ? holdings_find(holdings, number) : NULL;
    const MessageId message = named ? named->delivery.message.id : NO_ID(MessageId);
    if (named && !settlement.multiple) {
        mark_settled(world, client, named);
    }
    while (settlement.multiple && holdings->covered_to < number) {
        Holding *covered = holdings_find(holdings, ++holdings->covered_to);
        if (covered) {
            mark_settled(world, client, covered);
        }
    }
    return message;
}

static void record_emptied(World *world, const Client *client, uint32_t buffered_before) {
    const uint32_t emptied = buffered_before - client->consumer.holdings.buffered;
    if (emptied > 0) {
        record_count(world, RECORD_BUFFER_EMPTIED, client->id, emptied);
    }
}

/* Going from the newest, only the last to leave can be at the front and so move the positions. */
void holdings_lose_channel(World *world, Client *client) {
    Holdings *holdings = &client->consumer.holdings;
    const uint32_t buffered = holdings->buffered;
    const uint32_t first = series_position(&holdings->all, holdings->stale_to + 1, sizeof(Holding));
    for (uint32_t end = holdings->all.length; end > first; end--) {
        Holding *holding = holdings_at(holdings, end - 1);
        if (holding->serial.gone) {
            continue;
        }
        if (holding->state == HELD_RUNNING || holding->delivery.no_ack) {
            holding->stale = true;
            holdings->stale++;
        } else {
            discard(world, client, holding);
        }
    }
    series_close_gaps(&holdings->all, first, sizeof(Holding));
    holdings->stale_to = holdings->covered_to = holdings->last;
    record_emptied(world, client, buffered);
}

void holdings_clear(World *world, Client *client) {
    Holdings *holdings = &client->consumer.holdings;
    const uint32_t buffered = holdings->buffered;
    while (holdings->all.length > 0) {
        discard(world, client, holdings_at(holdings, 0));
    }
    record_emptied(world, client, buffered);
    series_free(&holdings->all);
    *holdings = (Holdings){0};
}

/* The deliveries that a consumer has received and is not done with, in order of arrival. Handlers
 * take them in that order, so the buffer is the end of the list and a batch is a run within it. */
#pragma once

#include "base/pool.h"
#include "world/role.h"
#include "world/view.h"

ID_TYPE(HoldingId);
ID_TYPE(HandlerId);

typedef struct {
    Delivery delivery;
    Micros received_us;
    HoldingId older;
    HoldingId newer;
    HandlerId handler; /* while it runs */
    HeldState state;   /* a hung one counts as running here */
    bool settled;
    bool stale;
    bool threw;
} Holding;

/* Whether the broker still waits for this client to settle it. */
static inline bool holding_owed(const Holding *holding) {
    return !holding->settled && !holding->stale;
}

typedef POOL(Holding) HoldingPool;

typedef struct {
    HoldingId oldest;
    HoldingId newest;
    HoldingId first_buffered;
    HoldingId first_uncovered; /* those before it are stale, or were covered by a `multiple` */
    uint32_t buffered;
    uint32_t running;
    uint32_t abandoned;
    uint32_t stale;

    /* A stale ack names a tag of the open channel by accident. So that it need not search, this has
     * the channel's deliveries by tag from 1, as far as stale tags go; none for one that has left.
     */
    ARRAY(HoldingId) by_tag;
    uint64_t highest_stale_tag;
} Holdings;

#define NO_HOLDINGS                                                                                \
    ((Holdings){.oldest = {NO_INDEX},                                                              \
                .newest = {NO_INDEX},                                                              \
                .first_buffered = {NO_INDEX},                                                      \
                .first_uncovered = {NO_INDEX}})

void holdings_add(World *world, Client *client, const Delivery *delivery);

/* Gives a handler the first `count` of the buffer, and returns the first of those. */
HoldingId holdings_take(World *world, Client *client, uint32_t count, HandlerId handler);

/* Its handler has ended. If it is still owed, it is kept as abandoned. */
void holdings_finish(World *world, Client *client, HoldingId id, bool threw);

/* Follows an ack, nack or reject on the client's open channel, whichever delivery it was meant
 * for. Returns the message that has that tag, if the client holds it. */
APART MessageId holdings_settle(World *world, Client *client, Settlement settlement);

/* The channel is lost: its tags mean nothing now, and what the broker will requeue is dropped. */
void holdings_lose_channel(World *world, Client *client);

/* The process has ended, and its handlers with it. */
void holdings_clear(World *world, Client *client);

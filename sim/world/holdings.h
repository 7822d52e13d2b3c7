/* The deliveries that a consumer has received and is not done with, in order of arrival. Handlers
 * take them in that order, so the buffer is the end of the series and a batch is a run within it;
 * neither has a gap, unless the consumer settles by hand and so has no handlers. */
#pragma once

#include "base/series.h"
#include "world/role.h"
#include "world/view.h"

ID_TYPE(HandlerId);

typedef struct {
    Serial serial; /* its tag, counted on from the last of the channel before */
    Delivery delivery;
    Micros received_us;
    uint32_t attempt;
    uint32_t first_work; /* the draw for its first `work` step; see step_draw_ahead */
    HandlerId handler;   /* while it runs */
    uint8_t state;       /* a HeldState; a hung one counts as running here */
    bool settled;
    bool stale;
    bool threw;
} Holding;

/* Whether the broker still waits for this client to settle it. */
static inline bool holding_owed(const Holding *holding) {
    return !holding->settled && !holding->stale;
}

typedef struct {
    Series all;
    uint32_t last;       /* the number of the latest to arrive */
    uint32_t stale_to;   /* and of the last on a channel that has died */
    uint32_t covered_to; /* up to this one they are stale, or were covered by a `multiple` */
    uint32_t buffered;
    uint32_t running;
    uint32_t stale;
} Holdings;

/* It may be a gap. */
static inline Holding *holdings_at(const Holdings *holdings, uint32_t position) {
    return series_at(&holdings->all, position, sizeof(Holding));
}

static inline Holding *holdings_find(const Holdings *holdings, uint64_t number) {
    return series_find(&holdings->all, number, sizeof(Holding));
}

/* The next of its batch. */
static inline Holding *holdings_after(const Holdings *holdings, Holding *holding) {
    Holding *slots = (Holding *)(void *)holdings->all.items;
    return holding + 1 == slots + holdings->all.capacity ? slots : holding + 1;
}

/* The buffer is not empty. */
static inline Holding *holdings_first_buffered(const Holdings *holdings) {
    return holdings_at(holdings, holdings->all.length - holdings->buffered);
}

Holding *holdings_add(World *world, Client *client, const Delivery *delivery);

/* Gives a handler the first `count` of the buffer, and returns the first. */
Holding *holdings_take(World *world, Client *client, uint32_t count, HandlerId handler);

/* Its handler has ended. If it is still owed, it is kept as abandoned. */
void holdings_finish(World *world, Client *client, Holding *holding, bool threw);

/* Follows an ack, nack or reject on the client's open channel, whichever delivery it was meant
 * for. Returns the message that has that tag, if the client holds it. */
NOINLINE MessageId holdings_settle(World *world, Client *client, Settlement settlement);

/* The channel is lost: its tags mean nothing now, and what the broker will requeue is dropped. */
void holdings_lose_channel(World *world, Client *client);

/* The process has ended, and its handlers with it. */
void holdings_clear(World *world, Client *client);

/* The deliveries that a consumer has received and not finished, in order of arrival. Handlers take
 * them in that order, so the buffer is the end of the map, and a batch is a range within it.
 * Neither has a gap, unless the consumer settles by hand and so has no handlers. */
#pragma once

#include "base/containers/sequence_map.h"
#include "world/view.h"
#include "world/world.h"

ID_TYPE(HandlerId);

typedef struct {
    SequenceKey key; /* its tag, plus the last number of the previous channel */
    Delivery delivery;
    Micros received_us;
    uint32_t attempt;
    uint32_t first_work; /* the draw for its first `work` step; see step_draw_ahead */
    union {
        HandlerId handler; /* while it runs */
        ChannelId channel; /* in an external client, which has no handlers */
    };
    uint8_t state; /* a DeliveryState; a hung one counts as running here */
    bool settled;
    bool stale;
    bool threw;
} ClientDelivery;

/* Whether the broker still waits for this client to settle it. */
static inline bool delivery_is_unsettled(const ClientDelivery *held) {
    return !held->settled && !held->stale;
}

typedef struct {
    SequenceMap all;
    uint32_t last;       /* the number of the latest to arrive */
    uint32_t stale_to;   /* the last number on a channel that has closed */
    uint32_t covered_to; /* up to this one they are stale, or were covered by a `multiple` */
    uint32_t buffered;
    uint32_t running;
    uint32_t stale;
} ClientDeliveries;

/* The result may be a gap; see `key.gone`. */
static inline ClientDelivery *deliveries_at(const ClientDeliveries *deliveries, uint32_t position) {
    return sequence_map_at(&deliveries->all, position, sizeof(ClientDelivery));
}

static inline ClientDelivery *deliveries_find(const ClientDeliveries *deliveries, uint64_t number) {
    return sequence_map_find(&deliveries->all, number, sizeof(ClientDelivery));
}

/* Returns the next delivery of the same batch. */
static inline ClientDelivery *deliveries_after(const ClientDeliveries *deliveries,
                                               ClientDelivery *held) {
    ClientDelivery *slots = (ClientDelivery *)(void *)deliveries->all.items;
    return held + 1 == slots + deliveries->all.capacity ? slots : held + 1;
}

/* The buffer must not be empty. */
static inline ClientDelivery *deliveries_first_buffered(const ClientDeliveries *deliveries) {
    return deliveries_at(deliveries, deliveries->all.length - deliveries->buffered);
}

ClientDelivery *deliveries_add(World *world, Client *client, const Delivery *delivery);

/* For an external client. A delivery runs at once, and is forgotten when its tag is settled. */
ClientDelivery *deliveries_add_running(World *world, Client *client, const Frame *frame);
void deliveries_forget(World *world, Client *client, ClientDelivery *abandoned);

/* Gives a handler the first `count` of the buffer, and returns the first. */
ClientDelivery *deliveries_take(World *world, Client *client, uint32_t count, HandlerId handler);

/* Call this when the delivery's handler has ended. An unsettled delivery is kept as abandoned. */
void deliveries_finish(World *world, Client *client, ClientDelivery *held, bool threw);

/* Call this for each ack, nack or reject that the client sends on its open channel. Returns the
 * message that has that tag now, if the client has it. It may not be the one that was meant. */
NOINLINE MessageId deliveries_settle(World *world, Client *client, Settlement settlement);

/* The channel is lost. Its tags become stale, and the client drops what the broker will requeue. */
void deliveries_lose_channel(World *world, Client *client);

/* The client's library runs none of the buffer. It rejects each delivery, or leaves it Unacked. */
COLD void deliveries_drop_buffer(World *world, Client *client);

/* The process has ended, and its handlers with it. */
void deliveries_clear(World *world, Client *client);

/* The deliveries that a consumer has received and is not done with, in order of arrival. Handlers
 * take them in that order, so the buffer is the end of the series and a batch is a run within it;
 * neither has a gap, unless the consumer settles by hand and so has no handlers. */
#pragma once

#include "base/containers/sequence_map.h"
#include "world/view.h"
#include "world/world.h"

ID_TYPE(HandlerId);

typedef struct {
    SequenceKey key; /* its tag, counted on from the last of the channel before */
    Delivery delivery;
    Micros received_us;
    uint32_t attempt;
    uint32_t first_work; /* the draw for its first `work` step; see step_draw_ahead */
    HandlerId handler;   /* while it runs */
    uint8_t state;       /* a DeliveryState; a hung one counts as running here */
    bool settled;
    bool stale;
    bool threw;
} ClientDelivery;

/* Whether the broker still waits for this client to settle it. */
static inline bool client_delivery_unsettled(const ClientDelivery *client_delivery) {
    return !client_delivery->settled && !client_delivery->stale;
}

typedef struct {
    SequenceMap all;
    uint32_t last;       /* the number of the latest to arrive */
    uint32_t stale_to;   /* and of the last on a channel that has died */
    uint32_t covered_to; /* up to this one they are stale, or were covered by a `multiple` */
    uint32_t buffered;
    uint32_t running;
    uint32_t stale;
} ClientDeliveries;

/* It may be a gap. */
static inline ClientDelivery *client_deliveries_at(const ClientDeliveries *client_deliveries,
                                                   uint32_t position) {
    return sequence_map_at(&client_deliveries->all, position, sizeof(ClientDelivery));
}

static inline ClientDelivery *client_deliveries_find(const ClientDeliveries *client_deliveries,
                                                     uint64_t number) {
    return sequence_map_find(&client_deliveries->all, number, sizeof(ClientDelivery));
}

/* The next of its batch. */
static inline ClientDelivery *client_deliveries_after(const ClientDeliveries *client_deliveries,
                                                      ClientDelivery *client_delivery) {
    ClientDelivery *slots = (ClientDelivery *)(void *)client_deliveries->all.items;
    return client_delivery + 1 == slots + client_deliveries->all.capacity ? slots
                                                                          : client_delivery + 1;
}

/* The buffer is not empty. */
static inline ClientDelivery *
client_deliveries_first_buffered(const ClientDeliveries *client_deliveries) {
    return client_deliveries_at(client_deliveries,
                                client_deliveries->all.length - client_deliveries->buffered);
}

ClientDelivery *client_deliveries_add(World *world, Client *client, const Delivery *delivery);

/* Gives a handler the first `count` of the buffer, and returns the first. */
ClientDelivery *client_deliveries_take(World *world, Client *client, uint32_t count,
                                       HandlerId handler);

/* Its handler has ended. If it is still owed, it is kept as abandoned. */
void client_deliveries_finish(World *world, Client *client, ClientDelivery *client_delivery,
                              bool threw);

/* Follows an ack, nack or reject on the client's open channel, whichever delivery it was meant
 * for. Returns the message that has that tag, if the client holds it. */
NOINLINE MessageId client_deliveries_settle(World *world, Client *client, Settlement settlement);

/* The channel is lost: its tags mean nothing now, and what the broker will requeue is dropped. */
void client_deliveries_lose_channel(World *world, Client *client);

/* The process has ended, and its handlers with it. */
void client_deliveries_clear(World *world, Client *client);

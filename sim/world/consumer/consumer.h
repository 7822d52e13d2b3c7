/* A consumer: subscribes, buffers what arrives, and starts handlers as they become free. */
#pragma once

#include "base/containers/hash_index.h"
#include "world/consumer/handler_confirms.h"
#include "world/timer_kinds.h"

typedef enum {
    SUBSCRIPTION_LIVE,
    SUBSCRIPTION_CANCELLING, /* deliveries may come until the cancel-ok */
    SUBSCRIPTION_PAUSING,    /* the same, and then it is lost */
    SUBSCRIPTION_LOST,       /* cancelled by the broker or for a pause, and to be made again */
    SUBSCRIPTION_ENDED,
} SubscriptionState;

typedef struct {
    const MethodArguments *request;
    SubscriptionState state;
} Subscription;

typedef struct {
    const ConsumerSpec *spec;
    const WireSteps *setup;
    ClientId first_instance;
    uint32_t setup_sent;         /* how many setup steps it has sent on this channel */
    uint32_t open_subscriptions; /* its subscriptions on which deliveries may come */
    ARRAY(Subscription) subscriptions;
    HashIndex subscriptions_by_tag;
    ClientDeliveries deliveries;
    uint32_t handlers;
    uint32_t max_handlers;
    bool draws_ahead;  /* one of its `work` steps takes an exponential time */
    bool may_pause;    /* it may wait between deliveries, to fill a batch or to read */
    bool drops_buffer; /* it has cancelled, and its library runs no more deliveries */
    uint32_t hung;     /* how many deliveries are in hung handlers */
    Micros paused_until_us;
    HandlerConfirms confirms;
} ConsumerClient;

void consumer_create(World *world, Client *client, const ConsumerInstance *instance);

void consumer_receive(World *world, Client *client, const Frame *frame);

/* Its timers call these. */
void consumer_continue_setup(World *world, Client *client);
void consumer_flush(World *world, Client *client);

/* Runs a `pause` step. */
COLD void consumer_pause(World *world, Client *client, Micros for_us);

/* Starts the handlers that it can, and ends a drain that has nothing left. */
void consumer_dispatch(World *world, Client *client);

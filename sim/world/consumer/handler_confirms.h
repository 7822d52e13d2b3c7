/* A consumer's own publishes, and the handlers that wait for their confirms. */
#pragma once

#include "world/clients/pending_confirms.h"
#include "world/consumer/handler.h"

typedef struct {
    PendingPublishes publishes;
    bool selected; /* its channel is in confirm mode */
    bool returned; /* the next confirm is for a message that the broker has returned */
} HandlerConfirms;

/* Sends a publish on the consumer's open channel. `handler` may be none. */
void confirms_publish(World *world, Client *client, Publish publish, HandlerId handler);

/* Makes the handler wait for the confirms of the messages that it is about to publish. */
void confirms_await(World *world, RunningHandler run);

/* Takes a confirm, a nack or a return. It ignores other frames. */
COLD void confirms_receive(World *world, Client *client, const Frame *frame);

/* Every handler that still waits for a confirm throws. */
void confirms_lose_channel(World *world, Client *client);

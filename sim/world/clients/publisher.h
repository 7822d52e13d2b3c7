/* A publisher: sends its messages on schedule, and follows their confirms. */
#pragma once

#include "world/clients/pending_confirms.h"
#include "world/timer_kinds.h"
#include "world/world.h"

/* A row of an outbox table. It is in the database, so it survives the relay's process. */
typedef struct {
    Publish publish;
    bool sent_before;
} OutboxRow;

typedef struct {
    const PublisherSpec *spec;
    ContentId plain; /* of a message with no label drawn and no override */
    uint32_t sent;   /* of its `count` */
    uint64_t resent; /* publishes of a message that it had published before */
    uint32_t overrides_used;
    Micros next_us;
    Micros gap_us; /* after the next message; it is faster to draw this one message early */
    ARRAY(const Fault *) extras; /* `publish` faults that wait for a channel */
    bool confirming;
    PendingPublishes publishes;
    uint64_t timed_out;       /* publishes up to this sequence number need no timer */
    ARRAY(Publish) to_resend; /* to send again on its next channel */
    uint32_t awaited;         /* unconfirmed messages in `publishes` and `to_resend` */
    bool leaving;             /* it stops as soon as nothing is awaited */
    RING(OutboxRow) rows;     /* those of a relay that are not on their way to a confirm */
} Publisher;

void publisher_create(World *world, Client *client, const PublisherSpec *spec);

NOINLINE void publisher_receive(World *world, Client *client, const Frame *frame);

/* Its timers call these. */
void publisher_publish_next(World *world, Client *client);
void publisher_time_out(World *world, Client *client);
void publisher_exit(World *world, Client *client);
void relay_publish_row(World *world, Client *client);

/* An `effect` step with an outbox calls this, in its transaction. */
void relay_add_row(World *world, const Step *effect, const Delivery *delivery);

/* A `publish` fault calls this. */
void publisher_publish_extra(World *world, Client *client, const Fault *fault);

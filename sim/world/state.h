/* The state of a world. Only the world's own files use it. Its parts refer to each other by index.
 * Clients and processes never move in memory, but links and handlers may move when one is added. */
#pragma once

#include "base/containers/pool.h"
#include "base/min_max.h"
#include "world/accounts/accounts.h"
#include "world/clients/client.h"
#include "world/external/external.h"
#include "world/faults/triggers.h"
#include "world/run_limits.h"

struct World {
    const Scenario *scenario;
    ContentStore *contents;
    Broker *broker;
    uint64_t draw_key;
    Micros broker_due_us;

    EventNumber events;
    Micros now_us;
    Micros event_us;       /* of the latest event; the clock may have run on since */
    EventNumber review_at; /* no trigger or limit needs a check before this event */
    EventSequence next_sequence;
    TimerQueue timers;
    /* This has only TIMER_PUBLISH, because a busy run is faster with those in a separate queue. */
    TimerQueue publish_timers;

    /* These are for the records of the current event. */
    EventRecords *sink;
    EventSequence cause;

    ARRAY(Client) clients;
    ARRAY(ClientCounters) groups; /* the sums over each consumer's instances */
    ARRAY(Process) processes;
    Network network;
    uint32_t deliveries; /* how many all the consumers have in total */
    POOL(Handler) handlers;
    Externals externals;

    Triggers triggers;
    ActiveFault broker_stop;
    ARRAY(ActiveFault) outages; /* see consumer/effects.c */
    ActiveFault alarm;
    Accounts accounts;
    RunLimits limits;
};

static inline Client *client_at(const World *world, ClientId id) {
    return &world->clients.items[id.index];
}

static inline Process *process_at(const World *world, ProcessId id) {
    return &world->processes.items[id.index];
}

static inline Link *link_at(const World *world, LinkId id) {
    return pool_at(&world->network.links, id.index);
}

static inline Pipe *pipe_of(const World *world, PipeId id) {
    return &link_at(world, id.link)->pipes[id.direction];
}

static inline ClientChannel *client_channel_at(const World *world, ChannelId id) {
    return &world->network.channels.items[id.index];
}

static inline Handler *handler_at(const World *world, HandlerId id) {
    return pool_at(&world->handlers, id.index);
}

static inline Micros next_timer_us(const World *world) {
    return MIN(timers_next_us(&world->timers), timers_next_us(&world->publish_timers));
}

/* Sets a timer that is not set. */
static inline void start_timer(World *world, Timer timer, Micros at_us) {
    timers_add(&world->timers, timer, at_us, world->next_sequence++);
}

/* Sets any timer. A time of NEVER cancels it. */
NOINLINE void set_timer(World *world, Timer timer, Micros at_us);

static inline Timer client_timer(const Client *client, TimerKind kind) {
    return timer_for(kind, client->id.index);
}

static inline void client_add_to_counter(World *world, Client *client, MetricField field,
                                         int change) {
    client_counter(&client->counters, field) += change;
    if (client->group != NO_INDEX) {
        client_counter(&world->groups.items[client->group], field) += change;
    }
}

/* Whether the functions of tracing.h are to be called. */
static inline bool is_traced(const World *world) {
    return world->accounts.owed != NULL;
}

/* Frees the unused capacity of all containers. Anything may move, so call it between events. */
void world_trim(World *world);

COLD EventRecord *record_push(World *world, RecordKind kind, ClientId client, MessageId message);

/* Returns the new record for the caller to complete, or NULL if the run keeps no records. */
static inline EventRecord *record_add(World *world, RecordKind kind, ClientId client,
                                      MessageId message) {
    return world->sink ? record_push(world, kind, client, message) : NULL;
}

static inline void record_frame(World *world, RecordKind kind, const Frame *frame,
                                MessageId message) {
    if (world->sink) {
        record_push(world, kind, client_channel_at(world, frame->channel)->client, message)->frame =
            *frame;
    }
}

COLD void record_disconnect(World *world, RecordKind kind, ClientId client, DisconnectCause loss);
COLD void record_count(World *world, RecordKind kind, ClientId client, uint32_t count);
COLD void record_fault(World *world, RecordKind kind, ClientId client, const Fault *fault,
                       bool missed);

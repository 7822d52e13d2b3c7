/* What publishers and consumers have in common: starting, connecting, losing a channel or a
 * connection, draining and ending. A ClientRole has the parts in which they differ. */
#pragma once

#include "world/clients/process.h"
#include "world/clients/publisher.h"
#include "world/consumer/consumer.h"

#define CLEAN_CLOSE ((CloseReply){"Goodbye", 200, 0})

enum {
    FIRST_CLIENT_METRIC = METRIC_CONSUMER_DELIVERED,
    LAST_CLIENT_METRIC = METRIC_PUBLISHER_CHANNEL_ERRORS,
    FEW_INSTANCES = 8, /* with more instances than this, World.groups has their sums */
};

/* A client's metrics, by field. */
typedef struct {
    int64_t values[LAST_CLIENT_METRIC - FIRST_CLIENT_METRIC + 1]; /* times are in microseconds */
    double latencies_us; /* the sum; the mean's field in `values` has the count */
} ClientCounters;

#define client_counter(counters, field) ((counters)->values[(int)(field)-FIRST_CLIENT_METRIC])

/* Counts one finished handler, whose `size` messages took that long in total. */
static inline void client_count_finished(ClientCounters *counters, uint32_t size, Micros now_us,
                                         Micros latencies_us) {
    client_counter(counters, METRIC_CONSUMER_FINISHED)++;
    client_counter(counters, METRIC_CONSUMER_FINISHED_MS) = now_us;
    client_counter(counters, METRIC_CONSUMER_MEAN_LATENCY_MS) += size;
    counters->latencies_us += (double)latencies_us;
}

typedef struct {
    /* Called when a channel has opened, or when it is time to subscribe again after a cancel. */
    void (*begin)(World *world, Client *client);
    /* Sends the frame of a wire step, and updates the client's state to match. */
    void (*send)(World *world, Client *client, const Frame *frame);
    void (*lose_channel)(World *world, Client *client);
    /* Stops taking new work, and calls client_stop when the rest is finished. */
    void (*drain)(World *world, Client *client);
    /* Drops everything that the client had in memory. */
    void (*end)(World *world, Client *client);
} ClientRole;

extern const ClientRole PUBLISHER_ROLE;
extern const ClientRole CONSUMER_ROLE;

struct Client {
    ClientId id;
    ClientKind kind;
    const ClientSpec *spec;
    ProcessId process;
    ClientId sibling;
    ClientState state;
    DisconnectCause ended_by;  /* once its process or its connection has ended */
    ClientSituation situation; /* in which its library ended its process or its channel */
    LossReaction ending;       /* how its process is about to end; otherwise REACTION_RECOVER */
    Micros since_us;
    Micros flush_after_us;
    ChannelId channel;
    LinkId link;   /* while its channel is open */
    bool external; /* a real program; see external/external.h */
    bool channel_open;
    bool attached; /* to its process's connection */
    uint32_t extra_messages;
    uint32_t group; /* into World.groups; NO_INDEX if it keeps no sums */
    CloseReply close;
    ClientCounters counters;
    union {
        Publisher publisher;
        ConsumerClient consumer;
    };
};

void clients_create(World *world);

static inline bool client_alive(const Client *client) {
    return client->state != CLIENT_NOT_STARTED && client->state != CLIENT_CRASHED &&
           client->state != CLIENT_STOPPED;
}

void client_set_state(World *world, Client *client, ClientState state);

/* Starts, restarts, reconnects or subscribes again, whichever it needs. */
void client_resume(World *world, Client *client);

/* A client ignores what arrives on a channel that it has closed. */
bool client_accepts_frame(const Client *client, const Frame *frame);
void client_receive(World *world, Client *client, const Frame *frame);

/* Handles a close, connection.blocked or connection.unblocked. The frame may name any channel. */
COLD void client_receive_connection_event(World *world, Client *client, const Frame *frame);

/* These send on the client's channel, which must be open. client_settle sends an ack, a nack or a
 * reject, and `message` is the one that the client means to settle. */
void client_publish(World *world, Client *client, Publish publish);
void client_settle(World *world, Client *client, Method method, Settlement settlement,
                   MessageId message);
void client_send(World *world, Client *client, Frame frame);
void client_send_step(World *world, Client *client, const WireStep *step);

/* Returns a new message id, above those of the scenario. */
MessageId client_extra_message(World *world, Client *client);

/* Does what the client's library does about the loss. Returns whether it will recover. */
bool client_react(World *world, Client *client, LostThing lost);

/* Its timer calls this. The library ends the process, after a loss or in a stop that is slow. */
void client_give_up(World *world, Client *client);

void client_lose_connection(World *world, Client *client, DisconnectCause loss);
void client_drain(World *world, Client *client);

/* client_stop closes the channel cleanly first. `state` is CLIENT_CRASHED or CLIENT_STOPPED. */
COLD void client_stop(World *world, Client *client);
void client_end(World *world, Client *client, ClientState state);

void client_visit_storage(Client *client, StorageVisitor *visitor);

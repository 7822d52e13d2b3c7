/* What publishers and consumers have in common: starting, connecting, losing a channel or a
 * connection, draining and ending. What they do differently is their Role. */
#pragma once

#include "world/clients/process.h"
#include "world/clients/publisher.h"
#include "world/consumer/consumer.h"

#define CLEAN_CLOSE ((CloseReply){"Goodbye", 200})

enum {
    FIRST_CLIENT_METRIC = METRIC_CONSUMER_DELIVERED,
    LAST_CLIENT_METRIC = METRIC_PUBLISHER_CHANNEL_ERRORS,
    FEW_INSTANCES = 8, /* so many are added up when asked; more keep their sums as they go */
};

/* A client's metrics, by field. */
typedef struct {
    int64_t values[LAST_CLIENT_METRIC - FIRST_CLIENT_METRIC + 1]; /* times are in microseconds */
    double latencies_us; /* added up, over the deliveries that the mean's own field counts */
} ClientCounters;

#define client_counter(counters, field) ((counters)->values[(int)(field)-FIRST_CLIENT_METRIC])

typedef struct {
    /* A channel has opened; or the broker ended a subscription, and it is time to try again. */
    void (*begin)(World *world, Client *client);
    /* Sends a frame that a wire step spells out, and keeps up with what it means. */
    void (*send)(World *world, Client *client, const Frame *frame);
    void (*lose_channel)(World *world, Client *client);
    /* Takes on nothing more, and calls client_stop when it has finished the rest. */
    void (*drain)(World *world, Client *client);
    /* Forgets all that it had in memory. */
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
    DisconnectCause ended_by; /* once its process has ended */
    Micros since_us;
    Micros flush_after_us;
    ChannelId channel;
    LinkId link; /* while its channel is open */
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

/* A close from the broker, or word of the memory alarm. It may name any channel. */
COLD void client_receive_connection_event(World *world, Client *client, const Frame *frame);

/* These send on its channel, which is open: a message; a consumer's ack, nack or reject, and the
 * message that it is meant for; any other frame; what a wire step spells out. */
void client_publish(World *world, Client *client, Publish publish);
void client_settle(World *world, Client *client, Method method, Settlement settlement,
                   MessageId message);
void client_send(World *world, Client *client, Frame frame);
void client_send_step(World *world, Client *client, const WireStep *step);

/* An id beyond those of the scenario. */
MessageId client_extra_message(World *world, Client *client);

void client_lose_connection(World *world, Client *client, DisconnectCause loss);
void client_drain(World *world, Client *client);

/* Closes in good order and ends; or only ends, as CLIENT_CRASHED or CLIENT_STOPPED. */
COLD void client_stop(World *world, Client *client);
void client_end(World *world, Client *client, ClientState state);

void client_visit_storage(Client *client, StorageVisitor *visitor);

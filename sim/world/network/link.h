/* A link is one TCP connection. It carries frames both ways, in order, after the scenario's
 * latency. It never loses a single frame, only all the frames that are on it. Its two ends close
 * separately, so one side can go on using a connection that the other has dropped. */
#pragma once

#include "base/containers/pool.h"
#include "world/network/pipe.h"

ID_TYPE(ProcessId);

typedef struct {
    ProcessId process;
    ConnectionId connection;
    ChannelId channel; /* its latest channel, which a hangup packet names */
    Pipe pipes[TO_CLIENT + 1];
    bool client_closed;
    bool broker_closed;
    bool io_blocked;      /* the client's work blocks its reading and sending */
    bool blocked;         /* the broker has blocked it for the memory alarm */
    bool external;        /* its client is a real program */
    uint32_t socket;      /* of that program */
    DisconnectCause loss; /* why the first end closed */
    Micros connected_us;
    Micros silent_us; /* since when the broker has heard nothing; NEVER while it does */
} Link;

typedef struct {
    ClientId client;
    LinkId link;     /* not valid after that link has ended */
    uint16_t number; /* what a real program calls it */
} ClientChannel;

typedef struct {
    POOL(Link) links;
    ARRAY(ClientChannel) channels; /* by ChannelId */
    uint32_t frames;               /* in flight, beyond the first of each pipe */
    Micros latency_us;
    Packet arrived; /* a copy of the packet that has just left its pipe */
} Network;

LinkId link_open(World *world, ProcessId process);
ChannelId link_open_channel(World *world, LinkId id, ClientId client);

/* A client reserves a packet, writes its frame into it, and then sends it. The frame stays in the
 * process until `leaves_us`. `message` is the one that the frame carries or is about. */
Packet *link_reserve_packet(World *world, LinkId id);
void link_send_packet(World *world, LinkId id, Packet *packet, MessageId message, Micros leaves_us);

void link_send_to_broker(World *world, LinkId id, const Frame *frame);
void link_send_about(World *world, const Frame *frame, MessageId message); /* on its channel */
void link_send_to_client(World *world, LinkId id, const Frame *frame, MessageId message);

/* Updates the link after the broker has sent this method on it. */
void link_note_reply(World *world, LinkId id, Method method);

/* The first packet of a pipe arrives. */
void link_reach_broker(World *world, LinkId id);
void link_reach_client(World *world, LinkId id);

/* Call this when a partition of the link's process, or a block of its I/O, begins or ends. */
void link_refresh(World *world, LinkId id);

/* The client's socket closes: what has left the process arrives, and then the hangup. */
void link_hang_up(World *world, LinkId id, DisconnectCause loss);

/* The client learns that the connection is gone. */
COLD void link_lose(World *world, LinkId id, DisconnectCause loss);

/* The client has sent connection.close, and everything that it wrote will arrive. */
void link_close_cleanly(World *world, LinkId id);

/* The broker drops one connection for missed heartbeats, or all of them because it is stopping. */
void link_drop_by_broker(World *world, LinkId id);
void link_drop_all(World *world);

/* Resets the connection. Both ends know at once, and the frames on the link are lost. */
void link_reset(World *world, LinkId id);

/* Call this after every call that changes the broker. */
void process_broker_output(World *world);

void network_visit_storage(Network *network, StorageVisitor *visitor);

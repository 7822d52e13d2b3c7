/* Connections. A link carries frames both ways, in order and after the scenario's latency, as TCP
 * does: it never loses one frame, only all that are on it. Its two ends close separately, so one
 * side can go on using a connection that the other has given up. */
#pragma once

#include "base/containers/pool.h"
#include "world/network/pipe.h"

ID_TYPE(ProcessId);

typedef struct {
    ProcessId process;
    ConnectionId connection;
    ChannelId channel; /* the latest, which stands for the connection in a hangup */
    Pipe pipes[TO_CLIENT + 1];
    bool client_closed;
    bool broker_closed;
    bool io_blocked;      /* its client reads and sends nothing, for its work blocks it */
    bool blocked;         /* by the memory alarm, as the broker has it */
    DisconnectCause loss; /* why the first end closed */
    Micros connected_us;
    Micros silent_us; /* since when the broker has heard nothing; NEVER while it does */
} Link;

typedef struct {
    ClientId client;
    LinkId link; /* means nothing once that has ended */
} ClientChannel;

typedef struct {
    POOL(Link) links;
    ARRAY(ClientChannel) channels; /* by ChannelId */
    uint32_t frames;               /* in flight, beyond the first of each pipe */
    Micros latency_us;
    Packet arrived; /* room for the one that has just left its pipe */
} Network;

LinkId link_open(World *world, ProcessId process);
ChannelId link_open_channel(World *world, LinkId id, ClientId client);

/* A client writes its frame into a draft, and then posts it. It may stay in the process until
 * `leaves_us`. `message` is the one that the frame carries or is about. */
Packet *link_reserve_packet(World *world, LinkId id);
void link_send_packet(World *world, LinkId id, Packet *packet, MessageId message, Micros leaves_us);

void link_send_to_broker(World *world, LinkId id, const Frame *frame);
void link_send_to_client(World *world, LinkId id, const Frame *frame, MessageId message);

/* Keeps up with what the broker has just said about the connection. */
void link_note_reply(World *world, LinkId id, Method method);

/* The first packet of a pipe arrives. */
void link_reach_broker(World *world, LinkId id);
void link_reach_client(World *world, LinkId id);

/* Follows a change in whether the link's process is partitioned or blocked. */
void link_refresh(World *world, LinkId id);

/* The client's socket closes: what has left the process arrives, and then the hangup. */
void link_hang_up(World *world, LinkId id, DisconnectCause loss);

/* The client has said connection.close, and all that it wrote will arrive. */
void link_close_cleanly(World *world, LinkId id);

/* The broker drops the connection, which it has not heard from, or because it is stopping. */
void link_drop_by_broker(World *world, LinkId id);
void link_drop_all(World *world);

/* Both ends know at once, and what was on the link is lost. */
void link_reset(World *world, LinkId id);

/* Call this after every call that changes the broker. */
void process_broker_outbox(World *world);

void network_visit_storage(Network *network, StorageVisitor *visitor);

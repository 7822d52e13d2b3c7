/* One direction of a link: packets in order, of which only the first has a timer. */
#pragma once

#include "base/containers/ring.h"
#include "world/timer_kinds.h"
#include "world/view.h"

ID_TYPE(LinkId);

/* A publisher can send its whole `count` at one instant, and a queue its whole backlog. To save
 * memory, a packet also stands for its `followers`, which differ from it only in their numbers. */
typedef struct {
    Frame frame;
    Micros sent_us; /* see InFlight.sent_us */
    EventSequence sequence;
    MessageId message;
    ClientId client; /* the receiver, if the packet goes to a client */
    uint32_t followers : 31;
    uint32_t hangup : 1;
} Packet;

/* Advances the packet by `count`, so that it becomes that follower. */
void packet_skip(Packet *packet, uint32_t count);

/* Returns the packet itself for place 0, and otherwise that follower. */
Packet packet_at(const Packet *packet, uint32_t place);

/* Whether `next` can be stored as one more follower of the packet. */
bool packet_follows(const Packet *next, const Packet *packet);

typedef struct {
    LinkId link;
    Direction direction;
} PipeId;

typedef struct {
    Packet first;
    RING(Packet) behind; /* the packets after the first; usually there are none */
    uint32_t frames;
    bool stalled;         /* by a partition or blocked I/O, so a new packet gets no timer */
    Micros flows_from_us; /* the end of the last partition; NEVER while nothing gets through */
} Pipe;

static inline Timer pipe_timer(PipeId id) {
    return timer_for(id.direction == TO_BROKER ? TIMER_REACH_BROKER : TIMER_REACH_CLIENT,
                     id.link.index);
}

static inline uint32_t pipe_packets(const Pipe *pipe) {
    return pipe->frames > 0 ? 1 + pipe->behind.count : 0;
}

static inline Packet *pipe_at(const Pipe *pipe, uint32_t position) {
    return position == 0 ? (Packet *)&pipe->first : ring_at(&pipe->behind, position - 1);
}

/* When the packet will arrive, if nothing changes. */
Micros pipe_arrival_us(const World *world, const Pipe *pipe, const Packet *packet);

/* Sets the pipe's timer again, after a change to when its first packet can arrive. */
void pipe_reset_timer(World *world, PipeId id);

/* The caller reserves the next packet, writes its frame, and then sends it. */
Packet *pipe_reserve_packet(World *world, PipeId id);
void pipe_send_packet(World *world, PipeId id, Packet *packet, MessageId message, Micros sent_us);

/* Takes the first frame. The timer must not be set. The result is valid until the pipe changes. */
const Packet *pipe_pop(World *world, PipeId id);

/* Forgets all but the first `kept` packets. */
void pipe_truncate(World *world, PipeId id, uint32_t kept);

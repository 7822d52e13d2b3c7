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
    Micros sent_us; /* as in InFlight */
    EventSequence sequence;
    MessageId message;
    ClientId client; /* that it goes to, if it does */
    uint32_t followers : 31;
    uint32_t hangup : 1;
} Packet;

/* Makes a packet that has followers the one of them that is so far behind it. */
void packet_skip(Packet *packet, uint32_t count);

/* The packet itself for 0, and then its followers. */
Packet packet_at(const Packet *packet, uint32_t place);

/* Whether `next` is what its next follower would be. */
bool packet_follows(const Packet *next, const Packet *packet);

typedef struct {
    LinkId link;
    Direction direction;
} PipeId;

typedef struct {
    Packet first;
    RING(Packet) behind; /* seldom any */
    uint32_t frames;
    bool stalled; /* by a partition or a deaf client, so what is sent now has no time to arrive */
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

/* When the packet will arrive, as things stand. */
Micros pipe_arrival_us(const World *world, const Pipe *pipe, const Packet *packet);

/* Sets its timer anew, after a change to when its first packet can arrive. */
void pipe_reset_timer(World *world, PipeId id);

/* Room for its next packet; and sending that, once its frame has been written. */
Packet *pipe_reserve_packet(World *world, PipeId id);
void pipe_send_packet(World *world, PipeId id, Packet *packet, MessageId message, Micros sent_us);

/* Takes the first frame, whose timer is not set. It is valid until the pipe next changes. */
const Packet *pipe_pop(World *world, PipeId id);

/* Forgets all but the first `kept` packets. */
void pipe_truncate(World *world, PipeId id, uint32_t kept);

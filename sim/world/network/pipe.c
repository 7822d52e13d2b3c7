#include <assert.h>

#include "base/min_max.h"
#include "world/state.h"

/* After a partition, TCP sends again what was not acknowledged. */
Micros pipe_arrival_us(const World *world, const Pipe *pipe, const Packet *packet) {
    const Micros sent_us = MAX(packet->sent_us, pipe->flows_from_us);
    const Micros earliest_us = time_after(world->network.latency_us, sent_us);
    return MAX(earliest_us, world->now_us);
}

/* Sets the timer of a pipe that is not empty. */
static void start_pipe_timer(World *world, PipeId id) {
    const Pipe *pipe = pipe_of(world, id);
    const Packet *first = &pipe->first;
    timers_add(&world->timers, pipe_timer(id), pipe_arrival_us(world, pipe, first),
               first->sequence);
}

void pipe_reset_timer(World *world, PipeId id) {
    timers_cancel(&world->timers, pipe_timer(id));
    if (pipe_of(world, id)->frames > 0) {
        start_pipe_timer(world, id);
    }
}

NOINLINE static Packet *reserve_behind(Pipe *pipe) {
    ring_make_room(&pipe->behind);
    return ring_at(&pipe->behind, pipe->behind.count);
}

Packet *pipe_reserve_packet(World *world, PipeId id) {
    Pipe *pipe = pipe_of(world, id);
    return pipe->frames == 0 ? &pipe->first : reserve_behind(pipe);
}

/* A packet never leaves before one that was written earlier. */
NOINLINE static void send_behind(World *world, Pipe *pipe, Packet *packet) {
    Packet *before = pipe_at(pipe, pipe->behind.count);
    packet->sent_us = MAX(packet->sent_us, before->sent_us);
    pipe->frames++;
    world->network.frames++;
    if (packet_follows(packet, before)) {
        before->followers++;
    } else {
        pipe->behind.count++;
    }
}

void pipe_send_packet(World *world, PipeId id, Packet *packet, MessageId message, Micros sent_us) {
    Pipe *pipe = pipe_of(world, id);
    packet->sent_us = sent_us;
    packet->sequence = world->next_sequence++;
    packet->message = message;
    packet->followers = packet->hangup = 0;
    if (packet == &pipe->first) {
        pipe->frames = 1;
        if (!pipe->stalled) {
            timers_add(&world->timers, pipe_timer(id), sent_us + world->network.latency_us,
                       packet->sequence);
        }
    } else {
        send_behind(world, pipe, packet);
    }
}

NOINLINE static const Packet *pop_and_advance(World *world, PipeId id) {
    Pipe *pipe = pipe_of(world, id);
    world->network.arrived = pipe->first;
    pipe->frames--;
    world->network.frames--;
    if (pipe->first.followers > 0) {
        packet_skip(&pipe->first, 1);
    } else {
        assert(pipe->behind.items);
        pipe->first = *ring_front(&pipe->behind);
        ring_drop_front(&pipe->behind);
    }
    start_pipe_timer(world, id);
    return &world->network.arrived;
}

const Packet *pipe_pop(World *world, PipeId id) {
    Pipe *pipe = pipe_of(world, id);
    if (pipe->frames > 1) {
        return pop_and_advance(world, id);
    }
    pipe->frames = 0;
    return &pipe->first;
}

void pipe_truncate(World *world, PipeId id, uint32_t kept) {
    Pipe *pipe = pipe_of(world, id);
    for (uint32_t i = kept, end = pipe_packets(pipe); i < end; i++) {
        const uint32_t followers = pipe_at(pipe, i)->followers;
        pipe->frames -= followers + 1;
        world->network.frames -= followers + (i > 0);
    }
    pipe->behind.count = kept > 0 ? kept - 1 : 0;
    pipe_reset_timer(world, id);
}

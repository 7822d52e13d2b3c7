#include <assert.h>

#include "base/min_max.h"
#include "world/state.h"

static bool is_close_ok(const Packet *packet) {
    return !packet->hangup && (packet->frame.method == METHOD_CHANNEL_CLOSE_OK ||
                               packet->frame.method == METHOD_CONNECTION_CLOSE_OK);
}

/* Whether it is a close, a close-ok, a hangup, connection.blocked or connection.unblocked. */
static bool is_connection_event(Method method) {
    static_assert(METHOD_COUNT <= 64, "a bit for each");
    const uint64_t methods = 1 << METHOD_CHANNEL_CLOSE | 1 << METHOD_CHANNEL_CLOSE_OK |
                             1 << METHOD_CONNECTION_CLOSE | 1 << METHOD_CONNECTION_CLOSE_OK |
                             1 << METHOD_CONNECTION_BLOCKED | 1 << METHOD_CONNECTION_UNBLOCKED;
    return methods >> method & 1;
}

static void push_hangup(World *world, PipeId pipe) {
    const ChannelId channel = link_at(world, pipe.link)->channel;
    Packet *packet = pipe_reserve_packet(world, pipe);
    packet->frame = (Frame){.method = METHOD_CONNECTION_CLOSE, .channel = channel};
    packet->client = world_channel_client(world, channel);
    pipe_send_packet(world, pipe, packet, NO_ID(MessageId), world->now_us);
    packet->hangup = true;
}

COLD static void lose_frame(World *world, const Packet *packet, Direction direction) {
    const Frame *frame = &packet->frame;
    const ClientId client = world_channel_client(world, frame->channel);
    record_frame(world, RECORD_FRAME_LOST, frame, packet->message);
    if (world->sink) {
        array_last(world->sink)->to_client = direction == TO_CLIENT;
    }
    if (frame->method == METHOD_BASIC_PUBLISH) {
        account_publish_lost(world, packet->message, client,
                             packet->sent_us > world->now_us ? FATE_UNSENT : FATE_LOST);
    } else if (frame_delivers(frame)) {
        account_delivery_lost(world, &frame->delivery, client);
    }
}

/* Frames of one kind that arrive together at a closed end are all lost in one event. */
COLD static void lose_burst(World *world, PipeId id, const Packet *first) {
    const Pipe *pipe = pipe_of(world, id);
    const Frame like = first->frame;
    lose_frame(world, first, id.direction);
    while (pipe->frames > 0) {
        const Packet *next = &pipe->first;
        if (next->hangup || next->frame.method != like.method ||
            !id_equal(next->frame.channel, like.channel) ||
            pipe_arrival_us(world, pipe, next) > world->now_us) {
            return;
        }
        timers_cancel(&world->timers, pipe_timer(id));
        lose_frame(world, pipe_pop(world, id), id.direction);
    }
}

/* Loses all but the first `kept` packets. */
static void lose_packets(World *world, PipeId id, uint32_t kept) {
    const Pipe *pipe = pipe_of(world, id);
    for (uint32_t i = kept, end = pipe_packets(pipe); i < end; i++) {
        const Packet *packet = pipe_at(pipe, i);
        if (packet->hangup || is_close_ok(packet)) {
            continue;
        }
        for (uint32_t place = 0; place <= packet->followers; place++) {
            const Packet lost = packet_at(packet, place);
            lose_frame(world, &lost, id.direction);
        }
    }
    pipe_truncate(world, id, kept);
}

/* How many packets have left the client's process. */
static uint32_t packets_sent(const World *world, const Pipe *pipe) {
    uint32_t count = pipe_packets(pipe);
    while (count > 0 && pipe_at(pipe, count - 1)->sent_us > world->now_us) {
        count--;
    }
    return count;
}

/* Heartbeats are not sent one by one. Each end has a timer for dropping the link, which is set only
 * while it receives nothing. The broker's timer does not run while it blocks the connection. */
COLD static void watch_heartbeats(World *world, LinkId id) {
    Link *link = link_at(world, id);
    const Process *process = process_at(world, link->process);
    const bool partitioned = process->partition.fault;
    if (link->broker_closed || link->blocked || !(partitioned || link->io_blocked)) {
        link->silent_us = NEVER;
        timers_cancel(&world->timers, timer_for(TIMER_BROKER_GIVES_UP, id.index));
    } else if (link->silent_us == NEVER) {
        const Micros last_heard_us = partitioned ? MAX(link->connected_us, world->now_us - 1)
                                                 : world->now_us + world->scenario->latency_us;
        link->silent_us = world->now_us;
        set_timer(world, timer_for(TIMER_BROKER_GIVES_UP, id.index),
                  heartbeat_deadline_us(link->connected_us, process->heartbeat_us, last_heard_us));
    }
    /* Client libraries give up after two missed heartbeats. */
    if (partitioned && process->heartbeat_us > 0 && !link->client_closed && !link->io_blocked) {
        const Micros give_up_us = process->partition.since_us + 2 * process->heartbeat_us;
        set_timer(world, timer_for(TIMER_CLIENT_GIVES_UP, id.index),
                  MAX(give_up_us, world->now_us));
    } else {
        timers_cancel(&world->timers, timer_for(TIMER_CLIENT_GIVES_UP, id.index));
    }
}

void link_refresh(World *world, LinkId id) {
    Link *link = link_at(world, id);
    const Process *process = process_at(world, link->process);
    Pipe *outgoing = &link->pipes[TO_BROKER];
    link->io_blocked = process->blocking > 0 && !link->client_closed;
    outgoing->flows_from_us = process->partition.fault ? NEVER : process->healed_us;
    link->pipes[TO_CLIENT].flows_from_us = link->io_blocked ? NEVER : outgoing->flows_from_us;
    outgoing->stalled = link->pipes[TO_CLIENT].stalled =
        process->partition.fault || link->io_blocked;
    for (uint32_t i = link->io_blocked ? 0 : pipe_packets(outgoing); i > 0; i--) {
        Packet *packet = pipe_at(outgoing, i - 1);
        if (packet->sent_us != NEVER) {
            break;
        }
        packet->sent_us = world->now_us;
    }
    pipe_reset_timer(world, (PipeId){id, TO_BROKER});
    pipe_reset_timer(world, (PipeId){id, TO_CLIENT});
    watch_heartbeats(world, id);
}

LinkId link_open(World *world, ProcessId process) {
    const LinkId id = {pool_take(&world->network.links)};
    Link *link = link_at(world, id);
    *link = (Link){.process = process, .connected_us = world->now_us, .silent_us = NEVER};
    link->connection = broker_connect(world->broker, world->now_us);
    array_push(&process_at(world, process)->links, id);
    return id;
}

ChannelId link_open_channel(World *world, LinkId id, ClientId client) {
    Link *link = link_at(world, id);
    link->channel = broker_open_channel(world->broker, link->connection, world->now_us);
    array_resize(&world->network.channels, link->channel.index + 1);
    *array_last(&world->network.channels) = (ClientChannel){.client = client, .link = id};
    process_broker_output(world);
    return link->channel;
}

COLD static void release(World *world, LinkId id) {
    Link *link = link_at(world, id);
    for (Direction direction = TO_BROKER; direction <= TO_CLIENT; direction++) {
        lose_packets(world, (PipeId){id, direction}, 0);
        ring_free(&link->pipes[direction].behind);
    }
    timers_cancel(&world->timers, timer_for(TIMER_BROKER_GIVES_UP, id.index));
    timers_cancel(&world->timers, timer_for(TIMER_CLIENT_GIVES_UP, id.index));
    Process *process = process_at(world, link->process);
    uint32_t position = 0;
    while (!id_equal(process->links.items[position], id)) {
        position++;
    }
    array_remove(&process->links, position);
    pool_release(&world->network.links, id.index);
}

/* After one end has closed, this tells the other end, or frees the link if both have closed. */
static void tell_other_end(World *world, LinkId id, Direction direction) {
    Link *link = link_at(world, id);
    if (link->client_closed && link->broker_closed) {
        release(world, id);
    } else {
        push_hangup(world, (PipeId){id, direction});
        link_refresh(world, id);
    }
}

Packet *link_reserve_packet(World *world, LinkId id) {
    return pipe_reserve_packet(world, (PipeId){id, TO_BROKER});
}

void link_send_packet(World *world, LinkId id, Packet *packet, MessageId message,
                      Micros leaves_us) {
    record_frame(world, RECORD_CLIENT_SENT, &packet->frame, message);
    pipe_send_packet(world, (PipeId){id, TO_BROKER}, packet, message,
                     link_at(world, id)->io_blocked ? NEVER : leaves_us);
}

void link_send_to_broker(World *world, LinkId id, const Frame *frame) {
    Packet *packet = link_reserve_packet(world, id);
    packet->frame = *frame;
    link_send_packet(world, id, packet, NO_ID(MessageId), world->now_us);
}

void link_send_about(World *world, const Frame *frame, MessageId message) {
    const LinkId id = client_channel_at(world, frame->channel)->link;
    Packet *packet = link_reserve_packet(world, id);
    packet->frame = *frame;
    link_send_packet(world, id, packet, message, world->now_us);
}

void link_send_to_client(World *world, LinkId id, const Frame *frame, MessageId message) {
    record_frame(world, RECORD_BROKER_SENT, frame, message);
    const PipeId pipe = {id, TO_CLIENT};
    Packet *packet = pipe_reserve_packet(world, pipe);
    packet->frame = *frame;
    packet->client = world_channel_client(world, frame->channel);
    pipe_send_packet(world, pipe, packet, message, world->now_us);
}

void link_note_reply(World *world, LinkId id, Method method) {
    Link *link = link_at(world, id);
    if (method == METHOD_CONNECTION_CLOSE_OK) {
        link->broker_closed = true;
        watch_heartbeats(world, id);
    } else if (method == METHOD_CONNECTION_BLOCKED || method == METHOD_CONNECTION_UNBLOCKED) {
        link->blocked = method == METHOD_CONNECTION_BLOCKED;
        watch_heartbeats(world, id);
    }
}

void link_hang_up(World *world, LinkId id, DisconnectCause loss) {
    Link *link = link_at(world, id);
    lose_packets(world, (PipeId){id, TO_BROKER}, packets_sent(world, &link->pipes[TO_BROKER]));
    link->client_closed = true;
    link->loss = loss;
    tell_other_end(world, id, TO_BROKER);
}

void link_lose(World *world, LinkId id, DisconnectCause loss) {
    if (link_at(world, id)->external) {
        external_lose_link(world, id, loss);
    } else {
        process_lose_link(world, process_at(world, link_at(world, id)->process), loss);
    }
}

void link_close_cleanly(World *world, LinkId id) {
    Link *link = link_at(world, id);
    link->client_closed = true;
    link->loss = DISCONNECT_CLOSED;
    if (link->broker_closed) {
        release(world, id);
    } else {
        link_refresh(world, id);
    }
}

COLD static void close_broker_end(World *world, LinkId id, DisconnectCause loss) {
    Link *link = link_at(world, id);
    Process *process = process_at(world, link->process);
    if (!link->client_closed) {
        process_count_disconnect(world, process);
    }
    if (process->partition.fault) {
        lose_packets(world, (PipeId){id, TO_CLIENT}, 0); /* the broker will not send these again */
    }
    link->broker_closed = true;
    link->loss = loss;
    tell_other_end(world, id, TO_CLIENT);
}

COLD static void lose_connection(World *world, const Link *link, DisconnectCause loss) {
    record_disconnect(world, RECORD_BROKER_LOST_CLIENT, world_channel_client(world, link->channel),
                      loss);
    world->accounts.last_disconnect = loss;
    broker_lose_connection(world->broker, link->connection, world->now_us);
    process_broker_output(world);
}

void link_drop_by_broker(World *world, LinkId id) {
    lose_connection(world, link_at(world, id), DISCONNECT_HEARTBEAT);
    close_broker_end(world, id, DISCONNECT_HEARTBEAT);
}

void link_drop_all(World *world) {
    for (LinkId id = {0}; id.index < world->network.links.slots.count; id.index++) {
        if (!link_at(world, id)->broker_closed) {
            close_broker_end(world, id, DISCONNECT_BROKER_DOWN);
        }
    }
}

void link_reset(World *world, LinkId id) {
    Link *link = link_at(world, id);
    lose_packets(world, (PipeId){id, TO_BROKER}, 0);
    lose_packets(world, (PipeId){id, TO_CLIENT}, 0);
    if (!link->broker_closed) {
        lose_connection(world, link, DISCONNECT_RESET);
    }
    link->client_closed = link->broker_closed = true;
    release(world, id);
}

/* Handles a hangup, or a frame that arrives after the broker has closed its end. */
COLD static void reach_closed_broker(World *world, LinkId id, const Packet *packet) {
    Link *link = link_at(world, id);
    if (packet->hangup) {
        lose_connection(world, link, link->loss);
        close_broker_end(world, id, link->loss);
    } else {
        lose_burst(world, (PipeId){id, TO_BROKER}, packet);
    }
}

void link_reach_broker(World *world, LinkId id) {
    Link *link = link_at(world, id);
    const Packet *packet = pipe_pop(world, (PipeId){id, TO_BROKER});
    if (packet->hangup || link->broker_closed) {
        reach_closed_broker(world, id, packet);
        return;
    }
    record_frame(world, RECORD_BROKER_RECEIVED, &packet->frame, packet->message);
    broker_receive(world->broker, &packet->frame, world->now_us);
    process_broker_output(world);
}

/* Handles every packet that is not an ordinary frame for an open channel. */
COLD static void reach_connection(World *world, LinkId id, Client *client, const Packet *packet) {
    Link *link = link_at(world, id);
    if (packet->hangup) {
        process_lose_link(world, process_at(world, link->process), link->loss);
    } else if (is_close_ok(packet)) {
        record_frame(world, RECORD_CLIENT_RECEIVED, &packet->frame, packet->message);
        if (link->client_closed && link->broker_closed) {
            release(world, id);
        }
    } else if (link->client_closed || !is_connection_event(packet->frame.method)) {
        lose_burst(world, (PipeId){id, TO_CLIENT}, packet);
    } else {
        record_frame(world, RECORD_CLIENT_RECEIVED, &packet->frame, packet->message);
        client_receive_connection_event(world, client, &packet->frame);
    }
}

void link_reach_client(World *world, LinkId id) {
    Link *link = link_at(world, id);
    const Packet *packet = pipe_pop(world, (PipeId){id, TO_CLIENT});
    const Frame *frame = &packet->frame;
    Client *client = client_at(world, packet->client);
    if (link->external && !link->client_closed) {
        external_receive(world, id, packet);
    } else if (is_connection_event(frame->method) || link->client_closed ||
               !client_accepts_frame(client, frame)) {
        reach_connection(world, id, client, packet);
    } else {
        record_frame(world, RECORD_CLIENT_RECEIVED, frame, packet->message);
        client_receive(world, client, frame);
    }
    process_catch_up(world, process_at(world, client->process));
}

void network_visit_storage(Network *network, StorageVisitor *visitor) {
    visit_pool(visitor, &network->links);
    ARRAY_EACH (Link, link, &network->links.slots) {
        visit_ring(visitor, &link->pipes[TO_BROKER].behind);
        visit_ring(visitor, &link->pipes[TO_CLIENT].behind);
    }
    visit_array(visitor, &network->channels);
}

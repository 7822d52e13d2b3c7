#include "base/min_max.h"
#include "world/state.h"

static Process *process_of(const World *world, const Client *client) {
    return process_at(world, client->process);
}

static const ClientRole *role_of(const Client *client) {
    return client->kind == CLIENT_CONSUMER ? &CONSUMER_ROLE : &PUBLISHER_ROLE;
}

static Client *add_client(World *world, ClientId id, ClientKind kind, const ClientSpec *spec) {
    Client *client = client_at(world, id);
    *client = (Client){
        .id = id, .kind = kind, .spec = spec, .channel = NO_ID(ChannelId), .group = NO_INDEX};
    set_timer(world, client_timer(client, TIMER_RESUME), spec->start_us);
    return client;
}

/* At equal times, consumers start before publishers, because their timers are set first. */
void clients_create(World *world) {
    const Scenario *scenario = world->scenario;
    array_resize(&world->clients, client_count(scenario));
    array_resize(&world->groups, scenario->consumers.count);
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        const ConsumerInstance *instance = &scenario->instances.items[id.index];
        Client *client = add_client(world, client_of_consumer(scenario, id), CLIENT_CONSUMER,
                                    &instance->spec->client);
        if (instance->spec->instances > FEW_INSTANCES) {
            client->group = (uint32_t)(instance->spec - scenario->consumers.items);
        }
        consumer_create(world, client, instance);
    }
    for (PublisherId id = {0}; id.index < scenario->publishers.count; id.index++) {
        const PublisherSpec *spec = &scenario->publishers.items[id.index];
        Client *client =
            add_client(world, client_of_publisher(scenario, id), CLIENT_PUBLISHER, &spec->client);
        publisher_create(world, client, spec);
    }
    externals_create(world);
    processes_create(world);
}

void client_set_state(World *world, Client *client, ClientState state) {
    if (client->state != state) {
        client->state = state;
        client->since_us = world->now_us;
    }
}

static void set_attached(World *world, Client *client, bool attached) {
    process_of(world, client)->attached += (uint32_t)(attached - client->attached);
    client->attached = attached;
}

static void resume_after(World *world, Client *client, Micros delay_us) {
    set_timer(world, client_timer(client, TIMER_RESUME), time_after(world->now_us, delay_us));
}

/* An attempt takes at least the network's latency. The client does not retry if it can never
 * succeed, so that such a run still comes to an end. */
static void fail_to_connect(World *world, Client *client, DisconnectCause obstacle) {
    record_disconnect(world, RECORD_CONNECT_FAILED, client->id, obstacle);
    if (!client->attached) {
        client_set_state(world, client, CLIENT_DISCONNECTED);
    }
    const bool never_succeeds = active_fault_endless(&world->broker_stop) ||
                                active_fault_endless(&process_of(world, client)->partition);
    const Micros interval_us = MAX(client->spec->reconnect_after_us, world->scenario->latency_us);
    const bool tries_again = client_react(world, client, LOST_CONNECTION) && !never_succeeds;
    resume_after(world, client, tries_again ? interval_us : NEVER);
    if (client->ending) {
        set_timer(world, client_timer(client, TIMER_GIVE_UP), DUE_AT_ONCE);
    }
}

void client_resume(World *world, Client *client) {
    const bool starts = !client_alive(client);
    timers_cancel(&world->timers, client_timer(client, TIMER_RESUME));
    if (client->external) {
        external_start(world, client);
        return;
    }
    if (starts) {
        record_add(world, RECORD_CLIENT_STARTED, client->id, NO_ID(MessageId));
    }
    DisconnectCause obstacle = DISCONNECT_BROKER_DOWN;
    if (!client->channel_open && !process_connect(world, client->process, &obstacle)) {
        fail_to_connect(world, client, obstacle);
        return;
    }
    if (!starts) {
        record_add(world,
                   client->channel_open ? RECORD_CLIENT_RESUBSCRIBED : RECORD_CLIENT_RECONNECTED,
                   client->id, NO_ID(MessageId));
    }
    if (!client->channel_open) {
        client->link = process_of(world, client)->link;
        client->channel = link_open_channel(world, client->link, client->id);
        client->channel_open = true;
        set_attached(world, client, true);
    }
    client->situation = SITUATION_NONE;
    client_set_state(world, client, CLIENT_CONNECTED);
    role_of(client)->begin(world, client);
}

static void react(World *world, Client *client, LossReaction reaction) {
    if (reaction == REACTION_RECOVER) {
        return;
    }
    client->situation = client->situation ? client->situation : SITUATION_LOST_CONNECTION;
    if (reaction != REACTION_NONE) {
        client->ending = reaction;
        if (reaction == REACTION_CRASH_AT_ONCE || client->kind == CLIENT_PUBLISHER) {
            set_timer(world, client_timer(client, TIMER_GIVE_UP), DUE_AT_ONCE);
        }
    }
}

static LossReaction reaction_to(const Client *client, LostThing lost) {
    return client->spec->profile ? client->spec->profile->reactions[lost] : REACTION_RECOVER;
}

bool client_react(World *world, Client *client, LostThing lost) {
    react(world, client, reaction_to(client, lost));
    return reaction_to(client, lost) == REACTION_RECOVER;
}

/* A close that the program asks for is no error. It only ends the loop that waits for messages. */
static LossReaction reaction_to_own_close(const Client *client) {
    const LossReaction usual = reaction_to(client, LOST_CHANNEL);
    return usual == REACTION_CRASH           ? REACTION_EXIT
           : usual == REACTION_CRASH_AT_ONCE ? REACTION_NONE
                                             : usual;
}

void client_give_up(World *world, Client *client) {
    const bool crashes = client->ending >= REACTION_CRASH;
    client->situation = client->ending ? client->situation : SITUATION_SHUTDOWN;
    process_end(world, process_of(world, client), crashes ? CLIENT_CRASHED : CLIENT_STOPPED,
                crashes ? DISCONNECT_CRASH : DISCONNECT_CLOSED);
}

static void lose_channel(World *world, Client *client, ClientState state, LossReaction reaction) {
    const bool was_open = client->channel_open;
    client->channel_open = false;
    if (client->state != CLIENT_DRAINING) {
        client_set_state(world, client, state);
        if (was_open) {
            resume_after(world, client,
                         reaction == REACTION_RECOVER ? client->spec->reconnect_after_us : NEVER);
            react(world, client, reaction);
        }
    }
    if (was_open) {
        role_of(client)->lose_channel(world, client);
    }
}

void client_lose_connection(World *world, Client *client, DisconnectCause loss) {
    record_disconnect(world, RECORD_CLIENT_LOST_BROKER, client->id, loss);
    client->ended_by = loss;
    set_attached(world, client, false);
    lose_channel(world, client, CLIENT_DISCONNECTED, reaction_to(client, LOST_CONNECTION));
}

static Packet *reserve_packet(World *world, const Client *client, Method method) {
    Packet *packet = link_reserve_packet(world, client->link);
    packet->frame.method = method;
    packet->frame.channel = client->channel;
    return packet;
}

void client_publish(World *world, Client *client, Publish publish) {
    Packet *packet = reserve_packet(world, client, METHOD_BASIC_PUBLISH);
    packet->frame.publish = publish;
    link_send_packet(world, client->link, packet, publish.message.id,
                     world->now_us + client->flush_after_us);
    account_publish(world, publish.message.id, client->id);
}

void client_settle(World *world, Client *client, Method method, Settlement settlement,
                   MessageId message) {
    Packet *packet = reserve_packet(world, client, method);
    packet->frame.settlement = settlement;
    link_send_packet(world, client->link, packet, message, world->now_us);
}

void client_send(World *world, Client *client, Frame frame) {
    Packet *packet = link_reserve_packet(world, client->link);
    packet->frame = frame;
    packet->frame.channel = client->channel;
    link_send_packet(world, client->link, packet, NO_ID(MessageId),
                     world->now_us + client->flush_after_us);
}

static void send_close(World *world, Client *client) {
    client_send(world, client, (Frame){.method = METHOD_CHANNEL_CLOSE, .reply = CLEAN_CLOSE});
}

MessageId client_extra_message(World *world, Client *client) {
    const MessageId message =
        scenario_extra_message(world->scenario, client->id.index, client->extra_messages++);
    world->accounts.fates.id_limit = MAX(world->accounts.fates.id_limit, message.index + 1);
    return message;
}

void client_send_step(World *world, Client *client, const WireStep *step) {
    if (step->op == WIRE_CONNECTION_DROP) {
        process_lose_link(world, process_of(world, client), DISCONNECT_RESET);
    } else if (step->op == WIRE_METHOD && step->method == METHOD_CHANNEL_CLOSE) {
        send_close(world, client);
        lose_channel(world, client, CLIENT_CHANNEL_CLOSED, reaction_to_own_close(client));
    } else if (step->op == WIRE_METHOD) {
        Frame frame = wire_step_frame(step, client->channel, world->contents);
        if (frame.method == METHOD_BASIC_PUBLISH) {
            frame.publish.message.id = client_extra_message(world, client);
            frame.publish.message.timestamp_us = world->now_us;
        }
        role_of(client)->send(world, client, &frame);
    }
}

bool client_accepts_frame(const Client *client, const Frame *frame) {
    return client->channel_open && id_equal(frame->channel, client->channel);
}

static void answer(World *world, const Client *client, const Frame *close, Method method) {
    link_send_to_broker(world, process_of(world, client)->link,
                        &(Frame){.method = method, .channel = close->channel});
}

void client_receive_connection_event(World *world, Client *client, const Frame *frame) {
    Process *process = process_of(world, client);
    switch (frame->method) {
    case METHOD_CHANNEL_CLOSE:
        answer(world, client, frame, METHOD_CHANNEL_CLOSE_OK);
        if (client_accepts_frame(client, frame)) {
            client->close = frame->reply;
            lose_channel(world, client, CLIENT_CHANNEL_CLOSED, reaction_to(client, LOST_CHANNEL));
        }
        break;
    case METHOD_CONNECTION_CLOSE:
        client->close = frame->reply;
        answer(world, client, frame, METHOD_CONNECTION_CLOSE_OK);
        process_lose_link(world, process,
                          link_at(world, process->link)->broker_closed ? DISCONNECT_BROKER_DOWN
                                                                       : DISCONNECT_CLOSED);
        break;
    default:
        process->told_blocked = frame->method == METHOD_CONNECTION_BLOCKED;
    }
}

void client_receive(World *world, Client *client, const Frame *frame) {
    if (client->kind == CLIENT_CONSUMER) {
        consumer_receive(world, client, frame);
    } else {
        publisher_receive(world, client, frame);
    }
}

void client_drain(World *world, Client *client) {
    client_set_state(world, client, CLIENT_DRAINING);
    timers_cancel(&world->timers, client_timer(client, TIMER_RESUME));
    if (client->spec->profile && !client->ending) {
        set_timer(world, client_timer(client, TIMER_GIVE_UP),
                  time_after(world->now_us, client->spec->profile->stop_timeout_us));
    }
    role_of(client)->drain(world, client);
}

/* A crashed process that comes back brings all of its clients back. */
static Micros restart_after_us(const World *world, const Client *client, ClientState state) {
    const Micros own_us = client->spec->restart_after_us;
    return own_us == NEVER && state == CLIENT_CRASHED ? process_of(world, client)->restart_after_us
                                                      : own_us;
}

void client_end(World *world, Client *client, ClientState state) {
    client_set_state(world, client, state);
    client_add_to_counter(world, client, METRIC_CONSUMER_CRASHES, state == CLIENT_CRASHED);
    resume_after(world, client, restart_after_us(world, client, state));
    if (client->external) {
        external_end(world, client);
        return;
    }
    client->channel_open = false;
    client->ending = REACTION_RECOVER;
    timers_cancel(&world->timers, client_timer(client, TIMER_GIVE_UP));
    set_attached(world, client, false);
    role_of(client)->end(world, client);
}

void client_stop(World *world, Client *client) {
    record_disconnect(world, RECORD_CLIENT_STOPPED, client->id, DISCONNECT_CLOSED);
    if (client->channel_open) {
        send_close(world, client);
    }
    client_end(world, client, CLIENT_STOPPED);
    process_close_link(world, process_of(world, client));
}

void client_visit_storage(Client *client, StorageVisitor *visitor) {
    if (client->kind == CLIENT_PUBLISHER) {
        visit_array(visitor, &client->publisher.extras);
        visit_ring(visitor, &client->publisher.publishes.list);
        visit_array(visitor, &client->publisher.to_resend);
        visit_ring(visitor, &client->publisher.rows);
    } else {
        visit_array(visitor, &client->consumer.subscriptions);
        visit_ring(visitor, &client->consumer.confirms.publishes.list);
        visit_array(visitor, &client->consumer.subscriptions_by_tag.cells);
        sequence_map_visit_storage(&client->consumer.deliveries.all, visitor,
                                   sizeof(ClientDelivery));
    }
}

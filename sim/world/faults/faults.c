#include "world/faults/faults.h"

#include "world/consumer/effects.h"
#include "world/state.h"

bool active_fault_begin(World *world, ActiveFault *active, const Fault *fault) {
    const bool begins = !active->fault;
    const Micros until_us = time_after(world->now_us, fault->for_us);
    if (begins) {
        active->since_us = world->now_us;
    }
    if (begins || until_us > active->until_us) {
        active->fault = fault;
        active->until_us = until_us;
        set_timer(world, active->timer, until_us);
    }
    return begins;
}

void active_fault_end(World *world, ActiveFault *active, ClientId client) {
    record_fault(world, RECORD_FAULT_ENDED, client, active->fault, false);
    active->fault = NULL;
}

static void stop_broker(World *world, const Fault *fault) {
    if (active_fault_begin(world, &world->broker_stop, fault)) {
        record_add(world, RECORD_BROKER_STOPPED, NO_ID(ClientId), NO_ID(MessageId));
        broker_stop(world->broker, fault->clean, world->now_us);
        process_broker_output(world);
        link_drop_all(world);
    }
}

void fault_end_broker_stop(World *world) {
    record_add(world, RECORD_BROKER_STARTED, NO_ID(ClientId), NO_ID(MessageId));
    active_fault_end(world, &world->broker_stop, NO_ID(ClientId));
    broker_start(world->broker, world->now_us);
    process_broker_output(world);
}

static void raise_alarm(World *world, const Fault *fault) {
    if (active_fault_begin(world, &world->alarm, fault)) {
        broker_force_alarm(world->broker, true, world->now_us);
        process_broker_output(world);
    }
}

void fault_end_alarm(World *world) {
    active_fault_end(world, &world->alarm, NO_ID(ClientId));
    broker_force_alarm(world->broker, false, world->now_us);
    process_broker_output(world);
}

/* Whether that kind of fault can act on the client in its present state. */
static bool can_affect(const World *world, const Client *client, FaultKind kind) {
    if (client->external) {
        return external_can_be_affected(world, client, kind);
    }
    switch (kind) {
    case FAULT_PARTITION:
    case FAULT_RESTART:
        return true;
    case FAULT_START:
        return !client_alive(client);
    case FAULT_DISCONNECT:
        return client->attached;
    case FAULT_SEND:
        return client->channel_open;
    case FAULT_DRAIN:
        return client_alive(client) && client->state != CLIENT_DRAINING;
    case FAULT_HANG:
    case FAULT_KILL_HANDLER:
        return client->kind == CLIENT_CONSUMER && client->consumer.handlers > 0;
    case FAULT_PUBLISH:
        return client->kind == CLIENT_PUBLISHER &&
               (client->channel_open ||
                timers_due_us(&world->timers, client_timer(client, TIMER_RESUME)) != NEVER);
    default:
        return client_alive(client);
    }
}

static void apply_to_client(World *world, const Fault *fault, Client *client) {
    Process *process = process_at(world, client->process);
    if (client->external && external_apply_fault(world, client, fault->kind)) {
        return;
    }
    switch (fault->kind) {
    case FAULT_CRASH:
        process_end(world, process, CLIENT_CRASHED, DISCONNECT_CRASH);
        break;
    case FAULT_DISCONNECT:
        process_lose_link(world, process, DISCONNECT_RESET);
        break;
    case FAULT_PARTITION:
        process_partition(world, process, fault);
        break;
    case FAULT_DRAIN:
        client_drain(world, client);
        break;
    case FAULT_HANG:
        handlers_each(world, client, handler_hang);
        break;
    case FAULT_KILL_HANDLER:
        handlers_each(world, client, handler_kill);
        consumer_dispatch(world, client);
        break;
    case FAULT_SEND:
        client_send_step(world, client, &fault->frame);
        break;
    case FAULT_PUBLISH:
        publisher_publish_extra(world, client, fault);
        break;
    default:
        if (client_alive(client)) {
            process_restart(world, process);
        } else {
            client_resume(world, client);
        }
    }
}

bool fault_apply(World *world, const Fault *fault, ClientTarget target) {
    if (fault->kind == FAULT_RESTART_BROKER || fault->kind == FAULT_MEMORY_ALARM) {
        record_fault(world, RECORD_FAULT, NO_ID(ClientId), fault, false);
        (fault->kind == FAULT_RESTART_BROKER ? stop_broker : raise_alarm)(world, fault);
        return true;
    }
    if (fault->kind == FAULT_OUTAGE) {
        record_fault(world, RECORD_FAULT, NO_ID(ClientId), fault, false);
        effect_begin_outage(world, fault);
        return true;
    }
    const ClientId first = client_of_target(world->scenario, target);
    bool acted = false;
    for (ClientId id = first; id.index < first.index + target.count; id.index++) {
        Client *client = client_at(world, id);
        /* Instances that share a connection are one process, which restarts only once. */
        const bool restarted = fault->kind == FAULT_RESTART && acted && client->spec->connection &&
                               client_alive(client);
        const bool missed = restarted || !can_affect(world, client, fault->kind);
        record_fault(world, RECORD_FAULT, id, fault, missed);
        if (!missed) {
            apply_to_client(world, fault, client);
            acted = true;
        }
    }
    return acted;
}

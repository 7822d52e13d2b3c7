#include <string.h>

#include "base/containers/hash_index.h"
#include "base/min_max.h"
#include "base/random.h"
#include "world/state.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator */
#define CLIENTS_EACH(client, world, process)                                                       \
    for (Client *client = client_at(world, (process)->first); client;                              \
         client = id_valid(client->sibling) ? client_at(world, client->sibling) : NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

static ProcessId find_shared(World *world, const HashIndex *shared, const char *connection) {
    HashProbe probe = {.hash = hash_string(0, connection)};
    while (hash_index_next(shared, &probe)) {
        const ProcessId id = {probe.position};
        if (strcmp(client_at(world, process_at(world, id)->first)->spec->connection, connection) ==
            0) {
            return id;
        }
    }
    return NO_ID(ProcessId);
}

static ProcessId add_process(World *world) {
    const ProcessId id = {world->processes.count};
    const ActiveFault partition = {.timer = timer_for(TIMER_HEAL, id.index)};
    array_push(&world->processes, (Process){.first = NO_ID(ClientId),
                                            .link = NO_ID(LinkId),
                                            .restart_after_us = NEVER,
                                            .partition = partition});
    return id;
}

/* The loop goes backward so that each process lists its clients in order. A shared connection takes
 * the heartbeat of its first consumer, or else that of its first publisher. */
void processes_create(World *world) {
    HashIndex shared = {0};
    for (uint32_t i = world->clients.count; i > 0; i--) {
        Client *client = &world->clients.items[i - 1];
        const char *connection = client->external ? NULL : client->spec->connection;
        client->process = connection ? find_shared(world, &shared, connection) : NO_ID(ProcessId);
        if (!id_valid(client->process)) {
            client->process = add_process(world);
            if (connection) {
                hash_index_add(&shared, hash_string(0, connection), client->process.index);
            }
        }
        Process *process = process_at(world, client->process);
        if (client->kind == CLIENT_CONSUMER || !process->has_consumer) {
            process->heartbeat_us = client->spec->heartbeat_us;
        }
        process->restart_after_us = MIN(process->restart_after_us, client->spec->restart_after_us);
        process->has_consumer |= client->kind == CLIENT_CONSUMER;
        client->sibling = process->first;
        process->first = client->id;
    }
    hash_index_free(&shared);
}

bool process_connect(World *world, ProcessId id, DisconnectCause *obstacle) {
    Process *process = process_at(world, id);
    const bool connected = id_valid(process->link);
    if (world->broker_stop.fault) {
        *obstacle = DISCONNECT_BROKER_DOWN;
    } else if (process->partition.fault) {
        *obstacle = DISCONNECT_PARTITION;
    } else if (connected && link_at(world, process->link)->broker_closed) {
        *obstacle = link_at(world, process->link)->loss;
    } else if (!connected && process->blocking > 0) {
        *obstacle = DISCONNECT_BUSY;
    } else {
        if (!connected) {
            process->link = link_open(world, id);
            process->disconnect_counted = false;
        }
        return true;
    }
    return false;
}

void process_count_disconnect(World *world, Process *process) {
    if (process->disconnect_counted) {
        return;
    }
    process->disconnect_counted = true;
    CLIENTS_EACH (client, world, process) {
        client_add_to_counter(world, client, METRIC_CONSUMER_CONNECTIONS_LOST, client->attached);
    }
}

static LinkId detach_link(Process *process) {
    const LinkId link = process->link;
    process->link = NO_ID(LinkId);
    process->told_blocked = false;
    return link;
}

void process_lose_link(World *world, Process *process, DisconnectCause loss) {
    process_count_disconnect(world, process);
    const LinkId link = detach_link(process);
    CLIENTS_EACH (client, world, process) {
        if (client->attached) {
            client_lose_connection(world, client, loss);
        }
    }
    if (loss == DISCONNECT_RESET) {
        link_reset(world, link);
    } else {
        link_hang_up(world, link, loss);
    }
    process_catch_up(world, process);
}

void process_close_link(World *world, Process *process) {
    if (!id_valid(process->link) || process->attached > 0) {
        return;
    }
    const LinkId link = detach_link(process);
    const Frame close = {.method = METHOD_CONNECTION_CLOSE,
                         .channel = link_at(world, link)->channel,
                         .reply = CLEAN_CLOSE};
    link_send_to_broker(world, link, &close);
    link_close_cleanly(world, link);
}

void process_end(World *world, Process *process, ClientState state, DisconnectCause loss) {
    CLIENTS_EACH (client, world, process) {
        if (client_alive(client)) {
            record_disconnect(
                world, state == CLIENT_CRASHED ? RECORD_CLIENT_CRASHED : RECORD_CLIENT_STOPPED,
                client->id, loss);
        }
    }
    /* The socket closes first. Otherwise the end of a blocking handler would send unsent frames. */
    if (id_valid(process->link)) {
        link_hang_up(world, detach_link(process), loss);
    }
    CLIENTS_EACH (client, world, process) {
        if (client_alive(client)) {
            client->ended_by = loss;
            client_end(world, client, state);
        }
    }
}

void process_restart(World *world, Process *process) {
    ARRAY(ClientId) running = {0};
    CLIENTS_EACH (client, world, process) {
        if (client_alive(client)) {
            array_push(&running, client->id);
        }
    }
    process_end(world, process, CLIENT_STOPPED, DISCONNECT_CLOSED);
    ARRAY_EACH (const ClientId, client, &running) {
        client_resume(world, client_at(world, *client));
    }
    array_free(&running);
}

static void refresh_links(World *world, const Process *process) {
    ARRAY_EACH (const LinkId, link, &process->links) {
        link_refresh(world, *link);
    }
}

void process_partition(World *world, Process *process, const Fault *fault) {
    if (active_fault_begin(world, &process->partition, fault)) {
        refresh_links(world, process);
        process_catch_up(world, process);
    }
}

void process_heal(World *world, Process *process) {
    active_fault_end(world, &process->partition, process->first);
    process->healed_us = world->now_us;
    refresh_links(world, process);
}

void process_block(World *world, Process *process) {
    if (process->blocking++ == 0) {
        refresh_links(world, process);
    }
}

void process_unblock(World *world, Process *process) {
    if (--process->blocking == 0) {
        refresh_links(world, process);
    }
}

bool process_has_unread(const World *world, const Process *process) {
    return id_valid(process->link) &&
           timers_due_us(&world->timers, pipe_timer((PipeId){process->link, TO_CLIENT})) <=
               world->now_us;
}

COLD static void dispatch_all(World *world, Process *process) {
    process->postponed = false;
    CLIENTS_EACH (client, world, process) {
        if (client->kind == CLIENT_CONSUMER) {
            consumer_dispatch(world, client);
        }
    }
}

void process_catch_up(World *world, Process *process) {
    if (process->postponed && !process_has_unread(world, process)) {
        dispatch_all(world, process);
    }
}

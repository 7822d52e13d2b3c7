/* An operating-system process: one client, or all that share a connection. They lose that
 * connection together, are partitioned together, and die together. */
#pragma once

#include "world/faults/faults.h"
#include "world/network/link.h"

typedef struct {
    ClientId first;          /* the others follow through Client.sibling */
    LinkId link;             /* none unless it believes that it is connected */
    ARRAY(LinkId) links;     /* `link` and any earlier ones that have not ended; oldest first */
    bool disconnect_counted; /* for `link` */
    bool told_blocked;
    bool has_consumer;
    bool postponed;    /* a handler must wait until the process has read what has arrived */
    uint32_t attached; /* clients that use `link` */
    Micros heartbeat_us;
    Micros restart_after_us; /* the shortest that any of its clients gives */
    ActiveFault partition;
    Micros healed_us;
    uint32_t blocking; /* handlers whose work keeps it from reading and sending */
} Process;

/* Gives every client its process. */
void processes_create(World *world);

/* Connects the process if it must. Returns false, with the reason, if it cannot open a channel. */
bool process_connect(World *world, ProcessId id, DisconnectCause *obstacle);

/* Adds to `connections_lost`, once, when the first of the two ends drops the connection. */
void process_count_disconnect(World *world, Process *process);

/* The process goes on running, and learns that its connection is gone. */
COLD void process_lose_link(World *world, Process *process, DisconnectCause loss);

/* Closes the connection cleanly, unless a client still uses it. */
void process_close_link(World *world, Process *process);

/* Ends all its clients at once. `state` is CLIENT_CRASHED or CLIENT_STOPPED. */
COLD void process_end(World *world, Process *process, ClientState state, DisconnectCause loss);

/* Stops its running clients at once, and starts them again. */
void process_restart(World *world, Process *process);

void process_partition(World *world, Process *process, const Fault *fault);
void process_heal(World *world, Process *process);

/* A `work` step that blocks I/O begins, or ends. */
COLD void process_block(World *world, Process *process);
COLD void process_unblock(World *world, Process *process);

/* Whether a frame has arrived that the process has yet to read. */
COLD bool process_has_unread(const World *world, const Process *process);

/* Starts the handlers that were postponed, if nothing is unread any more. */
void process_catch_up(World *world, Process *process);

/* A scenario does not say what a real program declares, reads and publishes to. This finds that out
 * from the run, so that the stage can draw it. */
#pragma once

#include "base/containers/hash_index.h"
#include "world/view.h"

typedef enum {
    ROUTE_CONNECT,
    ROUTE_READ,    /* from `queue` */
    ROUTE_PUBLISH, /* to `exchange`, or to `queue` if that is the default exchange */
} ProgramRouteKind;

/* The first input with which one connection did this. */
typedef struct {
    ProgramRouteKind kind;
    EventNumber after_event;
    ClientId client;
    uint32_t socket;
    const char *exchange;
    const char *queue;
} ProgramRoute;

/* Zeroed, it is empty. It serves one run, owns its arrays, and borrows the names. */
typedef struct {
    ARRAY(ProgramRoute) routes;
    HashIndex routes_by_hash;
    uint32_t inputs_read;
    uint32_t past_routes; /* those up to the moment of the latest update */

    /* As the broker has them at that moment. */
    ARRAY(MethodArguments) exchanges;
    ARRAY(MethodArguments) bindings;
    uint64_t stamp;
} ProgramTopology;

/* Brings it to the world's moment. Returns whether anything has changed. A run with no real program
 * leaves it empty. */
bool program_topology_update(ProgramTopology *topology, const World *world);
void program_topology_free(ProgramTopology *topology);

/* Returns the position of the client's first route that still counts, or NO_INDEX if the client
 * has never connected. */
uint32_t program_topology_first_route(const ProgramTopology *topology, const Scenario *scenario,
                                      ClientId client);

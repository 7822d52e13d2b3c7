#include "scene/layout/program_topology.h"

#include <string.h>

#include "base/random.h"
#include "scenario/recording/input_log.h"

static bool route_of(const Input *input, ProgramRoute *route) {
    *route =
        (ProgramRoute){ROUTE_CONNECT, input->after_event, {input->client}, input->socket, "", ""};
    const Method method = input->frame.method;
    if (input->kind != INPUT_FRAME) {
        return input->kind == INPUT_CONNECT;
    }
    if (method == METHOD_BASIC_PUBLISH) {
        route->kind = ROUTE_PUBLISH;
        route->exchange = input->content->exchange;
        route->queue = *route->exchange ? "" : input->content->routing_key;
    } else if ((method == METHOD_BASIC_CONSUME || method == METHOD_BASIC_GET) &&
               input->frame.request->queue) {
        route->kind = ROUTE_READ;
        route->queue = input->frame.request->queue;
    }
    return route->kind != ROUTE_CONNECT;
}

static void add_route(ProgramTopology *topology, ProgramRoute route) {
    const uint64_t sender = hash_mix(hash_mix(route.kind, route.client.index), route.socket);
    HashProbe probe = {.hash = hash_string(hash_string(sender, route.exchange), route.queue)};
    while (hash_index_next(&topology->routes_by_hash, &probe)) {
        const ProgramRoute *old = &topology->routes.items[probe.position];
        if (old->kind == route.kind && id_equal(old->client, route.client) &&
            old->socket == route.socket && strcmp(old->exchange, route.exchange) == 0 &&
            strcmp(old->queue, route.queue) == 0) {
            return;
        }
    }
    hash_index_add(&topology->routes_by_hash, probe.hash, topology->routes.count);
    array_push(&topology->routes, route);
}

static void read_routes(ProgramTopology *topology, const InputLog *log, EventNumber moment) {
    for (const Input *input = NULL;
         (input = input_log_at(log, topology->inputs_read)) && input->after_event < moment;
         topology->inputs_read++) {
        ProgramRoute route;
        if (route_of(input, &route)) {
            add_route(topology, route);
        }
    }
    topology->past_routes = topology->routes.count;
    while (topology->past_routes > 0 &&
           topology->routes.items[topology->past_routes - 1].after_event >= moment) {
        topology->past_routes--;
    }
}

/* Every broker has the amq.* exchanges, so they are left out. The stage adds those in use. */
static void read_exchanges(ProgramTopology *topology, const Router *router) {
    topology->exchanges.count = 0;
    ARRAY_EACH (const Exchange, exchange, &router->exchanges) {
        if (exchange->exists && *exchange->name && !starts_with(exchange->name, "amq.")) {
            array_push(&topology->exchanges,
                       (MethodArguments){.exchange = exchange->name,
                                         .type = exchange_type_name(exchange->type),
                                         .arguments = exchange->arguments});
        }
    }
}

static void read_bindings(ProgramTopology *topology, const Broker *broker) {
    const Router *router = broker_router(broker);
    topology->bindings.count = 0;
    ARRAY_EACH (const Binding, binding, &router->bindings) {
        if (binding->destination == NO_INDEX) {
            continue;
        }
        MethodArguments shown = {.exchange = router->exchanges.items[binding->source].name,
                                 .routing_key = binding->key,
                                 .arguments = binding->arguments};
        if (binding->to_exchange) {
            shown.destination = router->exchanges.items[binding->destination].name;
        } else {
            shown.queue = broker_queue_info(broker, (QueueId){binding->destination}).name;
        }
        array_push(&topology->bindings, shown);
    }
}

static uint64_t stamp_of(const Router *router, uint32_t past_routes) {
    uint64_t stamp = hash_mix(past_routes, router->bindings.count);
    ARRAY_EACH (const Exchange, exchange, &router->exchanges) {
        stamp = hash_mix(hash_mix(hash_mix(stamp, exchange->exists), exchange->type),
                         exchange->bindings);
    }
    return stamp;
}

bool program_topology_update(ProgramTopology *topology, const World *world) {
    const InputLog *log = world_scenario(world)->inputs;
    if (!log) {
        return false;
    }
    const Router *router = broker_router(world_broker(world));
    read_routes(topology, log, world_events(world));
    const uint64_t stamp = stamp_of(router, topology->past_routes);
    if (stamp == topology->stamp) {
        return false;
    }
    topology->stamp = stamp;
    read_exchanges(topology, router);
    read_bindings(topology, world_broker(world));
    return true;
}

void program_topology_free(ProgramTopology *topology) {
    array_free(&topology->routes);
    hash_index_free(&topology->routes_by_hash);
    array_free(&topology->exchanges);
    array_free(&topology->bindings);
    *topology = (ProgramTopology){0};
}

/* Each new connection of a guest may be another program, and the earlier one has gone. Only the
 * last guest can have several connections at once. */
uint32_t program_topology_first_route(const ProgramTopology *topology, const Scenario *scenario,
                                      ClientId client) {
    const InputLog *log = scenario->inputs;
    const uint32_t last = client_of_target(scenario, log->clients).index + log->clients.count - 1;
    const bool starts_again = log->unannounced && client.index != last;
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < topology->past_routes; i++) {
        const ProgramRoute *route = &topology->routes.items[i];
        if (route->kind == ROUTE_CONNECT && id_equal(route->client, client) &&
            (starts_again || first == NO_INDEX)) {
            first = i;
        }
    }
    return first;
}

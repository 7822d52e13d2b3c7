#include "scene/layout/topology_graph.h"

#include <string.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/min_max.h"
#include "base/random.h"
#include "scene/activity/handler_progress.h"

enum {
    /* Instances of one consumer beyond this many are a group, and then fewer stand apart. */
    MAX_INSTANCES = 4,
    INSTANCES_BESIDE_CROWD = 2,
};

typedef struct {
    Layout *layout;
    const Scenario *scenario;
    const World *world;
    const Broker *broker;
    HashIndex exchanges; /* their nodes, by name */
    HashIndex wires;     /* by both ends */
} Graph;

static NodeId find_exchange(const Graph *graph, const char *name) {
    for (HashProbe probe = {.hash = hash_string(0, name)};
         hash_index_next(&graph->exchanges, &probe);) {
        if (strcmp(graph->layout->nodes.items[probe.position].name, name) == 0) {
            return (NodeId){probe.position};
        }
    }
    return NO_ID(NodeId);
}

/* The default exchange is not drawn: a publisher's wire goes straight to its queue. */
static void add_exchange(Graph *graph, const char *name, const char *type) {
    if (*name && !id_valid(find_exchange(graph, name))) {
        hash_index_add(&graph->exchanges, hash_string(0, name), graph->layout->nodes.count);
        array_push(&graph->layout->nodes,
                   (LayoutNode){.kind = NODE_EXCHANGE, .name = name, .type = type});
    }
}

static void add_built_in_exchange(Graph *graph, const char *name) {
    if (starts_with(name, "amq.")) {
        add_exchange(graph, name, "built in");
    }
}

static void add_exchanges(Graph *graph) {
    const Scenario *scenario = graph->scenario;
    ARRAY_EACH (const MethodArguments, exchange, &graph->layout->exchanges) {
        add_exchange(graph, exchange->exchange, exchange->type);
    }
    ARRAY_EACH (const MethodArguments, binding, &graph->layout->bindings) {
        add_built_in_exchange(graph, binding->exchange);
    }
    ARRAY_EACH (const PublisherSpec, publisher, &scenario->publishers) {
        add_built_in_exchange(graph, publisher->exchange);
    }
    for (uint32_t i = 0; i < graph->layout->programs.past_routes; i++) {
        add_built_in_exchange(graph, graph->layout->programs.routes.items[i].exchange);
    }
}

static void add_consumers(Graph *graph) {
    const Scenario *scenario = graph->scenario;
    for (uint32_t first = 0; first < scenario->instances.count;) {
        const ConsumerSpec *spec = scenario->instances.items[first].spec;
        const uint32_t apart =
            spec->instances > MAX_INSTANCES ? INSTANCES_BESIDE_CROWD : spec->instances;
        /* The steps of a consumer are not the code of a real program that takes its place. */
        const bool is_real =
            client_is_real(scenario, client_of_consumer(scenario, (ConsumerId){first}));
        const HandlerSize handler =
            graph->layout->options.handlers && !is_real ? handler_size(spec) : (HandlerSize){0};
        graph->layout->longest_handler_line =
            MAX(graph->layout->longest_handler_line, handler.columns);
        for (uint32_t i = 0; i < spec->instances && i <= apart; i++) {
            const ConsumerId consumer = {first + i};
            const bool group = i == apart;
            if (!client_has_appeared(graph->world, client_of_consumer(scenario, consumer))) {
                continue;
            }
            array_push(&graph->layout->nodes,
                       (LayoutNode){
                           .kind = group ? NODE_CONSUMER_GROUP : NODE_CONSUMER,
                           .name = group ? spec->client.name
                                         : scenario->instances.items[consumer.index].name,
                           .client = client_of_consumer(scenario, consumer),
                           .consumer = consumer,
                           .members = group ? spec->instances - apart : 1,
                           .handler_lines = handler.lines,
                       });
        }
        first += spec->instances;
    }
}

static void add_nodes(Graph *graph) {
    Layout *layout = graph->layout;
    for (PublisherId id = {0}; id.index < graph->scenario->publishers.count; id.index++) {
        const ClientId client = client_of_publisher(graph->scenario, id);
        array_push(&layout->nodes, (LayoutNode){.kind = NODE_PUBLISHER,
                                                .name = client_name(graph->scenario, client),
                                                .client = client});
    }
    add_exchanges(graph);
    layout->first_queue = (NodeId){layout->nodes.count};
    for (QueueId id = {0}; id.index < broker_queue_count(graph->broker); id.index++) {
        const char *name = broker_queue_info(graph->broker, id).name;
        array_push(&layout->nodes, (LayoutNode){.kind = NODE_QUEUE, .name = name, .queue = id});
    }
    add_consumers(graph);
}

static NodeId find_queue(const Graph *graph, const char *name) {
    const QueueId queue = name ? broker_find_queue(graph->broker, name) : NO_ID(QueueId);
    return id_valid(queue) ? (NodeId){graph->layout->first_queue.index + queue.index}
                           : NO_ID(NodeId);
}

static NodeId find_destination(const Graph *graph, const char *exchange, const char *routing_key) {
    return *exchange ? find_exchange(graph, exchange) : find_queue(graph, routing_key);
}

/* Returns the wire, new or old; NULL if it would lead nowhere. */
static LayoutWire *add_wire(Graph *graph, WireKind kind, NodeId from, NodeId to) {
    if (!id_valid(from) || !id_valid(to) || id_equal(from, to)) {
        return NULL;
    }
    HashProbe probe = {.hash = hash_mix(hash_mix(kind, from.index), to.index)};
    while (hash_index_next(&graph->wires, &probe)) {
        LayoutWire *wire = &graph->layout->wires.items[probe.position];
        if (wire->kind == kind && id_equal(wire->from, from) && id_equal(wire->to, to)) {
            return wire;
        }
    }
    hash_index_add(&graph->wires, probe.hash, graph->layout->wires.count);
    array_push(&graph->layout->wires, (LayoutWire){.kind = kind, .from = from, .to = to});
    return array_last(&graph->layout->wires);
}

static void wire_binding(Graph *graph, const MethodArguments *binding) {
    Layout *layout = graph->layout;
    const NodeId source = find_exchange(graph, binding->exchange);
    LayoutWire *wire = add_wire(graph, WIRE_BINDING, source,
                                binding->destination ? find_exchange(graph, binding->destination)
                                                     : find_queue(graph, binding->queue));
    const char *type = wire ? layout->nodes.items[source.index].type : "";
    if ((strcmp(type, "direct") == 0 || strcmp(type, "topic") == 0) && wire->keys++ == 0) {
        wire->key = *binding->routing_key ? binding->routing_key : "\"\"";
        layout->longest_key = MAX(layout->longest_key, strlen(wire->key));
    } else if (wire && wire->keys > 1) {
        layout->longest_key = MAX(layout->longest_key, strlen("100 keys"));
    }
}

static void wire_alternate(Graph *graph, const MethodArguments *exchange) {
    const char *name = table_string(exchange->arguments, "alternate-exchange");
    LayoutWire *wire = name
                           ? add_wire(graph, WIRE_BINDING, find_exchange(graph, exchange->exchange),
                                      find_exchange(graph, name))
                           : NULL;
    if (wire) {
        wire->alternate = true;
    }
}

static void wire_queue(Graph *graph, NodeId consumer, const char *name) {
    const NodeId queue = find_queue(graph, name);
    add_wire(graph, WIRE_DELIVER, queue, consumer);
    add_wire(graph, WIRE_SETTLE, consumer, queue);
    if (id_valid(queue)) {
        graph->layout->nodes.items[queue.index].consumed = true;
    }
}

/* A real program gets a wire for each thing that it has done so far. */
static void wire_program(Graph *graph, NodeId node) {
    const ProgramTopology *programs = &graph->layout->programs;
    const ClientId client = graph->layout->nodes.items[node.index].client;
    const bool is_publisher = graph->layout->nodes.items[node.index].kind == NODE_PUBLISHER;
    for (uint32_t i = program_topology_first_route(programs, graph->scenario, client);
         i < programs->past_routes; i++) {
        const ProgramRoute *route = &programs->routes.items[i];
        if (id_equal(route->client, client) && route->kind == ROUTE_PUBLISH) {
            add_wire(graph, is_publisher ? WIRE_PUBLISH : WIRE_FORWARD, node,
                     find_destination(graph, route->exchange, route->queue));
        } else if (id_equal(route->client, client) && route->kind == ROUTE_READ && !is_publisher) {
            wire_queue(graph, node, route->queue);
        }
    }
}

static void wire_publisher(Graph *graph, NodeId node) {
    const PublisherSpec *spec = &graph->scenario->publishers.items[node.index];
    const uint32_t before = graph->layout->wires.count;
    const bool replies = spec->confirms || spec->properties.mandatory == OPTIONAL_TRUE;
    graph->layout->nodes.items[node.index].confirms = replies;
    graph->layout->confirms |= replies;
    add_wire(graph, WIRE_PUBLISH, node,
             find_destination(graph, spec->exchange, spec->properties.routing_key));
    ARRAY_EACH (const MessageOverride, message, &spec->messages) {
        add_wire(graph, WIRE_PUBLISH, node,
                 find_destination(graph, spec->exchange, message->properties.routing_key));
    }
    if (client_is_real(graph->scenario, graph->layout->nodes.items[node.index].client)) {
        wire_program(graph, node);
    }
    /* One that reaches nothing still has a connection: its wire ends at the broker's edge. */
    if (graph->layout->wires.count == before) {
        array_push(&graph->layout->wires,
                   (LayoutWire){.kind = WIRE_PUBLISH, .from = node, .to = NO_ID(NodeId)});
    }
}

static void wire_dead_letters(Graph *graph, NodeId node) {
    const LayoutNode *queue = &graph->layout->nodes.items[node.index];
    QueueSetting settings[MAX_QUEUE_SETTINGS];
    const uint32_t count =
        broker_queue_settings(graph->broker, queue->queue, settings, COUNT_OF(settings));
    const char *exchange = NULL;
    const char *routing_key = NULL;
    for (const QueueSetting *setting = settings; setting < settings + count; setting++) {
        if (strcmp(setting->key, "dead-letter-exchange") == 0) {
            exchange = setting->value.string;
        } else if (strcmp(setting->key, "dead-letter-routing-key") == 0) {
            routing_key = setting->value.string;
        }
    }
    const NodeId target = exchange ? find_destination(graph, exchange, routing_key) : NO_ID(NodeId);
    if (exchange && !id_valid(target) && !starts_with(exchange, "amq.") &&
        (*exchange || routing_key)) {
        array_push(&graph->layout->wires,
                   (LayoutWire){.kind = WIRE_DEAD_LETTER, .from = node, .to = target});
    }
    graph->layout->dead_letters |= exchange != NULL;
    add_wire(graph, WIRE_DEAD_LETTER, node, target);
}

/* A `publish` step with no routing key keeps that of the delivery, which names its own queue. */
static void wire_forwards(Graph *graph, NodeId node, Steps steps, const char *own_queue) {
    ARRAY_EACH (const Step, step, &steps) {
        INNER_LISTS_EACH (inner, step) {
            wire_forwards(graph, node, *inner, own_queue);
        }
        if (step->kind == STEP_PUBLISH) {
            const char *key = step->publish.properties.routing_key;
            add_wire(graph, WIRE_FORWARD, node,
                     find_destination(graph, step->publish.exchange, key ? key : own_queue));
        }
    }
}

static void wire_consumer(Graph *graph, NodeId node) {
    const ConsumerId consumer = graph->layout->nodes.items[node.index].consumer;
    const ConsumerSpec *spec = graph->scenario->instances.items[consumer.index].spec;
    const bool is_real =
        client_is_real(graph->scenario, graph->layout->nodes.items[node.index].client);
    ARRAY_EACH (const char *const, name, &spec->queues) {
        wire_queue(graph, node, *name);
        if (!is_real) {
            wire_forwards(graph, node, spec->handler, *name);
            wire_forwards(graph, node, spec->on_error, *name);
        }
    }
    if (is_real) {
        wire_program(graph, node);
    }
}

/* It takes one step along each kind of wire, so that a cycle does not make everything active. */
static void mark_active(Layout *layout) {
    static const WireKind KINDS[] = {WIRE_FORWARD, WIRE_DEAD_LETTER, WIRE_BINDING};
    LayoutNode *nodes = layout->nodes.items;
    ARRAY_EACH (LayoutNode, node, &layout->nodes) {
        node->active = node->consumed || node->kind >= NODE_CONSUMER;
    }
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
            const LayoutNode *from = &nodes[wire->from.index];
            if (wire->kind == KINDS[i] && id_valid(wire->to) &&
                (wire->kind == WIRE_DEAD_LETTER ? from->consumed : from->active)) {
                nodes[wire->to.index].active = true;
            }
        }
    }
}

static void choose_topology(Layout *layout, const World *world) {
    const Scenario *scenario = world_scenario(world);
    const ProgramTopology *programs = &layout->programs;
    program_topology_update(&layout->programs, world);
    layout->exchanges.items =
        scenario->inputs ? programs->exchanges.items : scenario->exchanges.items;
    layout->exchanges.count =
        scenario->inputs ? programs->exchanges.count : scenario->exchanges.count;
    layout->bindings.items = scenario->inputs ? programs->bindings.items : scenario->bindings.items;
    layout->bindings.count = scenario->inputs ? programs->bindings.count : scenario->bindings.count;
}

void graph_collect(Layout *layout, const World *world) {
    Graph graph = {layout, world_scenario(world), world, world_broker(world), {{0}, 0}, {{0}, 0}};
    layout->nodes.count = 0;
    layout->wires.count = 0;
    memset(layout->longest_name, 0, sizeof layout->longest_name);
    layout->longest_key = layout->longest_handler_line = 0;
    layout->confirms = layout->dead_letters = layout->wide_consumers = false;
    choose_topology(layout, world);
    add_nodes(&graph);
    ARRAY_EACH (const MethodArguments, binding, &layout->bindings) {
        wire_binding(&graph, binding);
    }
    ARRAY_EACH (const MethodArguments, exchange, &layout->exchanges) {
        wire_alternate(&graph, exchange);
    }
    for (NodeId node = {0}; node.index < layout->nodes.count; node.index++) {
        const NodeKind kind = layout->nodes.items[node.index].kind;
        const size_t letters = strlen(layout->nodes.items[node.index].name);
        layout->longest_name[kind] = MAX(layout->longest_name[kind], letters);
        if (kind == NODE_PUBLISHER) {
            wire_publisher(&graph, node);
        } else if (kind == NODE_QUEUE) {
            wire_dead_letters(&graph, node);
        } else if (kind != NODE_EXCHANGE) {
            wire_consumer(&graph, node);
        }
    }
    mark_active(layout);
    hash_index_free(&graph.exchanges);
    hash_index_free(&graph.wires);
}

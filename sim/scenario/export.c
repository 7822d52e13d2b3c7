#include "scenario/definitions.h"
#include "scenario/draft.h"

typedef struct {
    Arena *arena;
    const char *vhost;
} Exporter;

static JsonArray begin_entry(const Exporter *exporter, const char *key, const char *name) {
    JsonArray members = {0};
    json_add(&members, key, json_string(name));
    json_add(&members, "vhost", json_string(exporter->vhost));
    return members;
}

/* In a binding's arguments, by contrast, "comment" is a header to match. */
static Json settings_json(const Exporter *exporter, Table table) {
    return table_json(exporter->arena, table_with(exporter->arena, table, "comment", NULL));
}

static Json exchange_json(const Exporter *exporter, const Request *exchange) {
    JsonArray members = begin_entry(exporter, "name", exchange->exchange);
    json_add(&members, "type", json_string(exchange->type));
    json_add(&members, "durable", json_bool(exchange->durable));
    json_add(&members, "auto_delete", json_bool(exchange->auto_delete));
    json_add(&members, "internal", json_bool(exchange->internal));
    json_add(&members, "arguments", settings_json(exporter, exchange->arguments));
    return json_end_object(exporter->arena, &members);
}

/* The type is always spelled out, since the vhost that imports it may have another default. */
static Json queue_json(const Exporter *exporter, const Request *queue) {
    const Value type = value_string(queue_type_name(declared_queue_type(queue)));
    const Table arguments = table_with(exporter->arena, queue->arguments, "x-queue-type", &type);
    JsonArray members = begin_entry(exporter, "name", queue->queue);
    json_add(&members, "durable", json_bool(queue->durable));
    json_add(&members, "auto_delete", json_bool(queue->auto_delete));
    json_add(&members, "arguments", settings_json(exporter, arguments));
    return json_end_object(exporter->arena, &members);
}

static Json binding_json(const Exporter *exporter, const Request *binding) {
    const bool to_queue = binding->destination == NULL;
    JsonArray members = begin_entry(exporter, "source", binding->exchange);
    json_add(&members, "destination",
             json_string(to_queue ? binding->queue : binding->destination));
    json_add(&members, "destination_type", json_string(to_queue ? "queue" : "exchange"));
    json_add(&members, "routing_key", json_string(binding->routing_key));
    json_add(&members, "arguments", table_json(exporter->arena, binding->arguments));
    return json_end_object(exporter->arena, &members);
}

static Json policy_json(const Exporter *exporter, const Policy *policy) {
    const char *apply_to = json_get_text(policy->origin, "apply-to");
    JsonArray members = begin_entry(exporter, "name", policy->name);
    json_add(&members, "pattern", json_string(policy->pattern));
    json_add(&members, "apply-to", json_string(apply_to ? apply_to : "all"));
    json_add(&members, "definition", settings_json(exporter, policy->definition));
    json_add(&members, "priority", json_number((double)policy->priority));
    return json_end_object(exporter->arena, &members);
}

static Json requests_json(const Exporter *exporter, const Request *requests, uint32_t count,
                          Json (*entry_json)(const Exporter *, const Request *)) {
    JsonArray entries = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!requests[i].passive) {
            array_push(&entries, entry_json(exporter, &requests[i]));
        }
    }
    return json_end_list(exporter->arena, &entries);
}

static Json policies_json(const Reader *reader, const Exporter *exporter, Policies policies) {
    JsonArray entries = {0};
    ARRAY_EACH (const Policy, policy, &policies) {
        if (settings_json(exporter, policy->definition).children.count > 0) {
            array_push(&entries, policy_json(exporter, policy));
        } else {
            problem_warning(reader->problems, policy->origin,
                            "policy \"%s\" is left out: RabbitMQ refuses one that sets nothing",
                            policy->name);
        }
    }
    return json_end_list(exporter->arena, &entries);
}

const Json *definitions_export(const Reader *reader, const Json *scenario, const char *vhost) {
    Draft draft;
    if (!draft_read(reader, scenario, &draft)) {
        return NULL;
    }
    Arena *arena = reader->arena;
    const Exporter exporter = {arena, vhost};
    const Scenario *read = &draft.scenario;
    const Json name = json_keyed("name", json_string(vhost));
    const Json own_vhost = json_object(arena, &name, 1);
    JsonArray members = {0};
    json_add(&members, "vhosts", json_list(arena, &own_vhost, 1));
    json_add(&members, "exchanges",
             requests_json(&exporter, read->exchanges.items, read->exchanges.count, exchange_json));
    json_add(&members, "queues",
             requests_json(&exporter, read->queues.items, read->queues.count, queue_json));
    json_add(&members, "bindings",
             requests_json(&exporter, read->bindings.items, read->bindings.count, binding_json));
    json_add(&members, "policies", policies_json(reader, &exporter, draft.policies));
    return json_keep(arena, json_end_object(arena, &members));
}

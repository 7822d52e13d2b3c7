/* Exports a scenario's topology as RabbitMQ definitions. */
#include "scenario/definitions/definitions.h"
#include "scenario/reader/draft.h"

enum {
    LONGEST_PATTERN_BYTES = 2000 /* a compiled regular expression has a size limit */
};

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

/* Leaves out "comment". Do not use this for a binding, where "comment" is a header to match. */
static Json settings_json(const Exporter *exporter, Table table) {
    return table_json(exporter->arena, table_with(exporter->arena, table, "comment", NULL));
}

static Json exchange_json(const Exporter *exporter, const MethodArguments *exchange) {
    JsonArray members = begin_entry(exporter, "name", exchange->exchange);
    json_add(&members, "type", json_string(exchange->type));
    json_add(&members, "durable", json_bool(exchange->durable));
    json_add(&members, "auto_delete", json_bool(exchange->auto_delete));
    json_add(&members, "internal", json_bool(exchange->internal));
    json_add(&members, "arguments", settings_json(exporter, exchange->arguments));
    return json_end_object(exporter->arena, &members);
}

/* Always writes the type, because the vhost that imports the queue may have another default. */
static Json queue_json(const Exporter *exporter, const MethodArguments *queue) {
    const Value type = value_string(queue_type_name(declared_queue_type(queue)));
    const Table arguments = table_with(exporter->arena, queue->arguments, "x-queue-type", &type);
    JsonArray members = begin_entry(exporter, "name", queue->queue);
    json_add(&members, "durable", json_bool(queue->durable));
    json_add(&members, "auto_delete", json_bool(queue->auto_delete));
    json_add(&members, "arguments", settings_json(exporter, arguments));
    return json_end_object(exporter->arena, &members);
}

static Json binding_json(const Exporter *exporter, const MethodArguments *binding) {
    const bool to_queue = binding->destination == NULL;
    JsonArray members = begin_entry(exporter, "source", binding->exchange);
    json_add(&members, "destination",
             json_string(to_queue ? binding->queue : binding->destination));
    json_add(&members, "destination_type", json_string(to_queue ? "queue" : "exchange"));
    json_add(&members, "routing_key", json_string(binding->routing_key));
    json_add(&members, "arguments", table_json(exporter->arena, binding->arguments));
    return json_end_object(exporter->arena, &members);
}

static Json requests_json(const Exporter *exporter, const MethodArguments *requests, uint32_t count,
                          Json (*entry_json)(const Exporter *, const MethodArguments *)) {
    JsonArray entries = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!requests[i].passive) {
            array_push(&entries, entry_json(exporter, &requests[i]));
        }
    }
    return json_end_list(exporter->arena, &entries);
}

static Json policy_json(const Exporter *exporter, const Policy *policy, const char *name,
                        const char *pattern) {
    const char *apply_to = json_get_text(policy->origin, "apply-to");
    JsonArray members = begin_entry(exporter, "name", name);
    json_add(&members, "pattern", json_string(pattern));
    json_add(&members, "apply-to", json_string(apply_to ? apply_to : "all"));
    json_add(&members, "definition", settings_json(exporter, policy->definition));
    json_add(&members, "priority", json_number((double)policy->priority));
    return json_end_object(exporter->arena, &members);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Other applications use the built-in exchanges too. So a policy is exported for one of them only
 * if it sets something for that exchange. */
static bool is_own_target(const AppliedPolicy *applied) {
    return !applied->for_exchange ||
           (*applied->target && (!built_in_exchange_type(applied->target) ||
                                 table_find(applied->definition, "alternate-exchange")));
}

/* Returns the sorted names that the policy applies to in the scenario. */
static Sentences targets_of(Arena *arena, const Scenario *scenario, const Policy *policy) {
    ARRAY(const char *) targets = {0};
    ARRAY_EACH (const AppliedPolicy, applied, &scenario->policies) {
        if (applied->name == policy->name && is_own_target(applied)) {
            array_push(&targets, applied->target);
        }
    }
    array_sort(&targets, compare_strings);
    Sentences names;
    slice_keep(arena, &names, &targets);
    return names;
}

const char *policy_pattern_for(Arena *arena, Sentences names, uint32_t *next) {
    Text list = {0};
    uint32_t count = 0;
    for (; *next < names.count && list.count < LONGEST_PATTERN_BYTES; ++*next) {
        const char *name = names.items[*next];
        if (*next > 0 && strcmp(name, names.items[*next - 1]) == 0) {
            continue; /* a queue and an exchange may have the same name */
        }
        text_add(&list, count++ ? "|" : "");
        for (; *name; name++) {
            text_format(&list, strchr("\\^$.|?*+()[]{}", *name) ? "\\%c" : "%c", *name);
        }
    }
    return arena_format(arena, count > 1 ? "^(%s)$" : "^%s$", text_keep(arena, &list));
}

/* On a real broker a pattern such as ".*" would also reach queues that the scenario does not have,
 * so it is replaced by the names that it applies to here. The policy then gets a new name, because
 * under its own it would replace the wider policy on the broker that the topology came from. */
static void add_policy(const JsonReader *reader, const Exporter *exporter, const Policy *policy,
                       Sentences targets, JsonArray *entries) {
    for (uint32_t next = 0, part = 1; next < targets.count; part++) {
        const char *pattern = policy_pattern_for(exporter->arena, targets, &next);
        const char *name = policy->name;
        if (strcmp(pattern, policy->pattern) != 0) {
            name = arena_format(exporter->arena, "%s-acklab-%u", name, part);
            problem_warning(reader->problems, json_member_or_self(policy->origin, "pattern"),
                            "policy \"%s\" is exported as \"%s\", with a pattern that matches only "
                            "the names that it applies to in this scenario",
                            policy->name, name);
        }
        array_push(entries, policy_json(exporter, policy, name, pattern));
    }
}

static Json policies_json(const JsonReader *reader, const Exporter *exporter,
                          const ScenarioDraft *draft) {
    JsonArray entries = {0};
    ARRAY_EACH (const Policy, policy, &draft->policies) {
        const Sentences targets = targets_of(exporter->arena, &draft->scenario, policy);
        if (settings_json(exporter, policy->definition).children.count == 0) {
            problem_warning(reader->problems, policy->origin,
                            "policy \"%s\" is left out: RabbitMQ refuses one that sets nothing",
                            policy->name);
        } else if (targets.count == 0) {
            problem_warning(reader->problems, policy->origin,
                            "policy \"%s\" is left out: it applies to nothing in this scenario",
                            policy->name);
        } else {
            add_policy(reader, exporter, policy, targets, &entries);
        }
    }
    return json_end_list(exporter->arena, &entries);
}

/* The export has no "vhosts" entry, because importing one resets that vhost's default queue type,
 * description and tags. */
const Json *definitions_export(const JsonReader *reader, const Json *scenario, const char *vhost) {
    ScenarioDraft draft;
    if (!draft_read(reader, scenario, &draft)) {
        return NULL;
    }
    Arena *arena = reader->arena;
    const Exporter exporter = {arena, vhost};
    const Scenario *read = &draft.scenario;
    JsonArray members = {0};
    json_add(&members, "exchanges",
             requests_json(&exporter, read->exchanges.items, read->exchanges.count, exchange_json));
    json_add(&members, "queues",
             requests_json(&exporter, read->queues.items, read->queues.count, queue_json));
    json_add(&members, "bindings",
             requests_json(&exporter, read->bindings.items, read->bindings.count, binding_json));
    json_add(&members, "policies", policies_json(reader, &exporter, &draft));
    return json_keep(arena, json_end_object(arena, &members));
}

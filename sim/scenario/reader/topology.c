/* Reads exchanges, queues and bindings, in the format of RabbitMQ's definitions export. */
#include <string.h>

#include "base/memory.h"
#include "scenario/reader/draft.h"

static const struct {
    const char *name;
    const char *type;
} BUILT_IN_EXCHANGES[] = {
    {"amq.direct", "direct"},   {"amq.fanout", "fanout"}, {"amq.topic", "topic"},
    {"amq.headers", "headers"}, {"amq.match", "headers"},
};

const char *built_in_exchange_type(const char *name) {
    for (size_t i = 0; i < COUNT_OF(BUILT_IN_EXCHANGES); i++) {
        if (strcmp(name, BUILT_IN_EXCHANGES[i].name) == 0) {
            return BUILT_IN_EXCHANGES[i].type;
        }
    }
    return NULL;
}

/* For a key that the `finish` function reads, when the rest of its entry is known. */
static void read_nothing(const JsonReader *reader, const Json *json, void *out) {
    (void)reader, (void)json, (void)out;
}

const JsonType VHOST_TYPE = {.kind = TYPE_STRING, .read = read_nothing};

static const JsonField EXCHANGE_FIELDS[] = {
    {"name", NAME_AT(MethodArguments, exchange),
     "The name of the exchange. Publishers and bindings use it.", .required = true},
    {"type", VALUE_AT(MethodArguments, type, &EXCHANGE_KIND_TYPE),
     "The type decides how the exchange routes messages. Default: direct."},
    {"durable", BOOL_AT(MethodArguments, durable),
     "If true, it still exists after RabbitMQ restarts. Default: true."},
    {"auto_delete", BOOL_AT(MethodArguments, auto_delete),
     "If true, RabbitMQ deletes the exchange when its last binding is removed."},
    {"internal", BOOL_AT(MethodArguments, internal),
     "If true, clients cannot publish to this exchange. Only other exchanges can send to it."},
    {"arguments", TABLE_AT(MethodArguments, arguments),
     "The arguments of the exchange, such as alternate-exchange."},
    VHOST_FIELD,
    {0},
};

/* A client cannot declare one of the broker's own exchanges, but an export may list it. */
static void finish_exchange(const JsonReader *reader, const Json *json, void *out) {
    (void)reader, (void)json;
    MethodArguments *exchange = out;
    exchange->passive = exchange->exchange && built_in_exchange_type(exchange->exchange);
}

const JsonType EXCHANGE_TYPE = {
    OBJECT_OF(MethodArguments, "an exchange"),
    .defaults = &(const MethodArguments){.type = "direct", .durable = true},
    .fields = EXCHANGE_FIELDS,
    .open = true,
    .finish = finish_exchange,
};

static const char *const QUEUE_KINDS[] = {"classic", "quorum", NULL};

static const JsonField QUEUE_FIELDS[] = {
    {"name", NAME_AT(MethodArguments, queue),
     "The name of the queue. Consumers and bindings use it.", .required = true},
    {"type",
     IN_PLACE((&(const JsonType){.kind = TYPE_CHOICE, .names = QUEUE_KINDS, .read = read_nothing})),
     "The type of the queue. This is the same as the argument x-queue-type. Default: classic."},
    {"durable", BOOL_AT(MethodArguments, durable),
     "If true, it still exists after RabbitMQ restarts. Default: true."},
    {"auto_delete", BOOL_AT(MethodArguments, auto_delete),
     "If true, RabbitMQ deletes the queue when its last consumer has gone."},
    {"arguments", VALUE_AT(MethodArguments, arguments, &QUEUE_ARGUMENTS_TYPE),
     "The x- arguments of the queue, in the units that RabbitMQ uses."},
    VHOST_FIELD,
    {0},
};

static bool is_queue_kind(const JsonReader *reader, const Json *json) {
    static const JsonType CHOICE = {CHOICE_OF(QueueType, "a queue type"), .names = QUEUE_KINDS};
    QueueType type = QUEUE_CLASSIC;
    return queue_type_in_scope(reader, json) && json_read(reader, json, &CHOICE, &type);
}

/* Moves the type into the arguments, where the broker looks for it. */
static void finish_queue(const JsonReader *reader, const Json *json, void *out) {
    MethodArguments *queue = out;
    const Json *key = json_get_text(json, "type") ? json_get(json, "type") : NULL;
    const Json *argument = json_get(json_get(json, "arguments"), "x-queue-type");
    if ((argument && !is_queue_kind(reader, argument)) || (key && !is_queue_kind(reader, key))) {
        queue->arguments = (Table){0}; /* so that the broker adds no error of its own */
    } else if (key && !argument) {
        const Value type = value_string(key->text);
        queue->arguments = table_with(reader->arena, queue->arguments, "x-queue-type", &type);
    } else if (key && strcmp(key->text, argument->text) != 0) {
        problem_error(reader->problems, key,
                      "\"type\" is \"%s\", but the argument x-queue-type is \"%s\"; keep one",
                      key->text, argument->text);
    }
}

const JsonType QUEUE_TYPE = {
    OBJECT_OF(MethodArguments, "a queue"),
    .defaults = &(const MethodArguments){.durable = true},
    .fields = QUEUE_FIELDS,
    .open = true,
    .finish = finish_queue,
};

static const char *const DESTINATION_KINDS[] = {"queue", "exchange", NULL};

static const JsonField BINDING_FIELDS[] = {
    {"source", SHORT_TEXT_AT(MethodArguments, exchange),
     "The exchange that the messages come from.", .required = true},
    {"destination", NAME_AT(MethodArguments, queue),
     "The queue or exchange that gets the messages.", .required = true},
    {"destination_type",
     IN_PLACE((
         &(const JsonType){.kind = TYPE_CHOICE, .names = DESTINATION_KINDS, .read = read_nothing})),
     "Whether the destination is a queue or an exchange. Default: queue."},
    {"routing_key", SHORT_TEXT_AT(MethodArguments, routing_key),
     "The routing key or topic pattern that a message must match."},
    {"arguments", TABLE_AT(MethodArguments, arguments),
     "For a headers exchange, give x-match and the headers that a message must have."},
    VHOST_FIELD,
    {0},
};

static void finish_binding(const JsonReader *reader, const Json *json, void *out) {
    static const JsonType CHOICE = {CHOICE_OF(uint32_t, "a kind of destination"),
                                    .names = DESTINATION_KINDS};
    MethodArguments *binding = out;
    const Json *kind = json_get(json, "destination_type");
    uint32_t to_exchange = false;
    if (kind && kind->text && json_read(reader, kind, &CHOICE, &to_exchange) && to_exchange) {
        binding->destination = binding->queue;
        binding->queue = NULL;
    }
}

const JsonType BINDING_TYPE = {
    OBJECT_OF(MethodArguments, "a binding"),
    .defaults = &(const MethodArguments){.routing_key = ""},
    .fields = BINDING_FIELDS,
    .open = true,
    .finish = finish_binding,
};

static void check_binding(const JsonReader *reader, const NameIndex *names,
                          const MethodArguments *binding, const Json *json) {
    const Json *source = json_get(json, "source");
    const Json *destination = json_get(json, "destination");
    if (binding->exchange && !*binding->exchange) {
        problem_error(reader->problems, source,
                      "the default exchange takes no bindings: it already routes to each queue "
                      "by name");
    } else if (binding->exchange) {
        name_index_require(reader, names, NAME_KIND_EXCHANGE, binding->exchange, source);
    }
    if (binding->destination) {
        name_index_require(reader, names, NAME_KIND_EXCHANGE, binding->destination, destination);
    } else if (binding->queue && !name_index_find(names, NAME_KIND_QUEUE, binding->queue) &&
               name_index_find(names, NAME_KIND_EXCHANGE, binding->queue)) {
        problem_error(reader->problems, destination,
                      "\"%s\" is an exchange; add \"destination_type\": \"exchange\"",
                      binding->queue);
    } else if (binding->queue) {
        name_index_require(reader, names, NAME_KIND_QUEUE, binding->queue, destination);
    }
}

static void check_one_vhost(const JsonReader *reader, const Json *scenario) {
    static const char *const LISTS[] = {"exchanges", "queues", "bindings", "policies"};
    const char *first = NULL;
    for (size_t list = 0; list < COUNT_OF(LISTS); list++) {
        const Json *entry = NULL;
        for (uint32_t i = 0; (entry = json_item(json_get(scenario, LISTS[list]), i)); i++) {
            const char *vhost = json_get_text(entry, "vhost");
            first = first ? first : vhost;
            if (vhost && strcmp(vhost, first) != 0) {
                problem_error(reader->problems, json_get(entry, "vhost"),
                              "a scenario has one vhost, and this one mixes \"%s\" with \"%s\"; "
                              "keep the entries of one",
                              vhost, first);
                return;
            }
        }
    }
}

void topology_resolve(const JsonReader *reader, ScenarioDraft *draft) {
    const Scenario *scenario = &draft->scenario;
    NameIndex *names = &draft->names;
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        const NameEntry named = {NAME_KIND_EXCHANGE, scenario->exchanges.items[i].exchange, i, 1};
        name_index_declare(reader, names, named, draft_entry(draft, "exchanges", i));
    }
    for (size_t i = 0; i < COUNT_OF(BUILT_IN_EXCHANGES); i++) {
        name_index_add(names,
                       (NameEntry){NAME_KIND_EXCHANGE, BUILT_IN_EXCHANGES[i].name, NO_INDEX, 1});
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        MethodArguments *queue = (MethodArguments *)&scenario->queues.items[i];
        const NameEntry named = {NAME_KIND_QUEUE, queue->queue, i, 1};
        const bool taken = queue->queue && name_index_find(names, NAME_KIND_QUEUE, queue->queue);
        name_index_declare(reader, names, named, draft_entry(draft, "queues", i));
        queue->queue = taken ? NULL : queue->queue;
    }
    for (uint32_t i = 0; i < scenario->bindings.count; i++) {
        check_binding(reader, names, &scenario->bindings.items[i],
                      draft_entry(draft, "bindings", i));
    }
    check_one_vhost(reader, draft->json);
}

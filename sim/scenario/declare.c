/* Setting up a broker as a scenario says. It hears the topology as AMQP, like everything else, so
 * the broker alone decides what a version refuses. */
#include <string.h>

#include "scenario/draft.h"

typedef struct {
    Broker *broker;
    ConnectionId connection;
    ChannelId channel;
    const Reader *reader; /* with `json`, to report refusals; otherwise NULL */
    const Json *json;
    Version version;
    bool unsound; /* something has been reported */
} Declarer;

static void open_channel(Declarer *declarer) {
    declarer->connection = broker_connect(declarer->broker, 0);
    declarer->channel = broker_open_channel(declarer->broker, declarer->connection, 0);
}

static void clear_outbox(Broker *broker) {
    broker_outbox(broker)->frames.count = 0;
    broker_outbox(broker)->notices.count = 0;
}

/* The argument that the broker's reply names; or else the whole entry. */
static const Json *refused_part(Arena *arena, const Json *entry, const char *reply) {
    const Json *arguments = json_get(entry, "arguments");
    for (uint32_t i = 0; arguments && i < arguments->children.count; i++) {
        const Json *argument = &arguments->children.items[i];
        if (argument->key && strstr(reply, arena_format(arena, "'%s'", argument->key))) {
            return argument;
        }
    }
    return entry;
}

static void declare(Declarer *declarer, Method method, const Request *request, const Json *entry) {
    Broker *broker = declarer->broker;
    const Frame frame = {.method = method, .channel = declarer->channel, .request = request};
    broker_receive(broker, &frame, 0);
    const Outbox *outbox = broker_outbox(broker);
    if (outbox->frames.count > 0) {
        const Reader *reader = declarer->reader;
        const Reply reply = outbox->frames.items[0].reply;
        if (reader) {
            problem_error(reader->problems, refused_part(reader->arena, entry, reply.reply_text),
                          "RabbitMQ %s refuses this: %u %s", version_name(declarer->version),
                          reply.reply_code, reply.reply_text);
        }
        declarer->unsound = true;
        broker_lose_connection(broker, declarer->connection, 0);
        open_channel(declarer);
    }
    clear_outbox(broker);
}

static void declare_all(Declarer *declarer, const Scenario *scenario) {
    const Json *json = declarer->json;
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        const Request *exchange = &scenario->exchanges.items[i];
        if (exchange->exchange) {
            declare(declarer, METHOD_EXCHANGE_DECLARE, exchange,
                    json_item(json_get(json, "exchanges"), i));
        }
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        const Request *queue = &scenario->queues.items[i];
        if (queue->queue) {
            declare(declarer, METHOD_QUEUE_DECLARE, queue, json_item(json_get(json, "queues"), i));
        }
    }
    /* A binding to something that was refused would only repeat that error. */
    const bool sound = !declarer->unsound;
    for (uint32_t i = 0; sound && i < scenario->bindings.count; i++) {
        const Request *binding = &scenario->bindings.items[i];
        declare(declarer, binding->destination ? METHOD_EXCHANGE_BIND : METHOD_QUEUE_BIND, binding,
                json_item(json_get(json, "bindings"), i));
    }
}

static Broker *set_up(Declarer declarer, const Scenario *scenario, ContentStore *contents) {
    BrokerConfig config = broker_defaults(scenario->broker.version, contents);
    config.consumer_timeout_us = scenario->broker.consumer_timeout_us;
    config.disk_latency_us = scenario->broker.disk_latency_us;
    config.memory_limit = scenario->broker.memory_limit;
    config.policies = scenario->policies;
    declarer.version = config.version;
    declarer.broker = broker_new(&config);
    open_channel(&declarer);
    declare_all(&declarer, scenario);
    broker_lose_connection(declarer.broker, declarer.connection, 0);
    clear_outbox(declarer.broker);
    return declarer.broker;
}

Broker *scenario_broker(const Scenario *scenario, ContentStore *contents) {
    return set_up((Declarer){0}, scenario, contents);
}

void topology_try(const Reader *reader, const Draft *draft, bool sound) {
    ContentStore *contents = content_store_new();
    broker_free(set_up((Declarer){.reader = reader, .json = draft->json, .unsound = !sound},
                       &draft->scenario, contents));
    content_store_free(contents);
}

#include "scenario/declare_topology.h"

#include <string.h>

#include "scenario/reader/draft.h"

static void open_channel(TopologyDeclarer *declarer) {
    declarer->connection = broker_connect(declarer->broker, 0);
    declarer->channel = broker_open_channel(declarer->broker, declarer->connection, 0);
}

static void clear_output(Broker *broker) {
    broker_output(broker)->frames.count = 0;
    broker_output(broker)->notices.count = 0;
}

BrokerConfig scenario_broker_config(const Scenario *scenario, ContentStore *contents) {
    BrokerConfig config = broker_defaults(scenario->broker.version, contents);
    config.consumer_timeout_us = scenario->broker.consumer_timeout_us;
    config.disk_latency_us = scenario->broker.disk_latency_us;
    config.memory_limit = scenario->broker.memory_limit;
    config.policies = scenario->policies;
    return config;
}

TopologyDeclarer declarer_begin(const Scenario *scenario, ContentStore *contents) {
    const BrokerConfig config = scenario_broker_config(scenario, contents);
    TopologyDeclarer declarer = {.broker = broker_new(&config)};
    open_channel(&declarer);
    return declarer;
}

/* The broker model replies to a declaration only if it refuses it. */
const char *declare(TopologyDeclarer *declarer, Method method, const MethodArguments *request) {
    Broker *broker = declarer->broker;
    const Frame frame = {.method = method, .channel = declarer->channel, .request = request};
    broker_receive(broker, &frame, 0);
    const bool refused = broker_output(broker)->frames.count > 0;
    if (refused) {
        const CloseReply reply = broker_output(broker)->frames.items[0].reply;
        text_clear(&declarer->refusal);
        text_format(&declarer->refusal, "%u %s", reply.reply_code, reply.reply_text);
        broker_lose_connection(broker, declarer->connection, 0);
        open_channel(declarer);
    }
    clear_output(broker);
    return refused ? text_string(&declarer->refusal) : NULL;
}

const char *declare_binding(TopologyDeclarer *declarer, const MethodArguments *binding) {
    return declare(declarer, binding->destination ? METHOD_EXCHANGE_BIND : METHOD_QUEUE_BIND,
                   binding);
}

Broker *declarer_end(TopologyDeclarer *declarer) {
    broker_lose_connection(declarer->broker, declarer->connection, 0);
    clear_output(declarer->broker);
    array_free(&declarer->refusal);
    return declarer->broker;
}

Broker *scenario_broker(const Scenario *scenario, ContentStore *contents) {
    TopologyDeclarer declarer = declarer_begin(scenario, contents);
    ARRAY_EACH (const MethodArguments, exchange, &scenario->exchanges) {
        declare(&declarer, METHOD_EXCHANGE_DECLARE, exchange);
    }
    ARRAY_EACH (const MethodArguments, queue, &scenario->queues) {
        declare(&declarer, METHOD_QUEUE_DECLARE, queue);
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        declare_binding(&declarer, binding);
    }
    return declarer_end(&declarer);
}

const Json *refused_argument(const Json *entry, const char *refusal) {
    const char *quoted = strstr(refusal, "arg '");
    const Json *arguments = json_get(entry, "arguments");
    if (!quoted || !arguments || arguments->kind != JSON_OBJECT) {
        return NULL;
    }
    quoted += strlen("arg '");
    ARRAY_EACH (const Json, argument, &arguments->children) {
        const size_t length = strlen(argument->key);
        if (strncmp(quoted, argument->key, length) == 0 && quoted[length] == '\'') {
            return argument;
        }
    }
    return NULL;
}

static bool accepted(const JsonReader *reader, const ScenarioDraft *draft, const char *list,
                     uint32_t index, const char *refusal) {
    if (refusal) {
        const Json *entry = draft_entry(draft, list, index);
        const Json *argument = refused_argument(entry, refusal);
        problem_error(reader->problems, argument ? argument : entry, "RabbitMQ %s refuses this: %s",
                      version_name(draft->scenario.broker.version), refusal);
    }
    return !refusal;
}

void topology_check_on_broker(const JsonReader *reader, const ScenarioDraft *draft, bool valid) {
    const Scenario *scenario = &draft->scenario;
    ContentStore *contents = content_store_new();
    TopologyDeclarer declarer = declarer_begin(scenario, contents);
    for (uint32_t i = 0; i < scenario->exchanges.count; i++) {
        const MethodArguments *exchange = &scenario->exchanges.items[i];
        valid &=
            exchange->exchange && accepted(reader, draft, "exchanges", i,
                                           declare(&declarer, METHOD_EXCHANGE_DECLARE, exchange));
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        const MethodArguments *queue = &scenario->queues.items[i];
        valid &= queue->queue && accepted(reader, draft, "queues", i,
                                          declare(&declarer, METHOD_QUEUE_DECLARE, queue));
    }
    /* A binding to something that is missing would only repeat that error. */
    for (uint32_t i = 0; valid && i < scenario->bindings.count; i++) {
        accepted(reader, draft, "bindings", i,
                 declare_binding(&declarer, &scenario->bindings.items[i]));
    }
    broker_free(declarer_end(&declarer));
    content_store_free(contents);
}

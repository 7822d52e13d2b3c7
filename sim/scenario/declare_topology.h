/* Setting up a broker as a scenario says. It hears the topology as AMQP, like everything else, so
 * the broker alone decides what a version refuses. */
#pragma once

#include "scenario/scenario.h"
#include "json/json.h"

typedef struct {
    Broker *broker;
    ConnectionId connection;
    ChannelId channel;
    Text refusal;
} TopologyDeclarer;

/* With the scenario's settings and policies, and nothing declared yet. */
TopologyDeclarer declarer_begin(const Scenario *scenario, ContentStore *contents);

/* These return NULL, or the broker's code and reason for refusing, valid until the next call. */
const char *declare_exchange(TopologyDeclarer *declarer, const MethodArguments *exchange);
const char *declare_queue(TopologyDeclarer *declarer, const MethodArguments *queue);
const char *declare_binding(TopologyDeclarer *declarer, const MethodArguments *binding);

/* The caller owns the broker. */
Broker *declarer_end(TopologyDeclarer *declarer);

/* The member of an entry's arguments that a refusal names, or NULL. */
const Json *refused_argument(const Json *entry, const char *refusal);

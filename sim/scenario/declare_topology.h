/* Declares a scenario's topology on a broker. It sends ordinary AMQP methods, so only the broker
 * decides what a version refuses. */
#pragma once

#include "scenario/scenario.h"
#include "json/json.h"

/* The result borrows from both arguments. */
BrokerConfig scenario_broker_config(const Scenario *scenario, ContentStore *contents);

typedef struct {
    Broker *broker;
    ConnectionId connection;
    ChannelId channel;
    Text refusal;
} TopologyDeclarer;

/* Creates a broker that has the scenario's settings and policies, but no topology yet. */
TopologyDeclarer declarer_begin(const Scenario *scenario, ContentStore *contents);

/* These return NULL, or the broker's reply if it refuses. The reply is valid until the next
 * call. */
const char *declare(TopologyDeclarer *declarer, Method method, const MethodArguments *request);
const char *declare_binding(TopologyDeclarer *declarer, const MethodArguments *binding);

/* The caller owns the broker. */
Broker *declarer_end(TopologyDeclarer *declarer);

/* Returns the member of the entry's "arguments" that the broker's reply names, or NULL. */
const Json *refused_argument(const Json *entry, const char *refusal);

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
} Declarer;

/* With the scenario's settings and policies, and nothing declared yet. */
Declarer declarer_begin(const Scenario *scenario, ContentStore *contents);

/* These return NULL, or the broker's code and reason for refusing, valid until the next call. */
const char *declare_exchange(Declarer *declarer, const Request *exchange);
const char *declare_queue(Declarer *declarer, const Request *queue);
const char *declare_binding(Declarer *declarer, const Request *binding);

/* The caller owns the broker. */
Broker *declarer_end(Declarer *declarer);

/* The member of an entry's arguments that a refusal names, or NULL. */
const Json *refused_argument(const Json *entry, const char *refusal);

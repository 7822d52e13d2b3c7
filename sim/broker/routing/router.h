/* Exchanges and their bindings: which queues a message reaches. It borrows every name and table. */
#pragma once

#include "base/containers/hash_index.h"
#include "base/containers/storage_visitor.h"
#include "broker/amqp/frame.h"

typedef enum {
    EXCHANGE_DIRECT,
    EXCHANGE_FANOUT,
    EXCHANGE_TOPIC,
    EXCHANGE_HEADERS,
    EXCHANGE_TYPE_COUNT,
} ExchangeType;

/* As exchange.declare spells it. */
const char *exchange_type_name(ExchangeType type);

typedef struct {
    const char *name;
    const char *alternate; /* the one in force, or NULL */
    Table arguments;
    ExchangeType type;
    uint32_t root; /* of its tree of binding keys */
    uint32_t bindings;
    bool exists;
    bool durable;
    bool auto_delete;
    bool internal;
} Exchange;

typedef struct {
    const char *key;
    Table arguments;
    uint32_t source;      /* an exchange */
    uint32_t destination; /* a queue or an exchange; NO_INDEX once it is unbound */
    uint32_t next;        /* the next binding with the same key */
    bool to_exchange;
} Binding;

/* A topic exchange has a node for each word of a binding key, and a direct one for each whole key.
 * The other types keep all their bindings at the root. */
typedef struct {
    const char *word; /* not terminated */
    uint32_t length;
    uint32_t parent;
    uint32_t bindings; /* the first, or NO_INDEX */
} BindingKeyNode;

/* A zeroed router is empty and ready for use. */
typedef struct {
    ARRAY(Exchange) exchanges;
    HashIndex exchanges_by_name;
    ARRAY(Binding) bindings;
    HashIndex bindings_by_ends;
    ARRAY(BindingKeyNode) nodes;
    HashIndex children;
} Router;

typedef ARRAY(QueueId) QueueIds;

/* Returns NULL if there is no such exchange. The result is valid until one is added. */
Exchange *router_find(const Router *router, const char *name);
void router_add(Router *router, Exchange exchange);

/* Two bindings are the same if they have the same ends, key and arguments. It is kept only once. */
void router_bind(Router *router, Binding binding);
bool router_has_binding(const Router *router, Binding binding);

/* These also delete an auto-delete exchange that loses its last binding. `destination` is a queue's
 * index, or with `to_exchange` an index into `exchanges`. */
void router_unbind_one(Router *router, Binding binding);
void router_unbind(Router *router, uint32_t destination, bool to_exchange);
void router_remove(Router *router, Exchange *exchange);

/* Appends the queues that the content reaches from the exchange with that key, once for each
 * binding that matches. Returns whether it reached the default exchange, which the caller must then
 * handle. */
bool router_route(const Router *router, const Exchange *exchange, const char *key, Table headers,
                  QueueIds *out);

static inline uint32_t exchange_index(const Router *router, const Exchange *exchange) {
    return (uint32_t)(exchange - router->exchanges.items);
}

void router_visit_storage(Router *router, StorageVisitor *visitor);

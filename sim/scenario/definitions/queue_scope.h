/* The part of a topology that belongs to one queue: what feeds it, and what follows from it. Other
 * queues that only share an exchange with it are not part of that. */
#pragma once

#include "scenario/reader/draft.h"

/* The dead letters of `from` reach `to`. The message was first rejected in `start`, and it has
 * expired in every queue since then. */
typedef struct {
    QueueId start;
    QueueId from;
    QueueId to;
} DeadLetterRoute;

/* A binding between two exchanges, or the way to an alternate exchange. */
typedef struct {
    const char *from;
    const char *to;
    bool alternate;
} ExchangeRoute;

typedef struct {
    const char *exchange; /* NULL if the queue has none */
    bool on_expiry;
} DeadLettering;

/* It borrows everything. */
typedef struct {
    const Scenario *scenario;
    const DeadLettering *dead_lettering; /* by QueueId */
    SLICE(DeadLetterRoute) dead_letter_routes;
    SLICE(ExchangeRoute) exchange_routes;
} TopologyRoutes;

/* Returns the names of that part's queues, exchanges and policies, in the arena. */
const NameIndex *queue_scope_find(Arena *arena, const TopologyRoutes *routes, QueueId queue);

/* Returns the scenario without the topology that is outside the scope. */
Json queue_scope_apply(Arena *arena, Json scenario, const NameIndex *scope);

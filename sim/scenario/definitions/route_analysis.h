/* The second part of an import. It asks a broker with this topology where messages would go. */
#pragma once

#include "scenario/definitions/definitions.h"
#include "scenario/reader/draft.h"

/* Says how to publish a message so that it reaches one queue. */
typedef struct {
    const char *queue;
    const char *exchange;
    const char *routing_key;
    Table headers;
    bool dead_letters; /* the queue has a dead-letter exchange */
} EntryRoute;

typedef struct {
    Sentences traps;
    EntryRoute entry_route; /* the one that shows the most of the topology */
    /* The exchanges and queues to show first. They start with those on the entry route and on the
     * route of its dead letters. The other queues that have a binding follow. */
    const NameIndex *shown_first;
    const NameIndex *scope; /* see queue_scope_find; NULL if no queue was chosen */
} RouteAnalysis;

/* The draft must be valid and have a queue. The `partial` queues and exchanges are incomplete in
 * the draft, so there is no warning about a route through one of them. If `chosen` is a queue, the
 * entry route leads to it, and the traps are those of its scope. */
RouteAnalysis analyse_routes(Arena *arena, const ScenarioDraft *draft, const NameIndex *partial,
                             QueueId chosen);

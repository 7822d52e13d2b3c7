/* The second half of an import: asking a broker that has the topology where messages would go. */
#pragma once

#include "scenario/definitions/definitions.h"
#include "scenario/reader/draft.h"

/* A way into one queue. */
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
    /* The exchanges and queues to show first, in order: those that the entrance's messages and
     * their dead letters pass through, and then the other queues that have a binding. */
    const NameIndex *shown_first;
} RouteAnalysis;

/* The draft is sound, and has a queue. The real broker has more to the `partial` queues and
 * exchanges than the draft has, so a route that meets one is never called a trap. */
RouteAnalysis analyse_routes(Arena *arena, const ScenarioDraft *draft, const NameIndex *partial);

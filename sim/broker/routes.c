#include "broker/routes.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "broker/queue.h"

/* Every copy of the broker carries the routes, so it starts afresh when they grow past this. */
enum {
    MOST_ROUTES = 1024,
    MOST_TARGETS = 65536,
};

static int compare_targets(const void *a, const void *b) {
    return queue_compare(*(const Queue *const *)a, *(const Queue *const *)b, REACHED_BY_PUBLISH);
}

/* A queue gets one copy, however many paths lead to it. */
static void keep_distinct(const Broker *broker, QueueIds *targets, uint32_t first) {
    const uint32_t count = targets->count - first;
    if (count < 2) {
        return;
    }
    const Queue **queues = memory_new(count * sizeof *queues);
    for (uint32_t i = 0; i < count; i++) {
        queues[i] = queue_at(broker, targets->items[first + i]);
    }
    qsort(queues, count, sizeof *queues, compare_targets);
    targets->count = first;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || queues[i] != queues[i - 1]) {
            targets->items[targets->count++] = queues[i]->id;
        }
    }
    free(queues);
}

APART static Route compute(const Broker *broker, const Content *content, QueueIds *targets) {
    const Exchange *exchange = router_find(&broker->router, content->exchange);
    Route route = {.first = targets->count,
                   .exchange_exists = exchange != NULL,
                   .exchange_internal = exchange && exchange->internal};
    if (exchange && router_route(&broker->router, exchange, content, targets)) {
        const Queue *named = queue_find(broker, content->routing_key);
        if (named) {
            array_push(targets, named->id);
        }
    }
    keep_distinct(broker, targets, route.first);
    route.count = targets->count - route.first;
    return route;
}

Route routes_find(Broker *broker, ContentId content) {
    Routes *routes = &broker->routes;
    Probe probe = {.hash = content.index};
    if (lookup_next(&routes->by_content, &probe)) {
        return routes->known.items[probe.position];
    }
    if (routes->known.count == MOST_ROUTES || routes->targets.count > MOST_TARGETS) {
        routes_forget(routes);
    }
    lookup_add(&routes->by_content, content.index, routes->known.count);
    const Route route =
        compute(broker, content_get(broker->config.contents, content), &routes->targets);
    array_push(&routes->known, route);
    return route;
}

uint32_t broker_route(const Broker *broker, const Content *content, QueueId *out, uint32_t limit) {
    QueueIds targets = {0};
    const Route route = compute(broker, content, &targets);
    const uint32_t count = MIN(route.count, limit);
    if (count > 0) {
        memcpy(out, targets.items, count * sizeof *out);
    }
    array_free(&targets);
    return count;
}

void routes_forget(Routes *routes) {
    routes->known.count = routes->targets.count = routes->by_content.used = 0;
    array_free(&routes->by_content.cells);
}

void routes_walk(Routes *routes, Walk *walk) {
    walk_array(walk, &routes->known);
    walk_array(walk, &routes->by_content.cells);
    walk_array(walk, &routes->targets);
}

/* A cache of routing results, by content. A run publishes the same few contents many times. */
#pragma once

#include "broker/state.h"

/* The result is valid until the next call. */
const Route *routes_find(Broker *broker, ContentId content);

static inline Queue *route_target(const Broker *broker, const Route *route, uint32_t position) {
    return queue_at(broker, broker->routes.targets.items[route->first + position]);
}

void routes_forget(RouteCache *cache);
void routes_walk(RouteCache *cache, Walk *walk);

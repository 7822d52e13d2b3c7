/* A cache of routing results, by content. A run publishes the same few contents many times. */
#pragma once

#include "broker/state.h"

/* The result is valid until the next call. */
const Route *route_cache_find(Broker *broker, ContentId content);

static inline Queue *route_target(const Broker *broker, const Route *route, uint32_t position) {
    return queue_at(broker, broker->routes.targets.items[route->first + position]);
}

void route_cache_clear(RouteCache *cache);

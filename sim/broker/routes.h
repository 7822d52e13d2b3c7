/* Routing, remembered by content: a run publishes the same few contents over and over. */
#pragma once

#include "broker/state.h"

/* Valid until the next call. */
const Route *routes_find(Broker *broker, ContentId content);

/* Where its route is kept, if it has been; otherwise another's, or NULL. */
const Route *routes_peek(const Broker *broker, ContentId content);

static inline Queue *route_target(const Broker *broker, const Route *route, uint32_t position) {
    return queue_at(broker, position == 0 ? route->target
                                          : broker->routes.targets.items[route->first + position]);
}

void routes_forget(Routes *routes);
void routes_walk(Routes *routes, Walk *walk);

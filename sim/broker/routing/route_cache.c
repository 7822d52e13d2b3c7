#include "broker/routing/route_cache.h"

#include "base/min_max.h"
#include "broker/queue/queue.h"
#include "broker/routing/x_death.h"

/* Every copy of the broker includes the cache, so its size is limited. */
enum {
    MAX_ROUTES = 16384,
    MAX_TARGETS = 65536,
};

static int compare_targets(const void *a, const void *b) {
    return queue_compare(*(const Queue *const *)a, *(const Queue *const *)b, REACHED_BY_PUBLISH);
}

/* A queue gets one copy, however many paths lead to it. */
static void keep_distinct(const Broker *broker, QueueIds *targets, uint32_t first) {
    ARRAY(const Queue *) queues = {0};
    while (targets->count > first) {
        array_push(&queues, queue_at(broker, targets->items[--targets->count]));
    }
    array_sort(&queues, compare_targets);
    for (uint32_t i = 0; i < queues.count; i++) {
        if (i == 0 || queues.items[i] != queues.items[i - 1]) {
            targets->items[targets->count++] = queues.items[i]->id;
        }
    }
    array_free(&queues);
}

static void add_targets(const Broker *broker, const Exchange *exchange, const char *key,
                        Table headers, QueueIds *targets) {
    if (exchange && router_route(&broker->router, exchange, key, headers, targets)) {
        const Queue *named = queue_find(broker, key);
        if (named) {
            array_push(targets, named->id);
        }
    }
}

static Route compute(const Broker *broker, const Content *content, QueueIds *targets) {
    const Exchange *exchange = router_find(&broker->router, content->exchange);
    Route route = {.first = targets->count, .publishable = exchange && !exchange->internal};
    add_targets(broker, exchange, content->routing_key, content->headers, targets);
    if (content->properties) {
        ARRAY_EACH (const char *const, key, &content->properties->extra_keys) {
            add_targets(broker, exchange, *key, content->headers, targets);
        }
    }
    keep_distinct(broker, targets, route.first);
    route.count = targets->count - route.first;
    return route;
}

NOINLINE static void add_route(Broker *broker, ContentId id, uint32_t slot) {
    RouteCache *cache = &broker->routes;
    if (cache->targets.count > MAX_TARGETS) {
        route_cache_clear(cache);
    }
    const Content *content = content_get(broker->config.contents, id);
    const ContentFacts *facts = content_facts(broker->config.contents, id);
    Route route = compute(broker, content, &cache->targets);
    for (uint32_t i = 0; i < route.count; i++) {
        route.may_cycle |= x_death_is_cycle(content, route_target(broker, &route, i)->name);
    }
    route.publishable &= facts->ttl_us != INVALID_TTL && !asks_for_direct_reply(content) &&
                         !has_false_user_id(content);
    route.ordinary = route.publishable && !is_direct_reply(content);
    route.history.has_ttl = facts->ttl_us != NEVER;
    route.history.was_dead_lettered = facts->has_x_death && broker->traits->trusts_x_death;
    route.content_plus_one = id.index + 1;
    array_resize(&cache->routes, MAX(cache->routes.count, slot + 1));
    cache->routes.items[slot] = route;
}

const Route *route_cache_find(Broker *broker, ContentId content) {
    const RouteCache *cache = &broker->routes;
    const uint32_t slot = content.index % MAX_ROUTES;
    if (slot >= cache->routes.count ||
        cache->routes.items[slot].content_plus_one != content.index + 1) {
        add_route(broker, content, slot);
    }
    return &cache->routes.items[slot];
}

uint32_t broker_route(const Broker *broker, const Content *content, QueueId *out, uint32_t limit) {
    QueueIds targets = {0};
    const Route route = compute(broker, content, &targets);
    const uint32_t count = MIN(route.count, limit);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = targets.items[i];
    }
    array_free(&targets);
    return count;
}

void route_cache_clear(RouteCache *cache) {
    cache->routes.count = cache->targets.count = 0;
}

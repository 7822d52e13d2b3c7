#include "broker/routes.h"

#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "broker/death.h"
#include "broker/queue.h"

/* Every copy of the broker carries the routes, so they are kept in proportion to it. */
enum {
    SPARE_ROUTES = 1021, /* odd, for the ids of families are round numbers */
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

static Route compute(const Broker *broker, const Content *content, QueueIds *targets) {
    const Exchange *exchange = router_find(&broker->router, content->exchange);
    Route route = {.first = targets->count, .publishable = exchange && !exchange->internal};
    if (exchange && router_route(&broker->router, exchange, content, targets)) {
        const Queue *named = queue_find(broker, content->routing_key);
        if (named) {
            array_push(targets, named->id);
        }
    }
    keep_distinct(broker, targets, route.first);
    route.count = targets->count - route.first;
    route.target = route.count > 0 ? targets->items[route.first] : NO_ID(QueueId);
    return route;
}

/* The laps of a loop differ only in their headers. */
static ContentId key_of(const Broker *broker, ContentId content) {
    return broker->router.reads_headers ? content : content_family(content);
}

static uint32_t slot_of(const Broker *broker, ContentId key) {
    return key.index % (SPARE_ROUTES + 2 * broker->channels.count);
}

const Route *routes_peek(const Broker *broker, ContentId content) {
    const uint32_t slot = slot_of(broker, key_of(broker, content));
    return slot < broker->routes.known.count ? &broker->routes.known.items[slot] : NULL;
}

APART static Route work_out(Broker *broker, ContentId content) {
    Routes *routes = &broker->routes;
    if (routes->targets.count > MOST_TARGETS) {
        routes_forget(routes);
    }
    const ContentFacts *facts = content_facts(broker->config.contents, content);
    Arena arena = {0};
    const Content *read = content_read(broker->config.contents, content, &arena);
    Route route = compute(broker, read, &routes->targets);
    for (uint32_t i = 0; i < route.count; i++) {
        route.may_cycle |= death_is_cycle(read, route_target(broker, &route, i)->name);
    }
    arena_free(&arena);
    route.content_plus_one = content.index + 1;
    route.era = routes->era;
    route.publishable &= facts->ttl_us != INVALID_TTL;
    route.past.has_ttl = facts->ttl_us != NEVER;
    route.past.has_died = facts->has_x_death && broker->traits->trusts_x_death;
    return route;
}

APART static void look_up(Broker *broker, ContentId content) {
    Routes *routes = &broker->routes;
    const ContentId key = key_of(broker, content);
    const uint32_t slot = slot_of(broker, key);
    if (slot >= routes->known.count) {
        array_resize(&routes->known, slot + 1);
    }
    Route *route = &routes->known.items[slot];
    if (route->content_plus_one != key.index + 1 || route->era != routes->era) {
        *route = work_out(broker, key);
    }
    routes->latest = *route;
    routes->latest.content_plus_one = content.index + 1;
}

const Route *routes_find(Broker *broker, ContentId content) {
    if (broker->routes.latest.content_plus_one != content.index + 1) {
        look_up(broker, content);
    }
    return &broker->routes.latest;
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
    routes->era++;
    routes->latest.content_plus_one = routes->targets.count = 0;
}

void routes_walk(Routes *routes, Walk *walk) {
    walk_array(walk, &routes->known);
    walk_array(walk, &routes->targets);
}

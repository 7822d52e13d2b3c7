#include "scenario/definitions/queue_scope.h"

#include "base/memory.h"

typedef struct {
    bool kept;
    bool feeds;   /* its messages can reach the chosen queue, so its own sources count too */
    bool follows; /* it gets the chosen queue's messages, so its dead letters count too */
    bool gets_dead_letters; /* of a queue that is kept */
} QueueRole;

static bool has(const NameIndex *names, NameKind kind, const char *name) {
    return name && name_index_find(names, kind, name);
}

static bool add(NameIndex *names, NameKind kind, const char *name) {
    return name && name_index_add(names, (NameEntry){.kind = kind, .name = name});
}

static bool set(bool *flag, bool wanted) {
    const bool changes = wanted && !*flag;
    *flag |= wanted;
    return changes;
}

/* Keeps the queues in which a message waits, between its rejection and the end of this route. */
static void keep_earlier_hops(const TopologyRoutes *routes, const DeadLetterRoute *last,
                              QueueRole *roles) {
    QueueId queue = last->from;
    for (const DeadLetterRoute *route = last;
         !id_equal(queue, last->start) && route-- > routes->dead_letter_routes.items;) {
        roles[queue.index].kept = true;
        queue = id_equal(route->to, queue) ? route->from : queue;
    }
    roles[last->start.index].kept = true;
}

/* Many queues can share one delay queue, which sends each message back by its own routing key. The
 * routes already pass through it with that key, so the search does not spread from it. */
static void find_queues(const TopologyRoutes *routes, QueueRole *roles) {
    for (bool changed = true; changed;) {
        changed = false;
        ARRAY_EACH (const DeadLetterRoute, route, &routes->dead_letter_routes) {
            QueueRole *start = &roles[route->start.index];
            QueueRole *to = &roles[route->to.index];
            if (start->follows) {
                to->kept = true;
                changed |= set(&to->follows, !routes->dead_lettering[route->to.index].on_expiry);
            }
            if (to->feeds) {
                keep_earlier_hops(routes, route, roles);
                changed |=
                    set(&start->feeds, !routes->dead_lettering[route->start.index].on_expiry);
            }
        }
    }
}

/* Adds every exchange that leads to one of these, or with `forward` that they lead to. */
static void spread(const TopologyRoutes *routes, NameIndex *exchanges, bool forward) {
    for (bool changed = true; changed;) {
        changed = false;
        ARRAY_EACH (const ExchangeRoute, route, &routes->exchange_routes) {
            changed |= has(exchanges, NAME_KIND_EXCHANGE, forward ? route->from : route->to) &&
                       add(exchanges, NAME_KIND_EXCHANGE, forward ? route->to : route->from);
        }
    }
}

/* A queue that only follows keeps just the exchanges through which dead letters reach it. */
static void find_exchanges(const TopologyRoutes *routes, const QueueRole *roles, NameIndex *scope) {
    const Scenario *scenario = routes->scenario;
    NameIndex after_kept = {0};
    NameIndex before_kept = {0};
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        const QueueRole role = binding->destination
                                   ? (QueueRole){0}
                                   : roles[scenario_find_queue(scenario, binding->queue).index];
        add(&before_kept, NAME_KIND_EXCHANGE, role.kept ? binding->exchange : NULL);
        add(scope, NAME_KIND_EXCHANGE,
            role.feeds || (role.kept && !role.gets_dead_letters) ? binding->exchange : NULL);
    }
    spread(routes, scope, false);
    spread(routes, &before_kept, false);
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        const char *exchange = roles[i].kept ? routes->dead_lettering[i].exchange : NULL;
        add(&after_kept, NAME_KIND_EXCHANGE, exchange);
        add(scope, NAME_KIND_EXCHANGE, exchange);
    }
    spread(routes, &after_kept, true);
    ARRAY_EACH (const NameEntry, exchange, &after_kept.list) {
        if (has(&before_kept, NAME_KIND_EXCHANGE, exchange->name)) {
            add(scope, NAME_KIND_EXCHANGE, exchange->name);
        }
    }
    ARRAY_EACH (const ExchangeRoute, route, &routes->exchange_routes) {
        if (route->alternate && has(scope, NAME_KIND_EXCHANGE, route->from)) {
            add(scope, NAME_KIND_EXCHANGE, route->to);
        }
    }
    name_index_free(&before_kept);
    name_index_free(&after_kept);
}

const NameIndex *queue_scope_find(Arena *arena, const TopologyRoutes *routes, QueueId queue) {
    const Scenario *scenario = routes->scenario;
    QueueRole *roles = memory_new(scenario->queues.count * sizeof *roles);
    roles[queue.index] = (QueueRole){.kept = true, .feeds = true, .follows = true};
    find_queues(routes, roles);
    ARRAY_EACH (const DeadLetterRoute, route, &routes->dead_letter_routes) {
        roles[route->to.index].gets_dead_letters |= roles[route->from.index].kept;
    }
    NameIndex scope = {0};
    find_exchanges(routes, roles, &scope);
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        add(&scope, NAME_KIND_QUEUE, roles[i].kept ? scenario->queues.items[i].queue : NULL);
    }
    ARRAY_EACH (const AppliedPolicy, policy, &scenario->policies) {
        if (has(&scope, policy->for_exchange ? NAME_KIND_EXCHANGE : NAME_KIND_QUEUE,
                policy->target)) {
            add(&scope, NAME_KIND_POLICY, policy->name);
        }
    }
    free(roles);
    return name_index_keep(arena, &scope);
}

static bool is_in_scope(const NameIndex *scope, NameKind kind, const Json *entry) {
    if (kind != NAME_KIND_ANYTHING) {
        return has(scope, kind, json_get_text(entry, "name"));
    }
    const bool to_exchange = json_text_equals(entry, "destination_type", "exchange");
    return has(scope, NAME_KIND_EXCHANGE, json_get_text(entry, "source")) &&
           has(scope, to_exchange ? NAME_KIND_EXCHANGE : NAME_KIND_QUEUE,
               json_get_text(entry, "destination"));
}

Json queue_scope_apply(Arena *arena, Json scenario, const NameIndex *scope) {
    static const struct {
        const char *key;
        NameKind kind; /* a binding has no name */
    } LISTS[] = {{"exchanges", NAME_KIND_EXCHANGE},
                 {"queues", NAME_KIND_QUEUE},
                 {"bindings", NAME_KIND_ANYTHING},
                 {"policies", NAME_KIND_POLICY}};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        JsonArray entries = {0};
        JSON_EACH (entry, json_get(&scenario, LISTS[i].key)) {
            if (is_in_scope(scope, LISTS[i].kind, entry)) {
                array_push(&entries, *entry);
            }
        }
        const Json list = json_keyed(LISTS[i].key, json_end_list(arena, &entries));
        scenario = list.children.count ? json_with(arena, &scenario, list)
                                       : json_without(arena, &scenario, LISTS[i].key);
    }
    return scenario;
}

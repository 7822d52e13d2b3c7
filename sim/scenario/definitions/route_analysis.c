#include "scenario/definitions/route_analysis.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "broker/inspect.h"
#include "broker/version_traits.h"
#include "scenario/definitions/import_filter.h"
#include "scenario/definitions/queue_scope.h"

enum {
    MAX_ROUTES_TRIED = 200,
    MAX_TARGETS_SHOWN = 8,
    MAX_TARGETS_FOLLOWED = 256, /* of one dead letter */
    MAX_HOPS_FOLLOWED = 16,     /* from one queue */
};

/* What the bindings say of one queue. */
typedef struct {
    const char *dead_letter_exchange; /* this and the key are NULL if they are not set */
    const char *dead_letter_key;
    int64_t delivery_limit; /* negative for none */
    int64_t ttl_ms;         /* of its messages; INT64_MAX for none */
    bool any_key;           /* a message may arrive with a key that no binding names */
    bool key_found;         /* the key of one of its bindings routes a dead letter to a queue */
    bool bound;
    bool has_publishers; /* it is bound to an exchange that is no queue's dead-letter exchange */

    /* Where dead letters go. */
    bool delays;             /* messages wait here until they expire, and no consumer takes them */
    bool gets_failures;      /* it gets the dead letters of a queue that has consumers */
    const char *cycle_queue; /* the last queue before its dead letters come back to it, or NULL */
} QueueFacts;

typedef struct {
    Arena *arena;
    const Scenario *scenario;
    const NameIndex *partial;
    Broker *broker;
    QueueFacts *queues;
    NameIndex sources;    /* the exchanges that have a binding or an alternate */
    bool chained_unknown; /* an exchange routes to another whose routes are unknown */
    ARRAY(DeadLetterRoute) dead_letter_routes;
    ARRAY(ExchangeRoute) exchange_routes;
    QueueId chosen;         /* may be none */
    const NameIndex *scope; /* of that queue, or NULL */
    ARRAY(const char *) traps;
} RouteAnalyser;

static bool is_imported(const RouteAnalyser *analyser, NameKind kind, const char *name) {
    return !analyser->scope || name_index_find(analyser->scope, kind, name);
}

#define add_trap(analyser, ...)                                                                    \
    array_push(&(analyser)->traps, arena_format((analyser)->arena, __VA_ARGS__))

static QueueFacts *facts_named(const RouteAnalyser *analyser, const char *queue) {
    return &analyser->queues[scenario_find_queue(analyser->scenario, queue).index];
}

static const MethodArguments *find_exchange(const Scenario *scenario, const char *name) {
    const NameEntry *named = name_index_find(scenario->names, NAME_KIND_EXCHANGE, name);
    return named && named->first != NO_INDEX ? &scenario->exchanges.items[named->first] : NULL;
}

static bool is_of_type(const Scenario *scenario, const char *exchange, const char *type) {
    const MethodArguments *declared = find_exchange(scenario, exchange);
    if (declared && !declared->passive) {
        return strcmp(declared->type, type) == 0;
    }
    const char *built_in = *exchange ? built_in_exchange_type(exchange) : "direct";
    return built_in && strcmp(built_in, type) == 0;
}

static bool routes(const RouteAnalyser *analyser, const char *exchange, const char *routing_key) {
    const Content content = {.exchange = exchange, .routing_key = routing_key, .body = ""};
    QueueId queue;
    return broker_route(analyser->broker, &content, &queue, 1) > 0;
}

static const char *text_setting(const Broker *broker, QueueId queue, const char *key) {
    QueueSetting setting;
    const bool found = broker_find_setting(broker, queue, key, &setting);
    return found && setting.value.kind == VALUE_STRING ? setting.value.string : NULL;
}

static QueueFacts facts_of(const Broker *broker, QueueId queue) {
    QueueSetting limit;
    QueueSetting ttl;
    return (QueueFacts){
        .dead_letter_exchange = text_setting(broker, queue, "dead-letter-exchange"),
        .dead_letter_key = text_setting(broker, queue, "dead-letter-routing-key"),
        .delivery_limit =
            broker_find_setting(broker, queue, "delivery-limit", &limit) ? limit.value.integer : -1,
        .ttl_ms = broker_find_setting(broker, queue, "message-ttl", &ttl) ? ttl.value.integer
                                                                          : INT64_MAX};
}

static bool dead_letters_on_expiry(const QueueFacts *facts) {
    return facts->ttl_ms != INT64_MAX && facts->dead_letter_exchange;
}

static bool is_partial(const RouteAnalyser *analyser, const char *exchange) {
    return *exchange && name_index_find(analyser->partial, NAME_KIND_EXCHANGE, exchange);
}

static bool routes_unknown(const RouteAnalyser *analyser, const char *exchange) {
    return is_partial(analyser, exchange) || is_of_type(analyser->scenario, exchange, "headers");
}

static void note_onward_route(RouteAnalyser *analyser, const char *source, const char *exchange) {
    name_index_add(&analyser->sources, (NameEntry){.name = source});
    analyser->chained_unknown |= exchange && routes_unknown(analyser, exchange);
}

static void note_alternate(RouteAnalyser *analyser, const char *exchange, Table table) {
    const char *alternate = table_string(table, "alternate-exchange");
    if (!alternate) {
        return;
    }
    note_onward_route(analyser, exchange, alternate);
    array_push(&analyser->exchange_routes, (ExchangeRoute){exchange, alternate, true});
}

static void find_alternate_trap(RouteAnalyser *analyser, const char *exchange,
                                const char *alternate) {
    const bool own = find_exchange(analyser->scenario, exchange) &&
                     is_imported(analyser, NAME_KIND_EXCHANGE, exchange);
    if (own && *alternate && !is_partial(analyser, alternate) &&
        !name_index_find(analyser->scenario->names, NAME_KIND_EXCHANGE, alternate)) {
        add_trap(analyser,
                 "exchange \"%s\" has the alternate exchange \"%s\", which does not exist: a "
                 "message that it cannot route is lost",
                 exchange, alternate);
    }
}

static void collect_routes(RouteAnalyser *analyser) {
    const Scenario *scenario = analyser->scenario;
    ARRAY_EACH (const MethodArguments, exchange, &scenario->exchanges) {
        note_alternate(analyser, exchange->exchange, exchange->arguments);
    }
    ARRAY_EACH (const AppliedPolicy, policy, &scenario->policies) {
        const MethodArguments *exchange =
            policy->for_exchange ? find_exchange(scenario, policy->target) : NULL;
        if (policy->for_exchange &&
            !(exchange && table_find(exchange->arguments, "alternate-exchange"))) {
            note_alternate(analyser, policy->target, policy->definition);
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        note_onward_route(analyser, binding->exchange, binding->destination);
        if (binding->destination) {
            array_push(&analyser->exchange_routes,
                       (ExchangeRoute){binding->exchange, binding->destination, false});
        } else {
            QueueFacts *facts = facts_named(analyser, binding->queue);
            facts->any_key |= !is_of_type(scenario, binding->exchange, "direct") &&
                              !(is_of_type(scenario, binding->exchange, "topic") &&
                                !strpbrk(binding->routing_key, "*#"));
            facts->key_found |= facts->dead_letter_exchange && !facts->dead_letter_key &&
                                !facts->key_found &&
                                routes(analyser, facts->dead_letter_exchange, binding->routing_key);
        }
    }
}

/* Returns the reason why this queue's dead letters reach no queue, or NULL if they may reach
 * one. */
static const char *dead_letter_problem(const RouteAnalyser *analyser, const char *queue,
                                       const QueueFacts *facts) {
    const char *exchange = facts->dead_letter_exchange;
    if (is_partial(analyser, exchange) ||
        (!*exchange && facts->dead_letter_key &&
         name_index_find(analyser->partial, NAME_KIND_QUEUE, facts->dead_letter_key))) {
        return NULL;
    }
    if (*exchange && !name_index_find(analyser->scenario->names, NAME_KIND_EXCHANGE, exchange)) {
        return "does not exist";
    }
    if (*exchange && !name_index_find(&analyser->sources, NAME_KIND_ANYTHING, exchange)) {
        return "has no bindings";
    }
    if (analyser->chained_unknown || routes_unknown(analyser, exchange)) {
        return NULL;
    }
    if (facts->dead_letter_key) {
        return routes(analyser, exchange, facts->dead_letter_key)
                   ? NULL
                   : arena_format(analyser->arena, "routes the key \"%s\" nowhere",
                                  facts->dead_letter_key);
    }
    return facts->any_key || facts->key_found || routes(analyser, exchange, queue)
               ? NULL
               : "routes none of that queue's routing keys anywhere";
}

static void find_queue_traps(RouteAnalyser *analyser, const MethodArguments *queue,
                             const QueueFacts *facts) {
    const char *problem =
        facts->dead_letter_exchange ? dead_letter_problem(analyser, queue->queue, facts) : NULL;
    if (problem) {
        add_trap(
            analyser,
            "queue \"%s\" dead-letters to the exchange \"%s\", which %s: its dead letters are lost",
            queue->queue, facts->dead_letter_exchange, problem);
    }
    if (declared_queue_type(queue) != QUEUE_QUORUM || (facts->dead_letter_exchange && !problem)) {
        return;
    }
    const char *lack =
        problem ? "its dead-letter exchange leads nowhere" : "has no dead-letter exchange";
    if (facts->delivery_limit >= 0) {
        add_trap(analyser,
                 "quorum queue \"%s\" has a delivery limit of %lld, and %s: a message that keeps "
                 "failing is dropped",
                 queue->queue, (long long)facts->delivery_limit, lack);
    } else if (version_traits(analyser->scenario->broker.version)->quorum.delivery_limit < 0) {
        add_trap(analyser,
                 "quorum queue \"%s\" sets no delivery limit, and %s: from RabbitMQ 4.0 the limit "
                 "is %d, and a message that keeps failing is dropped",
                 queue->queue, lack, (int)version_traits(VERSION_4_2)->quorum.delivery_limit);
    }
}

static void find_policy_traps(RouteAnalyser *analyser, Policies policies) {
    ARRAY_EACH (const Policy, policy, &policies) {
        Text text = {0};
        if (is_imported(analyser, NAME_KIND_POLICY, policy->name) &&
            policy_describe_mismatch(policy, &text)) {
            array_push(&analyser->traps, text_keep(analyser->arena, &text));
        }
    }
}

/* Returns a route that matches the binding. It has a word for each wildcard, or the headers. */
static EntryRoute route_through_binding(const RouteAnalyser *analyser,
                                        const MethodArguments *binding) {
    EntryRoute entry_route = {binding->queue, binding->exchange, binding->routing_key, {0}, false};
    if (is_of_type(analyser->scenario, binding->exchange, "topic")) {
        char *key = arena_string(analyser->arena, binding->routing_key);
        for (char *wildcard = key; (wildcard = strpbrk(wildcard, "*#"));) {
            *wildcard = 'x';
        }
        entry_route.routing_key = key;
    } else if (is_of_type(analyser->scenario, binding->exchange, "headers")) {
        entry_route.headers = table_with(analyser->arena, binding->arguments, "x-match", NULL);
    }
    return entry_route;
}

static bool reaches_queue(const RouteAnalyser *analyser, const EntryRoute *entry_route,
                          QueueId *reached) {
    const MethodArguments *exchange = find_exchange(analyser->scenario, entry_route->exchange);
    const Content content = {entry_route->exchange, entry_route->routing_key, "",
                             .headers = entry_route->headers};
    const QueueId wanted = scenario_find_queue(analyser->scenario, entry_route->queue);
    uint32_t count =
        broker_route(analyser->broker, &content, reached, analyser->scenario->queues.count);
    while (count > 0 && !id_equal(reached[count - 1], wanted)) {
        count--;
    }
    return count > 0 && !(exchange && exchange->internal);
}

static EntryRoute route_by_queue_name(const Scenario *scenario, uint32_t queue) {
    const char *name = scenario->queues.items[queue].queue;
    return (EntryRoute){.queue = name, .exchange = "", .routing_key = name};
}

/* Returns the content that a message has after this queue dead-letters it. */
static Content dead_letter_of(const QueueFacts *facts, const char *routing_key, Table headers) {
    return (Content){.exchange = facts->dead_letter_exchange,
                     .routing_key = facts->dead_letter_key ? facts->dead_letter_key : routing_key,
                     .body = "",
                     .headers = headers};
}

/* A message in a queue, with the key that it arrived with. */
typedef struct {
    QueueId queue;
    const char *routing_key;
} QueuedMessage;

static bool has_hop(const QueuedMessage *hops, uint32_t count, QueueId queue) {
    while (count > 0 && !id_equal(hops[count - 1].queue, queue)) {
        count--;
    }
    return count > 0;
}

/* Follows a message that is rejected in the route's queue. After that, it moves on only from queues
 * in which it expires. */
static void follow_dead_letter(RouteAnalyser *analyser, EntryRoute entry_route) {
    const QueueId start = scenario_find_queue(analyser->scenario, entry_route.queue);
    QueuedMessage hops[MAX_HOPS_FOLLOWED] = {{start, entry_route.routing_key}};
    uint32_t hop_count = analyser->queues[start.index].dead_letter_exchange != NULL;
    for (const QueuedMessage *hop = hops; hop < hops + hop_count; hop++) {
        const Content dead_letter = dead_letter_of(&analyser->queues[hop->queue.index],
                                                   hop->routing_key, entry_route.headers);
        QueueId targets[MAX_TARGETS_FOLLOWED];
        const uint32_t count =
            broker_route(analyser->broker, &dead_letter, targets, MAX_TARGETS_FOLLOWED);
        for (const QueueId *target = targets; target < targets + count; target++) {
            QueueFacts *facts = &analyser->queues[target->index];
            array_push(&analyser->dead_letter_routes,
                       (DeadLetterRoute){start, hop->queue, *target});
            if (id_equal(*target, start)) {
                facts->cycle_queue = analyser->scenario->queues.items[hop->queue.index].queue;
            } else if (dead_letters_on_expiry(facts) && hop_count < MAX_HOPS_FOLLOWED &&
                       !has_hop(hops, hop_count, *target)) {
                hops[hop_count++] = (QueuedMessage){*target, dead_letter.routing_key};
            }
        }
    }
}

static void follow_dead_letters(RouteAnalyser *analyser) {
    const Scenario *scenario = analyser->scenario;
    NameIndex dead_letter_exchanges = {0};
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (analyser->queues[i].dead_letter_exchange) {
            name_index_add(&dead_letter_exchanges,
                           (NameEntry){.name = analyser->queues[i].dead_letter_exchange});
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        if (!binding->destination) {
            QueueFacts *facts = facts_named(analyser, binding->queue);
            facts->bound = true;
            facts->has_publishers |=
                !name_index_find(&dead_letter_exchanges, NAME_KIND_ANYTHING, binding->exchange);
            follow_dead_letter(analyser, route_through_binding(analyser, binding));
        }
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (!analyser->queues[i].bound) {
            follow_dead_letter(analyser, route_by_queue_name(scenario, i));
        }
    }
    name_index_free(&dead_letter_exchanges);
}

static bool is_named_for_waiting(Arena *arena, const char *queue) {
    char *name = arena_string(arena, queue);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return strstr(name, "delay") || strstr(name, "wait") || strstr(name, "retry");
}

/* An export does not say which queues have consumers. A queue with a TTL counts as a delay queue if
 * it gets only dead letters, from a queue that keeps messages longer. If clients publish to a delay
 * queue, it looks like a work queue with a TTL, so only its name shows the difference. */
static void find_queue_roles(RouteAnalyser *analyser) {
    QueueFacts *queues = analyser->queues;
    for (uint32_t i = 0; i < analyser->scenario->queues.count; i++) {
        queues[i].delays =
            dead_letters_on_expiry(&queues[i]) &&
            is_named_for_waiting(analyser->arena, analyser->scenario->queues.items[i].queue);
    }
    ARRAY_EACH (const DeadLetterRoute, route, &analyser->dead_letter_routes) {
        const QueueFacts *from = &queues[route->from.index];
        QueueFacts *to = &queues[route->to.index];
        to->delays |= dead_letters_on_expiry(to) && !to->has_publishers && !from->delays &&
                      to->ttl_ms < from->ttl_ms;
    }
    ARRAY_EACH (const DeadLetterRoute, route, &analyser->dead_letter_routes) {
        queues[route->to.index].gets_failures |=
            !queues[route->from.index].delays && !id_equal(route->from, route->to);
    }
}

/* RabbitMQ breaks a dead-letter cycle only if no consumer rejected the message in it. A delivery
 * limit does not end one either: at the limit the message is dead-lettered again. */
static void find_cycle_traps(RouteAnalyser *analyser) {
    Omissions cycles = {0};
    for (uint32_t i = 0; i < analyser->scenario->queues.count; i++) {
        const QueueFacts *facts = &analyser->queues[i];
        const char *queue = analyser->scenario->queues.items[i].queue;
        if (!facts->cycle_queue || facts->delays ||
            !is_imported(analyser, NAME_KIND_QUEUE, queue)) {
            continue;
        }
        omissions_add(
            &cycles,
            arena_format(analyser->arena,
                         "a dead-letter cycle through queue \"%s\" has no limit: a message that "
                         "is always rejected comes back forever, unless the consumer counts the "
                         "attempts in its x-death header. It comes back to",
                         facts->cycle_queue),
            queue);
    }
    const Sentences sentences = omissions_end(analyser->arena, &cycles);
    ARRAY_EACH (const char *const, sentence, &sentences) {
        array_push(&analyser->traps, *sentence);
    }
}

/* The best queue to show has consumers and dead letters. An earlier test outweighs all later
 * ones. */
static int queue_score(const QueueFacts *facts) {
    const bool tests[] = {!facts->delays, !facts->gets_failures,
                          facts->dead_letter_exchange != NULL, facts->has_publishers,
                          facts->ttl_ms == INT64_MAX};
    int interest = 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        interest = 2 * interest + tests[i];
    }
    return interest;
}

/* Negative for every queue but the chosen one. */
static int entry_score(const RouteAnalyser *analyser, const QueueFacts *facts) {
    const bool passed_over =
        id_valid(analyser->chosen) && facts != &analyser->queues[analyser->chosen.index];
    return passed_over ? -1 : queue_score(facts);
}

static EntryRoute choose_entry_route(const RouteAnalyser *analyser) {
    const Scenario *scenario = analyser->scenario;
    EntryRoute best = {0};
    int best_score = -1;
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (2 * entry_score(analyser, &analyser->queues[i]) > best_score) {
            best = route_by_queue_name(scenario, i);
            best_score = 2 * entry_score(analyser, &analyser->queues[i]);
        }
    }
    QueueId *reached = memory_new(scenario->queues.count * sizeof *reached);
    uint32_t tried = 0;
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        const int score =
            binding->destination
                ? -1
                : 2 * entry_score(analyser, facts_named(analyser, binding->queue)) + 1;
        if (score > best_score && tried++ < MAX_ROUTES_TRIED) {
            const EntryRoute entry_route = route_through_binding(analyser, binding);
            if (reaches_queue(analyser, &entry_route, reached)) {
                best = entry_route;
                best_score = score;
            }
        }
    }
    free(reached);
    best.dead_letters = facts_named(analyser, best.queue)->dead_letter_exchange != NULL;
    return best;
}

static void show_first(NameIndex *shown_first, const Scenario *scenario, NameKind kind,
                       const char *name) {
    const NameEntry *named = name ? name_index_find(scenario->names, kind, name) : NULL;
    if (named && named->first != NO_INDEX) {
        name_index_add(shown_first, *named);
    }
}

static const NameIndex *choose_shown_first(const RouteAnalyser *analyser, EntryRoute entry_route) {
    const Scenario *scenario = analyser->scenario;
    const QueueFacts *facts = facts_named(analyser, entry_route.queue);
    NameIndex shown_first = {0};
    show_first(&shown_first, scenario, NAME_KIND_EXCHANGE, entry_route.exchange);
    show_first(&shown_first, scenario, NAME_KIND_QUEUE, entry_route.queue);
    if (facts->dead_letter_exchange) {
        const Content dead_letter =
            dead_letter_of(facts, entry_route.routing_key, entry_route.headers);
        QueueId targets[MAX_TARGETS_SHOWN];
        const uint32_t count =
            broker_route(analyser->broker, &dead_letter, targets, MAX_TARGETS_SHOWN);
        show_first(&shown_first, scenario, NAME_KIND_EXCHANGE, dead_letter.exchange);
        for (uint32_t i = 0; i < count; i++) {
            show_first(&shown_first, scenario, NAME_KIND_QUEUE,
                       scenario->queues.items[targets[i].index].queue);
        }
    }
    ARRAY_EACH (const MethodArguments, binding, &scenario->bindings) {
        show_first(&shown_first, scenario, NAME_KIND_QUEUE, binding->queue);
    }
    return name_index_keep(analyser->arena, &shown_first);
}

/* The export does not say which keys and headers the messages have. If the example message of the
 * chosen queue reaches no queue as a dead letter, a real one may reach any that is bound there. */
static void add_possible_dead_letter_routes(RouteAnalyser *analyser) {
    const QueueId chosen = analyser->chosen;
    const QueueFacts *facts = &analyser->queues[chosen.index];
    const char *exchange = facts->dead_letter_exchange;
    bool unknown = exchange && (routes_unknown(analyser, exchange) ||
                                (facts->any_key && !facts->dead_letter_key));
    ARRAY_EACH (const DeadLetterRoute, route, &analyser->dead_letter_routes) {
        unknown = unknown && !id_equal(route->start, chosen);
    }
    ARRAY_EACH (const MethodArguments, binding, &analyser->scenario->bindings) {
        if (unknown && !binding->destination && strcmp(binding->exchange, exchange) == 0) {
            const QueueId to = scenario_find_queue(analyser->scenario, binding->queue);
            array_push(&analyser->dead_letter_routes, (DeadLetterRoute){chosen, chosen, to});
        }
    }
}

static const NameIndex *find_scope(RouteAnalyser *analyser) {
    const uint32_t count = analyser->scenario->queues.count;
    DeadLettering *dead_lettering = arena_new(analyser->arena, count * sizeof *dead_lettering);
    for (uint32_t i = 0; i < count; i++) {
        const char *exchange = analyser->queues[i].dead_letter_exchange;
        dead_lettering[i] =
            (DeadLettering){exchange ? arena_string(analyser->arena, exchange) : NULL,
                            dead_letters_on_expiry(&analyser->queues[i])};
    }
    add_possible_dead_letter_routes(analyser);
    const TopologyRoutes all = {
        analyser->scenario,
        dead_lettering,
        {analyser->dead_letter_routes.items, analyser->dead_letter_routes.count},
        {analyser->exchange_routes.items, analyser->exchange_routes.count}};
    return queue_scope_find(analyser->arena, &all, analyser->chosen);
}

static void find_traps(RouteAnalyser *analyser, Policies policies) {
    const Scenario *scenario = analyser->scenario;
    ARRAY_EACH (const ExchangeRoute, route, &analyser->exchange_routes) {
        if (route->alternate) {
            find_alternate_trap(analyser, route->from, route->to);
        }
    }
    for (uint32_t i = 0; i < scenario->queues.count; i++) {
        if (is_imported(analyser, NAME_KIND_QUEUE, scenario->queues.items[i].queue)) {
            find_queue_traps(analyser, &scenario->queues.items[i], &analyser->queues[i]);
        }
    }
    find_cycle_traps(analyser);
    find_policy_traps(analyser, policies);
}

RouteAnalysis analyse_routes(Arena *arena, const ScenarioDraft *draft, const NameIndex *partial,
                             QueueId chosen) {
    const Scenario *scenario = &draft->scenario;
    ContentStore *contents = content_store_new();
    RouteAnalyser analyser = {.arena = arena,
                              .scenario = scenario,
                              .partial = partial,
                              .chosen = chosen,
                              .broker = scenario_broker(scenario, contents),
                              .queues = memory_new(scenario->queues.count * sizeof(QueueFacts))};
    for (QueueId queue = {0}; queue.index < scenario->queues.count; queue.index++) {
        analyser.queues[queue.index] = facts_of(analyser.broker, queue);
    }
    collect_routes(&analyser);
    follow_dead_letters(&analyser);
    find_queue_roles(&analyser);
    analyser.scope = id_valid(chosen) ? find_scope(&analyser) : NULL;
    find_traps(&analyser, draft->policies);
    RouteAnalysis analysis = {.entry_route = choose_entry_route(&analyser),
                              .scope = analyser.scope};
    analysis.shown_first = choose_shown_first(&analyser, analysis.entry_route);
    slice_keep(arena, &analysis.traps, &analyser.traps);
    name_index_free(&analyser.sources);
    array_free(&analyser.dead_letter_routes);
    array_free(&analyser.exchange_routes);
    free(analyser.queues);
    broker_free(analyser.broker);
    content_store_free(contents);
    return analysis;
}

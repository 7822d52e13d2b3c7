#include "broker/routing/router.h"

#include <string.h>

#include "base/random.h"

typedef ARRAY(uint32_t) Indices;

const char *exchange_type_name(ExchangeType type) {
    static const char *const NAMES[EXCHANGE_TYPE_COUNT] = {"direct", "fanout", "topic", "headers"};
    return NAMES[type];
}

/* This also finds an exchange that has been deleted. */
static Exchange *find_slot(const Router *router, const char *name) {
    HashProbe probe = {.hash = hash_string(0, name)};
    while (hash_index_next(&router->exchanges_by_name, &probe)) {
        if (strcmp(router->exchanges.items[probe.position].name, name) == 0) {
            return &router->exchanges.items[probe.position];
        }
    }
    return NULL;
}

Exchange *router_find(const Router *router, const char *name) {
    Exchange *exchange = find_slot(router, name);
    return exchange && exchange->exists ? exchange : NULL;
}

void router_add(Router *router, Exchange exchange) {
    exchange.exists = true;
    exchange.root = router->nodes.count;
    array_push(&router->nodes, (BindingKeyNode){"", 0, NO_INDEX, NO_INDEX});
    Exchange *slot = find_slot(router, exchange.name);
    if (slot) {
        *slot = exchange;
    } else {
        hash_index_add(&router->exchanges_by_name, hash_string(0, exchange.name),
                       router->exchanges.count);
        array_push(&router->exchanges, exchange);
    }
}

static uint32_t find_child(const Router *router, uint32_t parent, const char *word, size_t length) {
    HashProbe probe = {.hash = hash_bytes(parent, word, length)};
    while (hash_index_next(&router->children, &probe)) {
        const BindingKeyNode *node = &router->nodes.items[probe.position];
        if (node->parent == parent && node->length == length &&
            memcmp(node->word, word, length) == 0) {
            return probe.position;
        }
    }
    return NO_INDEX;
}

static uint32_t make_child(Router *router, uint32_t parent, const char *word, size_t length) {
    uint32_t child = find_child(router, parent, word, length);
    if (child == NO_INDEX) {
        child = router->nodes.count;
        hash_index_add(&router->children, hash_bytes(parent, word, length), child);
        array_push(&router->nodes, (BindingKeyNode){word, (uint32_t)length, parent, NO_INDEX});
    }
    return child;
}

/* An empty key has no words, while "a..b" has three. */
static const char *first_word(const char *key) {
    return *key ? key : NULL;
}

static const char *next_word(const char *word) {
    const char *dot = strchr(word, '.');
    return dot ? dot + 1 : NULL;
}

static uint32_t make_node(Router *router, const Exchange *exchange, const char *key) {
    uint32_t node = exchange->root;
    if (exchange->type == EXCHANGE_DIRECT) {
        node = make_child(router, node, key, strlen(key));
    } else if (exchange->type == EXCHANGE_TOPIC) {
        for (const char *word = first_word(key); word; word = next_word(word)) {
            node = make_child(router, node, word, strcspn(word, "."));
        }
    }
    return node;
}

static uint64_t binding_hash(const Binding *binding) {
    const uint64_t ends =
        hash_mix(hash_mix(binding->to_exchange, binding->source), binding->destination);
    return hash_string(ends, binding->key);
}

/* The order of the entries does not matter. */
static bool same_arguments(Table a, Table b) {
    bool same = a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) {
        const Value *other = table_find(b, a.items[i].key);
        same = other && value_equal(&a.items[i].value, other);
    }
    return same;
}

static Binding *find_binding(const Router *router, const Binding *wanted) {
    HashProbe probe = {.hash = binding_hash(wanted)};
    while (hash_index_next(&router->bindings_by_ends, &probe)) {
        Binding *binding = &router->bindings.items[probe.position];
        if (binding->source == wanted->source && binding->destination == wanted->destination &&
            binding->to_exchange == wanted->to_exchange && strcmp(binding->key, wanted->key) == 0 &&
            same_arguments(binding->arguments, wanted->arguments)) {
            return binding;
        }
    }
    return NULL;
}

bool router_has_binding(const Router *router, Binding binding) {
    return find_binding(router, &binding) != NULL;
}

void router_bind(Router *router, Binding binding) {
    if (router_has_binding(router, binding)) {
        return;
    }
    Exchange *source = &router->exchanges.items[binding.source];
    const uint32_t node = make_node(router, source, binding.key);
    binding.next = router->nodes.items[node].bindings;
    router->nodes.items[node].bindings = router->bindings.count;
    hash_index_add(&router->bindings_by_ends, binding_hash(&binding), router->bindings.count);
    array_push(&router->bindings, binding);
    source->bindings++;
}

static void remove_binding(Router *router, Binding *binding) {
    binding->destination = NO_INDEX;
    Exchange *source = &router->exchanges.items[binding->source];
    if (--source->bindings == 0 && source->auto_delete) {
        router_remove(router, source);
    }
}

void router_unbind_one(Router *router, Binding binding) {
    Binding *found = find_binding(router, &binding);
    if (found) {
        remove_binding(router, found);
    }
}

void router_unbind(Router *router, uint32_t destination, bool to_exchange) {
    ARRAY_EACH (Binding, binding, &router->bindings) {
        if (binding->destination == destination && binding->to_exchange == to_exchange) {
            remove_binding(router, binding);
        }
    }
}

void router_remove(Router *router, Exchange *exchange) {
    const uint32_t index = exchange_index(router, exchange);
    exchange->exists = false;
    ARRAY_EACH (Binding, binding, &router->bindings) {
        if (binding->source == index) {
            binding->destination = NO_INDEX;
        }
    }
    router_unbind(router, index, true);
}

static bool add_once(Indices *set, uint32_t index) {
    ARRAY_EACH (const uint32_t, member, set) {
        if (*member == index) {
            return false;
        }
    }
    array_push(set, index);
    return true;
}

/* Since `#` also matches no word at all, reaching a node reaches the `#` below it. */
static void reach_node(const Router *router, Indices *nodes, uint32_t node) {
    while (node != NO_INDEX && add_once(nodes, node)) {
        node = find_child(router, node, "#", 1);
    }
}

/* Follows every pattern at once, a word at a time, so that no run of `#` makes it backtrack. */
static Indices match_topic(const Router *router, uint32_t root, const char *key) {
    Indices nodes = {0};
    reach_node(router, &nodes, root);
    for (const char *word = first_word(key); word; word = next_word(word)) {
        Indices next = {0};
        ARRAY_EACH (const uint32_t, at, &nodes) {
            const BindingKeyNode *node = &router->nodes.items[*at];
            reach_node(router, &next, node->length == 1 && *node->word == '#' ? *at : NO_INDEX);
            reach_node(router, &next, find_child(router, *at, word, strcspn(word, ".")));
            reach_node(router, &next, find_child(router, *at, "*", 1));
        }
        array_free(&nodes);
        nodes = next;
    }
    return nodes;
}

static Indices match_key(const Router *router, const Exchange *exchange, const char *key) {
    if (exchange->type == EXCHANGE_TOPIC) {
        return match_topic(router, exchange->root, key);
    }
    Indices nodes = {0};
    const uint32_t node = exchange->type == EXCHANGE_DIRECT
                              ? find_child(router, exchange->root, key, strlen(key))
                              : exchange->root;
    if (node != NO_INDEX) {
        array_push(&nodes, node);
    }
    return nodes;
}

/* Only the value counts, so a string matches the same bytes in a byte array. */
static bool header_equal(const Value *a, const Value *b) {
    if (a->kind == VALUE_STRING && b->kind == VALUE_BYTES) {
        return bytes_equal(bytes_of(a->string), b->bytes);
    }
    return a->kind == VALUE_BYTES && b->kind == VALUE_STRING ? header_equal(b, a)
                                                             : value_equal(a, b);
}

/* With no keys, `all` matches and `any` does not. A void value matches any header of that name. */
static bool match_headers(Table wanted, Table headers) {
    const char *mode = table_string(wanted, "x-match");
    const bool any = mode && starts_with(mode, "any");
    const bool with_x = mode && strstr(mode, "with-x");
    ARRAY_EACH (const TableEntry, entry, &wanted) {
        if (strcmp(entry->key, "x-match") == 0 || (!with_x && starts_with(entry->key, "x-"))) {
            continue;
        }
        const Value *value = table_find(headers, entry->key);
        if (any ==
            (value && (entry->value.kind == VALUE_VOID || header_equal(value, &entry->value)))) {
            return any;
        }
    }
    return !any;
}

/* Returns whether any binding matched, even one to an exchange that leads nowhere. */
static bool follow_bindings(const Router *router, const Exchange *exchange, const char *key,
                            Table headers, Indices *exchanges, QueueIds *queues) {
    bool matched = false;
    Indices nodes = match_key(router, exchange, key);
    ARRAY_EACH (const uint32_t, node, &nodes) {
        for (uint32_t at = router->nodes.items[*node].bindings; at != NO_INDEX;) {
            const Binding *binding = &router->bindings.items[at];
            at = binding->next;
            if (binding->destination == NO_INDEX || (exchange->type == EXCHANGE_HEADERS &&
                                                     !match_headers(binding->arguments, headers))) {
                continue;
            }
            matched = true;
            if (binding->to_exchange) {
                add_once(exchanges, binding->destination);
            } else {
                array_push(queues, (QueueId){binding->destination});
            }
        }
    }
    array_free(&nodes);
    return matched;
}

bool router_route(const Router *router, const Exchange *exchange, const char *key, Table headers,
                  QueueIds *out) {
    bool reached_default = false;
    Indices exchanges = {0};
    array_push(&exchanges, exchange_index(router, exchange));
    for (uint32_t i = 0; i < exchanges.count; i++) {
        const Exchange *at = &router->exchanges.items[exchanges.items[i]];
        reached_default |= *at->name == '\0';
        if (!follow_bindings(router, at, key, headers, &exchanges, out) && at->alternate) {
            const Exchange *alternate = router_find(router, at->alternate);
            if (alternate) {
                add_once(&exchanges, exchange_index(router, alternate));
            }
        }
    }
    array_free(&exchanges);
    return reached_default;
}

void router_visit_storage(Router *router, StorageVisitor *visitor) {
    visit_array(visitor, &router->exchanges);
    visit_array(visitor, &router->exchanges_by_name.cells);
    visit_array(visitor, &router->bindings);
    visit_array(visitor, &router->bindings_by_ends.cells);
    visit_array(visitor, &router->nodes);
    visit_array(visitor, &router->children.cells);
}

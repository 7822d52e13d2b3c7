#include "broker/message.h"

#include <string.h>

#include "base/lookup.h"
#include "base/memory.h"
#include "base/random.h"

struct ContentStore {
    ARRAY(const Content *) contents;
    Lookup by_hash;
    Arena arena;
};

const char *death_reason_name(DeathReason reason) {
    static const char *const NAMES[DEATH_REASON_COUNT] = {
        [DEATH_REJECTED] = "rejected",
        [DEATH_EXPIRED] = "expired",
        [DEATH_MAXLEN] = "maxlen",
        [DEATH_DELIVERY_LIMIT] = "delivery_limit",
    };
    return NAMES[reason];
}

ContentStore *content_store_new(void) {
    return memory_new(sizeof(ContentStore));
}

void content_store_free(ContentStore *store) {
    if (store) {
        array_free(&store->contents);
        array_free(&store->by_hash.cells);
        arena_free(&store->arena);
        free(store);
    }
}

size_t content_store_size_bytes(const ContentStore *store) {
    return store->arena.size_bytes + store->contents.count * sizeof *store->contents.items +
           store->by_hash.cells.count * sizeof(LookupCell);
}

static uint64_t content_hash(const Content *content) {
    uint64_t hash = hash_mix((uint64_t)content->priority, content->persistent);
    hash = hash_string(hash_string(hash, content->exchange), content->routing_key);
    hash = hash_string(hash, content->body);
    hash = content->expiration ? hash_string(hash, content->expiration) : hash;
    return table_hash(hash, content->headers);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool content_equal(const Content *a, const Content *b) {
    return a->priority == b->priority && a->persistent == b->persistent &&
           same_text(a->exchange, b->exchange) && same_text(a->routing_key, b->routing_key) &&
           same_text(a->body, b->body) && same_text(a->expiration, b->expiration) &&
           table_equal(a->headers, b->headers);
}

static const Content *content_copy(Arena *arena, const Content *content) {
    Content *copy = arena_copy(arena, content, sizeof *content);
    copy->exchange = arena_string(arena, content->exchange);
    copy->routing_key = arena_string(arena, content->routing_key);
    copy->body = arena_string(arena, content->body);
    copy->expiration = content->expiration ? arena_string(arena, content->expiration) : NULL;
    copy->headers = table_copy(arena, content->headers);
    return copy;
}

ContentId content_intern(ContentStore *store, const Content *content) {
    Probe probe = {.hash = content_hash(content)};
    while (lookup_next(&store->by_hash, &probe)) {
        if (content_equal(store->contents.items[probe.position], content)) {
            return (ContentId){probe.position};
        }
    }
    const ContentId id = {store->contents.count};
    lookup_add(&store->by_hash, probe.hash, id.index);
    array_push(&store->contents, content_copy(&store->arena, content));
    return id;
}

const Content *content_get(const ContentStore *store, ContentId id) {
    return store->contents.items[id.index];
}

uint64_t content_deaths(const Content *content, DeathReason reason) {
    const Value *deaths = table_find(content->headers, "x-death");
    if (!deaths || deaths->kind != VALUE_LIST) {
        return 0;
    }
    uint64_t total = 0;
    ARRAY_EACH (const Value, death, &deaths->list) {
        const Table entry = death->kind == VALUE_TABLE ? death->table : (Table){0};
        const Value *count = table_find(entry, "count");
        if (count && count->kind == VALUE_INTEGER && count->integer > 0 &&
            same_text(table_string(entry, "reason"), death_reason_name(reason))) {
            total += (uint64_t)count->integer;
        }
    }
    return total;
}

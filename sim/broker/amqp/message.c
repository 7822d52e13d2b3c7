#include "broker/amqp/message.h"

#include <ctype.h>
#include <string.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/random.h"

typedef struct {
    Content content;
    ContentFacts facts;
    size_t store_bytes; /* the size of the store just after this was added */
} StoredContent;

struct ContentStore {
    ARRAY(const StoredContent *) contents;
    HashIndex by_hash;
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
        hash_index_free(&store->by_hash);
        arena_free(&store->arena);
        free(store);
    }
}

size_t content_store_size_bytes(const ContentStore *store) {
    return store->arena.size_bytes + store->contents.count * sizeof *store->contents.items +
           store->by_hash.cells.count * sizeof(HashIndexCell);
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

static Micros parse_expiration(const char *digits) {
    if (!digits) {
        return NEVER;
    }
    char *end = NULL;
    const long long ms = strtoll(digits, &end, 10);
    const bool valid = end != digits && *end == '\0' && !isspace((unsigned char)*digits) &&
                       ms >= 0 && ms <= LONGEST_TIME / MILLISECOND;
    return valid ? ms * MILLISECOND : INVALID_TTL;
}

/* The encoded size: two bytes of flags, and then each property that is present. */
static size_t properties_bytes(const Content *content) {
    const size_t flags_and_delivery_mode = 3;
    return flags_and_delivery_mode + (content->priority != PRIORITY_UNSET ? 1 : 0) +
           (content->expiration ? 1 + strlen(content->expiration) : 0) +
           (content->headers.count ? table_size_bytes(content->headers) : 0);
}

static StoredContent *store_copy(Arena *arena, const Content *content) {
    StoredContent *stored = arena_new(arena, sizeof *stored);
    stored->facts = (ContentFacts){
        parse_expiration(content->expiration), (uint32_t)strlen(content->body),
        (uint32_t)properties_bytes(content), table_find(content->headers, "x-death") != NULL};
    Content *copy = &stored->content;
    *copy = *content;
    copy->exchange = arena_string(arena, content->exchange);
    copy->routing_key = arena_string(arena, content->routing_key);
    copy->body = arena_string(arena, content->body);
    copy->expiration = content->expiration ? arena_string(arena, content->expiration) : NULL;
    copy->headers = table_copy(arena, content->headers);
    return stored;
}

ContentId content_intern(ContentStore *store, const Content *content) {
    HashProbe probe = {.hash = content_hash(content)};
    while (hash_index_next(&store->by_hash, &probe)) {
        if (content_equal(&store->contents.items[probe.position]->content, content)) {
            return (ContentId){probe.position};
        }
    }
    const ContentId id = {store->contents.count};
    StoredContent *stored = store_copy(&store->arena, content);
    hash_index_add(&store->by_hash, probe.hash, id.index);
    array_push(&store->contents, stored);
    stored->store_bytes = content_store_size_bytes(store);
    return id;
}

size_t content_store_size_at_bytes(const ContentStore *store, ContentId newest) {
    return store->contents.items[newest.index]->store_bytes;
}

const Content *content_get(const ContentStore *store, ContentId id) {
    return &store->contents.items[id.index]->content;
}

const ContentFacts *content_facts(const ContentStore *store, ContentId id) {
    return &store->contents.items[id.index]->facts;
}

const char *content_store_text(ContentStore *store, const char *text) {
    const Content holder = {.exchange = "", .routing_key = "", .body = text};
    return content_get(store, content_intern(store, &holder))->body;
}

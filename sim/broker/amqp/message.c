#include "broker/amqp/message.h"

#include <ctype.h>
#include <string.h>

#include "base/containers/hash_index.h"
#include "base/memory.h"
#include "base/random.h"
#include "broker/amqp/frame.h"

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

void content_store_swap(ContentStore *a, ContentStore *b) {
    const ContentStore first = *a;
    *a = *b;
    *b = first;
}

size_t content_store_size_bytes(const ContentStore *store) {
    return store->arena.size_bytes + store->contents.count * sizeof *store->contents.items +
           store->by_hash.cells.count * sizeof(HashIndexCell);
}

Bytes content_body(const Content *content) {
    return content->body_bytes ? (Bytes){content->body, content->body_bytes}
                               : bytes_of(content->body);
}

const char *content_property(const Content *content, TextProperty property) {
    return content->properties ? content->properties->text[property].items : NULL;
}

/* A body may be large, so this takes eight bytes at a time. */
static uint64_t body_hash(uint64_t hash, Bytes body) {
    uint32_t at = 0;
    for (uint64_t word = 0; at + sizeof word <= body.count; at += sizeof word) {
        memcpy(&word, body.items + at, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * 0x9e3779b97f4a7c15U;
    }
    return hash_bytes(hash, body.items + at, body.count - at);
}

static uint64_t properties_hash(uint64_t hash, const ContentProperties *properties) {
    for (TextProperty i = 0; i < TEXT_PROPERTY_COUNT; i++) {
        const Bytes text = properties->text[i];
        hash = text.items ? hash_bytes(hash + i, text.items, text.count) : hash;
    }
    ARRAY_EACH (const char *const, key, &properties->extra_keys) {
        hash = hash_string(hash, *key);
    }
    return hash_mix(hash, properties->timestamp_s);
}

static uint64_t content_hash(const Content *content) {
    uint64_t hash = hash_mix((uint64_t)content->priority, content->persistent);
    hash = hash_string(hash_string(hash, content->exchange), content->routing_key);
    hash = body_hash(hash, content_body(content));
    hash = content->expiration ? hash_string(hash, content->expiration) : hash;
    hash = content->properties ? properties_hash(hash, content->properties) : hash;
    return table_hash(hash, content->headers);
}

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool properties_equal(const ContentProperties *a, const ContentProperties *b) {
    if (!a || !b) {
        return a == b;
    }
    bool equal = a->timestamp_s == b->timestamp_s && a->has_timestamp == b->has_timestamp &&
                 a->has_headers == b->has_headers && a->no_delivery_mode == b->no_delivery_mode &&
                 a->has_other_mode == b->has_other_mode && a->other_mode == b->other_mode &&
                 a->cc_count == b->cc_count && a->extra_keys.count == b->extra_keys.count;
    for (TextProperty i = 0; equal && i < TEXT_PROPERTY_COUNT; i++) {
        equal = bytes_equal(a->text[i], b->text[i]);
    }
    for (uint32_t i = 0; equal && i < a->extra_keys.count; i++) {
        equal = same_text(a->extra_keys.items[i], b->extra_keys.items[i]);
    }
    return equal;
}

static bool content_equal(const Content *a, const Content *b) {
    return a->priority == b->priority && a->persistent == b->persistent &&
           same_text(a->exchange, b->exchange) && same_text(a->routing_key, b->routing_key) &&
           bytes_equal(content_body(a), content_body(b)) &&
           same_text(a->expiration, b->expiration) && table_identical(a->headers, b->headers) &&
           properties_equal(a->properties, b->properties);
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
    size_t size_bytes = flags_and_delivery_mode + (content->priority != PRIORITY_UNSET ? 1 : 0) +
                        (content->expiration ? 1 + strlen(content->expiration) : 0) +
                        (content->headers.count ? table_size_bytes(content->headers) : 0);
    const ContentProperties *properties = content->properties;
    if (properties) {
        for (TextProperty i = 0; i < TEXT_PROPERTY_COUNT; i++) {
            size_bytes += properties->text[i].items ? 1 + properties->text[i].count : 0;
        }
        size_bytes += properties->has_timestamp ? sizeof properties->timestamp_s : 0;
        size_bytes -= properties->no_delivery_mode;
    }
    return size_bytes;
}

static const ContentProperties *properties_copy(Arena *arena, const ContentProperties *properties) {
    ContentProperties *copy = arena_copy(arena, properties, sizeof *properties);
    for (TextProperty i = 0; i < TEXT_PROPERTY_COUNT; i++) {
        copy->text[i] = bytes_copy(arena, properties->text[i]);
    }
    const uint32_t count = properties->extra_keys.count;
    const char **keys = count ? arena_new(arena, count * sizeof *keys) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = arena_string(arena, properties->extra_keys.items[i]);
    }
    copy->extra_keys.items = keys;
    return copy;
}

static StoredContent *store_copy(Arena *arena, const Content *content) {
    StoredContent *stored = arena_new(arena, sizeof *stored);
    stored->facts = (ContentFacts){parse_expiration(content->expiration),
                                   content_body(content).count, (uint32_t)properties_bytes(content),
                                   table_find(content->headers, "x-death") != NULL};
    Content *copy = &stored->content;
    *copy = *content;
    copy->exchange = arena_string(arena, content->exchange);
    copy->routing_key = arena_string(arena, content->routing_key);
    copy->body = bytes_copy(arena, content_body(content)).items;
    copy->properties = content->properties ? properties_copy(arena, content->properties) : NULL;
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

Table content_store_table(ContentStore *store, Table table) {
    const Content holder = {.exchange = "", .routing_key = "", .body = "", .headers = table};
    return table.count ? content_get(store, content_intern(store, &holder))->headers : (Table){0};
}

const MethodArguments *content_store_request(ContentStore *store, const MethodArguments *request) {
    MethodArguments *copy = arena_copy(&store->arena, request, sizeof *request);
    const char **texts[] = {&copy->queue, &copy->exchange,    &copy->destination,
                            &copy->type,  &copy->routing_key, &copy->consumer_tag};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = *texts[i] ? content_store_text(store, *texts[i]) : NULL;
    }
    copy->arguments = content_store_table(store, request->arguments);
    return copy;
}

#include "broker/message.h"

#include <ctype.h>
#include <string.h>

#include "base/lookup.h"
#include "base/memory.h"
#include "base/random.h"

/* The ids from here on are those of families. When they run out, each content is stored whole. */
#define FIRST_FAMILY ((uint32_t)1 << 31)

enum {
    FAMILY_LAPS = 1 << 14,
    MOST_FAMILIES = FIRST_FAMILY / FAMILY_LAPS - 1,
};

typedef struct {
    Content content;
    ContentFacts facts;
    ContentId id;
    Counters counters;
    size_t store_bytes; /* once it had been added */
} Stored;

struct ContentStore {
    ARRAY(const Stored *) contents;
    ARRAY(const Stored *) families; /* some of those again */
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
        array_free(&store->families);
        lookup_free(&store->by_hash);
        arena_free(&store->arena);
        free(store);
    }
}

size_t content_store_size_bytes(const ContentStore *store) {
    return store->arena.size_bytes +
           (store->contents.count + store->families.count) * sizeof *store->contents.items +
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

/* As a content header encodes them: two bytes of flags, then those that are present. */
static size_t properties_bytes(const Content *content) {
    const size_t flags_and_delivery_mode = 3;
    return flags_and_delivery_mode + (content->priority != PRIORITY_UNSET ? 1 : 0) +
           (content->expiration ? 1 + strlen(content->expiration) : 0) +
           (content->headers.count ? table_size_bytes(content->headers) : 0);
}

static Stored *store_copy(Arena *arena, const Content *content) {
    Stored *stored = arena_new(arena, sizeof *stored);
    stored->facts = (ContentFacts){
        parse_expiration(content->expiration), (uint32_t)strlen(content->body),
        (uint32_t)properties_bytes(content), table_find(content->headers, "x-death") != NULL};
    stored->counters = table_counters(content->headers);
    Content *copy = &stored->content;
    *copy = *content;
    copy->exchange = arena_string(arena, content->exchange);
    copy->routing_key = arena_string(arena, content->routing_key);
    copy->body = arena_string(arena, content->body);
    copy->expiration = content->expiration ? arena_string(arena, content->expiration) : NULL;
    copy->headers = table_copy(arena, content->headers);
    return stored;
}

static const Stored *find(const ContentStore *store, const Content *content, uint64_t hash,
                          Counters counters) {
    Probe probe = {.hash = hash};
    while (lookup_next(&store->by_hash, &probe)) {
        const Stored *stored = store->contents.items[probe.position];
        if (stored->counters.pattern == counters.pattern &&
            content_equal(&stored->content, content)) {
            return stored;
        }
    }
    return NULL;
}

static ContentId add(ContentStore *store, const Content *content, uint64_t hash, bool as_family) {
    Stored *stored = store_copy(&store->arena, content);
    stored->id.index = store->contents.count;
    if (as_family) {
        stored->id.index = FIRST_FAMILY + store->families.count * FAMILY_LAPS;
        array_push(&store->families, stored);
    }
    lookup_add(&store->by_hash, hash, store->contents.count);
    array_push(&store->contents, stored);
    stored->store_bytes = content_store_size_bytes(store);
    return stored->id;
}

/* None if there is no room for another family. */
static ContentId intern_lap(ContentStore *store, const Content *content, Counters counters) {
    const uint32_t laps = (uint32_t)(counters.least % FAMILY_LAPS);
    Arena arena = {0};
    Content first = *content;
    first.headers = table_shift(&arena, content->headers, -(int64_t)laps);
    const uint64_t hash = content_hash(&first);
    const Stored *found = find(store, &first, hash, counters);
    ContentId id = found ? found->id : NO_ID(ContentId);
    if (!found && store->families.count < MOST_FAMILIES) {
        id = add(store, &first, hash, true);
    }
    arena_free(&arena);
    return id_valid(id) && id.index >= FIRST_FAMILY ? (ContentId){id.index + laps}
                                                    : NO_ID(ContentId);
}

ContentId content_intern(ContentStore *store, const Content *content) {
    const Counters counters = table_counters(content->headers);
    if (counters.count > 0) {
        const ContentId id = intern_lap(store, content, counters);
        if (id_valid(id)) {
            return id;
        }
    }
    const uint64_t hash = content_hash(content);
    const Stored *found = find(store, content, hash, counters);
    return found ? found->id : add(store, content, hash, false);
}

static const Stored *stored_as(const ContentStore *store, ContentId id) {
    return id.index < FIRST_FAMILY ? store->contents.items[id.index]
                                   : store->families.items[(id.index - FIRST_FAMILY) / FAMILY_LAPS];
}

uint32_t content_laps(ContentId id) {
    return id.index < FIRST_FAMILY ? 0 : id.index % FAMILY_LAPS;
}

ContentId content_family(ContentId id) {
    return (ContentId){id.index - content_laps(id)};
}

/* A counter that is new would not have been higher for a later lap. */
ContentId content_likewise(const ContentStore *store, ContentId before, ContentId after,
                           ContentId other) {
    if (id_equal(other, before)) {
        return after;
    }
    const ContentId shifted = {after.index + (other.index - before.index)};
    const bool follows =
        id_equal(content_family(other), content_family(before)) &&
        id_equal(content_family(shifted), content_family(after)) &&
        stored_as(store, after)->counters.count == stored_as(store, before)->counters.count;
    return follows ? shifted : NO_ID(ContentId);
}

size_t content_store_size_then_bytes(const ContentStore *store, ContentId newest) {
    return stored_as(store, newest)->store_bytes;
}

const Content *content_get(const ContentStore *store, ContentId id) {
    return &stored_as(store, id)->content;
}

const Content *content_read(const ContentStore *store, ContentId id, Arena *arena) {
    if (content_laps(id) == 0) {
        return content_get(store, id);
    }
    Content *content = arena_copy(arena, content_get(store, id), sizeof *content);
    content->headers = table_shift(arena, content->headers, content_laps(id));
    return content;
}

const ContentFacts *content_facts(const ContentStore *store, ContentId id) {
    return &stored_as(store, id)->facts;
}

const char *content_store_text(ContentStore *store, const char *text) {
    const Content holder = {.exchange = "", .routing_key = "", .body = text};
    return content_get(store, content_intern(store, &holder))->body;
}

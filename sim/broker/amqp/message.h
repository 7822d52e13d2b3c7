/* Messages. What many messages have in common is stored once, as a Content, so that a Message is a
 * small value that frames, queues and events copy freely. */
#pragma once

#include "base/sim_time.h"
#include "base/typed_id.h"
#include "broker/amqp/field_table.h"

ID_TYPE(ContentId);

/* The `message_id` property. The publisher gives it its meaning; the broker only carries it. */
ID_TYPE(MessageId);

typedef struct {
    Micros timestamp_us; /* when it was first published; kept by resends and republishing */
    MessageId id;
    ContentId content;
} Message;

typedef enum {
    DEATH_REJECTED,
    DEATH_EXPIRED,
    DEATH_MAXLEN,
    DEATH_DELIVERY_LIMIT,
    DEATH_REASON_COUNT,
} DeathReason;

/* As `x-death` spells it: "rejected", "expired", "maxlen" or "delivery_limit". */
const char *death_reason_name(DeathReason reason);

enum {
    PRIORITY_UNSET = -1
};

typedef enum {
    PROPERTY_CONTENT_TYPE,
    PROPERTY_CONTENT_ENCODING,
    PROPERTY_CORRELATION_ID,
    PROPERTY_REPLY_TO,
    PROPERTY_MESSAGE_ID,
    PROPERTY_TYPE,
    PROPERTY_USER_ID,
    PROPERTY_APP_ID,
    PROPERTY_CLUSTER_ID,
    TEXT_PROPERTY_COUNT,
} TextProperty;

/* What a real client's message has, and a scripted one does not. Zeroed, it adds nothing. */
typedef struct {
    Bytes text[TEXT_PROPERTY_COUNT]; /* `items` is NULL if the property is absent */
    /* It is also routed by these keys: those of its `CC` header, and then those of `BCC`. */
    SLICE(const char *) extra_keys;
    uint32_t cc_count;
    uint64_t timestamp_s;
    bool has_timestamp;
    bool has_headers;      /* even if the table is empty */
    bool no_delivery_mode; /* the publisher left it out */
    bool has_other_mode;   /* it is neither 1 nor 2, so it is only passed on */
    uint8_t other_mode;
} ContentProperties;

/* A message's address, properties and body. No string is NULL unless it says so. */
typedef struct {
    const char *exchange;
    const char *routing_key;
    const char *body;       /* in a scenario, the message's label, or "" */
    const char *expiration; /* milliseconds in digits, or NULL */
    Table headers;          /* as a consumer sees them, `x-death` included */
    int16_t priority;
    bool persistent;
    uint32_t body_bytes;                 /* 0 if the body is a string, and ends at its zero byte */
    const ContentProperties *properties; /* or NULL */
} Content;

Bytes content_body(const Content *content);

/* NULL if it is absent. The content must be in a store, which ends each text with a zero byte. */
const char *content_property(const Content *content, TextProperty property);

/* The only user, who is also its own password. */
#define GUEST_USER "guest"

/* A publisher may set `user_id` only to its own name. */
static inline bool has_false_user_id(const Content *content) {
    return content_property(content, PROPERTY_USER_ID) &&
           !bytes_equal(content->properties->text[PROPERTY_USER_ID], bytes_of(GUEST_USER));
}

/* The queue that a client consumes from, and names in `reply_to`, for direct reply-to. */
#define DIRECT_REPLY_TO "amq.rabbitmq.reply-to"

static inline bool asks_for_direct_reply(const Content *content) {
    const char *reply_to = content_property(content, PROPERTY_REPLY_TO);
    return reply_to && strcmp(reply_to, DIRECT_REPLY_TO) == 0;
}

/* Whether it is the name that the broker puts in the place of DIRECT_REPLY_TO. */
static inline bool is_reply_address(const char *name) {
    return starts_with(name, DIRECT_REPLY_TO ".");
}

static inline bool is_direct_reply(const Content *content) {
    return *content->exchange == '\0' && is_reply_address(content->routing_key);
}

/* Every Content of a run, each once. It only grows, and what it holds never changes or moves, so
 * all the copies of a world share one store and old events can still be read. */
typedef struct ContentStore ContentStore;

/* The caller owns the store, and frees it after everything that uses its ids. */
ContentStore *content_store_new(void);
void content_store_free(ContentStore *store);

/* Exchanges all that the two stores hold. See broker_compact. */
void content_store_swap(ContentStore *a, ContentStore *b);

/* The store's size now, and its size just after `newest` was added. */
size_t content_store_size_bytes(const ContentStore *store);
size_t content_store_size_at_bytes(const ContentStore *store, ContentId newest);

/* The id of the equal Content, which is deep-copied into the store if it is new. */
ContentId content_intern(ContentStore *store, const Content *content);

/* The result belongs to the store. */
const Content *content_get(const ContentStore *store, ContentId id);

/* Facts about a Content that the broker needs at every publish. They are computed once. */
typedef struct {
    Micros ttl_us; /* its `expiration`; NEVER for none, or INVALID_TTL */
    uint32_t body_bytes;
    uint32_t properties_bytes;
    bool has_x_death;
} ContentFacts;

#define INVALID_TTL ((Micros)-1)

const ContentFacts *content_facts(const ContentStore *store, ContentId id);

/* Returns a copy of the text that lasts as long as the store, for use in a frame. */
const char *content_store_text(ContentStore *store, const char *text);

Table content_store_table(ContentStore *store, Table table);

/* The `count`s of the `x-death` entries with this reason, added up. */
uint64_t content_deaths(const ContentStore *store, ContentId id, DeathReason reason);

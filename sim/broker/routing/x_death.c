#include "broker/routing/x_death.h"

#include <string.h>

#include "base/memory.h"

static ValueList deaths_of(Table headers) {
    const Value *deaths = table_find(headers, "x-death");
    return deaths && deaths->kind == VALUE_LIST ? deaths->list : (ValueList){0};
}

static bool has_field(const Value *record, const char *key, const char *text) {
    const char *string = record->kind == VALUE_TABLE ? table_string(record->table, key) : NULL;
    return string && strcmp(string, text) == 0;
}

/* Returns 0 if the record came from a publisher and has no valid count. */
static int64_t count_of(const Value *record) {
    const Value *count = table_find(record->table, "count");
    const int64_t value = count && count->kind == VALUE_INTEGER ? count->integer : 0;
    return value > 0 && value < INT64_MAX ? value : 0;
}

uint64_t content_deaths(const ContentStore *store, ContentId id, DeathReason reason) {
    const ValueList deaths = deaths_of(content_get(store, id)->headers);
    uint64_t total = 0;
    ARRAY_EACH (const Value, record, &deaths) {
        if (has_field(record, "reason", death_reason_name(reason))) {
            total += (uint64_t)count_of(record);
        }
    }
    return total;
}

/* These are the message's own key and those of `CC`. The keys of `BCC` stay hidden. */
static ValueList routing_keys(Arena *arena, const Content *content) {
    const uint32_t count = 1 + (content->properties ? content->properties->cc_count : 0);
    Value *keys = arena_new(arena, count * sizeof *keys);
    keys[0] = value_string(content->routing_key);
    for (uint32_t i = 1; i < count; i++) {
        keys[i] = value_string(content->properties->extra_keys.items[i - 1]);
    }
    return (ValueList){keys, count};
}

static Table first_record(Arena *arena, const Content *content, const DeathInfo *death) {
    const TableEntry fields[] = {
        {"count", value_integer(1)},
        {"reason", value_string(death_reason_name(death->reason))},
        {"queue", value_string(death->queue)},
        {"exchange", value_string(content->exchange)},
        {"routing-keys", {VALUE_LIST, .list = routing_keys(arena, content)}},
        {"original-expiration", value_string(content->expiration)},
    };
    const Table record = {arena_copy(arena, fields, sizeof fields),
                          (uint32_t)COUNT_OF(fields) - (content->expiration ? 0 : 1)};
    const Value time = {VALUE_INTEGER, 'T', .integer = death->time_s};
    return death->time_s ? table_with(arena, record, "time", &time) : record;
}

/* There is one record for each queue and reason, latest first. A repeat changes only its count. */
static Value add_death(Arena *arena, ValueList earlier, const Content *content,
                       const DeathInfo *death) {
    Value *records = arena_new(arena, (earlier.count + 1) * sizeof *records);
    records[0] = (Value){VALUE_TABLE, .table = first_record(arena, content, death)};
    uint32_t count = 1;
    ARRAY_EACH (const Value, record, &earlier) {
        if (has_field(record, "queue", death->queue) &&
            has_field(record, "reason", death_reason_name(death->reason))) {
            const Value raised = value_integer(count_of(record) + 1);
            records[0].table = table_with(arena, record->table, "count", &raised);
        } else {
            records[count++] = *record;
        }
    }
    return (Value){VALUE_LIST, .list = {records, count}};
}

static Table add_summary_headers(Arena *arena, Table headers, const char *which,
                                 const Content *content, const DeathInfo *death) {
    const TableEntry fields[] = {
        {"exchange", value_string(content->exchange)},
        {"queue", value_string(death->queue)},
        {"reason", value_string(death_reason_name(death->reason))},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *key = arena_format(arena, "x-%s-death-%s", which, fields[i].key);
        headers = table_with(arena, headers, key, &fields[i].value);
    }
    return headers;
}

ContentId x_death_add(ContentStore *store, const QueueEntry *entry, const DeathInfo *death) {
    Arena arena = {0};
    const Content *content = content_get(store, entry->message.content);
    const ValueList earlier =
        entry->was_dead_lettered ? deaths_of(content->headers) : (ValueList){0};
    const Value deaths = add_death(&arena, earlier, content, death);

    Content dead = *content;
    dead.exchange = death->exchange;
    dead.routing_key = death->routing_key ? death->routing_key : content->routing_key;
    dead.expiration = NULL;
    if (content->properties && death->routing_key) {
        ContentProperties *properties = arena_copy(&arena, content->properties, sizeof *properties);
        properties->extra_keys.count = properties->cc_count = 0;
        dead.properties = properties;
    }
    dead.headers = table_with(&arena, dead.headers, "x-death", &deaths);
    if (!entry->was_dead_lettered) {
        dead.headers = add_summary_headers(&arena, dead.headers, "first", content, death);
    }
    dead.headers = add_summary_headers(&arena, dead.headers, "last", content, death);
    const ContentId id = content_intern(store, &dead);
    arena_free(&arena);
    return id;
}

bool x_death_is_cycle(const Content *dead_letter, const char *queue) {
    const ValueList deaths = deaths_of(dead_letter->headers);
    ARRAY_EACH (const Value, record, &deaths) {
        if (has_field(record, "reason", death_reason_name(DEATH_REJECTED))) {
            return false;
        }
        if (has_field(record, "queue", queue)) {
            return true;
        }
    }
    return false;
}

#include "broker/amqp/field_table.h"

#include <string.h>

#include "base/random.h"

const Value *table_find(Table table, const char *key) {
    ARRAY_EACH (const TableEntry, entry, &table) {
        if (strcmp(entry->key, key) == 0) {
            return &entry->value;
        }
    }
    return NULL;
}

const char *table_string(Table table, const char *key) {
    const Value *value = table_find(table, key);
    return value && value->kind == VALUE_STRING ? value->string : NULL;
}

static bool list_equal(ValueList a, ValueList b) {
    bool equal = a.count == b.count;
    for (uint32_t i = 0; equal && i < a.count; i++) {
        equal = value_equal(&a.items[i], &b.items[i]);
    }
    return equal;
}

bool value_equal(const Value *a, const Value *b) {
    if (a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case VALUE_BOOL:
        return a->boolean == b->boolean;
    case VALUE_INTEGER:
        return a->integer == b->integer;
    case VALUE_DOUBLE:
        return a->real == b->real;
    case VALUE_STRING:
        return strcmp(a->string, b->string) == 0;
    case VALUE_LIST:
        return list_equal(a->list, b->list);
    case VALUE_TABLE:
        return table_equal(a->table, b->table);
    default:
        return true;
    }
}

bool table_equal(Table a, Table b) {
    bool equal = a.count == b.count;
    for (uint32_t i = 0; equal && i < a.count; i++) {
        equal = strcmp(a.items[i].key, b.items[i].key) == 0 &&
                value_equal(&a.items[i].value, &b.items[i].value);
    }
    return equal;
}

static uint64_t value_hash(uint64_t hash, const Value *value) {
    switch (value->kind) {
    case VALUE_BOOL:
        return hash_mix(hash, value->boolean);
    case VALUE_INTEGER:
        return hash_mix(hash, (uint64_t)value->integer);
    case VALUE_DOUBLE:
        return hash_bytes(hash, &value->real, sizeof value->real);
    case VALUE_STRING:
        return hash_string(hash, value->string);
    case VALUE_LIST:
        ARRAY_EACH (const Value, item, &value->list) {
            hash = value_hash(hash, item);
        }
        return hash;
    case VALUE_TABLE:
        return table_hash(hash, value->table);
    default:
        return hash;
    }
}

uint64_t table_hash(uint64_t hash, Table table) {
    ARRAY_EACH (const TableEntry, entry, &table) {
        hash = value_hash(hash_string(hash, entry->key), &entry->value);
    }
    return hash;
}

static Value value_copy(Arena *arena, Value value) {
    if (value.kind == VALUE_STRING) {
        value.string = arena_string(arena, value.string);
    } else if (value.kind == VALUE_TABLE) {
        value.table = table_copy(arena, value.table);
    } else if (value.kind == VALUE_LIST) {
        Value *items = arena_new(arena, value.list.count * sizeof *items);
        for (uint32_t i = 0; i < value.list.count; i++) {
            items[i] = value_copy(arena, value.list.items[i]);
        }
        value.list.items = items;
    }
    return value;
}

Table table_copy(Arena *arena, Table table) {
    if (table.count == 0) {
        return (Table){0};
    }
    TableEntry *entries = arena_new(arena, table.count * sizeof *entries);
    for (uint32_t i = 0; i < table.count; i++) {
        entries[i].key = arena_string(arena, table.items[i].key);
        entries[i].value = value_copy(arena, table.items[i].value);
    }
    return (Table){entries, table.count};
}

Table table_with(Arena *arena, Table table, const char *key, const Value *value) {
    TableEntry *entries = arena_new(arena, (table.count + 1) * sizeof *entries);
    uint32_t count = 0;
    ARRAY_EACH (const TableEntry, entry, &table) {
        if (strcmp(entry->key, key) != 0) {
            entries[count++] = *entry;
        }
    }
    if (value) {
        entries[count++] = (TableEntry){key, *value};
    }
    return (Table){entries, count};
}

enum {
    LENGTH_BYTES = 4
};

/* Without the byte that gives its type. Clients send an integer in 32 bits if it fits. */
static size_t value_size_bytes(const Value *value) {
    size_t size_bytes = LENGTH_BYTES;
    switch (value->kind) {
    case VALUE_BOOL:
        return 1;
    case VALUE_INTEGER:
        return value->integer == (int32_t)value->integer ? sizeof(int32_t) : sizeof(int64_t);
    case VALUE_DOUBLE:
        return sizeof(double);
    case VALUE_STRING:
        return size_bytes + strlen(value->string);
    case VALUE_LIST:
        ARRAY_EACH (const Value, item, &value->list) {
            size_bytes += 1 + value_size_bytes(item);
        }
        return size_bytes;
    case VALUE_TABLE:
        return table_size_bytes(value->table);
    default:
        return 0;
    }
}

size_t table_size_bytes(Table table) {
    size_t size_bytes = LENGTH_BYTES;
    ARRAY_EACH (const TableEntry, entry, &table) {
        size_bytes += 1 + strlen(entry->key) + 1 + value_size_bytes(&entry->value);
    }
    return size_bytes;
}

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

Bytes bytes_copy(Arena *arena, Bytes bytes) {
    if (bytes.items) {
        bytes.items = memcpy(arena_new(arena, (size_t)bytes.count + 1), bytes.items, bytes.count);
    }
    return bytes;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.items && b.items ? a.count == b.count && memcmp(a.items, b.items, a.count) == 0
                              : a.items == b.items;
}

static bool same_table(Table a, Table b, bool identical);

/* Two numbers can be equal with different bits, as 0 and -0 are. NaN is not equal to itself. */
static bool same_real(double a, double b, bool identical) {
    uint64_t bits[2];
    memcpy(&bits[0], &a, sizeof a);
    memcpy(&bits[1], &b, sizeof b);
    return identical ? bits[0] == bits[1] : a == b;
}

static bool same_value(const Value *a, const Value *b, bool identical) {
    if (a->kind != b->kind || (identical && a->wire_type != b->wire_type)) {
        return false;
    }
    switch (a->kind) {
    case VALUE_BOOL:
        return a->boolean == b->boolean;
    case VALUE_INTEGER:
        return a->integer == b->integer;
    case VALUE_DOUBLE:
        return same_real(a->real, b->real, identical);
    case VALUE_STRING:
        return strcmp(a->string, b->string) == 0;
    case VALUE_BYTES:
        return bytes_equal(a->bytes, b->bytes);
    case VALUE_LIST: {
        bool equal = a->list.count == b->list.count;
        for (uint32_t i = 0; equal && i < a->list.count; i++) {
            equal = same_value(&a->list.items[i], &b->list.items[i], identical);
        }
        return equal;
    }
    case VALUE_TABLE:
        return same_table(a->table, b->table, identical);
    default:
        return true;
    }
}

static bool same_table(Table a, Table b, bool identical) {
    bool equal = a.count == b.count;
    for (uint32_t i = 0; equal && i < a.count; i++) {
        equal = strcmp(a.items[i].key, b.items[i].key) == 0 &&
                same_value(&a.items[i].value, &b.items[i].value, identical);
    }
    return equal;
}

bool value_equal(const Value *a, const Value *b) {
    return same_value(a, b, false);
}

bool table_equal(Table a, Table b) {
    return same_table(a, b, false);
}

bool table_identical(Table a, Table b) {
    return same_table(a, b, true);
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
    case VALUE_BYTES:
        return hash_bytes(hash, value->bytes.items, value->bytes.count);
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
    } else if (value.kind == VALUE_BYTES) {
        value.bytes = bytes_copy(arena, value.bytes);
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

/* Clients send an integer in 32 bits if it fits. */
char value_wire_type(const Value *value) {
    static const char USUAL[] = {
        [VALUE_VOID] = 'V',   [VALUE_BOOL] = 't', [VALUE_INTEGER] = 'I', [VALUE_DOUBLE] = 'd',
        [VALUE_STRING] = 'S', [VALUE_LIST] = 'A', [VALUE_TABLE] = 'F',   [VALUE_BYTES] = 'x',
    };
    if (value->wire_type) {
        return value->wire_type;
    }
    if (value->kind == VALUE_INTEGER && value->integer != (int32_t)value->integer) {
        return 'l';
    }
    return USUAL[value->kind];
}

const char *value_type_name(const Value *value) {
    static const char *const NAMES[] = {
        ['V'] = "void",    ['t'] = "bool",          ['b'] = "byte",      ['B'] = "unsignedbyte",
        ['s'] = "short",   ['u'] = "unsignedshort", ['I'] = "signedint", ['i'] = "unsignedint",
        ['l'] = "long",    ['L'] = "long",          ['f'] = "float",     ['d'] = "double",
        ['D'] = "decimal", ['T'] = "timestamp",     ['S'] = "longstr",   ['x'] = "binary",
        ['A'] = "array",   ['F'] = "table",
    };
    return NAMES[(int)value_wire_type(value)];
}

/* Without the byte that gives its type. */
static size_t value_size_bytes(const Value *value) {
    const char type = value_wire_type(value);
    size_t size_bytes = LENGTH_BYTES;
    switch (value->kind) {
    case VALUE_STRING:
        return size_bytes + strlen(value->string);
    case VALUE_BYTES:
        return (type == 'D' ? 0 : size_bytes) + value->bytes.count;
    case VALUE_LIST:
        ARRAY_EACH (const Value, item, &value->list) {
            size_bytes += 1 + value_size_bytes(item);
        }
        return size_bytes;
    case VALUE_TABLE:
        return table_size_bytes(value->table);
    case VALUE_VOID:
        return 0;
    default:
        return strchr("tbB", type) ? 1 : strchr("su", type) ? 2 : strchr("Iif", type) ? 4 : 8;
    }
}

size_t table_size_bytes(Table table) {
    size_t size_bytes = LENGTH_BYTES;
    ARRAY_EACH (const TableEntry, entry, &table) {
        size_bytes += 1 + strlen(entry->key) + 1 + value_size_bytes(&entry->value);
    }
    return size_bytes;
}

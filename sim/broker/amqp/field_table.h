/* AMQP field tables: message headers, and the arguments of queues, exchanges, bindings, consumers
 * and policies. A table is immutable, and belongs to the arena that it was built in. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct TableEntry TableEntry;
typedef struct Value Value;

typedef SLICE(TableEntry) Table;
typedef SLICE(Value) ValueList;

typedef enum {
    VALUE_VOID,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_DOUBLE,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_TABLE,
} ValueKind;

struct Value {
    ValueKind kind;
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *string;
        ValueList list;
        Table table;
    };
};

struct TableEntry {
    const char *key;
    Value value;
};

/* NULL if the key is absent. */
const Value *table_find(Table table, const char *key);

/* NULL unless the key is present with a string. */
const char *table_string(Table table, const char *key);

/* Equal in kind and content; tables also in the order of their entries. */
bool value_equal(const Value *a, const Value *b);
bool table_equal(Table a, Table b);

uint64_t table_hash(uint64_t hash, Table table);

/* A deep copy. */
Table table_copy(Arena *arena, Table table);

/* A table like `table`, in which `key` has this value, or is absent if `value` is NULL. It shares
 * the other entries' keys and values, and borrows the new ones. */
Table table_with(Arena *arena, Table table, const char *key, const Value *value);

/* As the table is encoded on the wire, its length included. */
size_t table_size_bytes(Table table);

static inline Value value_integer(int64_t integer) {
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline Value value_string(const char *string) {
    return (Value){.kind = VALUE_STRING, .string = string};
}

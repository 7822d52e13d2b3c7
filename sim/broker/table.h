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
    bool counts; /* an integer that a loop keeps raising; see value_raised */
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

/* How many of its values count, at any depth; and the least of them, if any does. */
typedef struct {
    uint32_t count;
    int64_t least;
    uint64_t pattern; /* a hash of which they are */
} Counters;

Counters table_counters(Table table);

/* A table like `table`, with `change` added to every value that counts. It shares its strings. */
Table table_shift(Arena *arena, Table table, int64_t change);

/* One more than `count`, in place of `before`, which may be NULL. */
Value value_raised(const Value *before, int64_t count);

/* As the table is encoded on the wire, its length included. */
size_t table_size_bytes(Table table);

static inline Value value_integer(int64_t integer) {
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline int64_t value_after_laps(const Value *integer, uint32_t laps) {
    return integer->integer + (integer->counts ? laps : 0);
}

static inline Value value_string(const char *string) {
    return (Value){.kind = VALUE_STRING, .string = string};
}

/* AMQP field tables: message headers, and the arguments of queues, exchanges, bindings, consumers
 * and policies. A table is immutable, and belongs to the arena that it was built in. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct TableEntry TableEntry;
typedef struct Value Value;

typedef SLICE(TableEntry) Table;
typedef SLICE(Value) ValueList;

/* Unlike a string, this may hold zero bytes. */
typedef SLICE(char) Bytes;

/* The copy also ends with a zero byte, so it can be read as a string. NULL items stay NULL. */
Bytes bytes_copy(Arena *arena, Bytes bytes);
bool bytes_equal(Bytes a, Bytes b);

static inline Bytes bytes_of(const char *string) {
    return (Bytes){string, (uint32_t)strlen(string)};
}

typedef enum {
    VALUE_VOID,
    VALUE_BOOL,
    VALUE_INTEGER,
    VALUE_DOUBLE,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_TABLE,
    VALUE_BYTES, /* a byte array, a decimal, or a string that holds a zero byte */
} ValueKind;

struct Value {
    ValueKind kind;
    /* The letter of the type in which a real client sent it, such as 'l' for a 64-bit integer or
     * 'T' for a timestamp. With 0, it is sent in the type that clients usually choose. */
    char wire_type;
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *string;
        ValueList list;
        Table table;
        Bytes bytes;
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

/* Equal, and also sent in the same types. */
bool table_identical(Table a, Table b);

/* The letter of the type in which the value is sent. */
char value_wire_type(const Value *value);

/* That type as RabbitMQ's messages name it: "signedint". */
const char *value_type_name(const Value *value);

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

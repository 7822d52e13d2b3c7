/* AMQP field tables: message headers, and the arguments of queues, exchanges, bindings, consumers
 * and policies. A table is immutable, and belongs to the arena that it was built in. */
#pragma once

#include <stdbool.h>

#include "base/array.h"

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

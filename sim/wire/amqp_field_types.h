/* The JSON types for AMQP values, which wire scripts and scenarios both use. */
#pragma once

#include "broker/amqp/field_table.h"
#include "broker/version.h"
#include "json/field_tables.h"

enum {
    SHORT_TEXT_BYTES = 255,
    MAX_PREFETCH = 65535,
};

/* The largest value of a field that counts milliseconds. */
#define LONGEST_TIME_MS ((double)LONGEST_TIME / MILLISECOND)

extern const JsonType VERSION_TYPE;       /* a Version */
extern const JsonType TABLE_TYPE;         /* a Table */
extern const JsonType SHORT_TEXT_TYPE;    /* AMQP's short string, such as a routing key */
extern const JsonType NAME_TYPE;          /* a short string that is not empty */
extern const JsonType EXCHANGE_KIND_TYPE; /* an exchange type, as a string */
extern const JsonType PRIORITY_TYPE;      /* a message's priority, as int16_t */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define SHORT_TEXT_AT(Struct, member) TYPED_AT(Struct, member, const char *, &SHORT_TEXT_TYPE)
#define NAME_AT(Struct, member) TYPED_AT(Struct, member, const char *, &NAME_TYPE)
#define TABLE_AT(Struct, member) TYPED_AT(Struct, member, Table, &TABLE_TYPE)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Reads a Table. A type that also lists the table's usual keys uses this as its `read`. */
void table_read(const JsonReader *reader, const Json *json, void *out);

/* Turns a table back into JSON, which borrows the table's strings. */
Json table_json(Arena *arena, Table table);

/* Returns false after reporting a queue type that acklab does not model. `type` may be NULL. */
bool queue_type_in_scope(const JsonReader *reader, const Json *type);

/* AMQP's own kinds of value, as wire scripts and scenarios write them. */
#pragma once

#include "broker/amqp/field_table.h"
#include "broker/version.h"
#include "json/field_tables.h"

enum {
    SHORT_TEXT_BYTES = 255,
    MAX_PREFETCH = 65535,
};

/* The bound of a field that counts milliseconds. */
#define LONGEST_TIME_MS ((double)LONGEST_TIME / MILLISECOND)

extern const JsonType VERSION_TYPE;    /* a Version */
extern const JsonType TABLE_TYPE;      /* a Table */
extern const JsonType SHORT_TEXT_TYPE; /* AMQP's short string, such as a routing key */
extern const JsonType NAME_TYPE;       /* one that is not empty */
extern const JsonType
    EXCHANGE_KIND_TYPE;              /* "direct", "fanout", "topic" or "headers", as a string */
extern const JsonType PRIORITY_TYPE; /* a message's priority, as int16_t */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define SHORT_TEXT_AT(Struct, member) TYPED_AT(Struct, member, const char *, &SHORT_TEXT_TYPE)
#define NAME_AT(Struct, member) TYPED_AT(Struct, member, const char *, &NAME_TYPE)
#define TABLE_AT(Struct, member) TYPED_AT(Struct, member, Table, &TABLE_TYPE)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The `read` of TABLE_TYPE, for a table whose type also lists its usual keys. */
void table_read(const JsonReader *reader, const Json *json, void *out);

/* The way back. It borrows the table's strings. */
Json table_json(Arena *arena, Table table);

/* Reports a queue type that RabbitMQ has and the model lacks. `type` may be NULL. */
bool queue_type_in_scope(const JsonReader *reader, const Json *type);

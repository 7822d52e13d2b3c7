#include "wire/amqp_field_types.h"

#include <math.h>
#include <string.h>

static const char *version_at(uint32_t at) {
    return at < VERSION_COUNT ? version_name((Version)at) : NULL;
}

const JsonType VERSION_TYPE = {CHOICE_OF(Version, "a RabbitMQ version that is modelled"),
                               .name_at = version_at};

const JsonType SHORT_TEXT_TYPE = {.kind = TYPE_STRING,
                                  .noun = "this string",
                                  .size_bytes = sizeof(const char *),
                                  .max = SHORT_TEXT_BYTES};

const JsonType NAME_TYPE = {.kind = TYPE_STRING,
                            .noun = "a name",
                            .size_bytes = sizeof(const char *),
                            .min = 1,
                            .max = SHORT_TEXT_BYTES};

static const char *const EXCHANGE_KINDS[] = {"direct", "fanout", "topic", "headers", NULL};

static void read_exchange_kind(const JsonReader *reader, const Json *json, void *out) {
    static const JsonType CHOICE = {CHOICE_OF(uint32_t, "an exchange type"),
                                    .names = EXCHANGE_KINDS};
    uint32_t kind = 0;
    if (starts_with(json->text, "x-")) {
        problem_error(reader->problems, json,
                      "the plugin exchange type \"%s\" is not modelled; use \"direct\", "
                      "\"fanout\", \"topic\" or \"headers\"",
                      json->text);
    } else if (json_read(reader, json, &CHOICE, &kind)) {
        *(const char **)out = EXCHANGE_KINDS[kind];
    }
}

const JsonType EXCHANGE_KIND_TYPE = {CHOICE_OF(const char *, "an exchange type"),
                                     .names = EXCHANGE_KINDS, .read = read_exchange_kind};

static void read_priority(const JsonReader *reader, const Json *json, void *out) {
    uint32_t priority = 0;
    if (json_read(reader, json, RANGE_TYPE(TYPE_COUNT, 0, UINT8_MAX), &priority)) {
        *(int16_t *)out = (int16_t)priority;
    }
}

const JsonType PRIORITY_TYPE = {.kind = TYPE_COUNT, .max = UINT8_MAX, .read = read_priority};

static Value read_number(const JsonReader *reader, const Json *json) {
    if (json->number != trunc(json->number)) {
        return (Value){.kind = VALUE_DOUBLE, .real = json->number};
    }
    int64_t whole = 0;
    json_read(reader, json, RANGE_TYPE(TYPE_INTEGER, -MAX_EXACT_INTEGER, MAX_EXACT_INTEGER),
              &whole);
    return value_integer(whole);
}

static Value read_value(const JsonReader *reader, const Json *json) {
    Value value = {.kind = VALUE_VOID};
    switch (json->kind) {
    case JSON_NULL:
        break;
    case JSON_BOOL:
        return (Value){.kind = VALUE_BOOL, .boolean = json->boolean};
    case JSON_NUMBER:
        return read_number(reader, json);
    case JSON_STRING:
        return value_string(json->text);
    case JSON_LIST: {
        Value *items = arena_new(reader->arena, json->children.count * sizeof *items);
        for (uint32_t i = 0; i < json->children.count; i++) {
            items[i] = read_value(reader, &json->children.items[i]);
        }
        return (Value){.kind = VALUE_LIST, .list = {items, json->children.count}};
    }
    case JSON_OBJECT:
        value.kind = VALUE_TABLE;
        table_read(reader, json, &value.table);
        break;
    }
    return value;
}

enum {
    MAX_TABLE_ENTRIES = 1000
};

void table_read(const JsonReader *reader, const Json *json, void *out) {
    if (!json_within_limit(reader, json, MAX_TABLE_ENTRIES)) {
        return;
    }
    TableEntry *entries = arena_new(reader->arena, json->children.count * sizeof *entries);
    for (uint32_t i = 0; i < json->children.count; i++) {
        const Json *member = &json->children.items[i];
        if (strlen(member->key) > SHORT_TEXT_BYTES) {
            problem_at_key(reader->problems, SEVERITY_ERROR, member,
                           "this key is longer than %d bytes, AMQP's limit", SHORT_TEXT_BYTES);
        }
        entries[i] = (TableEntry){member->key, read_value(reader, member)};
    }
    *(Table *)out = (Table){entries, json->children.count};
}

const JsonType TABLE_TYPE = {.kind = TYPE_MAP, .item = &ANY_TYPE, .read = table_read};

static Json value_json(Arena *arena, const Value *value) {
    switch (value->kind) {
    case VALUE_VOID:
    case VALUE_BYTES: /* only a real client sends these */
        break;
    case VALUE_BOOL:
        return json_bool(value->boolean);
    case VALUE_INTEGER:
        return json_number((double)value->integer);
    case VALUE_DOUBLE:
        return json_number(value->real);
    case VALUE_STRING:
        return json_string(value->string);
    case VALUE_TABLE:
        return table_json(arena, value->table);
    case VALUE_LIST: {
        Json *items = arena_new(arena, value->list.count * sizeof *items);
        for (uint32_t i = 0; i < value->list.count; i++) {
            items[i] = value_json(arena, &value->list.items[i]);
        }
        return (Json){.kind = JSON_LIST, .children = {items, value->list.count}};
    }
    }
    return (Json){.kind = JSON_NULL};
}

Json table_json(Arena *arena, Table table) {
    Json *members = arena_new(arena, table.count * sizeof *members);
    for (uint32_t i = 0; i < table.count; i++) {
        members[i] = json_keyed(table.items[i].key, value_json(arena, &table.items[i].value));
    }
    return (Json){.kind = JSON_OBJECT, .children = {members, table.count}};
}

bool queue_type_in_scope(const JsonReader *reader, const Json *type) {
    const bool stream = type && type->text && strcmp(type->text, "stream") == 0;
    if (stream) {
        problem_error(reader->problems, type,
                      "streams are not modelled; use a \"classic\" or a \"quorum\" queue");
    }
    return !stream;
}

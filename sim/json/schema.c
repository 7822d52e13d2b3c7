
/* Turns field tables into a JSON Schema, which lets an editor complete and explain each key. */

#include <math.h>

#include "json/field_tables.h"

#define TIME_PATTERN "^([0-9]+\\.?[0-9]*|\\.[0-9]+) *(us|ms|s|m|h|d)$"

typedef struct {
    Arena *arena;
    ARRAY(const JsonType *) named; /* each becomes one of the schema's definitions */
} SchemaWriter;

static Json describe(SchemaWriter *writer, const JsonType *type);

static void add_text(JsonArray *members, const char *key, const char *text) {
    json_add(members, key, json_string(text));
}

static Json schema_or_reference(SchemaWriter *writer, const JsonType *type) {
    if (!type->name) {
        return describe(writer, type);
    }
    uint32_t position = 0;
    while (position < writer->named.count && writer->named.items[position] != type) {
        position++;
    }
    if (position == writer->named.count) {
        array_push(&writer->named, type);
    }
    return json_pair(writer->arena, "$ref",
                     json_string(arena_format(writer->arena, "#/definitions/%s", type->name)));
}

static void add_fields(SchemaWriter *writer, const JsonField *fields, JsonArray *properties,
                       JsonArray *required) {
    for (const JsonField *field = fields; field && field->type; field++) {
        if (!field->key) {
            add_fields(writer, field->type->fields, properties, required);
            continue;
        }
        const Json schema = schema_or_reference(writer, field->type);
        const Json about = json_keyed("description", json_string(field->about));
        json_add(properties, field->key, json_splice(writer->arena, &schema, 0, 0, &about));
        if (field->required) {
            array_push(required, json_string(field->key));
        }
    }
}

static void add_comment_key(Arena *arena, JsonArray *properties, const char *key,
                            const char *about) {
    json_add(properties, key, json_pair(arena, "description", json_string(about)));
}

static void add_object(SchemaWriter *writer, const JsonType *type, JsonArray *members) {
    JsonArray properties = {0};
    JsonArray required = {0};
    add_fields(writer, type->fields, &properties, &required);
    add_comment_key(writer->arena, &properties, "comment", "A note for whoever reads the file.");
    add_comment_key(writer->arena, &properties, "$schema", "Where an editor finds this schema.");
    add_text(members, "type", "object");
    json_add(members, "properties", json_end_object(writer->arena, &properties));
    if (required.count > 0) {
        json_add(members, "required", json_end_list(writer->arena, &required));
    }
    json_add(members, "additionalProperties",
             type->kind == TYPE_MAP ? schema_or_reference(writer, type->item)
                                    : json_bool(type->open));
}

static void add_bound(JsonArray *members, const char *key, double bound, bool applies) {
    if (applies) {
        json_add(members, key, json_number(bound));
    }
}

static Json choices_of(Arena *arena, const JsonType *type) {
    JsonArray words = {0};
    for (uint32_t at = 0; type_choice(type, at); at++) {
        array_push(&words, json_string(type_choice(type, at)));
    }
    return json_end_list(arena, &words);
}

static Json options_of(SchemaWriter *writer, const JsonType *type) {
    JsonArray options = {0};
    for (const JsonType *const *option = type->options; *option; option++) {
        const Json schema = schema_or_reference(writer, *option);
        array_push(&options, schema);
    }
    return json_end_list(writer->arena, &options);
}

static Json describe(SchemaWriter *writer, const JsonType *type) {
    JsonArray members = {0};
    switch (type->kind) {
    case TYPE_ANY:
        break;
    case TYPE_BOOL:
        add_text(&members, "type", "boolean");
        break;
    case TYPE_COUNT:
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        add_text(&members, "type", type->kind == TYPE_NUMBER ? "number" : "integer");
        add_bound(&members, "minimum", type->min, isfinite(type->min));
        add_bound(&members, "maximum", type->max, isfinite(type->max));
        break;
    case TYPE_STRING:
        add_text(&members, "type", "string");
        add_bound(&members, "minLength", type->min, type->min > 0);
        add_bound(&members, "maxLength", type->max, type->max > 0);
        break;
    case TYPE_TIME:
        add_text(&members, "type", "string");
        add_text(&members, "pattern", TIME_PATTERN);
        break;
    case TYPE_CHOICE:
        json_add(&members, "enum", choices_of(writer->arena, type));
        break;
    case TYPE_OBJECT:
    case TYPE_MAP:
        add_object(writer, type, &members);
        break;
    case TYPE_LIST:
        add_text(&members, "type", "array");
        json_add(&members, "items", schema_or_reference(writer, type->item));
        add_bound(&members, "maxItems", type->most_items, type->most_items > 0);
        break;
    case TYPE_ONE_OF:
        json_add(&members, "anyOf", options_of(writer, type));
        break;
    }
    return json_end_object(writer->arena, &members);
}

Json json_schema(Arena *arena, const JsonType *type, const char *title) {
    SchemaWriter writer = {.arena = arena};
    JsonArray members = {0};
    add_text(&members, "$schema", "http://json-schema.org/draft-07/schema#");
    add_text(&members, "title", title);
    const Json root = describe(&writer, type);
    ARRAY_EACH (const Json, member, &root.children) {
        array_push(&members, *member);
    }
    JsonArray definitions = {0};
    for (uint32_t i = 0; i < writer.named.count; i++) {
        const JsonType *named = writer.named.items[i];
        json_add(&definitions, named->name, describe(&writer, named));
    }
    json_add(&members, "definitions", json_end_object(arena, &definitions));
    array_free(&writer.named);
    return json_end_object(arena, &members);
}

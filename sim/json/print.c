/* Prints JSON values as text. */
#include <cjson/cJSON.h>
#include <math.h>

#include "json/json.h"

enum {
    LINE_BYTES = 100,
    INDENT = 2,
};

static void print_through_cjson(cJSON *value, Text *out) {
    char *printed = cJSON_PrintUnformatted(value);
    text_add(out, printed ? printed : "null");
    cJSON_free(printed);
    cJSON_Delete(value);
}

static void print_scalar(const Json *json, Text *out) {
    if (json->kind == JSON_STRING) {
        print_through_cjson(cJSON_CreateStringReference(json->text), out);
    } else if (json->kind == JSON_NUMBER && json->number == trunc(json->number)) {
        text_format(out, "%.0f", json->number); /* cJSON rounds beyond 15 digits */
    } else if (json->kind == JSON_NUMBER) {
        print_through_cjson(cJSON_CreateNumber(json->number), out);
    } else if (json->kind == JSON_BOOL) {
        text_add(out, json->boolean ? "true" : "false");
    } else {
        text_add(out, "null");
    }
}

static void print_key(const Json *parent, const Json *child, Text *out) {
    if (parent->kind == JSON_OBJECT) {
        print_through_cjson(cJSON_CreateStringReference(child->key), out);
        text_add(out, ": ");
    }
}

/* Prints on one line, and stops early when `out` is longer than `max_bytes`. */
static void print_flat(const Json *json, size_t max_bytes, Text *out) {
    if (json->kind != JSON_LIST && json->kind != JSON_OBJECT) {
        print_scalar(json, out);
        return;
    }
    text_add(out, json->kind == JSON_LIST ? "[" : "{");
    for (uint32_t i = 0; i < json->children.count && out->count <= max_bytes; i++) {
        text_add(out, i ? ", " : "");
        print_key(json, &json->children.items[i], out);
        print_flat(&json->children.items[i], max_bytes, out);
    }
    text_add(out, json->kind == JSON_LIST ? "]" : "}");
}

void json_print_line(const Json *json, Text *out) {
    print_flat(json, SIZE_MAX, out);
}

/* Prints the value on the current line if it fits. Otherwise, each child gets its own line. */
static void print_indented(const Json *json, int indent, uint32_t line_start, Text *out) {
    const uint32_t start = out->count;
    print_flat(json, line_start + LINE_BYTES, out);
    if (out->count < line_start + LINE_BYTES || json->children.count == 0) {
        return;
    }
    out->count = start;
    text_add(out, json->kind == JSON_LIST ? "[" : "{");
    for (uint32_t i = 0; i < json->children.count; i++) {
        text_add(out, i ? ",\n" : "\n");
        line_start = out->count;
        text_format(out, "%*s", indent + INDENT, "");
        print_key(json, &json->children.items[i], out);
        print_indented(&json->children.items[i], indent + INDENT, line_start, out);
    }
    text_format(out, "\n%*s%s", indent, "", json->kind == JSON_LIST ? "]" : "}");
}

void json_print_file(const Json *json, Text *out) {
    print_indented(json, 0, out->count, out);
    text_add(out, "\n");
}

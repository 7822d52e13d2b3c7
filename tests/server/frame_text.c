#include "server/frame_text.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "platform/clock.h"
#include "json/parse.h"

enum {
    FRAME_METHOD = 1,
    FRAME_HEADER = 2,
    FRAME_BODY = 3,
    FRAME_HEARTBEAT = 8,
    FRAME_END = 0xCE,
    BODY_FRAME_BYTES = 4000,
    RECENT_S = 3600,
};

/* Each field is its type and its name. A digit is a number of that many bytes, `b` a bit, `s` a
 * short string, `S` a long one, and `F` a table. A field with no name is not shown. */
typedef struct {
    const char *name;
    uint16_t class_id;
    uint16_t method_id;
    const char *fields;
} MethodLayout;

/* These are basic.publish, basic.return, basic.deliver and basic.get-ok. */
static bool has_content(const MethodLayout *layout) {
    return layout->class_id == 60 && (layout->method_id == 40 || layout->method_id == 50 ||
                                      layout->method_id == 60 || layout->method_id == 71);
}

#define CLOSE "2reply_code sreply_text 2class_id 2method_id"
#define TUNE "2channel_max 4frame_max 2heartbeat"
#define EXCHANGE_BINDING "2 sdestination ssource srouting_key bno_wait Farguments"
#define ADDRESS "sexchange srouting_key"

/* clang-format off */
static const MethodLayout LAYOUTS[] = {
    {"connection.start", 10, 10, "1major 1minor F S Slocales"},
    {"connection.start-ok", 10, 11, "Fproperties smechanism Sresponse slocale"},
    {"connection.tune", 10, 30, TUNE},
    {"connection.tune-ok", 10, 31, TUNE},
    {"connection.open", 10, 40, "svhost s b"},
    {"connection.open-ok", 10, 41, "s"},
    {"connection.close", 10, 50, CLOSE},
    {"connection.close-ok", 10, 51, ""},
    {"connection.blocked", 10, 60, "sreason"},
    {"connection.unblocked", 10, 61, ""},
    {"connection.update-secret", 10, 70, "Ssecret sreason"},
    {"connection.update-secret-ok", 10, 71, ""},
    {"channel.open", 20, 10, "s"},
    {"channel.open-ok", 20, 11, "S"},
    {"channel.flow", 20, 20, "bactive"},
    {"channel.flow-ok", 20, 21, "bactive"},
    {"channel.close", 20, 40, CLOSE},
    {"channel.close-ok", 20, 41, ""},
    {"access.request", 30, 10, "srealm b"},
    {"access.request-ok", 30, 11, "2ticket"},
    {"exchange.declare", 40, 10,
     "2 sexchange stype bpassive bdurable bauto_delete binternal bno_wait Farguments"},
    {"exchange.declare-ok", 40, 11, ""},
    {"exchange.delete", 40, 20, "2 sexchange bif_unused bno_wait"},
    {"exchange.delete-ok", 40, 21, ""},
    {"exchange.bind", 40, 30, EXCHANGE_BINDING},
    {"exchange.bind-ok", 40, 31, ""},
    {"exchange.unbind", 40, 40, EXCHANGE_BINDING},
    {"exchange.unbind-ok", 40, 51, ""},
    {"queue.declare", 50, 10,
     "2 squeue bpassive bdurable bexclusive bauto_delete bno_wait Farguments"},
    {"queue.declare-ok", 50, 11, "squeue 4messages 4consumers"},
    {"queue.bind", 50, 20, "2 squeue " ADDRESS " bno_wait Farguments"},
    {"queue.bind-ok", 50, 21, ""},
    {"queue.purge", 50, 30, "2 squeue bno_wait"},
    {"queue.purge-ok", 50, 31, "4messages"},
    {"queue.delete", 50, 40, "2 squeue bif_unused bif_empty bno_wait"},
    {"queue.delete-ok", 50, 41, "4messages"},
    {"queue.unbind", 50, 50, "2 squeue " ADDRESS " Farguments"},
    {"queue.unbind-ok", 50, 51, ""},
    {"basic.qos", 60, 10, "4prefetch_size 2prefetch_count bglobal"},
    {"basic.qos-ok", 60, 11, ""},
    {"basic.consume", 60, 20,
     "2 squeue sconsumer_tag bno_local bno_ack bexclusive bno_wait Farguments"},
    {"basic.consume-ok", 60, 21, "sconsumer_tag"},
    {"basic.cancel", 60, 30, "sconsumer_tag bno_wait"},
    {"basic.cancel-ok", 60, 31, "sconsumer_tag"},
    {"basic.publish", 60, 40, "2 " ADDRESS " bmandatory bimmediate"},
    {"basic.return", 60, 50, "2reply_code sreply_text " ADDRESS},
    {"basic.deliver", 60, 60, "sconsumer_tag 8delivery_tag bredelivered " ADDRESS},
    {"basic.get", 60, 70, "2 squeue bno_ack"},
    {"basic.get-ok", 60, 71, "8delivery_tag bredelivered " ADDRESS " 4messages"},
    {"basic.get-empty", 60, 72, "s"},
    {"basic.ack", 60, 80, "8delivery_tag bmultiple"},
    {"basic.reject", 60, 90, "8delivery_tag brequeue"},
    {"basic.recover-async", 60, 100, "brequeue"},
    {"basic.recover", 60, 110, "brequeue"},
    {"basic.recover-ok", 60, 111, ""},
    {"basic.nack", 60, 120, "8delivery_tag bmultiple brequeue"},
    {"confirm.select", 85, 10, "bno_wait"},
    {"confirm.select-ok", 85, 11, ""},
    {"tx.select", 90, 10, ""},
    {"tx.select-ok", 90, 11, ""},
    {"tx.commit", 90, 20, ""},
    {"tx.commit-ok", 90, 21, ""},
    {"tx.rollback", 90, 30, ""},
    {"tx.rollback-ok", 90, 31, ""},
};
/* clang-format on */

static const char PROPERTIES[] =
    "scontent_type scontent_encoding Fheaders 1delivery_mode 1priority scorrelation_id sreply_to "
    "sexpiration smessage_id 8timestamp stype suser_id sapp_id scluster_id";

_Noreturn static void give_up(const char *what, const char *text) {
    (void)fprintf(stderr, "%s: %s\n", what, text);
    exit(2);
}

typedef struct {
    const char *rest;
    char type;
    char name[32];
} FieldCursor;

static bool next_field(FieldCursor *field) {
    const size_t length = strcspn(field->rest, " ");
    if (length == 0) {
        return false;
    }
    field->type = *field->rest;
    (void)snprintf(field->name, sizeof field->name, "%.*s", (int)length - 1, field->rest + 1);
    field->rest += length + (field->rest[length] == ' ');
    return true;
}

/* The size of a table's value of that type. For a value that begins with its length, it is 0. */
static uint32_t value_bytes(char type) {
    return strchr("tbB", type)   ? 1
           : strchr("su", type)  ? 2
           : strchr("Iif", type) ? 4
           : strchr("lTd", type) ? 8
           : type == 'D'         ? 5
                                 : 0;
}

static void put_number(Text *out, uint64_t number, uint32_t size_bytes) {
    while (size_bytes-- > 0) {
        const char byte = (char)(uint8_t)(number >> 8 * size_bytes);
        text_add_bytes(out, &byte, 1);
    }
}

/* Appends the length of `inner` and its bytes, and frees it. */
static void put_sized(Text *out, Text *inner, uint32_t length_bytes) {
    put_number(out, inner->count, length_bytes);
    text_add_bytes(out, text_string(inner), inner->count);
    array_free(inner);
}

static void put_string(Text *out, const char *text, uint32_t length_bytes) {
    Text bytes = {0};
    for (; *text; text += *text == '%' ? 3 : 1) {
        put_number(&bytes,
                   *text == '%' ? strtoul((char[]){text[1], text[2], 0}, NULL, 16) : (uint8_t)*text,
                   1);
    }
    put_sized(out, &bytes, length_bytes);
}

static void put_children(Text *out, const Json *parent) {
    Text bytes = {0};
    JSON_EACH (child, parent) {
        if (child->key) {
            put_string(&bytes, child->key, 1);
        }
        const char *type = child->kind == JSON_STRING ? child->text
                           : child->kind == JSON_LIST ? "A"
                                                      : "F";
        text_add_bytes(&bytes, type, 1);
        if (child->kind != JSON_STRING) {
            put_children(&bytes, child);
        } else if (value_bytes(*type) > 0) {
            put_number(&bytes, strtoull(type + 2, NULL, 10), value_bytes(*type));
        } else if (*type != 'V') {
            put_string(&bytes, type + 2, 4);
        }
    }
    put_sized(out, &bytes, 4);
}

static void put_field(Text *out, char type, const Json *value) {
    if (type == 'F') {
        put_children(out, value);
    } else if (type == 's' || type == 'S') {
        put_string(out, value ? value->text : "", type == 's' ? 1 : 4);
    } else {
        put_number(out, value ? (uint64_t)value->number : 0, (uint32_t)(type - '0'));
    }
}

static void put_frame(Text *out, uint8_t type, uint16_t channel_number, Text *payload) {
    put_number(out, (uint32_t)type << 16 | channel_number, 3);
    put_sized(out, payload, 4);
    put_number(out, FRAME_END, 1);
}

static void put_content(Text *out, uint16_t channel_number, const Json *fields) {
    Text body = {0};
    Text present = {0};
    Text payload = {0};
    put_string(&body, json_get(fields, "body") ? json_get_text(fields, "body") : "", 0);
    uint32_t flags = 0;
    FieldCursor field = {.rest = PROPERTIES};
    for (uint32_t flag = 0x8000; next_field(&field); flag >>= 1) {
        const Json *value = json_get(json_get(fields, "properties"), field.name);
        if (value) {
            flags |= flag;
            put_field(&present, field.type, value);
        }
    }
    put_number(&payload, 60 << 16, 4);
    put_number(&payload, body.count, 8);
    put_number(&payload, flags, 2);
    put_sized(&payload, &present, 0);
    put_frame(out, FRAME_HEADER, channel_number, &payload);
    for (uint32_t at = 0; at < body.count; at += BODY_FRAME_BYTES) {
        text_add_bytes(&payload, body.items + at, MIN(BODY_FRAME_BYTES, body.count - at));
        put_frame(out, FRAME_BODY, channel_number, &payload);
    }
    array_free(&body);
}

static void put_method(Text *out, uint16_t channel_number, const MethodLayout *layout,
                       const Json *fields) {
    Text payload = {0};
    put_number(&payload, (uint32_t)layout->class_id << 16 | layout->method_id, 4);
    uint32_t used = has_content(layout) *
                    ((json_get(fields, "body") != NULL) + (json_get(fields, "properties") != NULL));
    uint32_t bit = 0;
    for (FieldCursor field = {.rest = layout->fields}; next_field(&field);) {
        const Json *value = json_get(fields, field.name);
        used += value != NULL;
        bit = field.type == 'b' ? MAX(1, bit << 1) : 0;
        if (bit == 0) {
            put_field(&payload, field.type, value);
            continue;
        }
        put_number(&payload, 0, bit == 1);
        *(uint8_t *)array_last(&payload) |= value && value->boolean ? bit : 0;
    }
    if (used != json_count(fields)) {
        give_up("this method does not have one of the fields", layout->name);
    }
    put_frame(out, FRAME_METHOD, channel_number, &payload);
    if (has_content(layout)) {
        put_content(out, channel_number, fields);
    }
}

void frames_from_text(const char *line, uint16_t channel_number, Text *out) {
    Arena arena = {0};
    Problems problems = {0};
    const size_t length = strcspn(line, " ");
    const char *name = arena_format(&arena, "%.*s", (int)length, line);
    const Json *fields = json_parse(&(JsonReader){&arena, &problems, NULL}, "line",
                                    line[length] ? line + length : "{}");
    const MethodLayout *layout = NULL;
    for (size_t i = 0; i < COUNT_OF(LAYOUTS); i++) {
        layout = strcmp(LAYOUTS[i].name, name) == 0 ? &LAYOUTS[i] : layout;
    }
    if (fields && layout) {
        put_method(out, channel_number, layout, fields);
    } else if (fields && strcmp(name, "bytes") == 0) {
        put_string(out, fields->text, 0);
    } else {
        give_up("cannot read this line", line);
    }
    problems_free(&problems);
    arena_free(&arena);
}

/* Past the end, this gives fewer bytes. */
static Bytes take(Bytes *from, uint64_t size_bytes) {
    const Bytes taken = {from->items, (uint32_t)MIN(size_bytes, from->count)};
    *from = (Bytes){from->items + taken.count, from->count - taken.count};
    return taken;
}

static uint64_t take_number(Bytes *from, uint32_t size_bytes) {
    const Bytes bytes = take(from, size_bytes);
    uint64_t number = 0;
    ARRAY_EACH (const char, byte, &bytes) {
        number = number << 8 | (uint8_t)*byte;
    }
    return number;
}

static Bytes take_sized(Bytes *from, uint32_t length_bytes) {
    return take(from, take_number(from, length_bytes));
}

static const char *escaped(Arena *arena, Bytes bytes) {
    Text text = {0};
    ARRAY_EACH (const char, at, &bytes) {
        const uint8_t byte = (uint8_t)*at;
        text_format(&text, byte < ' ' || byte > '~' || byte == '%' ? "%%%02X" : "%c", byte);
    }
    return text_keep(arena, &text);
}

static Json take_children(Arena *arena, Bytes *from, bool keyed);

static Json take_value(Arena *arena, Bytes *from) {
    const char type = (char)take_number(from, 1);
    if (type == 'F' || type == 'A') {
        return take_children(arena, from, type == 'F');
    }
    if (value_bytes(type) == 0) {
        const Bytes bytes = take_sized(from, type == 'V' ? 0 : 4);
        return json_string(arena_format(arena, "%c:%s", type, escaped(arena, bytes)));
    }
    const uint64_t number = take_number(from, value_bytes(type));
    const bool recent = type == 'T' && llabs((int64_t)number - clock_now()) < RECENT_S;
    return json_string(recent ? "T:now" : arena_format(arena, "%c:%" PRIu64, type, number));
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const Json *)a)->key, ((const Json *)b)->key);
}

/* AMQP gives no meaning to the order of a table, so it is sorted. */
static Json take_children(Arena *arena, Bytes *from, bool keyed) {
    JsonArray children = {0};
    for (Bytes rest = take_sized(from, 4); rest.count > 0;) {
        const char *key = keyed ? escaped(arena, take_sized(&rest, 1)) : NULL;
        json_add(&children, key, take_value(arena, &rest));
    }
    if (keyed && children.count > 0) {
        qsort(children.items, children.count, sizeof(Json), compare_keys);
    }
    return keyed ? json_end_object(arena, &children) : json_end_list(arena, &children);
}

static Json take_field(Arena *arena, Bytes *from, char type) {
    if (type == 's' || type == 'S') {
        return json_string(escaped(arena, take_sized(from, type == 's' ? 1 : 4)));
    }
    return type == 'F' ? take_children(arena, from, true)
                       : json_number((double)take_number(from, (uint32_t)(type - '0')));
}

static void take_fields(Arena *arena, Bytes payload, const MethodLayout *layout, JsonArray *out) {
    uint64_t bits = 0;
    bool in_bits = false;
    for (FieldCursor field = {.rest = layout->fields}; next_field(&field);) {
        bits = field.type != 'b' ? 0 : in_bits ? bits >> 1 : take_number(&payload, 1);
        in_bits = field.type == 'b';
        const Json value = in_bits ? json_bool(bits & 1) : take_field(arena, &payload, field.type);
        if (*field.name && (value.boolean || value.number != 0 || (value.text && *value.text))) {
            json_add(out, arena_string(arena, field.name), value);
        }
    }
}

/* Returns the frame's type, or 0 if it is not whole yet. */
static uint8_t take_frame(Bytes *from, uint16_t *channel_number, Bytes *payload) {
    const uint8_t type = (uint8_t)take_number(from, 1);
    *channel_number = (uint16_t)take_number(from, 2);
    *payload = take_sized(from, 4);
    return take_number(from, 1) == FRAME_END ? type : 0;
}

static bool take_content(Arena *arena, Bytes *from, JsonArray *out) {
    uint16_t channel_number = 0;
    Bytes payload;
    bool whole = take_frame(from, &channel_number, &payload) == FRAME_HEADER;
    take(&payload, 4);
    const uint64_t body_bytes = take_number(&payload, 8);
    JsonArray properties = {0};
    FieldCursor field = {.rest = PROPERTIES};
    for (uint64_t flags = take_number(&payload, 2); whole && next_field(&field); flags <<= 1) {
        if (flags & 0x8000) {
            json_add(&properties, arena_string(arena, field.name),
                     take_field(arena, &payload, field.type));
        }
    }
    Text body = {0};
    while (whole && body.count < body_bytes) {
        whole = take_frame(from, &channel_number, &payload) == FRAME_BODY;
        text_add_bytes(&body, payload.items, payload.count);
    }
    json_add(out, "body", json_string(escaped(arena, (Bytes){text_string(&body), body.count})));
    if (properties.count > 0) {
        json_add(out, "properties", json_end_object(arena, &properties));
    }
    array_free(&body);
    return whole;
}

static bool take_method(Bytes *from, Bytes payload, Text *out) {
    const uint64_t id = take_number(&payload, 4);
    const MethodLayout *layout = LAYOUTS;
    while (((uint64_t)layout->class_id << 16 | layout->method_id) != id) {
        if (++layout == LAYOUTS + COUNT_OF(LAYOUTS)) {
            give_up("the broker has sent an unknown method", count_describe(id).text);
        }
    }
    Arena arena = {0};
    JsonArray fields = {0};
    take_fields(&arena, payload, layout, &fields);
    const bool whole = !has_content(layout) || take_content(&arena, from, &fields);
    const Json json = json_end_object(&arena, &fields);
    text_add(out, whole ? layout->name : "");
    if (whole && json.children.count > 0) {
        text_add(out, " ");
        json_print_line(&json, out);
    }
    arena_free(&arena);
    return whole;
}

uint32_t frames_to_text(Bytes bytes, uint16_t *channel_number, Text *out) {
    Bytes rest = bytes;
    Bytes payload;
    *channel_number = 0;
    if (bytes.count >= 8 && starts_with(bytes.items, "AMQP")) {
        Arena arena = {0};
        text_format(out, "bytes \"%s\"", escaped(&arena, take(&rest, 8)));
        arena_free(&arena);
        return 8;
    }
    const uint8_t type = take_frame(&rest, channel_number, &payload);
    text_add(out, type == FRAME_HEARTBEAT ? "heartbeat" : "");
    const bool whole =
        type == FRAME_HEARTBEAT || (type == FRAME_METHOD && take_method(&rest, payload, out));
    return whole ? bytes.count - rest.count : 0;
}

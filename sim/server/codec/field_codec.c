#include "server/codec/field_codec.h"

#include "base/text/utf8.h"
#include "server/server_limits.h"

enum {
    DELIVERY_TRANSIENT = 1,
    DELIVERY_PERSISTENT = 2,
    DECIMAL_BYTES = 5, /* the number of decimal places, and then 32 bits of digits */
};

#define TEXT_PROPERTY(NAME, member)                                                                \
    [PROPERTY_##NAME] = {AMQP_BASIC_##NAME##_FLAG, offsetof(amqp_basic_properties_t, member)}

static const struct {
    amqp_flags_t flag;
    size_t offset;
} TEXT_PROPERTIES[TEXT_PROPERTY_COUNT] = {
    TEXT_PROPERTY(CONTENT_TYPE, content_type),
    TEXT_PROPERTY(CONTENT_ENCODING, content_encoding),
    TEXT_PROPERTY(CORRELATION_ID, correlation_id),
    TEXT_PROPERTY(REPLY_TO, reply_to),
    TEXT_PROPERTY(MESSAGE_ID, message_id),
    TEXT_PROPERTY(TYPE, type),
    TEXT_PROPERTY(USER_ID, user_id),
    TEXT_PROPERTY(APP_ID, app_id),
    TEXT_PROPERTY(CLUSTER_ID, cluster_id),
};

uint64_t read_big_endian(const char *bytes, size_t size_bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < size_bytes; i++) {
        number = number << 8 | (uint8_t)bytes[i];
    }
    return number;
}

void write_big_endian(char *out, uint64_t number, size_t size_bytes) {
    for (size_t i = size_bytes; i > 0; i--, number >>= 8) {
        out[i - 1] = (char)(uint8_t)number;
    }
}

static void refuse(Decoder *decoder, ReplyCode code, const char *error) {
    if (!decoder->error) {
        decoder->error_code = code;
        decoder->error = error;
    }
}

static Bytes decode_bytes(Decoder *decoder, amqp_bytes_t bytes) {
    return bytes_copy(&decoder->arena, (Bytes){bytes.len ? bytes.bytes : "", (uint32_t)bytes.len});
}

static const char *decode_key(Decoder *decoder, amqp_bytes_t bytes) {
    const Bytes key = decode_bytes(decoder, bytes);
    if (strlen(key.items) != key.count) {
        refuse(decoder, NOT_IMPLEMENTED, "acklab does not support a zero byte in a name or a key");
    }
    return key.items;
}

const char *decode_name(Decoder *decoder, amqp_bytes_t bytes) {
    const char *name = decode_key(decoder, bytes);
    if (!is_utf8(name)) {
        refuse(decoder, FRAME_ERROR, "Malformed UTF-8 in shortstr");
    }
    return name;
}

static Table decode_nested_table(Decoder *decoder, amqp_table_t table, uint32_t depth);
static Value decode_value(Decoder *decoder, const amqp_field_value_t *field, uint32_t depth);

static Value decode_list(Decoder *decoder, amqp_array_t array, uint32_t depth) {
    const uint32_t count = (uint32_t)array.num_entries;
    Value *items = arena_new(&decoder->arena, count * sizeof *items);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = decode_value(decoder, &array.entries[i], depth);
    }
    return (Value){VALUE_LIST, .list = {items, count}};
}

static Value decode_decimal(Decoder *decoder, amqp_decimal_t decimal) {
    char *bytes = arena_new(&decoder->arena, DECIMAL_BYTES);
    write_big_endian(bytes, (uint64_t)decimal.decimals << 32 | decimal.value, DECIMAL_BYTES);
    return (Value){VALUE_BYTES, .bytes = {bytes, DECIMAL_BYTES}};
}

static Value decode_payload(Decoder *decoder, const amqp_field_value_t *field, uint32_t depth) {
    switch (field->kind) {
    case AMQP_FIELD_KIND_BOOLEAN:
        return (Value){VALUE_BOOL, .boolean = field->value.boolean};
    case AMQP_FIELD_KIND_I8:
        return value_integer(field->value.i8);
    case AMQP_FIELD_KIND_U8:
        return value_integer(field->value.u8);
    case AMQP_FIELD_KIND_I16:
        return value_integer(field->value.i16);
    case AMQP_FIELD_KIND_U16:
        return value_integer(field->value.u16);
    case AMQP_FIELD_KIND_I32:
        return value_integer(field->value.i32);
    case AMQP_FIELD_KIND_U32:
        return value_integer(field->value.u32);
    case AMQP_FIELD_KIND_I64:
    case AMQP_FIELD_KIND_U64:
    case AMQP_FIELD_KIND_TIMESTAMP:
        return value_integer(field->value.i64);
    case AMQP_FIELD_KIND_F32:
        return (Value){VALUE_DOUBLE, .real = field->value.f32};
    case AMQP_FIELD_KIND_F64:
        return (Value){VALUE_DOUBLE, .real = field->value.f64};
    case AMQP_FIELD_KIND_DECIMAL:
        return decode_decimal(decoder, field->value.decimal);
    case AMQP_FIELD_KIND_UTF8:
    case AMQP_FIELD_KIND_BYTES: {
        const Bytes bytes = decode_bytes(decoder, field->value.bytes);
        return field->kind == AMQP_FIELD_KIND_UTF8 && strlen(bytes.items) == bytes.count
                   ? value_string(bytes.items)
                   : (Value){VALUE_BYTES, .bytes = bytes};
    }
    case AMQP_FIELD_KIND_ARRAY:
        return decode_list(decoder, field->value.array, depth + 1);
    case AMQP_FIELD_KIND_TABLE:
        return (Value){VALUE_TABLE,
                       .table = decode_nested_table(decoder, field->value.table, depth + 1)};
    default:
        return (Value){.kind = VALUE_VOID};
    }
}

static Value decode_value(Decoder *decoder, const amqp_field_value_t *field, uint32_t depth) {
    if (depth > MAX_TABLE_DEPTH) {
        refuse(decoder, NOT_IMPLEMENTED,
               "acklab does not support tables that are nested so deeply");
        return (Value){.kind = VALUE_VOID};
    }
    Value value = decode_payload(decoder, field, depth);
    value.wire_type = (char)field->kind;
    return value;
}

static Table decode_nested_table(Decoder *decoder, amqp_table_t table, uint32_t depth) {
    const uint32_t count = (uint32_t)table.num_entries;
    TableEntry *entries = count ? arena_new(&decoder->arena, count * sizeof *entries) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        entries[i].key = decode_key(decoder, table.entries[i].key);
        entries[i].value = decode_value(decoder, &table.entries[i].value, depth);
    }
    return (Table){entries, count};
}

Table decode_table(Decoder *decoder, amqp_table_t table) {
    return decode_nested_table(decoder, table, 1);
}

static void take_extra_keys(Arena *arena, Table *headers, ContentProperties *properties) {
    ARRAY(const char *) keys = {0};
    for (int hidden = 0; hidden < 2; hidden++) {
        const Value *header = table_find(*headers, hidden ? "BCC" : "CC");
        if (!header || header->kind != VALUE_LIST) {
            continue;
        }
        ARRAY_EACH (const Value, key, &header->list) {
            if (key->kind == VALUE_STRING) {
                array_push(&keys, key->string);
            }
        }
        if (hidden) {
            *headers = table_with(arena, *headers, "BCC", NULL);
        } else {
            properties->cc_count = keys.count;
        }
    }
    slice_keep(arena, &properties->extra_keys, &keys);
}

void decode_properties(Decoder *decoder, const amqp_basic_properties_t *received, Content *out) {
    const amqp_flags_t flags = received->_flags;
    ContentProperties *properties = arena_new(&decoder->arena, sizeof *properties);
    for (TextProperty i = 0; i < TEXT_PROPERTY_COUNT; i++) {
        if (flags & TEXT_PROPERTIES[i].flag) {
            const void *member = (const char *)received + TEXT_PROPERTIES[i].offset;
            properties->text[i] = decode_bytes(decoder, *(const amqp_bytes_t *)member);
        }
    }
    if (flags & AMQP_BASIC_HEADERS_FLAG) {
        properties->has_headers = true;
        out->headers = decode_table(decoder, received->headers);
        take_extra_keys(&decoder->arena, &out->headers, properties);
    }
    properties->has_timestamp = flags & AMQP_BASIC_TIMESTAMP_FLAG;
    properties->timestamp_s = properties->has_timestamp ? received->timestamp : 0;
    properties->no_delivery_mode = !(flags & AMQP_BASIC_DELIVERY_MODE_FLAG);
    const uint8_t mode =
        properties->no_delivery_mode ? DELIVERY_TRANSIENT : received->delivery_mode;
    out->persistent = mode == DELIVERY_PERSISTENT;
    properties->has_other_mode = mode != DELIVERY_TRANSIENT && mode != DELIVERY_PERSISTENT;
    properties->other_mode = properties->has_other_mode ? mode : 0;
    out->priority =
        (int16_t)(flags & AMQP_BASIC_PRIORITY_FLAG ? received->priority : PRIORITY_UNSET);
    out->expiration =
        flags & AMQP_BASIC_EXPIRATION_FLAG ? decode_key(decoder, received->expiration) : NULL;
    out->properties = properties;
}

static void encode_integer(int64_t integer, amqp_field_value_t *field) {
    if (field->kind == AMQP_FIELD_KIND_I8 || field->kind == AMQP_FIELD_KIND_U8) {
        field->value.u8 = (uint8_t)integer;
    } else if (field->kind == AMQP_FIELD_KIND_I16 || field->kind == AMQP_FIELD_KIND_U16) {
        field->value.u16 = (uint16_t)integer;
    } else if (field->kind == AMQP_FIELD_KIND_I32 || field->kind == AMQP_FIELD_KIND_U32) {
        field->value.u32 = (uint32_t)integer;
    } else {
        field->value.i64 = integer;
    }
}

static amqp_field_value_t encode_value(Arena *arena, const Value *value) {
    amqp_field_value_t field = {.kind = (uint8_t)value_wire_type(value)};
    if (value->kind == VALUE_BOOL) {
        field.value.boolean = value->boolean;
    } else if (value->kind == VALUE_INTEGER) {
        encode_integer(value->integer, &field);
    } else if (field.kind == AMQP_FIELD_KIND_F32) {
        field.value.f32 = (float)value->real;
    } else if (value->kind == VALUE_DOUBLE) {
        field.value.f64 = value->real;
    } else if (value->kind == VALUE_STRING) {
        field.value.bytes = encode_text(value->string);
    } else if (field.kind == AMQP_FIELD_KIND_DECIMAL) {
        const uint64_t bits = read_big_endian(value->bytes.items, DECIMAL_BYTES);
        field.value.decimal = (amqp_decimal_t){(uint8_t)(bits >> 32), (uint32_t)bits};
    } else if (value->kind == VALUE_BYTES) {
        field.value.bytes = encode_bytes(value->bytes);
    } else if (value->kind == VALUE_TABLE) {
        field.value.table = encode_table(arena, value->table);
    } else if (value->kind == VALUE_LIST) {
        amqp_field_value_t *items = arena_new(arena, value->list.count * sizeof *items);
        for (uint32_t i = 0; i < value->list.count; i++) {
            items[i] = encode_value(arena, &value->list.items[i]);
        }
        field.value.array = (amqp_array_t){(int)value->list.count, items};
    }
    return field;
}

amqp_table_t encode_table(Arena *arena, Table table) {
    amqp_table_entry_t *entries =
        table.count ? arena_new(arena, table.count * sizeof *entries) : NULL;
    for (uint32_t i = 0; i < table.count; i++) {
        entries[i] = (amqp_table_entry_t){encode_text(table.items[i].key),
                                          encode_value(arena, &table.items[i].value)};
    }
    return (amqp_table_t){(int)table.count, entries};
}

amqp_basic_properties_t encode_properties(Arena *arena, const Content *content) {
    static const ContentProperties NONE;
    const ContentProperties *properties = content->properties ? content->properties : &NONE;
    const uint8_t mode = content->persistent ? DELIVERY_PERSISTENT : DELIVERY_TRANSIENT;
    amqp_basic_properties_t out = {
        ._flags =
            (content->headers.count || properties->has_headers ? AMQP_BASIC_HEADERS_FLAG : 0U) |
            (properties->no_delivery_mode ? 0U : AMQP_BASIC_DELIVERY_MODE_FLAG) |
            (content->priority != PRIORITY_UNSET ? AMQP_BASIC_PRIORITY_FLAG : 0U) |
            (content->expiration ? AMQP_BASIC_EXPIRATION_FLAG : 0U) |
            (properties->has_timestamp ? AMQP_BASIC_TIMESTAMP_FLAG : 0U),
        .headers = encode_table(arena, content->headers),
        .delivery_mode = properties->has_other_mode ? properties->other_mode : mode,
        .priority = (uint8_t)content->priority,
        .expiration = encode_text(content->expiration ? content->expiration : ""),
        .timestamp = properties->timestamp_s,
    };
    for (TextProperty i = 0; i < TEXT_PROPERTY_COUNT; i++) {
        if (properties->text[i].items) {
            void *member = (char *)&out + TEXT_PROPERTIES[i].offset;
            *(amqp_bytes_t *)member = encode_bytes(properties->text[i]);
            out._flags |= TEXT_PROPERTIES[i].flag;
        }
    }
    return out;
}

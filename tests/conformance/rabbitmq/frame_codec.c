#include "conformance/rabbitmq/frame_codec.h"

#include <amqp_tcp_socket.h>
#include <string.h>
#include <sys/socket.h>

#include "base/memory.h"

#define TEXT(string) amqp_cstring_bytes(string)

enum {
    DELIVERY_TRANSIENT = 1,
    DELIVERY_PERSISTENT = 2,
};

/* A scenario's message has a body even if it has no label; and a publish with none would slip past
 * the memory alarm, which stops a connection between a header and its body. */
static const char UNLABELLED[] = "-";

static amqp_table_t encode_table(Arena *arena, Table table);

static amqp_field_value_t encode_value(Arena *arena, const Value *value) {
    switch (value->kind) {
    case VALUE_BOOL:
        return (amqp_field_value_t){AMQP_FIELD_KIND_BOOLEAN, {.boolean = value->boolean}};
    case VALUE_INTEGER:
        return value->integer == (int32_t)value->integer
                   ? (amqp_field_value_t){AMQP_FIELD_KIND_I32, {.i32 = (int32_t)value->integer}}
                   : (amqp_field_value_t){AMQP_FIELD_KIND_I64, {.i64 = value->integer}};
    case VALUE_DOUBLE:
        return (amqp_field_value_t){AMQP_FIELD_KIND_F64, {.f64 = value->real}};
    case VALUE_STRING:
        return (amqp_field_value_t){AMQP_FIELD_KIND_UTF8, {.bytes = TEXT(value->string)}};
    case VALUE_TABLE:
        return (amqp_field_value_t){AMQP_FIELD_KIND_TABLE,
                                    {.table = encode_table(arena, value->table)}};
    case VALUE_LIST: {
        amqp_field_value_t *items = arena_new(arena, value->list.count * sizeof *items);
        for (uint32_t i = 0; i < value->list.count; i++) {
            items[i] = encode_value(arena, &value->list.items[i]);
        }
        return (amqp_field_value_t){AMQP_FIELD_KIND_ARRAY,
                                    {.array = {(int)value->list.count, items}}};
    }
    default:
        return (amqp_field_value_t){.kind = AMQP_FIELD_KIND_VOID};
    }
}

/* The model's `x-death` entries have no `time`, without which 3.13 would not take them back. */
static amqp_table_t encode_table(Arena *arena, Table table) {
    amqp_table_entry_t *entries = arena_new(arena, (table.count + 1) * sizeof *entries);
    int count = 0;
    ARRAY_EACH (const TableEntry, entry, &table) {
        entries[count++] =
            (amqp_table_entry_t){TEXT(entry->key), encode_value(arena, &entry->value)};
    }
    if (table_find(table, "routing-keys")) {
        entries[count++] =
            (amqp_table_entry_t){TEXT("time"), {AMQP_FIELD_KIND_TIMESTAMP, {.u64 = 1}}};
    }
    return (amqp_table_t){count, entries};
}

static const char *decode_text(Arena *arena, amqp_bytes_t bytes) {
    return arena_format(arena, "%.*s", (int)bytes.len, bytes.len ? (const char *)bytes.bytes : "");
}

static Table decode_table(Arena *arena, amqp_table_t table);

static Value decode_value(Arena *arena, const amqp_field_value_t *field) {
    switch (field->kind) {
    case AMQP_FIELD_KIND_BOOLEAN:
        return (Value){VALUE_BOOL, .boolean = field->value.boolean};
    case AMQP_FIELD_KIND_I32:
        return value_integer(field->value.i32);
    case AMQP_FIELD_KIND_I64:
        return value_integer(field->value.i64);
    case AMQP_FIELD_KIND_F64:
        return (Value){VALUE_DOUBLE, .real = field->value.f64};
    case AMQP_FIELD_KIND_UTF8:
        return value_string(decode_text(arena, field->value.bytes));
    case AMQP_FIELD_KIND_TABLE:
        return (Value){VALUE_TABLE, .table = decode_table(arena, field->value.table)};
    case AMQP_FIELD_KIND_ARRAY: {
        const uint32_t count = (uint32_t)field->value.array.num_entries;
        Value *items = arena_new(arena, count * sizeof *items);
        for (uint32_t i = 0; i < count; i++) {
            items[i] = decode_value(arena, &field->value.array.entries[i]);
        }
        return (Value){VALUE_LIST, .list = {items, count}};
    }
    default:
        return (Value){.kind = VALUE_VOID};
    }
}

/* Times of day are left out. */
static Table decode_table(Arena *arena, amqp_table_t table) {
    TableEntry *entries = arena_new(arena, (size_t)table.num_entries * sizeof *entries);
    uint32_t count = 0;
    for (int i = 0; i < table.num_entries; i++) {
        if (table.entries[i].value.kind != AMQP_FIELD_KIND_TIMESTAMP) {
            entries[count++] = (TableEntry){decode_text(arena, table.entries[i].key),
                                            decode_value(arena, &table.entries[i].value)};
        }
    }
    return (Table){entries, count};
}

amqp_connection_state_t codec_connect(Address address, int heartbeat_s) {
    const Value yes = {VALUE_BOOL, .boolean = true};
    const TableEntry abilities[] = {{"consumer_cancel_notify", yes}, {"connection.blocked", yes}};
    const TableEntry property = {"capabilities",
                                 {VALUE_TABLE, .table = {abilities, COUNT_OF(abilities)}}};
    Arena arena = {0};
    const amqp_table_t properties = encode_table(&arena, (Table){&property, 1});
    amqp_connection_state_t connection = amqp_new_connection();
    const bool open =
        amqp_socket_open(amqp_tcp_socket_new(connection), "127.0.0.1", address.port) == 0 &&
        amqp_login_with_properties(connection, address.vhost, 0, AMQP_DEFAULT_FRAME_SIZE,
                                   heartbeat_s, &properties, AMQP_SASL_METHOD_PLAIN, "guest",
                                   "guest")
                .reply_type == AMQP_RESPONSE_NORMAL;
    arena_free(&arena);
    if (!open) {
        amqp_destroy_connection(connection);
    }
    return open ? connection : NULL;
}

bool codec_is_release(Address address, const char *release) {
    amqp_connection_state_t connection = codec_connect(address, 0);
    if (!connection) {
        return false;
    }
    Arena arena = {0};
    const char *version =
        table_string(decode_table(&arena, *amqp_get_server_properties(connection)), "version");
    const char *start = arena_format(&arena, "%s.", release);
    const bool matches = version && strncmp(version, start, strlen(start)) == 0;
    arena_free(&arena);
    codec_reset(connection);
    return matches;
}

void codec_reset(amqp_connection_state_t connection) {
    const struct linger abruptly = {.l_onoff = 1};
    setsockopt(amqp_get_sockfd(connection), SOL_SOCKET, SO_LINGER, &abruptly, sizeof abruptly);
    amqp_destroy_connection(connection);
}

typedef struct {
    amqp_connection_state_t connection;
    amqp_channel_t channel;
    Arena arena;
} FrameSender;

#define SEND(sender, id, name, ...)                                                                \
    amqp_send_method((sender)->connection, (sender)->channel, AMQP_##id##_METHOD,                  \
                     &(amqp_##name##_t){__VA_ARGS__})

static void send_topology(FrameSender *sender, Method method, const MethodArguments *r) {
    const amqp_table_t arguments = encode_table(&sender->arena, r->arguments);
    switch (method) {
    case METHOD_EXCHANGE_DECLARE:
        SEND(sender, EXCHANGE_DECLARE, exchange_declare, 0, TEXT(r->exchange), TEXT(r->type),
             r->passive, r->durable, r->auto_delete, r->internal, false, arguments);
        break;
    case METHOD_EXCHANGE_BIND:
        SEND(sender, EXCHANGE_BIND, exchange_bind, 0, TEXT(r->destination), TEXT(r->exchange),
             TEXT(r->routing_key), false, arguments);
        break;
    case METHOD_QUEUE_DECLARE:
        SEND(sender, QUEUE_DECLARE, queue_declare, 0, TEXT(r->queue), r->passive, r->durable,
             r->exclusive, r->auto_delete, false, arguments);
        break;
    case METHOD_QUEUE_BIND:
        SEND(sender, QUEUE_BIND, queue_bind, 0, TEXT(r->queue), TEXT(r->exchange),
             TEXT(r->routing_key), false, arguments);
        break;
    case METHOD_QUEUE_PURGE:
        SEND(sender, QUEUE_PURGE, queue_purge, .queue = TEXT(r->queue));
        break;
    default:
        SEND(sender, QUEUE_DELETE, queue_delete, .queue = TEXT(r->queue));
    }
}

static void send_request(FrameSender *sender, Method method, const MethodArguments *r) {
    switch (method) {
    case METHOD_CONFIRM_SELECT:
        SEND(sender, CONFIRM_SELECT, confirm_select, false);
        break;
    case METHOD_BASIC_QOS:
        SEND(sender, BASIC_QOS, basic_qos, r->prefetch_size, (uint16_t)r->prefetch_count,
             r->global);
        break;
    case METHOD_BASIC_CONSUME:
        SEND(sender, BASIC_CONSUME, basic_consume, 0, TEXT(r->queue), TEXT(r->consumer_tag), false,
             r->no_ack, r->exclusive, false, encode_table(&sender->arena, r->arguments));
        break;
    case METHOD_BASIC_GET:
        SEND(sender, BASIC_GET, basic_get, 0, TEXT(r->queue), r->no_ack);
        break;
    case METHOD_BASIC_RECOVER:
        SEND(sender, BASIC_RECOVER, basic_recover, r->requeue);
        break;
    default:
        send_topology(sender, method, r);
    }
}

static void send_publish(FrameSender *sender, const Publish *publish, const Content *content) {
    const bool has_id = id_valid(publish->message.id);
    const amqp_basic_properties_t properties = {
        ._flags = AMQP_BASIC_DELIVERY_MODE_FLAG | (has_id ? AMQP_BASIC_MESSAGE_ID_FLAG : 0) |
                  (content->headers.count ? AMQP_BASIC_HEADERS_FLAG : 0) |
                  (content->priority != PRIORITY_UNSET ? AMQP_BASIC_PRIORITY_FLAG : 0) |
                  (content->expiration ? AMQP_BASIC_EXPIRATION_FLAG : 0),
        .delivery_mode = content->persistent ? DELIVERY_PERSISTENT : DELIVERY_TRANSIENT,
        .message_id = TEXT(arena_format(&sender->arena, "%u", publish->message.id.index)),
        .headers = encode_table(&sender->arena, content->headers),
        .priority = (uint8_t)content->priority,
        .expiration = TEXT(content->expiration ? content->expiration : ""),
    };
    amqp_basic_publish(sender->connection, sender->channel, TEXT(content->exchange),
                       TEXT(content->routing_key), publish->mandatory, false, &properties,
                       TEXT(has_id && !*content->body ? UNLABELLED : content->body));
}

static void send_close(FrameSender *sender, Method method) {
    if (method == METHOD_CONNECTION_CLOSE || method == METHOD_CONNECTION_CLOSE_OK) {
        sender->channel = 0;
    }
    if (method == METHOD_CHANNEL_CLOSE) {
        SEND(sender, CHANNEL_CLOSE, channel_close, AMQP_REPLY_SUCCESS, TEXT(""), 0, 0);
    } else if (method == METHOD_CHANNEL_CLOSE_OK) {
        SEND(sender, CHANNEL_CLOSE_OK, channel_close_ok, 0);
    } else if (method == METHOD_CONNECTION_CLOSE) {
        SEND(sender, CONNECTION_CLOSE, connection_close, AMQP_REPLY_SUCCESS, TEXT(""), 0, 0);
    } else {
        SEND(sender, CONNECTION_CLOSE_OK, connection_close_ok, 0);
    }
}

void codec_send(amqp_connection_state_t connection, amqp_channel_t channel, const Frame *frame,
                const ContentStore *contents) {
    FrameSender sender = {.connection = connection, .channel = channel};
    const Settlement *s = &frame->settlement;
    if (frame->method == METHOD_BASIC_PUBLISH) {
        send_publish(&sender, &frame->publish,
                     content_get(contents, frame->publish.message.content));
    } else if (frame->method == METHOD_BASIC_ACK) {
        SEND(&sender, BASIC_ACK, basic_ack, s->delivery_tag, s->multiple);
    } else if (frame->method == METHOD_BASIC_NACK) {
        SEND(&sender, BASIC_NACK, basic_nack, s->delivery_tag, s->multiple, s->requeue);
    } else if (frame->method == METHOD_BASIC_REJECT) {
        SEND(&sender, BASIC_REJECT, basic_reject, s->delivery_tag, s->requeue);
    } else if (frame->method == METHOD_BASIC_CANCEL) {
        SEND(&sender, BASIC_CANCEL, basic_cancel, TEXT(frame->consumer_tag), false);
    } else if (frame->method == METHOD_BASIC_CANCEL_OK) {
        SEND(&sender, BASIC_CANCEL_OK, basic_cancel_ok, TEXT(frame->consumer_tag));
    } else if (frame->method >= METHOD_CHANNEL_CLOSE) {
        send_close(&sender, frame->method);
    } else {
        send_request(&sender, frame->method, frame->request);
    }
    arena_free(&sender.arena);
}

typedef struct {
    amqp_connection_state_t connection;
    amqp_channel_t channel;
    ContentStore *contents;
    Arena arena;
} FrameReceiver;

static const char *keep_text(FrameReceiver *receiver, amqp_bytes_t bytes) {
    return content_store_text(receiver->contents, decode_text(&receiver->arena, bytes));
}

static Message read_message(FrameReceiver *receiver, amqp_bytes_t exchange,
                            amqp_bytes_t routing_key) {
    Arena *arena = &receiver->arena;
    Content content = {decode_text(arena, exchange), decode_text(arena, routing_key), "",
                       .priority = PRIORITY_UNSET};
    Message message = {.id = NO_ID(MessageId)};
    amqp_message_t read;
    if (amqp_read_message(receiver->connection, receiver->channel, &read, 0).reply_type ==
        AMQP_RESPONSE_NORMAL) {
        const amqp_basic_properties_t *properties = &read.properties;
        content.body = decode_text(arena, read.body);
        if (properties->_flags & AMQP_BASIC_HEADERS_FLAG) {
            content.headers = decode_table(arena, properties->headers);
        }
        if (properties->_flags & AMQP_BASIC_PRIORITY_FLAG) {
            content.priority = properties->priority;
        }
        if (properties->_flags & AMQP_BASIC_EXPIRATION_FLAG) {
            content.expiration = decode_text(arena, properties->expiration);
        }
        if (properties->_flags & AMQP_BASIC_MESSAGE_ID_FLAG) {
            content.body = strcmp(content.body, UNLABELLED) == 0 ? "" : content.body;
            message.id.index =
                (uint32_t)strtoul(decode_text(arena, properties->message_id), NULL, 10);
        }
        amqp_destroy_message(&read);
    }
    message.content = content_intern(receiver->contents, &content);
    return message;
}

/* The frame's method is METHOD_COUNT for any other. */
static Frame receive_with_content(FrameReceiver *receiver, amqp_method_t method) {
    if (method.id == AMQP_BASIC_DELIVER_METHOD) {
        const amqp_basic_deliver_t *m = method.decoded;
        const char *tag = keep_text(receiver, m->consumer_tag);
        return (Frame){METHOD_BASIC_DELIVER,
                       .delivery = {read_message(receiver, m->exchange, m->routing_key),
                                    {tag},
                                    m->delivery_tag,
                                    .redelivered = m->redelivered}};
    }
    if (method.id == AMQP_BASIC_GET_OK_METHOD) {
        const amqp_basic_get_ok_t *m = method.decoded;
        return (Frame){METHOD_BASIC_GET_OK,
                       .delivery = {read_message(receiver, m->exchange, m->routing_key),
                                    {NULL},
                                    m->delivery_tag,
                                    .redelivered = m->redelivered}};
    }
    if (method.id == AMQP_BASIC_RETURN_METHOD) {
        const amqp_basic_return_t *m = method.decoded;
        return (Frame){METHOD_BASIC_RETURN,
                       .publish.message = read_message(receiver, m->exchange, m->routing_key)};
    }
    return (Frame){.method = METHOD_COUNT};
}

static Frame receive_method(FrameReceiver *receiver, amqp_method_t method) {
    switch (method.id) {
    case AMQP_BASIC_ACK_METHOD: {
        const amqp_basic_ack_t *m = method.decoded;
        return (Frame){METHOD_BASIC_ACK, .settlement = {m->delivery_tag, m->multiple, false}};
    }
    case AMQP_BASIC_NACK_METHOD: {
        const amqp_basic_nack_t *m = method.decoded;
        return (Frame){METHOD_BASIC_NACK, .settlement = {m->delivery_tag, m->multiple, false}};
    }
    case AMQP_BASIC_CANCEL_METHOD: {
        const amqp_basic_cancel_t *m = method.decoded;
        return (Frame){METHOD_BASIC_CANCEL, .consumer_tag = keep_text(receiver, m->consumer_tag)};
    }
    case AMQP_CHANNEL_CLOSE_METHOD: {
        const amqp_channel_close_t *m = method.decoded;
        return (Frame){METHOD_CHANNEL_CLOSE,
                       .reply = {keep_text(receiver, m->reply_text), m->reply_code, 0}};
    }
    case AMQP_CONNECTION_CLOSE_METHOD: {
        const amqp_connection_close_t *m = method.decoded;
        return (Frame){METHOD_CONNECTION_CLOSE,
                       .reply = {keep_text(receiver, m->reply_text), m->reply_code, 0}};
    }
    case AMQP_CONNECTION_BLOCKED_METHOD: {
        const amqp_connection_blocked_t *m = method.decoded;
        return (Frame){METHOD_CONNECTION_BLOCKED,
                       .reply.reply_text = keep_text(receiver, m->reason)};
    }
    case AMQP_CONNECTION_UNBLOCKED_METHOD:
        return (Frame){.method = METHOD_CONNECTION_UNBLOCKED};
    case AMQP_BASIC_GET_EMPTY_METHOD:
        return (Frame){.method = METHOD_BASIC_GET_EMPTY};
    case AMQP_CHANNEL_CLOSE_OK_METHOD:
        return (Frame){.method = METHOD_CHANNEL_CLOSE_OK};
    case AMQP_CONNECTION_CLOSE_OK_METHOD:
        return (Frame){.method = METHOD_CONNECTION_CLOSE_OK};
    default:
        return receive_with_content(receiver, method);
    }
}

bool codec_receive(amqp_connection_state_t connection, const amqp_frame_t *received,
                   ContentStore *contents, Frame *out) {
    FrameReceiver receiver = {connection, received->channel, .contents = contents};
    *out = receive_method(&receiver, received->payload.method);
    arena_free(&receiver.arena);
    return out->method != METHOD_COUNT;
}

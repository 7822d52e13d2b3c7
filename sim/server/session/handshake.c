/* The methods of channel 0: logging in, tuning, opening the vhost, and closing. */
#include "base/memory.h"
#include "server/codec/method_decoder.h"
#include "server/server_limits.h"
#include "server/session/session.h"

static const char HEADER_0_9_1[] = "AMQP\0\0\x09\x01";
static const char HEADER_0_9[] = "AMQP\x01\x01\0\x09";
static const char HEADER_1_0[] = "AMQP\x03\x01\0\0";

/* Clients choose their features by the product and the version, so those are RabbitMQ's. */
static void send_start(AmqpSession *session) {
    const VersionTraits *traits = session->shared->traits;
    const Value yes = {VALUE_BOOL, .boolean = true};
    const TableEntry capabilities[] = {
        {"publisher_confirms", yes},
        {"exchange_exchange_bindings", yes},
        {"basic.nack", yes},
        {"consumer_cancel_notify", yes},
        {"connection.blocked", yes},
        {"consumer_priorities", yes},
        {"authentication_failure_close", yes},
        {"per_consumer_qos", yes},
        {"direct_reply_to", yes},
    };
    const TableEntry properties[] = {
        {"capabilities", {VALUE_TABLE, .table = {capabilities, COUNT_OF(capabilities)}}},
        {"cluster_name", value_string("acklab")},
        {"information", value_string("This is acklab's model of RabbitMQ. It stores nothing.")},
        {"platform", value_string("acklab " ACKLAB_VERSION)},
        {"product", value_string("RabbitMQ")},
        {"version", value_string(traits->release)},
    };
    Arena arena = {0};
    write_method(
        &session->output.bytes, 0, AMQP_CONNECTION_START_METHOD,
        &(amqp_connection_start_t){
            0, 9, encode_table(&arena, (Table){properties, COUNT_OF(properties)}),
            encode_text(traits->speaks_amqp_1_0 ? "PLAIN AMQPLAIN ANONYMOUS" : "PLAIN AMQPLAIN"),
            encode_text("en_US")});
    arena_free(&arena);
}

/* The answer to a wrong header is a header that RabbitMQ would take. */
void handshake_read_header(AmqpSession *session, const char *header) {
    if (memcmp(header, HEADER_0_9_1, PROTOCOL_HEADER_BYTES) == 0 ||
        memcmp(header, HEADER_0_9, PROTOCOL_HEADER_BYTES) == 0) {
        send_start(session);
        session_set_state(session, SESSION_STARTING);
        return;
    }
    const bool near = memcmp(header, "AMQP\0\0", 6) == 0 && (uint8_t)header[6] >= 9;
    text_add_bytes(&session->output.bytes,
                   session->shared->traits->speaks_amqp_1_0 && !near ? HEADER_1_0 : HEADER_0_9_1,
                   PROTOCOL_HEADER_BYTES);
    session_refuse(session, "it does not speak AMQP 0-9-1 without TLS");
}

static bool has_capability(Table client_properties, const char *name) {
    const Value *all = table_find(client_properties, "capabilities");
    const Value *one = all && all->kind == VALUE_TABLE ? table_find(all->table, name) : NULL;
    return one && one->kind == VALUE_BOOL && one->boolean;
}

static bool is_guest(const char *text) {
    return text && strcmp(text, GUEST_USER) == 0;
}

/* The response is an identity to act as, which is ignored, and then the user and the password. */
static bool plain_login_valid(amqp_bytes_t response) {
    static const char LOGIN[] = "\0" GUEST_USER "\0" GUEST_USER;
    const char *start = response.len ? memchr(response.bytes, '\0', response.len) : NULL;
    return start &&
           bytes_equal((Bytes){start, (uint32_t)((char *)response.bytes + response.len - start)},
                       (Bytes){LOGIN, sizeof LOGIN - 1});
}

/* The response is a table without its length. */
static bool amqplain_login_valid(AmqpSession *session, Decoder *decoder, amqp_bytes_t response) {
    char *encoded = arena_new(&decoder->arena, response.len + 4);
    write_big_endian(encoded, response.len, 4);
    memcpy(encoded + 4, response.len ? response.bytes : "", response.len);
    amqp_table_t table;
    size_t offset = 0;
    if (amqp_decode_table((amqp_bytes_t){response.len + 4, encoded}, &session->pool, &table,
                          &offset) != AMQP_STATUS_OK) {
        return false;
    }
    const Table login = decode_table(decoder, table);
    return is_guest(table_string(login, "LOGIN")) && is_guest(table_string(login, "PASSWORD"));
}

static void read_start_ok(AmqpSession *session, Decoder *decoder,
                          const amqp_connection_start_ok_t *method) {
    const Table properties = decode_table(decoder, method->client_properties);
    const char *name = table_string(properties, "connection_name");
    text_add(&session->event_text, name ? name : "");
    session->wants_cancel = has_capability(properties, "consumer_cancel_notify");
    session->wants_blocked = has_capability(properties, "connection.blocked");

    const char *mechanism = decode_name(decoder, method->mechanism);
    const bool plain = strcmp(mechanism, "PLAIN") == 0;
    const bool amqplain = strcmp(mechanism, "AMQPLAIN") == 0;
    if ((plain && plain_login_valid(method->response)) ||
        (amqplain && amqplain_login_valid(session, decoder, method->response)) ||
        (strcmp(mechanism, "ANONYMOUS") == 0 && session->shared->traits->speaks_amqp_1_0)) {
        write_method(&session->output.bytes, 0, AMQP_CONNECTION_TUNE_METHOD,
                     &(amqp_connection_tune_t){CHANNEL_MAX, FRAME_MAX_BYTES, HEARTBEAT_S});
        session_set_state(session, SESSION_TUNING);
    } else if ((plain || amqplain) && has_capability(properties, "authentication_failure_close")) {
        session_fail(session, ACCESS_REFUSED, 0,
                     "Login was refused using authentication mechanism %s. For details see the "
                     "broker logfile.",
                     mechanism);
    } else {
        session_refuse(
            session, "it must use the mechanism PLAIN, with the user and the password " GUEST_USER);
    }
}

static bool negotiated(AmqpSession *session, const char *field, uint32_t value, uint32_t least,
                       uint32_t most) {
    if (value == 0 || value > most) {
        session_refuse(session,
                       "negotiated %s = %u%s is higher than the maximum allowed value (%u)", field,
                       value, value == 0 && most == CHANNEL_MAX ? " (no limit)" : "", most);
    } else if (value < least) {
        session_refuse(session, "negotiated %s = %u is lower than the minimum allowed value (%u)",
                       field, value, least);
    }
    return session->state == SESSION_TUNING;
}

static void read_tune_ok(AmqpSession *session, const amqp_connection_tune_ok_t *method) {
    if (negotiated(session, "frame_max", method->frame_max,
                   session->shared->traits->least_frame_max_bytes, FRAME_MAX_BYTES) &&
        negotiated(session, "channel_max", method->channel_max, 1, CHANNEL_MAX)) {
        session->frame_max_bytes = method->frame_max;
        session->channel_max = method->channel_max;
        session->heartbeat_us = method->heartbeat * SECOND;
        session->tuned_us = session->shared->now_us;
        session->heartbeat_check_us = session->tuned_us + session->heartbeat_us / 2;
        session_set_state(session, SESSION_OPENING);
    }
}

static bool read_open(AmqpSession *session, const char *vhost) {
    if (session->shared->sessions > MAX_SOCKETS) {
        session_fail(session, NOT_ALLOWED, AMQP_CONNECTION_OPEN_METHOD,
                     "connection refused: node connection limit (%d) is reached", MAX_SOCKETS);
    } else if (strcmp(vhost, "/") != 0) {
        session_fail(session, NOT_ALLOWED, AMQP_CONNECTION_OPEN_METHOD, "vhost %s not found",
                     vhost);
    } else {
        write_method(&session->output.bytes, 0, AMQP_CONNECTION_OPEN_OK_METHOD,
                     &(amqp_connection_open_ok_t){encode_text("")});
        session_set_state(session, SESSION_RUNNING);
        session->known = true;
    }
    return session->known;
}

static void read_while_closing(AmqpSession *session, amqp_method_number_t id) {
    if (session->state == SESSION_CLOSE_SENT && id == AMQP_CONNECTION_CLOSE_METHOD) {
        write_method(&session->output.bytes, 0, AMQP_CONNECTION_CLOSE_OK_METHOD,
                     &(amqp_connection_close_ok_t){0});
    } else if (session->state == SESSION_CLOSE_SENT && id == AMQP_CONNECTION_CLOSE_OK_METHOD) {
        amqp_session_end(session, "");
    }
}

/* A password never expires, so RabbitMQ accepts any new secret. */
static void send_update_secret_ok(AmqpSession *session) {
    char id[METHOD_ID_BYTES];
    write_big_endian(id, UPDATE_SECRET_OK_METHOD, sizeof id);
    write_raw_frame(&session->output.bytes, AMQP_FRAME_METHOD, 0, (Bytes){id, sizeof id});
}

bool handshake_read_method(AmqpSession *session, amqp_method_t method, ServerEvent *out) {
    const SessionState state = session->state;
    Decoder decoder = {0};
    bool made_event = false;
    if (state > SESSION_RUNNING) {
        read_while_closing(session, method.id);
    } else if (state == SESSION_STARTING && method.id == AMQP_CONNECTION_START_OK_METHOD) {
        read_start_ok(session, &decoder, method.decoded);
    } else if (state == SESSION_TUNING && method.id == AMQP_CONNECTION_TUNE_OK_METHOD) {
        read_tune_ok(session, method.decoded);
    } else if (state == SESSION_OPENING && method.id == AMQP_CONNECTION_OPEN_METHOD) {
        const amqp_connection_open_t *open = method.decoded;
        made_event = read_open(session, decode_name(&decoder, open->virtual_host));
        out->kind = SERVER_CONNECTED;
    } else if (state == SESSION_RUNNING && method.id == AMQP_CONNECTION_CLOSE_METHOD) {
        const amqp_connection_close_t *close = method.decoded;
        out->frame = (Frame){METHOD_CONNECTION_CLOSE,
                             .reply = decode_close(&decoder, close->reply_code, close->reply_text,
                                                   session->shared->contents)};
        session_set_state(session, SESSION_CLOSE_RECEIVED);
        made_event = true;
    } else if (state == SESSION_RUNNING && method.id == UPDATE_SECRET_METHOD) {
        send_update_secret_ok(session);
    } else if (state >= SESSION_OPENING) {
        session_fail(session, CHANNEL_ERROR, method.id, "unexpected method in connection state %s",
                     state == SESSION_OPENING ? "opening" : "running");
    } else {
        session_refuse(session, "it sent a method that does not belong in the handshake");
    }
    arena_free(&decoder.arena);
    return made_event;
}

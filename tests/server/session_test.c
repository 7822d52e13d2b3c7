/* One connection with no socket, and a clock that the test moves. */
#include "server/frame_text.h"
#include "server/server_limits.h"
#include "server/session/session.h"
#include "server/transcript.h"
#include "testing.h"

typedef struct {
    SessionShared shared;
    AmqpSession *session;
    ServerEvent last; /* the latest event */
    uint32_t events;
    Text heard;
} SessionFixture;

static void take_events(SessionFixture *fixture) {
    for (ServerEvent event; amqp_session_next_event(fixture->session, &event); fixture->events++) {
        fixture->last = event;
    }
}

static void feed(SessionFixture *fixture, const char *bytes, size_t size_bytes) {
    text_add_bytes(&fixture->session->input.bytes, bytes, size_bytes);
    fixture->session->heard_us = fixture->shared.now_us;
    take_events(fixture);
}

static void say(SessionFixture *fixture, uint16_t channel_number, const char *line) {
    Text bytes = {0};
    frames_from_text(line, channel_number, &bytes);
    feed(fixture, bytes.items, bytes.count);
    array_free(&bytes);
}

/* The lines that the client has been sent since the last call. */
static const char *heard(SessionFixture *fixture) {
    ByteQueue *output = &fixture->session->output;
    text_clear(&fixture->heard);
    uint16_t number = 0;
    while (byte_queue_rest(output).count > 0) {
        const uint32_t used = frames_to_text(byte_queue_rest(output), &number, &fixture->heard);
        assert_true(used > 0);
        amqp_session_note_written(fixture->session, used);
        text_add(&fixture->heard, "\n");
    }
    return text_string(&fixture->heard);
}

static void pass_time(SessionFixture *fixture, Micros time_us) {
    for (; time_us > 0; time_us -= 100 * MILLISECOND) {
        fixture->shared.now_us += 100 * MILLISECOND;
        amqp_session_check_time(fixture->session);
        take_events(fixture);
    }
}

static void log_in(SessionFixture *fixture, uint32_t heartbeat_s) {
    Text bytes = {0};
    add_handshake(heartbeat_s, &bytes);
    feed(fixture, bytes.items, bytes.count);
    array_free(&bytes);
    say(fixture, 1, "channel.open");
    assert_contains(heard(fixture), "connection.open-ok");
}

static int begin(void **state) {
    SessionFixture *fixture = *state = calloc(1, sizeof *fixture);
    fixture->shared =
        (SessionShared){.traits = version_traits(VERSION_4_2), .contents = content_store_new()};
    fixture->session = amqp_session_new(&fixture->shared);
    return 0;
}

static int end(void **state) {
    SessionFixture *fixture = *state;
    amqp_session_free(fixture->session);
    content_store_free(fixture->shared.contents);
    array_free(&fixture->shared.refusal);
    array_free(&fixture->heard);
    free(fixture);
    return 0;
}

static void assert_lost(const SessionFixture *fixture, const char *because) {
    assert_int_equal(fixture->last.kind, SERVER_LOST);
    assert_contains(fixture->last.text, because);
}

static void a_message_may_arrive_byte_by_byte_and_leaves_in_frames_that_fit(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    Text line = {0};
    Text bytes = {0};
    text_format(&line, "basic.publish {\"body\": \"%020000d\"}", 7);
    frames_from_text(text_string(&line), 1, &bytes);
    fixture->events = 0;
    for (uint32_t i = 0; i < bytes.count; i++) {
        assert_int_equal(fixture->events, 0);
        feed(fixture, bytes.items + i, 1);
    }
    assert_int_equal(fixture->events, 1);
    fixture->last.frame.method = METHOD_BASIC_RETURN;
    amqp_session_send(fixture->session, 1, &fixture->last.frame);
    for (Bytes rest = byte_queue_rest(&fixture->session->output); rest.count > 0;) {
        const uint32_t size_bytes =
            (uint32_t)read_big_endian(rest.items + 3, 4) + FRAME_OVERHEAD_BYTES;
        assert_in_range(size_bytes, 0, fixture->session->frame_max_bytes);
        rest = (Bytes){rest.items + size_bytes, rest.count - size_bytes};
    }
    assert_contains(heard(fixture), strstr(text_string(&line), "\"body\""));
    array_free(&line);
    array_free(&bytes);
}

static void heartbeats_are_sent_and_a_silent_client_is_dropped(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 4);
    for (int i = 0; i < 10; i++) {
        pass_time(fixture, 4 * SECOND);
        assert_contains(heard(fixture), "heartbeat");
        say(fixture, 0, "bytes \"%08%00%00%00%00%00%00%CE\"");
    }
    pass_time(fixture, 8 * SECOND - 100 * MILLISECOND);
    assert_int_equal(fixture->session->state, SESSION_RUNNING);
    pass_time(fixture, 5 * SECOND);
    assert_lost(fixture, "missed its heartbeats");
}

static void a_blocked_client_is_not_read_and_is_not_dropped(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 1);
    amqp_session_send(fixture->session, 0,
                      &(Frame){METHOD_CONNECTION_BLOCKED, .reply.reply_text = "low on memory"});
    say(fixture, 1, "tx.select");
    pass_time(fixture, 2 * STALL_TIMEOUT_US);
    assert_int_equal(fixture->last.frame.method, METHOD_CHANNEL_OPEN);
    assert_lacks(heard(fixture), "connection.blocked"); /* it has not announced the capability */
    amqp_session_send(fixture->session, 0, &(Frame){.method = METHOD_CONNECTION_UNBLOCKED});
    take_events(fixture);
    assert_int_equal(fixture->last.frame.method, METHOD_TX_SELECT);
}

static void an_idle_client_stays_and_a_stalled_frame_ends_it(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    pass_time(fixture, HOUR);
    say(fixture, 1, "bytes \"%01%00%01%00%00%00%09%00\"");
    pass_time(fixture, STALL_TIMEOUT_US);
    assert_int_equal(fixture->session->state, SESSION_RUNNING);
    pass_time(fixture, SECOND);
    assert_lost(fixture, "in the middle of a frame");
}

static void a_stalled_handshake_is_refused(void **state) {
    SessionFixture *fixture = *state;
    say(fixture, 0, "bytes \"AMQP%00%00%09%01\"");
    pass_time(fixture, HANDSHAKE_TIMEOUT_US + SECOND);
    assert_int_equal(fixture->session->state, SESSION_ENDED);
    assert_int_equal(fixture->events, 0);
    assert_contains(text_string(&fixture->shared.refusal), "did not finish the handshake");
}

static void a_message_that_is_too_large_is_read_but_not_kept(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    say(fixture, 1,
        "bytes \"%01%00%01%00%00%00%09%00%3C%00%28%00%00%00%00%00%CE"
        "%02%00%01%00%00%00%0E%00%3C%00%00%00%00%00%00%01%00%10%00%00%00%CE\"");
    static const char BODY[4096];
    Text frame = {0};
    write_raw_frame(&frame, AMQP_FRAME_BODY, 1, (Bytes){BODY, sizeof BODY});
    for (int i = 0; i < 4097; i++) {
        assert_in_range(amqp_session_buffered_bytes(fixture->session), 0, sizeof BODY);
        feed(fixture, frame.items, frame.count);
        byte_queue_shrink(&fixture->session->input);
    }
    assert_int_equal(fixture->last.frame.method, METHOD_CHANNEL_ERROR);
    assert_contains(fixture->last.frame.reply.reply_text,
                    "message size 16781312 is larger than configured max size 16777216");
    array_free(&frame);
}

static void a_table_that_is_nested_too_deeply_is_refused(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    enum {
        DEPTH = 20000,
        LIST_BYTES = 5
    };
    static char payload[8 + 6 + DEPTH * LIST_BYTES] = {0, 50, 0, 10};
    write_big_endian(payload + 8, 2 + DEPTH * LIST_BYTES, 4);
    memcpy(payload + 12, (char[]){1, 'k'}, 2);
    for (size_t i = 0; i < DEPTH; i++) {
        write_big_endian(payload + 14 + i * LIST_BYTES,
                         (uint64_t)'A' << 32 | (DEPTH - 1 - i) * LIST_BYTES, LIST_BYTES);
    }
    fixture->session->frame_max_bytes = FRAME_MAX_BYTES;
    write_raw_frame(&fixture->session->input.bytes, AMQP_FRAME_METHOD, 1,
                    (Bytes){payload, sizeof payload});
    take_events(fixture);
    assert_int_equal(fixture->last.kind, SERVER_LOST);
    assert_contains(heard(fixture), "connection.close");
}

static void confirm(SessionFixture *fixture, Method method, uint64_t number) {
    amqp_session_send(fixture->session, 1, &(Frame){method, .settlement.delivery_tag = number});
}

static void acks_are_merged_only_if_nothing_earlier_is_unconfirmed(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    confirm(fixture, METHOD_BASIC_ACK, 1);
    confirm(fixture, METHOD_BASIC_ACK, 2);
    confirm(fixture, METHOD_BASIC_ACK, 3);
    assert_string_equal(heard(fixture), "basic.ack {\"delivery_tag\": 3, \"multiple\": true}\n");
    confirm(fixture, METHOD_BASIC_ACK, 5);
    confirm(fixture, METHOD_BASIC_ACK, 6);
    confirm(fixture, METHOD_BASIC_NACK, 4);
    confirm(fixture, METHOD_BASIC_ACK, 7);
    assert_string_equal(heard(fixture), "basic.ack {\"delivery_tag\": 5}\n"
                                        "basic.ack {\"delivery_tag\": 6}\n"
                                        "basic.nack {\"delivery_tag\": 4, \"requeue\": true}\n"
                                        "basic.ack {\"delivery_tag\": 7}\n");
}

static void the_limit_on_all_channels_is_named(void **state) {
    SessionFixture *fixture = *state;
    log_in(fixture, 0);
    fixture->shared.channels = MAX_CHANNELS_IN_ALL;
    say(fixture, 2, "channel.open");
    assert_lost(fixture, "maximum allowed limit of (65536)");
}

static void the_limit_on_connections_is_named(void **state) {
    SessionFixture *fixture = *state;
    fixture->shared.sessions += MAX_SOCKETS;
    add_handshake(0, &fixture->session->input.bytes);
    take_events(fixture);
    assert_int_equal(fixture->events, 0);
    assert_contains(heard(fixture), "node connection limit (1000) is reached");
}

#define SESSION_TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        SESSION_TEST(a_message_may_arrive_byte_by_byte_and_leaves_in_frames_that_fit),
        SESSION_TEST(heartbeats_are_sent_and_a_silent_client_is_dropped),
        SESSION_TEST(a_blocked_client_is_not_read_and_is_not_dropped),
        SESSION_TEST(an_idle_client_stays_and_a_stalled_frame_ends_it),
        SESSION_TEST(a_stalled_handshake_is_refused),
        SESSION_TEST(a_message_that_is_too_large_is_read_but_not_kept),
        SESSION_TEST(a_table_that_is_nested_too_deeply_is_refused),
        SESSION_TEST(acks_are_merged_only_if_nothing_earlier_is_unconfirmed),
        SESSION_TEST(the_limit_on_all_channels_is_named),
        SESSION_TEST(the_limit_on_connections_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

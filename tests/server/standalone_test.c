/* The listener, and a broker that runs without end. */
#include <arpa/inet.h>
#include <unistd.h>

#include "base/min_max.h"
#include "server/frame_text.h"
#include "server/transcript.h"
#include "testing.h"

typedef struct {
    EventLoop *loop;
    Standalone *standalone;
    TranscriptBroker broker;
    Text log;
} Served;

static void add_to_log(void *log, const char *sentence) {
    text_format(log, "%s\n", sentence);
}

static void serve(Served *served, BrokerConfig config) {
    *served = (Served){.loop = event_loop_new(NULL)};
    served->standalone = standalone_open(
        served->loop, &(StandaloneOptions){0, config, add_to_log, &served->log}, NULL);
    served->broker = transcript_broker(served->standalone);
}

static void stop(Served *served) {
    standalone_close(served->standalone);
    event_loop_free(served->loop);
    array_free(&served->log);
}

static void assert_plays(Served *served, const char *transcript) {
    Text played = {0};
    transcript_play(&served->broker, transcript, &played);
    assert_string_equal(text_string(&played), transcript);
    array_free(&played);
}

/* A socket on all addresses would have 127.0.0.2 too, and then nothing else could bind it. */
TEST(it_listens_on_one_address_and_names_a_busy_port) {
    Served served;
    serve(&served, broker_defaults(VERSION_4_2, NULL));
    const struct sockaddr_in other = {.sin_family = AF_INET,
                                      .sin_port = htons(served.broker.port),
                                      .sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1)};
    const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(descriptor, (const struct sockaddr *)&other, sizeof other), 0);
    close(descriptor);
    Problems problems = {0};
    assert_null(
        standalone_open(served.loop, &(StandaloneOptions){.port = served.broker.port}, &problems));
    assert_contains(problems_first(&problems), "another program is using this port");
    problems_free(&problems);
    stop(&served);
}

TEST(the_log_tells_why_a_client_is_refused) {
    Served served;
    serve(&served, broker_defaults(VERSION_4_2, NULL));
    Text played = {0};
    transcript_play(&served.broker,
                    "a0> bytes \"AMQP%00%00%09%01\"\n"
                    "a0> connection.start-ok {\"mechanism\": \"ANONYMOUS\"}\n"
                    "a0> connection.tune-ok {\"channel_max\": 1, \"frame_max\": 4096}\n"
                    "b> basic.ack {\"delivery_tag\": 1}\nb< channel.close\n",
                    &played);
    const char *log = text_string(&served.log);
    assert_contains(log, "Client 1 could not log in: negotiated frame_max = 4096 is lower");
    assert_contains(log, "Client 2 has connected.");
    assert_contains(log,
                    "closed channel 1 of client 2: PRECONDITION_FAILED - unknown delivery tag");
    array_free(&played);
    stop(&served);
}

TEST(before_4_2_a_direct_reply_is_delivered_and_also_returned) {
    Served served;
    serve(&served, broker_defaults(VERSION_3_13, NULL));
    assert_plays(
        &served,
        "a> basic.consume {\"queue\": \"amq.rabbitmq.reply-to\", \"consumer_tag\": \"c\", "
        "\"no_ack\": true, \"no_wait\": true}\n"
        "a> basic.publish {\"mandatory\": true, "
        "\"properties\": {\"reply_to\": \"amq.rabbitmq.reply-to\"}}\n"
        "a< basic.return {\"reply_code\": 312, \"reply_text\": \"NO_ROUTE\", \"body\": \"\", "
        "\"properties\": {\"reply_to\": \"$1\"}}\n"
        "b> basic.publish {\"routing_key\": \"$1\", \"mandatory\": true}\n"
        "a< basic.deliver {\"consumer_tag\": \"c\", \"delivery_tag\": 1, \"routing_key\": \"$1\", "
        "\"body\": \"\"}\n"
        "b< basic.return {\"reply_code\": 312, \"reply_text\": \"NO_ROUTE\", "
        "\"routing_key\": \"$1\", \"body\": \"\"}\n"
        "b> basic.get {\"queue\": \"$1\"}\n"
        "b< channel.close {\"reply_code\": 404, \"reply_text\": \"NOT_FOUND - no queue '$1' in "
        "vhost '/'\", \"class_id\": 60, \"method_id\": 70}\n");
    stop(&served);
}

/* A connection with its own exchange, queue, consumer, transaction and message. */
static void add_visit(uint32_t number, Text *out) {
    static const char *const LINES[] = {
        "exchange.declare {\"exchange\": \"x%u\", \"type\": \"topic\", \"auto_delete\": true}",
        "queue.declare {\"queue\": \"q%u\", \"exclusive\": true}",
        "queue.bind {\"exchange\": \"x%u\", \"routing_key\": \"k.%u.#\"}",
        "basic.consume {\"consumer_tag\": \"c%u\"}",
        "tx.select",
        "basic.publish {\"exchange\": \"x%u\", \"routing_key\": \"k.%u\", \"body\": \"%03000u\"}",
        "tx.commit",
    };
    Text line = {0};
    add_handshake(0, out);
    frames_from_text("channel.open", 1, out);
    for (size_t i = 0; i < sizeof LINES / sizeof *LINES; i++) {
        text_clear(&line);
        text_format(&line, LINES[i], number, number, number);
        frames_from_text(text_string(&line), 1, out);
    }
    array_free(&line);
}

/* Returns the most memory that the broker had during these visits. */
static size_t visit(Served *served, uint32_t first, uint32_t count) {
    size_t most_bytes = 0;
    for (uint32_t number = first; number < first + count; number++) {
        Text bytes = {0};
        add_visit(number, &bytes);
        const int client = connect_to_loopback(served->broker.port);
        assert_int_equal(send(client, bytes.items, bytes.count, 0), bytes.count);
        char answer[8192];
        while (recv(client, answer, sizeof answer, MSG_PEEK | MSG_DONTWAIT) < 3000) {
            served->broker.run(served->standalone);
        }
        close(client);
        array_free(&bytes);
        most_bytes = MAX(most_bytes, standalone_size_bytes(served->standalone));
    }
    return most_bytes;
}

TEST(memory_stays_flat_while_clients_come_and_go) {
    Served served;
    serve(&served, broker_defaults(VERSION_4_2, NULL));
    assert_plays(&served, "a> queue.declare {\"durable\": true, \"queue\": \"kept\"}\n"
                          "a< queue.declare-ok {\"queue\": \"kept\"}\n"
                          "a> basic.publish {\"routing_key\": \"kept\", \"body\": \"first\"}\n");
    const size_t early_bytes = visit(&served, 0, 400);
    assert_in_range(visit(&served, 400, 2000), 0, early_bytes * 5 / 4);
    assert_lacks(text_string(&served.log), "The broker closed");
    assert_plays(&served, "a> basic.get {\"queue\": \"kept\"}\n"
                          "a< basic.get-ok {\"delivery_tag\": 1, \"routing_key\": \"kept\", "
                          "\"body\": \"first\"}\n");
    stop(&served);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_listens_on_one_address_and_names_a_busy_port),
        cmocka_unit_test(the_log_tells_why_a_client_is_refused),
        cmocka_unit_test(before_4_2_a_direct_reply_is_delivered_and_also_returned),
        cmocka_unit_test(memory_stays_flat_while_clients_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

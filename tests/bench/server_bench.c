/* `acklab serve` against a real RabbitMQ, with the same client. `./dev bench` puts RabbitMQ on the
 * PATH. The memory of a process is read from /proc, so this needs Linux. */
#include <amqp.h>
#include <amqp_tcp_socket.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>

#include "bench/bench.h"
#include "conformance/rabbitmq/rabbit_node.h"
#include "platform/file.h"

enum {
    BATCH = 1000,
    ROUND_MESSAGES = 100000,
    ROUNDS = 3,
    BODY_BYTES = 100,
};

typedef struct {
    uint16_t port;
    pid_t pid;
    double ready_ms;
    double ready_mb;
    double loaded_mb;
    double messages_per_cpu_s;
} MeasuredBroker;

/* A connection with channel 1 open, or NULL. */
static amqp_connection_state_t log_in(uint16_t port) {
    amqp_connection_state_t connection = amqp_new_connection();
    if (amqp_socket_open(amqp_tcp_socket_new(connection), "127.0.0.1", port) == 0 &&
        amqp_login(connection, "/", 0, AMQP_DEFAULT_FRAME_SIZE, 0, AMQP_SASL_METHOD_PLAIN, "guest",
                   "guest")
                .reply_type == AMQP_RESPONSE_NORMAL &&
        amqp_channel_open(connection, 1)) {
        return connection;
    }
    amqp_destroy_connection(connection);
    return NULL;
}

static double ms_until_login(uint16_t port, double began_ms) {
    amqp_connection_state_t connection = NULL;
    while (!(connection = log_in(port))) {
        if (bench_wall_ms() - began_ms > 300e3) {
            bench_fail("cannot log in at port %u", port);
        }
        sleep_for(MILLISECOND / 2);
    }
    const double ready_ms = bench_wall_ms() - began_ms;
    amqp_destroy_connection(connection);
    return ready_ms;
}

/* The number that follows `label` in the file. */
static long number_in_file(const char *label, const char *path) {
    Text text = {0};
    const char *at =
        file_read(path, 1 << 16, &text, NULL) ? strstr(text_string(&text), label) : NULL;
    const long number = at ? strtol(at + strlen(label), NULL, 10) : 0;
    if (number <= 0) {
        bench_fail("cannot read %s", path);
    }
    array_free(&text);
    return number;
}

static double resident_mb(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", (int)pid);
    return (double)number_in_file("VmRSS:", path) * 1024 / 1e6;
}

static double cpu_s(pid_t pid) {
    clockid_t clock = 0;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) {
        bench_fail("cannot read the CPU time of process %d", (int)pid);
    }
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* Every message has a body of its own, and the consumer checks it. */
static void send_batch(amqp_connection_state_t publisher, amqp_connection_state_t consumer,
                       uint32_t first) {
    char body[BODY_BYTES] = {0};
    for (uint32_t number = first; number < first + BATCH; number++) {
        memcpy(body, &number, sizeof number);
        amqp_basic_publish(publisher, 1, amqp_empty_bytes, amqp_cstring_bytes("jobs"), false, false,
                           NULL, (amqp_bytes_t){sizeof body, body});
    }
    for (uint32_t number = first; number < first + BATCH; number++) {
        amqp_envelope_t got;
        if (amqp_consume_message(consumer, &got, &(struct timeval){.tv_sec = 60}, 0).reply_type !=
                AMQP_RESPONSE_NORMAL ||
            memcmp(got.message.body.bytes, &number, sizeof number) != 0) {
            bench_fail("message %u did not arrive", number);
        }
        amqp_basic_ack(consumer, 1, got.delivery_tag, false);
        amqp_destroy_envelope(&got);
        amqp_maybe_release_buffers(consumer);
    }
}

static void run_round(MeasuredBroker *broker) {
    const amqp_bytes_t queue = amqp_cstring_bytes("jobs");
    amqp_connection_state_t publisher = log_in(broker->port);
    amqp_connection_state_t consumer = log_in(broker->port);
    if (!publisher || !consumer ||
        !amqp_queue_declare(consumer, 1, queue, false, true, false, false, amqp_empty_table) ||
        !amqp_basic_qos(consumer, 1, 0, 100, false) ||
        !amqp_basic_consume(consumer, 1, queue, amqp_empty_bytes, false, false, false,
                            amqp_empty_table)) {
        bench_fail("cannot subscribe at port %u", broker->port);
    }
    const double began_s = cpu_s(broker->pid);
    for (uint32_t first = 0; first < ROUND_MESSAGES; first += BATCH) {
        send_batch(publisher, consumer, first);
    }
    amqp_channel_close(consumer, 1, AMQP_REPLY_SUCCESS); /* its answer follows the last ack */
    broker->messages_per_cpu_s =
        fmax(broker->messages_per_cpu_s, ROUND_MESSAGES / (cpu_s(broker->pid) - began_s));
    broker->loaded_mb = resident_mb(broker->pid);
    amqp_destroy_connection(publisher);
    amqp_destroy_connection(consumer);
}

static pid_t acklab_pid;

static void stop_acklab(void) {
    kill(acklab_pid, SIGKILL);
    waitpid(acklab_pid, NULL, 0);
}

static MeasuredBroker start_acklab(void) {
    uint16_t ports[3];
    char port[8];
    if (!find_free_ports(ports)) {
        bench_fail("cannot find a free port");
    }
    snprintf(port, sizeof port, "%u", ports[0]);
    const double began_ms = bench_wall_ms();
    acklab_pid = bench_spawn((const char *const[]){ACKLAB, "serve", "--no-window", "--port", port,
                                                   "--set", "broker.version=4.2", NULL},
                             NULL);
    atexit(stop_acklab);
    MeasuredBroker broker = {ports[0], acklab_pid, .ready_ms = ms_until_login(ports[0], began_ms)};
    broker.ready_mb = resident_mb(broker.pid);
    return broker;
}

static MeasuredBroker start_rabbitmq(RabbitNode *node) {
    const double began_ms = bench_wall_ms();
    if (!rabbit_start(node, MINUTE)) {
        bench_fail("cannot start RabbitMQ");
    }
    MeasuredBroker broker = {node->port, .ready_ms = ms_until_login(node->port, began_ms)};
    char path[512];
    snprintf(path, sizeof path, "%s/data/acklab@localhost.pid", node->folder);
    broker.pid = (pid_t)number_in_file("", path);
    broker.ready_mb = resident_mb(broker.pid);
    return broker;
}

static void show(const char *heading, double acklab, double rabbitmq, double gain,
                 const char *goal) {
    bench_heading(heading);
    bench_figure("acklab serve", acklab, "", "");
    bench_figure("RabbitMQ", rabbitmq, "", "");
    bench_figure("acklab is better by", gain, "times", goal);
}

int main(void) {
    static RabbitNode node;
    MeasuredBroker ours = start_acklab();
    MeasuredBroker real = start_rabbitmq(&node);
    /* They take turns, so that other load on the machine slows both. */
    for (int round = 0; round < ROUNDS; round++) {
        run_round(&ours);
        run_round(&real);
    }
    rabbit_destroy(&node);
    show("The server: from its start to the first open channel, in ms", ours.ready_ms,
         real.ready_ms, real.ready_ms / ours.ready_ms, "at least 100");
    show("The server: resident memory when it is ready, in MB", ours.ready_mb, real.ready_mb,
         real.ready_mb / ours.ready_mb, "at least 10");
    show("The server: resident memory after all messages, in MB", ours.loaded_mb, real.loaded_mb,
         real.loaded_mb / ours.loaded_mb, "at least 10");
    show("The server: messages per CPU-second of the broker", ours.messages_per_cpu_s,
         real.messages_per_cpu_s, ours.messages_per_cpu_s / real.messages_per_cpu_s, "at least 2");
    return 0;
}

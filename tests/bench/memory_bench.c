/* The peak resident memory of `acklab run`. */
#include "bench/bench.h"

enum {
    BACKLOG = 1000000
};

/* A consumer that has yet to start, so that the ledger follows every message too. */
static double backlog_bytes(const char *type, int messages) {
    Text text = {0};
    text_format(&text,
                "{'format': 1, 'title': 'A backlog', 'scenario': {'queues': [{'name': 'jobs', "
                "'type': '%s'}],"
                " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': %d}],"
                " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'start': '1h', 'handler': "
                "[{'effect': 'ship'}, 'ack']}]},"
                " 'expect': {'queues.jobs.ready': %d}}",
                type, messages, messages);
    return BENCH_COMMAND(ACKLAB, "run", bench_file("backlog.json", &text)).peak_bytes;
}

static double bytes_a_message(const char *type) {
    return (backlog_bytes(type, 1 + BACKLOG) - backlog_bytes(type, 1)) / BACKLOG;
}

static double poison_loop_bytes(const char *duration) {
    Text text = {0};
    text_format(&text,
                "{'format': 1, 'title': 'A poison loop', 'scenario': {'duration': '%s', 'queues': "
                "[{'name': 'jobs'}],"
                " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
                " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': [{'nack': "
                "{'requeue': true}}]}]},"
                " 'expect': {'consumers.worker.redelivered': {'min': 29000}}}",
                duration);
    return BENCH_COMMAND(ACKLAB, "run", bench_file("poison.json", &text)).peak_bytes;
}

int main(void) {
    bench_heading("Peak resident memory");
    bench_figure("each of 1,000,000 messages in a classic queue", bytes_a_message("classic"),
                 "bytes", "at most 64");
    bench_figure("each of 1,000,000 messages in a quorum queue", bytes_a_message("quorum"), "bytes",
                 "at most 64");
    bench_figure("a poison loop, 500 turns a second, for a minute", poison_loop_bytes("1m") / 1e6,
                 "MB", "");
    bench_figure("the same for an hour", poison_loop_bytes("1h") / 1e6, "MB", "flat");
    return 0;
}

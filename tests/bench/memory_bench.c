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

static double poison_loop_bytes(const char *steps, const char *duration) {
    Text text = {0};
    text_format(&text,
                "{'format': 1, 'title': 'A poison loop', 'scenario': {'duration': '%s', 'queues': "
                "[{'name': 'jobs'}],"
                " 'publishers': [{'name': 'shop', 'routing_key': 'jobs'}],"
                " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'handler': [%s]}]},"
                " 'expect': {'consumers.worker.delivered': {'min': 29000}}}",
                duration, steps);
    return BENCH_COMMAND(ACKLAB, "run", bench_file("poison.json", &text)).peak_bytes;
}

static void poison_loop(const char *what, const char *steps) {
    bench_figure(what, poison_loop_bytes(steps, "1m") / 1e6, "MB", "");
    bench_figure("the same for an hour", poison_loop_bytes(steps, "1h") / 1e6, "MB", "flat");
}

int main(void) {
    bench_heading("Peak resident memory");
    bench_figure("each of 1,000,000 messages in a classic queue", bytes_a_message("classic"),
                 "bytes", "at most 64");
    bench_figure("each of 1,000,000 messages in a quorum queue", bytes_a_message("quorum"), "bytes",
                 "at most 64");
    poison_loop("a requeue loop, 500 turns a second, for a minute", "{'nack': {'requeue': true}}");
    poison_loop("a republish loop, likewise", "{'publish': {'routing_key': 'jobs'}}, 'ack'");
    return 0;
}

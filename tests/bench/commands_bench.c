/* The commands that people wait for, from start to exit. */
#include <stdio.h>

#include "bench/bench.h"

static void show(const char *what, ResourceUsage usage, const char *goal) {
    bench_figure(what, usage.wall_ms, "ms", goal);
}

/* The goal holds, so every placing is run to its end. */
static ResourceUsage search(void) {
    Text text = {0};
    text_add(
        &text,
        "{'format': 1, 'title': 'One transaction', 'scenario': {'queues': [{'name': 'jobs'}],"
        " 'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': 3, 'confirms': true, "
        "'resend': true, 'reconnect_after': '1s'}],"
        " 'consumers': [{'name': 'worker', 'queue': 'jobs', 'prefetch': 1, 'restart_after': '1s', "
        "'reconnect_after': '1s', 'on_error': [{'nack': {'requeue': true}}],"
        " 'handler': [{'work': '300ms'}, {'effect': {'name': 'charge', 'once': true}}, 'ack']}]},"
        " 'search': {'targets': ['worker']},"
        " 'expect': {'effects.charge.lost': 0, 'effects.charge.duplicated': 0}}");
    return BENCH_COMMAND(ACKLAB, "explore", bench_file("search.json", &text), "--faults", "2");
}

/* A learner who picks the first option and presses Enter, until the input ends. */
static ResourceUsage text_mode(void) {
    Text keys = {0};
    for (int i = 0; i < 100; i++) {
        text_add(&keys, "1\n\n");
    }
    return bench_command((const char *const[]){ACKLAB, "play", "forgotten-ack", NULL},
                         bench_file("keys.txt", &keys));
}

static ResourceUsage import(void) {
    Text text = {0};
    text_add(&text,
             "{'exchanges': [{'name': 'events', 'vhost': '/', 'type': 'topic'}], 'queues': [");
    for (int i = 0; i < 200; i++) {
        text_format(&text, "%s{'name': 'q%d', 'vhost': '/', 'durable': true}", i ? ", " : "", i);
    }
    text_add(&text, "], 'bindings': [");
    for (int i = 0; i < 1000; i++) {
        text_format(&text,
                    "%s{'source': 'events', 'vhost': '/', 'destination': 'q%d', "
                    "'destination_type': 'queue', 'routing_key': 'shop%d.#'}",
                    i ? ", " : "", i % 200, i);
    }
    text_add(&text, "]}");
    const char *lesson = BENCH_FOLDER "/imported.json";
    remove(lesson);
    return bench_command_once((const char *const[]){ACKLAB, "new", lesson, "--from",
                                                    bench_file("definitions.json", &text), NULL},
                              NULL);
}

#define TRACE                                                                                      \
    ACKLAB, "run", "tests/bench/work-queue.json", "--set", "publishers.shop.count=100000", "--trace"

int main(void) {
    bench_heading("Commands, in wall time");
    show("explore: two faults, three messages", search(), "at most 1000");
    show("explore: a pika worker, one message",
         BENCH_COMMAND(ACKLAB, "explore", "tests/programs/payments.json", "--", "/usr/bin/python3",
                       "tests/programs/worker.py", "idempotency_key"),
         "at most 10000");
    show("check lessons", BENCH_COMMAND(ACKLAB, "check", "lessons"), "at most 2000");
    show("run --trace: 700,000 events", BENCH_COMMAND(TRACE), "");
    show("run --trace --json: the same", BENCH_COMMAND(TRACE, "--json"), "");
    show("play: forgotten-ack", text_mode(), "");
    show("new --from: 200 queues, 1,000 bindings", import(), "");
    show("render: a page at 1440x900",
         BENCH_COMMAND(ACKLAB, "render", "forgotten-ack", "--page", "4", "--size", "1440x900",
                       "--out", (BENCH_FOLDER "/page.png")),
         "");
    return 0;
}

/* Ten times the size should cost at most 15 times as much, whatever the shape of the work. The
 * runs have 50,000 and 500,000 messages. Each file has an `expect` that shows the work was done. */
#include "base/memory.h"
#include "bench/bench.h"

#define LESSON "{'format': 1, 'title': 'A shape', 'scenario': {'duration': '1d', "
#define JOBS "'queues': [{'name': 'jobs'}], "
#define SHOP "'publishers': [{'name': 'shop', 'routing_key': 'jobs', 'count': %u"
#define WORKER "'consumers': [{'name': 'worker', 'queue': 'jobs', "
#define ALL_ACKED "}, 'expect': {'consumers.worker.acked': %u}}"

static void acked_out_of_order(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP
                "}], " WORKER "'concurrency': %u,"
                " 'handler': [{'work': {'min': '1s', 'max': '20s'}}, 'ack']}]" ALL_ACKED,
                size, size, size);
}

static void nacked_out_of_order(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP "}], " WORKER
                                 "'concurrency': %u, 'handler': [{'work': {'mean': '1s'}},"
                                 " {'if': {'chance': 0.3}, 'then': [{'nack': {'requeue': true}}], "
                                 "'else': ['ack']}]}]" ALL_ACKED,
                size, size, size);
}

/* Each wave begins later and works less, so that they all end together. */
static void waves_of_work(Text *out, unsigned size) {
    text_add(out, LESSON JOBS "'publishers': [");
    for (unsigned wave = 0; wave < 4; wave++) {
        text_format(out,
                    "%s{'name': 'shop%u', 'routing_key': 'jobs', 'label': 'wave%u', 'count': %u,"
                    " 'every': '10us', 'start': '%us'}",
                    wave ? ", " : "", wave, wave, size / 4, 20 * wave);
    }
    text_format(out, "], " WORKER "'concurrency': %u, 'handler': [", size);
    for (unsigned wave = 0; wave < 4; wave++) {
        text_format(out, "{'if': {'label': 'wave%u'}, 'then': [{'work': '%us'}]}, ", wave,
                    100 - 20 * wave);
    }
    text_format(out, "'ack']}]" ALL_ACKED, size);
}

static void crash_requeues_all(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP
                "}], " WORKER "'restart_after': '1s',"
                " 'handler': [{'work': '1ms'}, {'if': {'redelivered': true}, 'then': ['ack']}]}],"
                " 'faults': [{'at': '5s', 'do': 'crash', 'target': 'worker'}]" ALL_ACKED,
                size, size);
}

static void stale_acks(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP
                "}], " WORKER "'concurrency': %u, 'stale_acks': 'send', 'reconnect_after': '1ms',"
                " 'handler': [{'if': {'redelivered': true}, 'then': [{'work': '1m'}, 'return']},"
                " {'work': {'min': '1s', 'max': '20s'}}, 'ack']}],"
                " 'faults': [{'at': '500ms', 'do': 'disconnect', 'target': 'worker'}]" ALL_ACKED,
                size, 2 * size, size);
}

static void many_consumers(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP "}], " WORKER "'instances': %u, 'prefetch': 2,"
                                 " 'handler': [{'work': {'mean': '1s'}}, 'ack']}]" ALL_ACKED,
                100 * size, size, 100 * size);
}

static void queues_on_one_channel(Text *out, unsigned size) {
    Text names = {0};
    text_add(out, LESSON "'queues': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out, "%s{'name': 'q%u', 'type': 'quorum'}", i ? ", " : "", i);
        text_format(&names, "%s'q%u'", i ? ", " : "", i);
    }
    text_add(out, "], 'bindings': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out, "%s{'source': 'amq.fanout', 'destination': 'q%u'}", i ? ", " : "", i);
    }
    text_format(out,
                "], 'publishers': [{'name': 'shop', 'exchange': 'amq.fanout', 'count': 100}],"
                " 'consumers': [{'name': 'worker', 'queue': [%s], 'handler': ['ack']}]" ALL_ACKED,
                text_string(&names), 100 * size);
    array_free(&names);
}

static void many_publishers(Text *out, unsigned size) {
    text_add(out, LESSON JOBS "'publishers': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out,
                    "%s{'name': 'shop%u', 'routing_key': 'jobs', 'count': 100, 'confirms': true,"
                    " 'every': {'mean': '1s'}}",
                    i ? ", " : "", i);
    }
    text_format(out, "], " WORKER "'handler': ['ack']}]" ALL_ACKED, 100 * size);
}

static void separate_queues(Text *out, unsigned size) {
    text_add(out, LESSON "'queues': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out, "%s{'name': 'q%u'}", i ? ", " : "", i);
    }
    text_add(out, "], 'publishers': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(
            out, "%s{'name': 'p%u', 'routing_key': 'q%u', 'count': 100, 'every': {'mean': '1s'}}",
            i ? ", " : "", i, i);
    }
    text_add(out, "], 'consumers': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out,
                    "%s{'name': 'w%u', 'queue': 'q%u', 'prefetch': 3,"
                    " 'handler': [{'work': {'mean': '1s'}}, 'ack']}",
                    i ? ", " : "", i, i);
    }
    text_format(out, "]}, 'expect': {'consumers.w%u.acked': 100}}", size - 1);
}

static void ttl_on_every_message(Text *out, unsigned size) {
    text_format(out,
                LESSON
                "'queues': [{'name': 'parked'}, {'name': 'jobs', 'arguments':"
                " {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked'}}], " SHOP
                ", 'every': '1ms', 'expiration': '5m'}]}, 'expect': {'queues.parked.ready': %u}}",
                size, size);
}

static void confirms_with_a_ledger(Text *out, unsigned size) {
    text_format(
        out,
        LESSON
        "'broker': {'disk_latency': '2s'}, " JOBS SHOP ", 'every': '10us',"
        " 'confirms': true, 'resend': true, 'confirm_timeout': '1m'}], " WORKER "'prefetch': 50,"
        " 'handler': [{'if': {'claim': true}, 'then': [{'effect': 'charge'}]}, 'ack']}]" ALL_ACKED,
        size, size);
}

/* Each binding has a publisher with a routing key of its own. */
static void topic_bindings(Text *out, unsigned size) {
    text_add(out, LESSON JOBS "'exchanges': [{'name': 'events', 'type': 'topic'}], 'bindings': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out,
                    "%s{'source': 'events', 'destination': 'jobs', 'routing_key': '*.shop%u.#'}",
                    i ? ", " : "", i);
    }
    text_add(out, "], 'publishers': [");
    for (unsigned i = 0; i < size; i++) {
        text_format(out,
                    "%s{'name': 'shop%u', 'exchange': 'events', 'routing_key': 'eu.shop%u.paid', "
                    "'count': 1000, 'every': {'mean': '1s'}}",
                    i ? ", " : "", i, i);
    }
    text_format(out, "], " WORKER "'handler': ['ack']}]" ALL_ACKED, 1000 * size);
}

static void long_lesson(Text *out, unsigned size) {
    text_format(out,
                LESSON JOBS SHOP ", 'every': '1s'}], " WORKER "'handler': ['ack']}]}, 'pages': [",
                size);
    for (unsigned i = 1; i <= size; i++) {
        text_format(out,
                    "%s{'title': 'Order %u', 'text': 'One more order arrives, and is **acked**.',"
                    " 'until': '%ums', 'expect': {'consumers.worker.acked': %u}}",
                    i > 1 ? ",\n" : "", i, i * 1000 - 500, i);
    }
    text_add(out, "]}");
}

typedef struct {
    const char *name;
    void (*write)(Text *out, unsigned size);
    unsigned size; /* the larger of the two */
    const char *command;
} ScalingCase;

static const ScalingCase SHAPES[] = {
    {"messages unacked, and acked out of order", acked_out_of_order, 500000, "run"},
    {"of those, with 3 in 10 tries nacked", nacked_out_of_order, 500000, "run"},
    {"messages worked on in four waves", waves_of_work, 500000, "run"},
    {"messages requeued by a crash", crash_requeues_all, 500000, "run"},
    {"stale acks on a new channel", stale_acks, 500000, "run"},
    {"consumers", many_consumers, 5000, "run"},
    {"queues consumed on one channel", queues_on_one_channel, 5000, "run"},
    {"publishers", many_publishers, 5000, "run"},
    {"queues, each with its own two clients", separate_queues, 5000, "run"},
    {"messages with a TTL", ttl_on_every_message, 500000, "run"},
    {"messages with confirms and a ledger", confirms_with_a_ledger, 500000, "run"},
    {"topic bindings", topic_bindings, 500, "run"},
    {"pages in a lesson", long_lesson, 200, "check"},
};

static double cost_ms(const ScalingCase *shape, unsigned size) {
    Text text = {0};
    shape->write(&text, size);
    return BENCH_COMMAND(ACKLAB, shape->command, bench_file("shape.json", &text)).cpu_ms;
}

int main(void) {
    bench_heading("CPU time at a size, and as a multiple of that at a tenth of the size");
    Text what = {0};
    for (const ScalingCase *shape = SHAPES; shape < SHAPES + COUNT_OF(SHAPES); shape++) {
        const double large_ms = cost_ms(shape, shape->size);
        text_clear(&what);
        text_format(&what, "%s %s", count_describe(shape->size).text, shape->name);
        bench_figure(text_string(&what), large_ms, "ms", "");
        bench_figure("", large_ms / cost_ms(shape, shape->size / 10), "times", "at most 15");
    }
    array_free(&what);
    return 0;
}

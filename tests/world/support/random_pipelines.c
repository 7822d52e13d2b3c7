#include "world/support/random_pipelines.h"

#include "base/memory.h"
#include "base/random.h"

typedef struct {
    Rng shape;    /* decides what both versions have */
    Rng failures; /* decides the rest */
    bool has_failures;
    uint32_t services;
    Text out;
} PipelineWriter;

#define PICK(rng, ...)                                                                             \
    ((const char *[]){__VA_ARGS__})[rng_below(rng, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static void add_failure(PipelineWriter *w, const char *text) {
    text_add(&w->out, w->has_failures ? text : "");
}

/* Effects and publishes, each followed by a comma. A service publishes only to later ones. */
static void add_actions(PipelineWriter *w, uint32_t service) {
    for (uint32_t left = rng_below(&w->shape, 3); left > 0; left--) {
        const uint32_t later = service + 1 + rng_below(&w->shape, 2);
        if (later >= w->services || rng_below(&w->shape, 2) == 0) {
            text_format(&w->out, "{'effect': 'e%u'}, ", rng_below(&w->shape, 6));
        } else if (rng_below(&w->shape, 2) == 0) {
            text_format(&w->out, "{'publish': {'routing_key': 'q%u'%s}}, ", later,
                        PICK(&w->shape, "", "", ", 'label': 'red'", ", 'increment': 'hops'"));
        } else {
            text_format(&w->out, "{'publish': {'exchange': 'from%u'}}, ", later);
        }
    }
}

static void add_handler(PipelineWriter *w, uint32_t service) {
    const bool acks_first = rng_below(&w->shape, 4) == 0;
    text_format(&w->out, "'handler': [%s{'work': '20ms'}, ", acks_first ? "'ack', " : "");
    add_failure(w, PICK(&w->failures, "", "", "{'if': {'chance': 0.3}, 'then': ['throw']}, ",
                        "{'if': {'label': 'red'}, 'then': ['throw']}, ",
                        "{'if': {'label': 'blue'}, 'then': ['crash']}, "));
    for (uint32_t left = rng_below(&w->shape, 3); left > 0; left--) {
        text_format(&w->out, "{'if': %s, 'then': [",
                    PICK(&w->shape, "{'label': 'red'}", "{'label': 'blue'}", "{'label': false}",
                         "{'header': {'name': 'hops', 'min': 1}}"));
        add_actions(w, service);
        const bool returns = rng_below(&w->shape, 3) == 0;
        text_add(&w->out, !returns     ? "{'log': 'yes'}"
                          : acks_first ? "'return'"
                                       : "'ack', 'return'");
        text_add(&w->out, "], 'else': [");
        add_actions(w, service);
        text_add(&w->out, "{'log': 'no'}]}, ");
    }
    add_actions(w, service);
    text_add(&w->out, acks_first ? "{'log': 'done'}]" : "{'work': '5ms'}, 'ack']");
    add_failure(w, acks_first
                       ? ""
                       : PICK(&w->failures, "", ", 'on_error': ['ack']",
                              ", 'on_error': [{'reject': {'requeue': false}}]",
                              ", 'on_error': [{'nack': {'requeue': true}}]",
                              ", 'on_error': [{'publish': {'routing_key': 'parked'}}, 'ack']"));
}

/* The exchange fromN is a fanout to the queues from N on. */
static void add_topology(PipelineWriter *w) {
    text_add(&w->out, "'queues': [{'name': 'parked', 'arguments': {'x-max-length': 1}}");
    for (uint32_t i = 0; i < w->services; i++) {
        text_format(&w->out, ", {'name': 'q%u'", i);
        add_failure(w, PICK(&w->failures, "", "", "", ", 'arguments': {'x-message-ttl': 30}",
                            ", 'arguments': {'x-max-length': 1}",
                            ", 'arguments': {'x-max-length': 1, 'x-overflow': 'reject-publish'}"));
        text_add(&w->out, "}");
    }
    text_add(&w->out, "], 'exchanges': [");
    for (uint32_t i = 0; i < w->services; i++) {
        text_format(&w->out, "%s{'name': 'from%u', 'type': 'fanout'}", i ? ", " : "", i);
    }
    text_add(&w->out, "], 'bindings': [");
    for (uint32_t i = 0; i < w->services; i++) {
        for (uint32_t queue = i; queue < i + 2 && queue < w->services; queue++) {
            text_format(&w->out, "%s{'source': 'from%u', 'destination': 'q%u'}", queue ? ", " : "",
                        i, queue);
        }
    }
    text_add(&w->out, "]");
}

static void add_faults(PipelineWriter *w) {
    for (uint32_t i = 0, count = rng_below(&w->failures, 4); w->has_failures && i < count; i++) {
        text_format(&w->out, "%s{'at': '%ums', ", i ? ", " : "", rng_below(&w->failures, 150));
        if (rng_below(&w->failures, 3) > 0) {
            text_format(&w->out, "'do': '%s', 'target': 's%u'}",
                        PICK(&w->failures, "crash", "disconnect", "kill_handler", "restart"),
                        rng_below(&w->failures, w->services));
        } else {
            text_add(&w->out, PICK(&w->failures, "'do': 'disconnect', 'target': 'shop'}",
                                   "'do': 'restart_broker', 'for': '20ms', 'clean': false}"));
        }
    }
}

WorldFixture *random_pipeline_fixture(uint64_t seed, PipelineHealth health) {
    PipelineWriter *w = &(PipelineWriter){
        {.seed = seed}, {.seed = ~seed}, .has_failures = health == PIPELINE_WITH_FAILURES};
    w->services = 1 + rng_below(&w->shape, 4);
    text_format(&w->out, "{'seed': %u, 'latency': '5ms', 'broker': {'disk_latency': '30ms'}, ",
                1 + rng_below(&w->shape, 1000));
    add_topology(w);
    text_format(&w->out,
                ", 'publishers': [{'name': 'shop', %s, 'count': 5, 'every': '15ms', "
                "'reconnect_after': '30ms', 'labels': {'red': 0.3, 'blue': 0.3}}], 'consumers': [",
                PICK(&w->shape, "'routing_key': 'q0'", "'exchange': 'from0'"));
    for (uint32_t i = 0; i < w->services; i++) {
        text_format(&w->out,
                    "{'name': 's%u', 'queue': 'q%u', 'prefetch': 2, 'restart_after': '40ms', "
                    "'reconnect_after': '40ms', ",
                    i, i);
        add_handler(w, i);
        text_add(&w->out, "}, ");
    }
    text_add(&w->out, "{'name': 'reader', 'queue': 'parked', 'start': '300ms', "
                      "'handler': [{'effect': 'review'}, 'ack']}], 'faults': [");
    add_faults(w);
    text_add(&w->out, "]}");
    WorldFixture *fixture = fixture_new("%s", text_string(&w->out));
    array_free(&w->out);
    return fixture;
}

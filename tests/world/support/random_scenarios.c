#include "world/support/random_scenarios.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum {
    MAX_PUBLISHERS = 2,
    MAX_CONSUMERS = 3,
    DEEPEST_BRANCH = 2,
};

typedef struct {
    Rng rng;
    Text *out;
    Version version;
    uint32_t queues;
    uint32_t publishers;
    uint32_t consumers;
    bool has_relay;
    bool has_clients; /* its consumers name a library or a framework */
    uint32_t instances[MAX_CONSUMERS];
} Generator;

static uint32_t roll(Generator *g, uint32_t sides) {
    return rng_below(&g->rng, sides);
}

static bool one_in(Generator *g, uint32_t sides) {
    return roll(g, sides) == 0;
}

/* Writes one of the choices in "a|b|c", and returns the end of them. */
static const char *write_choice(Generator *g, const char *choices);

/* Writes JSON from a pattern, in which ' stands for ", (a|b) for one of the choices, $q for any
 * queue's name and $p for any publisher's. */
static const char *write_until_bar(Generator *g, const char *pattern) {
    for (; *pattern && *pattern != '|' && *pattern != ')'; pattern++) {
        if (*pattern == '(') {
            pattern = write_choice(g, pattern + 1);
        } else if (*pattern == '$') {
            pattern++;
            text_format(g->out, "%c%u", *pattern,
                        roll(g, *pattern == 'q' ? g->queues : g->publishers));
        } else {
            text_add_bytes(g->out, *pattern == '\'' ? "\"" : pattern, 1);
        }
    }
    return pattern;
}

static const char *write_choice(Generator *g, const char *choices) {
    const char *starts[32] = {choices};
    uint32_t count = 1;
    const char *end = choices;
    for (int depth = 0; *end != ')' || depth > 0; end++) {
        depth += (*end == '(') - (*end == ')');
        if (*end == '|' && depth == 0) {
            starts[count++] = end + 1;
        }
    }
    write_until_bar(g, starts[roll(g, count)]);
    return end;
}

static void put(Generator *g, const char *pattern) {
    write_until_bar(g, pattern);
}

static void maybe(Generator *g, uint32_t sides, const char *pattern) {
    if (one_in(g, sides)) {
        put(g, pattern);
    }
}

static void put_list(Generator *g, uint32_t count, void (*item)(Generator *g, uint32_t index)) {
    put(g, "[");
    for (uint32_t i = 0; i < count; i++) {
        put(g, i ? ", " : "");
        item(g, i);
    }
    put(g, "]");
}

#define PAUSE "'(1ms|2ms|20ms|100ms|300ms|1s|2s)'"
#define SPAN "(" PAUSE "|" PAUSE "|'0s'|'4s'|{'mean': '200ms'}|{'min': '0s', 'max': '500ms'})"
#define LIBRARY "'(pika|php-amqplib|amqp091-go|dotnet|java|amqplib)'"
#define FLAG "(true|false)"
#define ADDRESS "('exchange': '', 'routing_key': '$q'|'exchange': 'x', 'routing_key': '(a|a.b|c)')"

static void put_quorum_arguments(Generator *g) {
    put(g, "'x-queue-type': 'quorum'");
    maybe(g, 2, ", 'x-delivery-limit': (0|1|3)");
    maybe(g, 6, ", 'x-consumer-timeout': (500|2000)");
    if (g->version >= VERSION_4_3) {
        maybe(g, 3,
              ", 'x-delayed-retry-type': '(all|failed|returned)', 'x-delayed-retry-min': 200");
    }
}

static void put_queue(Generator *g, uint32_t index) {
    const bool quorum = one_in(g, 2);
    text_format(g->out, "{\"name\": \"q%u\", \"arguments\": {", index);
    if (quorum) {
        put_quorum_arguments(g);
    } else {
        put(g, "'x-queue-type': 'classic'(|||, 'x-max-priority': 5)");
    }
    const bool dead_letters = one_in(g, 2);
    if (dead_letters) {
        put(g,
            ", 'x-dead-letter-exchange': ('x'|'', 'x-dead-letter-routing-key': '($q|$q|nowhere)')");
    }
    if (quorum && dead_letters && one_in(g, 4)) {
        put(g, ", 'x-dead-letter-strategy': 'at-least-once', 'x-overflow': 'reject-publish'");
    } else {
        maybe(g, 5, ", 'x-overflow': '(drop-head|reject-publish|reject-publish-dlx)'");
    }
    maybe(g, 4, ", 'x-max-length': (0|1|2|5)");
    maybe(g, 5, ", 'x-message-ttl': (0|50|700)");
    maybe(g, 12, ", 'x-expires': (400|3000)");
    maybe(g, 8, ", 'x-single-active-consumer': true");
    put(g, "}");
    if (!quorum && g->version < VERSION_4_3) {
        maybe(g, 8, ", 'durable': false");
    }
    put(g, "}");
}

static void put_binding(Generator *g, uint32_t index) {
    text_format(g->out, "{\"destination\": \"q%u\"", index);
    put(g, ", 'source': 'x', 'routing_key': '(a|a|#|a.*|c)'}");
}

static void put_client(Generator *g) {
    if (one_in(g, 25)) {
        put(g, ", 'start': 'never'");
    } else {
        maybe(g, 3, ", 'start': " PAUSE);
    }
    put(g, "(|, 'reconnect_after': " PAUSE "|, 'reconnect_after': '500ms')");
    maybe(g, 5, ", 'connection': 'shared'");
}

static void put_publisher(Generator *g, uint32_t index) {
    if (index == g->publishers) {
        put(g, "{'name': 'relay', 'outbox': true, " ADDRESS "(|, 'every': " PAUSE
               ")(|||, 'confirms': false)(|, 'restart_after': " PAUSE ")");
        put_client(g);
        put(g, "}");
        return;
    }
    text_format(g->out, "{\"name\": \"p%u\"", index);
    put_client(g);
    put(g, g->has_clients ? "(||, 'client': (" LIBRARY "|'spring'|'masstransit'))" : "");
    put(g, ", " ADDRESS ", 'count': (2|3|5|12)(|, 'every': " SPAN ")");
    maybe(g, 2, ", 'confirms': true(|, 'resend': true(|, 'confirm_timeout': " PAUSE "))");
    maybe(g, 2, ", 'labels': {'bad': 0.3}");
    maybe(g, 4, ", 'mandatory': true");
    maybe(g, 4, ", 'persistent': false");
    maybe(g, 8, ", 'expiration': " PAUSE);
    maybe(g, 3,
          ", 'messages': {'2': {('label': 'bad'|'priority': 5|'routing_key': 'nowhere'|"
          "'id': 'twin'|'headers': {'tries': 2})}(|, '1': {'id': 'twin'})}");
    maybe(g, 10, ", 'flush_after': '10ms'");
    maybe(g, 10, ", 'exit_after': '(1ms|50ms)'");
    put(g, "}");
}

#define CONFIRMED "{'publish': {" ADDRESS ", 'confirm': true, 'mandatory': " FLAG "}}"

static void put_steps(Generator *g, uint32_t depth, const char *last);

static void put_step(Generator *g, uint32_t depth) {
    if (depth < DEEPEST_BRANCH && one_in(g, 3)) {
        put(g, "{'if': {('label': 'bad'|'label': 'bad'|'redelivered': " FLAG "|'recorded': " FLAG
               "|'claim': " FLAG
               "|'chance': 0.3|'deaths': 2|'header': {'name': 'tries', 'min': 2}|'age': '300ms')},"
               " 'then': ");
        put_steps(g, depth + 1,
                  "('throw'|'throw'|'return'|'hang'|'crash'|'close_channel'|'ack'|{'log': 'odd'})");
        put(g, ", 'else': ");
        put_steps(g, depth + 1, "{'log': 'even'}");
        put(g, "}");
    } else if (depth < DEEPEST_BRANCH && one_in(g, 7)) {
        put(g, "{'retry': {'attempts': (1|2|3)(|, 'wait': " PAUSE "(|, 'factor': 2)), 'steps': ");
        put_steps(g, depth + 1,
                  "({'effect': 'charge'}|{'if': {'chance': 0.5}, 'then': ['throw']}|" CONFIRMED
                  ")");
        put(g, "}}");
    } else if (one_in(g, 8)) {
        put(g, g->has_relay ? "{'effect': {'name': 'save', 'once': " FLAG ", 'outbox': 'relay'}}"
                            : "({'pause': " PAUSE "}|" CONFIRMED ")");
    } else {
        put(g, "({'work': " SPAN "}|{'work': " SPAN "}|{'work': " SPAN "}|{'effect': 'charge'}|"
               "{'effect': {'name': '(charge|ship)', 'once': true}}|'record'|"
               "({'log': 'here'}|{'publish': {" ADDRESS "(|, 'increment': 'tries')}}))");
    }
}

static void put_steps(Generator *g, uint32_t depth, const char *last) {
    put(g, "[");
    for (uint32_t left = roll(g, 4 - depth); left > 0; left--) {
        put_step(g, depth);
        put(g, ", ");
    }
    put(g, last);
    put(g, "]");
}

#define SETTLE                                                                                     \
    "('ack'|{'ack': {'multiple': true}}|{'nack': {'requeue': " FLAG ", 'multiple': " FLAG "}}|"    \
    "{'reject': {'requeue': " FLAG "}}|'return'|'throw')"

static void put_subscription(Generator *g) {
    if (one_in(g, 8)) {
        put(g,
            ", 'queue': 'q0', 'setup': [(|{'op': 'basic.qos', 'prefetch_count': 2, 'global': " FLAG
            "}, )"
            "{'op': 'basic.consume', 'queue': 'q0', 'consumer_tag': 'own'}"
            "(|, {'op': 'wait', 'ms': 300}, {'op': 'basic.get', 'queue': '$q'})]");
        return;
    }
    put(g, g->queues > 1 && one_in(g, 5) ? ", 'queue': ['q0', 'q1']" : ", 'queue': '(q0|$q)'");
    put(g, "(|, 'prefetch': 1|, 'prefetch': (2|3|10))");
    maybe(g, 7, ", 'auto_ack': true");
    maybe(g, 8, ", 'arguments': {'x-priority': 3}");
}

/* A framework refuses some steps and keys, so its handler has a simpler form. */
static void put_framework(Generator *g) {
    put(g,
        ", 'client': ('spring'(|, 'settings': {('defaultRequeueRejected': false|"
        "'acknowledgeMode': '(MANUAL|NONE)')})(|, 'concurrency': 2)|"
        "'celery'(|, 'settings': {'task_acks_late': true, 'task_acks_on_failure_or_timeout': " FLAG
        ", 'worker_prefetch_multiplier': (0|1)})(|, 'concurrency': 2)|"
        "'nestjs'(|, 'settings': {'noAck': false})|"
        "'masstransit'(||, 'settings': {'faultedMessages': '(discard|rethrow)'})|"
        "'symfony'(|, 'settings': {'max_retries': (0|1), 'failure_transport': " FLAG "}))");
    put(g, ", 'queue': '(q0|$q)'(||, 'prefetch': 2)(|, 'restart_after': " PAUSE ")"
           ", 'handler': [{'work': " SPAN "}, {'if': {('label': 'bad'|'chance': 0.3)}, 'then': "
           "[('throw'|'throw'|'return'|'hang'|'crash')]}, ({'effect': 'charge'}|" CONFIRMED
           ")(|, 'ack')](||, 'on_error': [({'log': 'caught'}|'throw'|'return')])"
           "(|||, 'handler_timeout': " PAUSE ")}");
}

static void put_consumer(Generator *g, uint32_t index) {
    text_format(g->out, "{\"name\": \"c%u\"", index);
    g->instances[index] = one_in(g, 4) ? 2 : 1;
    put(g, g->instances[index] > 1 ? ", 'instances': 2" : "");
    put_client(g);
    if (g->has_clients && one_in(g, 2)) {
        put_framework(g);
        return;
    }
    put(g, g->has_clients ? ", 'client': " LIBRARY : "");
    put_subscription(g);
    put(g, ", 'handler': ");
    put_steps(g, 0, "('ack'|" SETTLE ")");
    if (one_in(g, 2)) {
        put(g, ", 'on_error': ");
        put_steps(g, DEEPEST_BRANCH, SETTLE);
    }
    maybe(g, 2, ", 'restart_after': " PAUSE);
    maybe(g, 3, ", 'concurrency': (2|3)");
    maybe(g, 4, ", 'stale_acks': 'send'");
    maybe(g, 8, ", 'buffer_limit': (1|4)");
    maybe(g, 5, ", 'handler_timeout': " PAUSE);
    maybe(g, 6, ", 'batch': {'size': (2|3)(|, 'flush_after': " PAUSE ")}");
    maybe(g, 2, ", 'heartbeat': '(0s|1s|1s|2s)'");
    maybe(g, 5, ", 'work_blocks_heartbeats': true");
    maybe(g, 20, ", 'by_hand': true");
    put(g, "}");
}

static void put_consumer_target(Generator *g) {
    const uint32_t consumer = roll(g, g->consumers);
    text_format(g->out, ", \"target\": \"c%u%s\"", consumer,
                g->instances[consumer] > 1 && one_in(g, 2) ? "-2" : "");
}

static void put_client_target(Generator *g) {
    if (one_in(g, 3)) {
        put(g, g->has_relay ? ", 'target': '($p|relay)'" : ", 'target': '$p'");
    } else {
        put_consumer_target(g);
    }
}

#define FRAME                                                                                      \
    "{'op': ('basic.ack', 'delivery_tag': (0|1|2|3), 'multiple': " FLAG "|"                        \
    "'basic.nack', 'delivery_tag': (1|2), 'requeue': " FLAG "|"                                    \
    "'basic.reject', 'delivery_tag': 1, 'requeue': " FLAG "|'basic.recover', 'requeue': " FLAG "|" \
    "'basic.get', 'queue': '$q', 'no_ack': " FLAG "|'basic.cancel', 'consumer_tag': 'own'|"        \
    "'basic.qos', 'prefetch_count': 1, 'global': " FLAG "|'queue.purge', 'queue': '$q'|"           \
    "'queue.delete', 'queue': '$q'|'queue.declare', 'queue': '($q|fresh)'|'confirm.select'|"       \
    "'basic.publish', (" ADDRESS "|'exchange': 'absent')|'channel.close'|'connection.drop')}"

static void put_trigger(Generator *g, bool by_step) {
    if (by_step && one_in(g, 3)) {
        put(g, "{'after': {'step': '(work|ack|effect|record|if|throw|publish|nack|retry)'}");
    } else {
        put(g,
            "{('at': " PAUSE "|'at': '(0s|3ms|450ms|5s)'|'after': {'event': (1|2|3|4|5|6)(0|3|7)}|"
            "'when': {'queues.$q.(ready|unacked)': {'min': (1|2)}}(|, 'held': " PAUSE
            ")(|, 'repeat': true))");
    }
}

static void put_fault(Generator *g, uint32_t index) {
    static const FaultKind WHERE_CLIENTS_DIFFER[] = {FAULT_DISCONNECT, FAULT_DRAIN,
                                                     FAULT_KILL_HANDLER};
    const FaultKind kind =
        g->has_clients && index == 0 ? WHERE_CLIENTS_DIFFER[roll(g, 3)] : roll(g, FAULT_KIND_COUNT);
    const bool on_handlers = kind == FAULT_HANG || kind == FAULT_KILL_HANDLER;
    const bool on_consumer = on_handlers || one_in(g, 2);
    if (on_handlers && !one_in(g, 4)) {
        put(g, "{'after': {'step': '(work|effect|record|if)'}");
    } else {
        put_trigger(g, on_consumer);
    }
    text_format(g->out, ", \"do\": \"%s\"", fault_kind_name(kind));
    if (kind == FAULT_RESTART_BROKER || kind == FAULT_MEMORY_ALARM) {
        put(g, ", 'for': " PAUSE);
    } else if (kind == FAULT_OUTAGE) {
        put(g, ", 'target': 'effects.charge'(|, 'for': " PAUSE ")(|, 'applied': true)");
    } else if (kind == FAULT_PUBLISH) {
        put(g, ", 'target': '$p'(|, 'label': 'bad')");
    } else {
        (on_consumer ? put_consumer_target : put_client_target)(g);
    }
    put(g, kind == FAULT_RESTART_BROKER ? ", 'clean': " FLAG
           : kind == FAULT_PARTITION    ? "(|, 'for': " PAUSE "|, 'for': '(2500ms|5s)')"
           : kind == FAULT_SEND         ? ", 'frame': " FRAME
                                        : "");
    put(g, "}");
}

void generate_scenario(uint64_t seed, Text *out) {
    Generator *g = &(Generator){.rng = {.seed = seed}, .out = out};
    g->version = roll(g, VERSION_COUNT);
    g->queues = 1 + roll(g, 3);
    g->publishers = 1 + roll(g, MAX_PUBLISHERS);
    g->consumers = 1 + roll(g, MAX_CONSUMERS);
    g->has_relay = one_in(g, 4);
    g->has_clients = seed % 3 == 0;
    text_format(out, "{\"seed\": %u, \"broker\": {\"version\": \"%s\"", 1 + roll(g, 1000),
                version_name(g->version));
    maybe(g, 4, ", 'consumer_timeout': '(1s|30s)'");
    maybe(g, 4, ", 'disk_latency': '(5ms|400ms)'");
    maybe(g, 8, ", 'memory_limit': (2|6)");
    put(g, "}, 'duration': '(10s|10s|3m)', 'latency': '(1ms|1ms|20ms|100ms)'");
    put(g, ", 'exchanges': [{'name': 'x', 'type': '(direct|fanout|topic)'}], 'queues': ");
    put_list(g, g->queues, put_queue);
    put(g, ", 'bindings': ");
    put_list(g, g->queues, put_binding);
    put(g, ", 'publishers': ");
    put_list(g, g->publishers + g->has_relay, put_publisher);
    put(g, ", 'consumers': ");
    put_list(g, g->consumers, put_consumer);
    put(g, ", 'effects': ['charge'], 'faults': ");
    put_list(g, roll(g, 5), put_fault);
    put(g, "}");
}

WorldFixture *random_scenario_fixture(uint64_t seed) {
    Text text = {0};
    generate_scenario(seed, &text);
    WorldFixture *fixture = fixture_new("%s", text_string(&text));
    array_free(&text);
    return fixture;
}

static uint64_t from_environment(const char *name, uint64_t otherwise) {
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : otherwise;
}

Seeds generate_seeds(uint64_t usual) {
    const uint64_t first = from_environment("ACKLAB_FIRST_SEED", 1);
    return (Seeds){first, first + from_environment("ACKLAB_SEEDS", usual)};
}

/* The script is played on the model as it is written, so that its clients know their tags and
 * mostly do what makes sense. */
#include "conformance/checks/random_scripts.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "broker/inspect.h"
#include "wire/script_player.h"

enum {
    MAX_QUEUES = 3,
    CLIENTS = 3,
    ACTIONS = 48,
    BRIEF_MS = 400,
};

typedef struct {
    const char *name;
    ARRAY(uint64_t) tags;
    ARRAY(const char *) subscriptions;
    uint32_t consumers_made;
    bool windowed; /* it has asked for global prefetch */
} ScriptClient;

typedef struct {
    const JsonReader *reader;
    Rng rng;
    WirePlayer *player;
    ARRAY(Json) steps;
    ScriptClient clients[CLIENTS];
    uint32_t clients_made;
    uint32_t queues;
    bool quorum[MAX_QUEUES];
    bool single_active[MAX_QUEUES + 1]; /* by QueueId, in which "dead" comes first */
    uint32_t messages;
    const char *exchange_type; /* of "x", or NULL if there is none */
    bool timed;
    bool raced; /* two queues have delivered to one channel in one step */
} ScriptGenerator;

#define RANDOM_WORD(author, ...)                                                                   \
    ((const char *[]){__VA_ARGS__}[roll(author, COUNT_OF(((const char *[]){__VA_ARGS__})))])

static uint32_t roll(ScriptGenerator *author, uint32_t sides) {
    return rng_below(&author->rng, sides);
}

static bool chance(ScriptGenerator *author, uint32_t percent) {
    return roll(author, 100) < percent;
}

static const char *flag(ScriptGenerator *author, uint32_t percent) {
    return chance(author, percent) ? "true" : "false";
}

static const char *queue_name(ScriptGenerator *author, uint32_t queue) {
    return arena_format(author->reader->arena, "q%u", queue + 1);
}

static const char *any_queue(ScriptGenerator *author) {
    return queue_name(author, roll(author, author->queues));
}

static void replace_client(ScriptGenerator *author, ScriptClient *client) {
    client->name = arena_format(author->reader->arena, "c%u", ++author->clients_made);
    client->tags.count = client->subscriptions.count = client->consumers_made = 0;
    client->windowed = false;
}

static bool from_several_queues(const Json *heard) {
    const char *earlier = NULL;
    ARRAY_EACH (const Json, frame, &heard->children) {
        const char *tag = json_get_text(frame, "consumer_tag");
        const char *queue = tag ? strchr(tag, '@') : NULL;
        if (earlier && queue && strcmp(earlier, queue) != 0) {
            return true;
        }
        earlier = queue ? queue : earlier;
    }
    return false;
}

static void learn(ScriptGenerator *author, const Json *frames) {
    ARRAY_EACH (const Json, heard, &frames->children) {
        author->raced |= from_several_queues(heard);
    }
    for (ScriptClient *client = author->clients; client < author->clients + CLIENTS; client++) {
        const Json *heard = json_get(frames, client->name);
        for (uint32_t i = 0; heard && i < heard->children.count; i++) {
            const Json *frame = &heard->children.items[i];
            const char *tag = json_get_text(frame, "consumer_tag");
            if (json_get(frame, "redelivered") && !(tag && strstr(tag, "auto"))) {
                array_push(&client->tags, (uint64_t)json_get(frame, "delivery_tag")->number);
            } else if (strstr(json_get_text(frame, "method"), ".close")) {
                replace_client(author, client);
            }
        }
    }
}

/* `fields` are JSON members, each with a comma before it, and with ' for ". */
static void step(ScriptGenerator *author, const char *op, const char *ch, const char *fields, ...)
    PRINTF_LIKE(4);

static void step(ScriptGenerator *author, const char *op, const char *ch, const char *fields, ...) {
    Text text = {0};
    text_format(&text, "{'steps': [{'op': '%s'", op);
    if (ch) {
        text_format(&text, ", 'ch': '%s'", ch);
    }
    va_list arguments;
    va_start(arguments, fields);
    text_vformat(&text, fields, arguments);
    va_end(arguments);
    text_add(&text, "}]}");
    for (char *quote = text.items; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const Json *json = json_parse(author->reader, "generated", text_string(&text));
    array_free(&text);
    WireScript script;
    if (!json || !wire_script_read(author->reader, json, &script)) {
        abort();
    }
    array_push(&author->steps, json_get(json, "steps")->children.items[0]);
    const Json result = wire_player_step(author->player, script.steps.items, author->reader->arena);
    learn(author, json_get(&result, "frames"));
}

/* A time is either over before the next action, or outlasts the script. */
static uint32_t some_time_ms(ScriptGenerator *author) {
    return author->timed && chance(author, 80) ? BRIEF_MS : 1000000;
}

static void let_time_pass(ScriptGenerator *author) {
    step(author, "wait", NULL, ", 'ms': %d", BRIEF_MS * 3 / 2);
}

static void let_brief_times_pass(ScriptGenerator *author) {
    while (broker_next_timer_us(wire_player_broker(author->player)) <=
           wire_player_now_us(author->player) + BRIEF_MS * MILLISECOND) {
        let_time_pass(author);
    }
}

static void add_length_limit(ScriptGenerator *author, Text *arguments) {
    if (chance(author, 80)) {
        text_format(arguments, ", 'x-max-length': %u", roll(author, 6));
    } else {
        text_format(arguments, ", 'x-max-length-bytes': %u", 2 + roll(author, 20));
    }
    text_format(arguments, ", 'x-overflow': '%s'",
                RANDOM_WORD(author, "drop-head", "drop-head", "reject-publish", "reject-publish",
                            "reject-publish-dlx"));
}

static void declare_queue(ScriptGenerator *author, uint32_t queue) {
    const bool quorum = author->quorum[queue];
    Text arguments = {0};
    text_format(&arguments, "'x-queue-type': '%s'", quorum ? "quorum" : "classic");
    if (chance(author, 75)) {
        text_format(&arguments, ", 'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': '%s'",
                    chance(author, 70) ? "dead" : any_queue(author));
    }
    if (chance(author, 40)) {
        add_length_limit(author, &arguments);
    }
    if (quorum && chance(author, 50)) {
        text_format(&arguments, ", 'x-delivery-limit': %d", (int)roll(author, 5) - 1);
    }
    if (quorum && chance(author, author->timed ? 50 : 10)) {
        text_format(&arguments, ", 'x-delayed-retry-type': '%s'",
                    RANDOM_WORD(author, "all", "failed", "returned"));
        text_format(&arguments, ", 'x-delayed-retry-min': %u", some_time_ms(author));
    }
    if (!quorum && chance(author, 35)) {
        text_format(&arguments, ", 'x-max-priority': %u", 1 + roll(author, 6));
    }
    author->single_active[queue + 1] = chance(author, 15);
    if (author->single_active[queue + 1]) {
        text_add(&arguments, ", 'x-single-active-consumer': true");
    }
    step(author, "queue.declare", "p", ", 'queue': '%s', 'arguments': {%s}",
         queue_name(author, queue), text_string(&arguments));
    array_free(&arguments);
}

static void declare_exchange(ScriptGenerator *author) {
    author->exchange_type = RANDOM_WORD(author, "direct", "fanout", "topic", "topic", "headers");
    step(author, "exchange.declare", "p", ", 'exchange': 'rest', 'type': 'fanout'");
    step(author, "queue.bind", "p", ", 'queue': 'dead', 'exchange': 'rest'");
    step(author, "exchange.declare", "p", ", 'exchange': 'x', 'type': '%s', 'arguments': {%s}",
         author->exchange_type, chance(author, 30) ? "'alternate-exchange': 'rest'" : "");
    for (uint32_t i = 1 + roll(author, 4); i > 0; i--) {
        const char *key =
            RANDOM_WORD(author, "a", "a.b", "*", "a.*", "#", "a.#", "#.b", "*.*.#", "");
        const char *match = RANDOM_WORD(author, "all", "any", "all-with-x", "any-with-x");
        const char *wanted =
            RANDOM_WORD(author, "", ", 'k': 1", ", 'k': 1, 'x-k': 'v'", ", 'k': null");
        step(author, "queue.bind", "p",
             ", 'queue': '%s', 'exchange': 'x', 'routing_key': '%s', 'arguments': {'x-match': "
             "'%s'%s}",
             any_queue(author), key, match, wanted);
    }
}

static void set_up(ScriptGenerator *author) {
    const uint32_t quorum_percent = 50 * roll(author, 3);
    author->queues = 1 + roll(author, MAX_QUEUES);
    author->timed = chance(author, 10);
    step(author, "queue.declare", "p", ", 'queue': 'dead', 'arguments': {'x-queue-type': '%s'}",
         chance(author, quorum_percent) ? "quorum" : "classic");
    for (uint32_t i = 0; i < author->queues; i++) {
        author->quorum[i] = chance(author, quorum_percent);
        declare_queue(author, i);
    }
    if (chance(author, 35)) {
        declare_exchange(author);
    }
    if (chance(author, 60)) {
        step(author, "confirm.select", "p", "%s", "");
    }
}

static void publish(ScriptGenerator *author, ScriptClient *client) {
    (void)client;
    Text fields = {0};
    text_format(&fields, ", 'body': 'm%u'", ++author->messages);
    if (author->exchange_type && chance(author, 60)) {
        text_format(&fields, ", 'exchange': 'x', 'routing_key': '%s'",
                    RANDOM_WORD(author, "a", "b", "a.b", "a.c", "a..b", "c.a.b", ""));
        text_format(
            &fields, ", 'headers': {%s}",
            RANDOM_WORD(author, "'j': 1", "'k': 1", "'k': 2, 'x-k': 'v'", "'k': 1, 'x-k': 'v'"));
        text_format(&fields, ", 'mandatory': %s", flag(author, 50));
    } else {
        text_format(&fields, ", 'routing_key': '%s'", any_queue(author));
    }
    if (chance(author, 40)) {
        text_format(&fields, ", 'priority': %u", roll(author, 10));
    }
    if (chance(author, 15)) {
        text_add(&fields, ", 'persistent': false");
    }
    const bool expires = chance(author, author->timed ? 20 : 5);
    if (expires) {
        text_format(&fields, ", 'expiration': '%u'", some_time_ms(author));
    }
    step(author, "basic.publish", "p", "%s", text_string(&fields));
    array_free(&fields);
    if (expires && author->timed) {
        let_time_pass(author);
    }
}

/* Which of two queues gets the room in a channel's window is up to Erlang's scheduler, so a channel
 * with a window subscribes to one. */
static void set_prefetch(ScriptGenerator *author, ScriptClient *client) {
    const bool global = client->subscriptions.count <= 1 && chance(author, 25);
    client->windowed |= global;
    step(author, "basic.qos", client->name, ", 'prefetch_count': %u, 'global': %s", roll(author, 4),
         global ? "true" : "false");
}

/* RabbitMQ can keep a single active consumer for good if its channel dies while it is making way
 * for a higher priority. So a newcomer outranks it only when it can go at once. */
static const char *consumer_arguments(ScriptGenerator *author, const char *queue) {
    const char *arguments =
        RANDOM_WORD(author, "", "", "", "", "'x-priority': 1", "'x-priority': -1");
    const Broker *broker = wire_player_broker(author->player);
    const QueueId id = broker_find_queue(broker, queue);
    const QueueInfo info = broker_queue_info(broker, id);
    const bool risky =
        info.type == QUEUE_QUORUM && info.unacked > 0 && author->single_active[id.index];
    return risky ? "'x-priority': -1" : arguments;
}

static void consume(ScriptGenerator *author, ScriptClient *client) {
    if (client->consumers_made == 0 && chance(author, 80)) {
        step(author, "basic.qos", client->name, ", 'prefetch_count': %u", 1 + roll(author, 3));
    }
    const bool no_ack = chance(author, 10);
    const char *queue = chance(author, 8) ? "dead" : any_queue(author);
    if (client->windowed && client->subscriptions.count > 0) {
        queue = strchr(client->subscriptions.items[0], '@') + 1;
    }
    /* Tags sort in another order than the one in which they are made, and end in their queue. */
    const char *tag = arena_format(author->reader->arena, "%c%u%s@%s", 'a' + roll(author, 3),
                                   ++client->consumers_made, no_ack ? "-auto" : "", queue);
    array_push(&client->subscriptions, tag);
    const char *arguments = consumer_arguments(author, queue);
    step(author, "basic.consume", client->name,
         ", 'queue': '%s', 'consumer_tag': '%s', 'no_ack': %s, 'exclusive': %s, 'arguments': {%s}",
         queue, tag, no_ack ? "true" : "false", flag(author, 3), arguments);
}

static void cancel(ScriptGenerator *author, ScriptClient *client) {
    const char *tag = "unknown";
    if (client->subscriptions.count > 0) {
        const uint32_t at = roll(author, client->subscriptions.count);
        tag = client->subscriptions.items[at];
        array_remove(&client->subscriptions, at);
    }
    step(author, "basic.cancel", client->name, ", 'consumer_tag': '%s'", tag);
}

static void get(ScriptGenerator *author, ScriptClient *client) {
    const bool no_ack = chance(author, 20);
    const uint32_t known = client->tags.count;
    step(author, "basic.get", client->name, ", 'queue': '%s', 'no_ack': %s", any_queue(author),
         no_ack ? "true" : "false");
    if (no_ack && client->tags.count > known) {
        array_remove(&client->tags, known);
    }
}

static void settle(ScriptGenerator *author, ScriptClient *client) {
    for (uint32_t i = 0; i < CLIENTS && client->tags.count == 0; i++) {
        client = &author->clients[i];
    }
    if (client->tags.count == 0) {
        publish(author, client);
        return;
    }
    const char *op =
        RANDOM_WORD(author, "basic.ack", "basic.ack", "basic.nack", "basic.nack", "basic.reject");
    const bool rejects = strcmp(op, "basic.reject") == 0;
    const bool multiple = !rejects && chance(author, 35);
    const uint32_t at = roll(author, client->tags.count);
    const uint64_t tag = client->tags.items[at];
    for (uint32_t count = multiple ? at + 1 : 1; count > 0; count--) {
        array_remove(&client->tags, multiple ? 0 : at);
    }
    const char *requeue = chance(author, 65) ? ", 'requeue': true" : ", 'requeue': false";
    step(author, op, client->name, ", 'delivery_tag': %" PRIu64 "%s%s", tag,
         multiple ? ", 'multiple': true" : "", strcmp(op, "basic.ack") == 0 ? "" : requeue);
}

static void recover(ScriptGenerator *author, ScriptClient *client) {
    client->tags.count = 0;
    step(author, "basic.recover", client->name, ", 'requeue': true");
}

static void leave(ScriptGenerator *author, ScriptClient *client) {
    const char *name = client->name;
    const char *op = RANDOM_WORD(author, "channel.close", "connection.drop", "basic.ack");
    replace_client(author, client);
    step(author, op, name, "%s", strcmp(op, "basic.ack") == 0 ? ", 'delivery_tag': 999" : "");
}

/* A queue is deleted only if it has nothing unacked, and comes back with the type that it had. That
 * steers clear of two faults in RabbitMQ: a tag from the old queue can settle a message of the new,
 * and a channel that uses the name as both types crashes. */
static void purge(ScriptGenerator *author, ScriptClient *client) {
    const uint32_t queue = roll(author, author->queues);
    const Broker *broker = wire_player_broker(author->player);
    const bool deletes =
        chance(author, 50) &&
        broker_queue_info(broker, broker_find_queue(broker, queue_name(author, queue))).unacked ==
            0;
    step(author, deletes ? "queue.delete" : "queue.purge", client->name, ", 'queue': '%s'",
         queue_name(author, queue));
    if (deletes) {
        declare_queue(author, queue);
    }
}

static void take_action(ScriptGenerator *author) {
    static const struct {
        void (*act)(ScriptGenerator *author, ScriptClient *client);
        uint32_t percent;
    } ACTS[] = {{publish, 40}, {settle, 28},      {consume, 10}, {get, 6},  {leave, 5},
                {cancel, 4},   {set_prefetch, 3}, {recover, 2},  {purge, 2}};
    uint32_t drawn = roll(author, 100);
    size_t at = 0;
    while (drawn >= ACTS[at].percent) {
        drawn -= ACTS[at++].percent;
    }
    ACTS[at].act(author, &author->clients[roll(author, CLIENTS)]);
}

/* Shows what is left in the queue, and in what order. */
static void drain_queue(ScriptGenerator *author, const char *queue) {
    step(author, "basic.consume", arena_format(author->reader->arena, "z-%s", queue),
         ", 'queue': '%s', 'no_ack': true", queue);
}

/* The last actions close the channels. Returns the first action that races, or NO_INDEX. */
static uint32_t take_actions(ScriptGenerator *author, uint64_t banned) {
    const uint64_t seed = author->rng.seed;
    for (uint32_t i = 0; i < ACTIONS + CLIENTS; i++) {
        author->rng = (Rng){hash_mix(seed, i), 0};
        if (banned >> i & 1) {
            continue;
        }
        if (i >= ACTIONS) {
            step(author, "channel.close", author->clients[i - ACTIONS].name, "%s", "");
        } else if (i < 3 && chance(author, 50)) {
            consume(author, &author->clients[roll(author, CLIENTS)]);
        } else {
            take_action(author);
        }
        let_brief_times_pass(author);
        if (author->raced) {
            return i;
        }
    }
    for (uint32_t i = 0; i < author->queues; i++) {
        drain_queue(author, queue_name(author, i));
    }
    drain_queue(author, "dead");
    return NO_INDEX;
}

/* Returns false after banning one more action. */
static bool write_steps(const JsonReader *reader, Version version, uint64_t seed, uint64_t *banned,
                        Json *steps) {
    ContentStore *contents = content_store_new();
    const BrokerConfig config = broker_defaults(version, contents);
    ScriptGenerator author = {reader, {seed, 0}, .player = wire_player_new(&config)};
    for (uint32_t i = 0; i < CLIENTS; i++) {
        replace_client(&author, &author.clients[i]);
    }
    set_up(&author);
    const uint32_t racing = take_actions(&author, *banned);
    *banned |= racing == NO_INDEX ? 0 : (uint64_t)1 << racing;
    *steps = json_list(reader->arena, author.steps.items, author.steps.count);

    for (uint32_t i = 0; i < CLIENTS; i++) {
        array_free(&author.clients[i].tags);
        array_free(&author.clients[i].subscriptions);
    }
    array_free(&author.steps);
    wire_player_free(author.player);
    content_store_free(contents);
    return racing == NO_INDEX;
}

/* When two queues deliver to one channel at once, which is first is up to Erlang's scheduler. The
 * script is written again without any action that brings that about. */
Testcase generate_testcase(const JsonReader *reader, Version version, uint64_t seed) {
    Json steps;
    uint64_t banned = 0;
    while (!write_steps(reader, version, seed, &banned, &steps)) {
    }
    Arena *arena = reader->arena;
    const Json members[] = {
        json_keyed("name", json_string(arena_format(arena, "random-%" PRIu64, seed))),
        json_keyed("broker", json_string(version_name(version))),
        json_keyed("steps", steps),
    };
    const Json json = json_object(arena, members, COUNT_OF(members));
    Testcase testcase;
    testcase_read(reader, arena_copy(arena, &json, sizeof json), version, &testcase);
    return testcase;
}

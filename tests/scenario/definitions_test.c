#include "scenario/definitions/definitions.h"

#include "base/memory.h"
#include "scenario/reader/read.h"
#include "json/reader_helpers.h"

typedef struct {
    const Json *scenario;
    const char *left_out;
    const char *traps;
} Result;

static const char *joined(Arena *arena, Sentences sentences) {
    const char *text = "";
    for (uint32_t i = 0; i < sentences.count; i++) {
        text = arena_format(arena, "%s%s\n", text, sentences.items[i]);
    }
    return text;
}

static Result import(const JsonReader *reader, const Json *definitions, const char *vhost) {
    ImportResult made;
    if (!definitions_import(reader, definitions, (ImportChoice){.vhost = vhost}, &made) ||
        !scenario_read(reader, json_get(made.lesson, "scenario"))) {
        fail_msg("%s", reported_problems(reader));
    }
    return (Result){json_get(made.lesson, "scenario"), joined(reader->arena, made.left_out),
                    joined(reader->arena, made.traps)};
}

static Result import_text(const char *text) {
    const JsonReader *reader = fresh_reader();
    return import(reader, parse_quoted_json(reader, text), NULL);
}

static const char *at(Result result, const char *path) {
    const Json *json = scenario_get(result.scenario, path);
    return json ? printed_json(json) : "nothing";
}

TEST(one_vhost_is_taken_and_the_rest_is_named) {
    const JsonReader *reader = fresh_reader();
    const Json *definitions = json_load(reader, "tests/scenario/definitions.json");
    const Result result = import(reader, definitions, NULL);
    assert_string_equal(at(result, "broker.version"), "'4.2'");
    assert_string_equal(at(result, "queues.orders"), "{'name': 'orders'}");
    assert_string_equal(at(result, "queues.invoices"), "{'name': 'invoices', 'type': 'quorum'}");
    assert_string_equal(at(result, "publishers.1.routing_key"), "'order.x'");
    assert_contains(result.left_out, "\"x-queue-mode\", which is not modelled: orders\n");
    assert_contains(result.left_out, "\"stream\", which is not modelled: audit\n");
    assert_contains(result.left_out, "left out: events -> audit\n");
    assert_contains(result.left_out, "1 user\n");
    assert_contains(result.traps,
                    "\"emails\" dead-letters to the exchange \"bounces\", which does not");
    assert_contains(result.traps, "quorum queue \"invoices\" has a delivery limit of 20");
    assert_contains(result.traps, "policy \"limits\" does not apply to \"orders\": \"parking\"");
    assert_string_equal(at(import(reader, definitions, "staging"), "queues"),
                        "[{'name': 'orders', 'type': 'quorum'}]");
    ImportResult none;
    assert_false(
        definitions_import(reader, definitions, (ImportChoice){.vhost = "stagign"}, &none));
    assert_contains(reported_problems(reader), "did you mean \"staging\"?");
}

TEST(odd_exports_still_import) {
    /* The export, a path, what is then there, and what is said to be left out. */
    static const char *const CASES[][4] = {
        {"{'queues': []}", "consumers.1.queue", "'example'", ""},
        {"{'queues': [{'name': 'q', 'durable': 'true', 'arguments': [], 'description': 'x'}]}",
         "queues.q", "{'name': 'q'}", "\"description\" of a queue: q"},
        {"{'queues': [{'name': 'q', 'durable': false}]}", "broker.version", "'4.2'", ""},
        {"{'queues': [{'name': 'q', 'durable': 'false'}]}", "queues.q.durable", "false", ""},
        {"{'queues': [{'name': 'q', 'type': 'rabbit_quorum_queue'}]}", "queues.q.type", "'quorum'",
         ""},
        {"{'queues': [{'name': 'q', 'arguments': {'x-queue-type': 'undefined'}}]}", "queues.q",
         "{'name': 'q'}", ""},
        {"{'queues': [{'name': 'q', 'arguments': {'x-message-ttl': '5', 'x-max-length': 9}}]}",
         "queues.q.arguments", "{'x-max-length': 9}", "\"x-message-ttl\""},
        {"{'queues': [{'name': 'q'}, {'name': 'q'}, {}]}", "queues", "[{'name': 'q'}]",
         "a second queue"},
        {"{'exchanges': [{'name': 'x', 'type': 'x-delayed-message', 'arguments': "
         "{'x-delayed-type': 'topic'}}]}",
         "exchanges.x", "{'name': 'x', 'type': 'topic'}", "routes at once: x"},
        {"{'exchanges': [{'name': 'x', 'type': 'x-consistent-hash'}, {'name': ''}, {'name': "
         "'amq.topic'}]}",
         "exchanges", "nothing", "plugin type \"x-consistent-hash\": x"},
        {"{'queues': [{'name': 'q'}], 'bindings': [{'source': 'amq.match', 'destination': 'q',"
         "'arguments': {'x-match': 'all', 'kind': 'pdf'}}]}",
         "publishers.1.headers", "{'kind': 'pdf'}", ""},
        {"{'queues': [{'name': 'q', 'type': 'quorum'}], 'policies': [{'name': 'ha', 'priority': "
         "'1',"
         "'definition': {'ha-mode': 'all', 'max-length': 1}}]}",
         "policies.ha.apply-to", "'classic_queues'", "\"ha-mode\""},
        {"{'policies': [{'name': 'p', 'pattern': '('}]}", "policies", "nothing",
         "regular expression"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Result result = import_text(CASES[i][0]);
        assert_string_equal(at(result, CASES[i][1]), CASES[i][2]);
        assert_contains(result.left_out, CASES[i][3]);
        assert_true(*CASES[i][3] || !*result.left_out);
    }
}

TEST(what_is_at_work_comes_first) {
    const Result result = import_text(
        "{'queues': [{'name': 'idle'}, {'name': 'bound'}, {'name': 'parked'}, {'name': 'work', "
        "'arguments': {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'parked'}}], "
        "'bindings': [{'source': 'amq.direct', 'destination': 'bound'}]}");
    assert_string_equal(at(result, "queues.1.name"), "'work'");
    assert_string_equal(at(result, "queues.2.name"), "'parked'");
    assert_string_equal(at(result, "queues.3.name"), "'bound'");
    assert_string_equal(at(result, "queues.4.name"), "'idle'");
}

#define DEAD_LETTERS(type, key, bindings)                                                          \
    "{'exchanges': [{'name': 'dlx', 'type': '" type "'}], 'queues': [{'name': 'parked'},"          \
    "{'name': 'q', 'arguments': {'x-dead-letter-exchange': 'dlx'" key                              \
    "}}], 'bindings': [" bindings "]}"
#define PARKED_BY(key) "{'source': 'dlx', 'destination': 'parked', 'routing_key': '" key "'}"
#define FED_BY(source) ", {'source': '" source "', 'destination': 'q', 'routing_key': 'k'}"
#define WITH_KEY ", 'x-dead-letter-routing-key': 'dead'"

TEST(a_trap_is_named_only_where_it_is_certain) {
    static const char *const CASES[][2] = {
        {DEAD_LETTERS("fanout", "", ""), "has no bindings"},
        {DEAD_LETTERS("fanout", "", PARKED_BY("")), ""},
        {DEAD_LETTERS("direct", WITH_KEY, PARKED_BY("other")), "routes the key \"dead\" nowhere"},
        {DEAD_LETTERS("direct", WITH_KEY, PARKED_BY("dead")), ""},
        {DEAD_LETTERS("direct", "", PARKED_BY("dead") FED_BY("amq.direct")),
         "none of that queue's"},
        {DEAD_LETTERS("direct", "", PARKED_BY("k") FED_BY("amq.direct")), ""},
        {DEAD_LETTERS("direct", "", PARKED_BY("dead") FED_BY("amq.fanout")), ""},
        {DEAD_LETTERS("direct", "", PARKED_BY("q")), ""},
        {DEAD_LETTERS("x-consistent-hash", "", PARKED_BY("1")), ""},
        {DEAD_LETTERS("fanout", "", "{'source': 'dlx', 'destination': 'a-stream'}"), ""},
        /* An export leaves out an internal exchange, and keeps its bindings. */
        {"{'queues': [{'name': 'parked'}, {'name': 'q', 'arguments': {'x-dead-letter-exchange': "
         "'dlx'}}], 'bindings': [" PARKED_BY("") "]}",
         ""},
        {"{'rabbit_version': '3.12.1', 'queues': [{'name': 'q', 'type': 'quorum'}]}",
         "from RabbitMQ 4.0"},
        {"{'queues': [{'name': 'q', 'type': 'quorum', 'arguments': {'x-delivery-limit': -1}}]}",
         ""},
        {"{'exchanges': [{'name': 'x', 'arguments': {'alternate-exchange': 'y'}}]}",
         "\"y\", which does not"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Result result = import_text(CASES[i][0]);
        assert_contains(result.traps, CASES[i][1]);
        assert_true(*CASES[i][1] || !*result.traps);
    }
}

#define QUEUE(name, arguments) "{'name': '" name "', 'arguments': {" arguments "}}"
#define TTL(ms) "'x-message-ttl': " #ms ", "
#define TO(queue) "'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': '" queue "'"
#define BOUND(source, queue)                                                                       \
    "{'source': '" source "', 'destination': '" queue "', 'routing_key': 'k'}"
#define TOPOLOGY(queues, bindings)                                                                 \
    "{'exchanges': [{'name': 'in'}, {'name': 'dlx'}, {'name': 'any', 'type': 'headers'}],"         \
    "'queues': [" queues "], 'bindings': [" bindings "]}"

TEST(the_consumer_is_put_on_the_work_queue) {
    static const char *const CASES[] = {
        /* A work queue with a TTL, and its dead-letter queue. */
        TOPOLOGY(QUEUE("b", "") "," QUEUE("work", TTL(86400000) "'x-dead-letter-exchange': 'dlx'"),
                 BOUND("dlx", "b") "," BOUND("in", "work")),
        TOPOLOGY(QUEUE("b", "") "," QUEUE("work", TTL(5000) TO("b")), ""),
        TOPOLOGY(QUEUE("b", TO("c")) "," QUEUE("c", "") "," QUEUE("work", TTL(5000) TO("b")), ""),
        "{'queues': [{'name': 'b'}, {'name': 'work'}], 'policies': [{'name': 'p', 'definition': "
        "{'message-ttl': 9000, 'dead-letter-exchange': '', 'dead-letter-routing-key': 'b'}}]}",
        /* A work queue and the queue in which its retries wait. */
        TOPOLOGY(QUEUE("b", TTL(5000) TO("work")) "," QUEUE("work", TO("b")), ""),
        TOPOLOGY(QUEUE("b", TTL(5000) TO("work")) "," QUEUE("work", TTL(90000) TO("b")), ""),
        TOPOLOGY(QUEUE("b", TTL(90000) TO("work")) "," QUEUE("work", TTL(5000) TO("b")),
                 BOUND("in", "work")),
        /* A delay queue that is published to. */
        TOPOLOGY(QUEUE("Delay.5s", TTL(5000) TO("work")) "," QUEUE("work", ""),
                 BOUND("in", "Delay.5s")),
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_string_equal(at(import_text(CASES[i]), "consumers.1.queue"), "'work'");
    }
    assert_string_equal(at(import_text(CASES[0]), "publishers.1.exchange"), "'in'");
}

#define TO_ANY(key) "'x-dead-letter-exchange': 'any', 'x-dead-letter-routing-key': '" key "'"

TEST(a_dead_letter_cycle_is_a_trap) {
    /* The export, the queue that closes the cycle, and the queues that messages come back to. */
    static const char *const CASES[][3] = {
        {TOPOLOGY(QUEUE("a", TO("w")) "," QUEUE("w", TTL(5000) TO("a")), ""), "\"w\"", "to: a\n"},
        {TOPOLOGY(QUEUE("a", "'x-dead-letter-exchange': 'in'"), BOUND("in", "a")), "\"a\"",
         "to: a\n"},
        {TOPOLOGY(QUEUE("a", TO("v")) "," QUEUE("v", TTL(5000) TO("w")) "," QUEUE("w", TTL(9000)
                                                                                           TO("a")),
                  ""),
         "\"w\"", "to: a\n"},
        {TOPOLOGY(QUEUE("a", TO_ANY("a")) "," QUEUE("b", TO_ANY("b")) "," QUEUE(
                      "w", TTL(5000) "'x-dead-letter-exchange': ''"),
                  BOUND("any", "w")),
         "\"w\"", "to: a, b\n"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *traps = import_text(CASES[i][0]).traps;
        assert_contains(traps, "a dead-letter cycle through queue");
        assert_contains(traps, CASES[i][1]);
        assert_contains(traps, CASES[i][2]);
        assert_string_equal(strchr(traps, '\n'), "\n");
    }
    /* A message stays in a queue that has no TTL, and one that is only delayed does not return. */
    assert_string_equal(
        import_text(TOPOLOGY(QUEUE("a", TO("b")) "," QUEUE("b", TO("a")), "")).traps, "");
    assert_string_equal(
        import_text(TOPOLOGY(QUEUE("a", "") "," QUEUE("w", TTL(5000) TO("a")), "")).traps, "");
}

TEST(an_export_of_one_vhost_keeps_its_name) {
    const JsonReader *reader = fresh_reader();
    const Json *definitions =
        parse_quoted_json(reader, "{'original_vhost_name': 'shop', 'metadata': "
                                  "{'default_queue_type': 'quorum'}, 'queues': [{'name': 'q'}]}");
    ImportResult made;
    assert_true(definitions_import(reader, definitions, (ImportChoice){0}, &made));
    assert_string_equal(made.vhost, "shop");
    assert_string_equal(json_get_text(made.lesson, "title"), "The topology of shop");
    assert_string_equal(at(import(reader, definitions, "shop"), "queues.q.type"), "'quorum'");
    assert_false(definitions_import(reader, definitions, (ImportChoice){.vhost = "shoq"}, &made));
    assert_contains(reported_problems(reader), "did you mean \"shop\"?");
}

TEST(an_export_changes_only_the_topology_that_it_names) {
    const JsonReader *reader = fresh_reader();
    const Json *scenario = parse_quoted_json(
        reader, "{'queues': [{'name': 'b'}, {'name': 'a.eu'}, {'name': 'c'}], 'policies': ["
                "{'name': 'all', 'pattern': '.*', 'definition': {'max-length': 1}},"
                "{'name': 'own', 'pattern': '^c$', 'priority': 1, 'definition': {'max-length': 2}},"
                "{'name': 'idle', 'pattern': '^d', 'definition': {'max-length': 3}}]}");
    const Json *exported = definitions_export(reader, scenario, "/");
    assert_null(json_get(exported, "vhosts"));
    assert_int_equal(exported->children.count, 4);
    const Json *policies = json_get(exported, "policies");
    assert_int_equal(policies->children.count, 2);
    assert_string_equal(json_get_text(json_item(policies, 0), "name"), "all-acklab-1");
    assert_string_equal(json_get_text(json_item(policies, 0), "pattern"), "^(a\\.eu|b)$");
    assert_string_equal(json_get_text(json_item(policies, 1), "name"), "own");
    assert_string_equal(json_get_text(json_item(policies, 1), "pattern"), "^c$");
    assert_contains(reported_problems(reader), "policy \"all\" is exported as \"all-acklab-1\"");
    assert_contains(reported_problems(reader), "policy \"idle\" is left out");
}

TEST(a_topology_survives_export_and_import) {
    const JsonReader *reader = fresh_reader();
    const Result first = import(reader, json_load(reader, "tests/scenario/definitions.json"), NULL);
    const Json *exported = definitions_export(reader, first.scenario, "lab");
    assert_true(is_definitions(exported));
    assert_string_equal(printed_json(json_item(json_get(exported, "bindings"), 0)),
                        "{'source': 'events', 'vhost': 'lab', 'destination': 'orders', "
                        "'destination_type': 'queue', 'routing_key': 'order.*', 'arguments': {}}");
    const Result second = import(reader, exported, "lab");
    assert_string_equal(second.left_out, "");
    assert_true(json_equal(exported, definitions_export(reader, second.scenario, "lab")));
}

TEST(an_import_can_be_read_with_every_client) {
    const JsonReader *reader = fresh_reader();
    const Json *definitions =
        parse_quoted_json(reader, TOPOLOGY(QUEUE("a", TO("b")) "," QUEUE("b", ""), ""));
    for (const ClientFile *file = CLIENT_FILES; file->name; file++) {
        ImportResult made;
        assert_true(
            definitions_import(reader, definitions, (ImportChoice){.client = file->name}, &made));
        const Scenario *scenario = scenario_read(reader, json_get(made.lesson, "scenario"));
        assert_string_equal(reported_problems(reader), "");
        assert_string_equal(scenario->consumers.items->client.profile->name, file->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_vhost_is_taken_and_the_rest_is_named),
        cmocka_unit_test(odd_exports_still_import),
        cmocka_unit_test(what_is_at_work_comes_first),
        cmocka_unit_test(a_trap_is_named_only_where_it_is_certain),
        cmocka_unit_test(a_topology_survives_export_and_import),
        cmocka_unit_test(the_consumer_is_put_on_the_work_queue),
        cmocka_unit_test(a_dead_letter_cycle_is_a_trap),
        cmocka_unit_test(an_export_of_one_vhost_keeps_its_name),
        cmocka_unit_test(an_export_changes_only_the_topology_that_it_names),
        cmocka_unit_test(an_import_can_be_read_with_every_client),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

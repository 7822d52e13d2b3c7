#include "base/memory.h"
#include "scenario/reader/read.h"
#include "json/reader_helpers.h"

static const char BASE[] =
    "{'queues': [{'name': 'a'}, {'name': 'a.dead', 'arguments': {'x-max-length': 1}}],"
    "'publishers': [{'name': 'p'}],"
    "'consumers': [{'name': 'w', 'queue': 'a', 'handler': [{'work': '1s'}, {'effect': 'ship'}]}]}";

static const Json *set(const JsonReader *reader, const char *setting) {
    return scenario_set(reader, parse_quoted_json(reader, BASE),
                        json_parse_setting(reader, setting));
}

TEST(a_setting_changes_what_its_path_names) {
    /* The setting, a path, and what is then there. */
    static const char *const CASES[][3] = {
        {"broker.version=4.3", "broker", "{'version': '4.3'}"},
        {"duration=5s", "duration", "'5s'"},
        {"consumers.w.prefetch=1", "consumers.1.prefetch", "1"},
        {"publishers.p.routing_key=", "publishers.p", "{'name': 'p', 'routing_key': ''}"},
        {"publishers.p.label=true", "publishers.p.label", "'true'"},
        {"publishers.p.headers.a.b=1", "publishers.p.headers", "{'a.b': 1}"},
        {"publishers.p.messages.1.label=bad", "publishers.p.messages", "{'1': {'label': 'bad'}}"},
        {"queues.a.dead.arguments.x-max-length=null", "queues.2.arguments", "{}"},
        {"queues.a.arguments.x-max-length=2", "queues.a.arguments", "{'x-max-length': 2}"},
        {"queues.a.dead=null", "queues", "[{'name': 'a'}]"},
        {"queues.a.dead={}", "queues", "[{'name': 'a'}, {'name': 'a.dead'}]"},
        {"queues.a.wait={}", "queues.3", "{'name': 'a.wait'}"},
        {"consumers.w.handler.1.work.mean=2s", "consumers.w.handler.1", "{'work': {'mean': '2s'}}"},
        {"consumers.w.handler.3=ack", "consumers.w.handler.3", "'ack'"},
        {"consumers.w.handler.1=null", "consumers.w.handler", "[{'effect': 'ship'}]"},
        {"consumers.w.handler=[\"ack\"]", "effects", "['ship']"},
        {"faults.1={\"at\": \"1s\", \"do\": \"memory_alarm\"}", "faults.1.at", "'1s'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const JsonReader *reader = fresh_reader();
        const Json *changed = set(reader, CASES[i][0]);
        if (!changed || !scenario_read(reader, changed) || !scenario_get(changed, CASES[i][1])) {
            fail_msg("%s: %s", CASES[i][0], reported_problems(reader));
        }
        assert_string_equal(printed_json(scenario_get(changed, CASES[i][1])), CASES[i][2]);
    }
}

TEST(removing_what_is_not_there_changes_nothing) {
    const JsonReader *reader = fresh_reader();
    assert_true(
        json_equal(set(reader, "broker.memory_limit=null"), parse_quoted_json(reader, BASE)));
    assert_null(scenario_get(parse_quoted_json(reader, BASE), "consumers.w.prefetch"));
    assert_null(scenario_get(parse_quoted_json(reader, BASE), "consumers.v.queue"));
}

TEST(a_bad_setting_is_named) {
    static const char *const CASES[][2] = {
        {"consumer.w.prefetch=1", "did you mean \"consumers\"?"},
        {"consumers.v.prefetch=1", "\"v\" is not the name of a consumer; use \"w\""},
        {"consumers.w.prefech=1", "did you mean \"prefetch\"?"},
        {"consumers.w.prefetch=many", "--set consumers.w.prefetch=many: error: \"prefetch\" must"},
        {"queues.a.argumnts.x-max-length=1", "did you mean \"arguments\"?"},
        {"queues.a.ded.durable=true", "did you mean \"a.dead\"?"},
        {"queues.b.arguments={}", "\"b\" is not the name of a queue"},
        {"duration.max=1s", "after a value that has no parts"},
        {"faults.2.at=1s", "has 0 entries"},
        {"consumers.w.handler.0=ack", "numbered from 1"},
        {"queues.=1", "is not the name of a queue"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const JsonReader *reader = fresh_reader();
        const Json *changed = set(reader, CASES[i][0]);
        assert_true(!changed || !scenario_read(reader, changed));
        assert_contains(reported_problems(reader), CASES[i][1]);
    }
}

TEST(an_edited_scenario_can_be_saved_and_read_again) {
    const JsonReader *reader = fresh_reader();
    const Json *changed = scenario_set_all(
        reader, set(reader, "broker.version=4.2"),
        parse_quoted_json(
            reader, "{'comment': '', 'queues.b': {'type': 'quorum'}, 'consumers.w.queue': 'b'}"));
    Text text = {0};
    json_print_file(changed, &text);
    const Scenario *scenario = scenario_read(reader, json_parse(reader, "saved", text.items));
    assert_int_equal(scenario->broker.version, VERSION_4_2);
    assert_int_equal(declared_queue_type(&scenario->queues.items[2]), QUEUE_QUORUM);
    assert_string_equal(scenario->consumers.items[0].queues.items[0], "b");
    array_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_changes_what_its_path_names),
        cmocka_unit_test(removing_what_is_not_there_changes_nothing),
        cmocka_unit_test(a_bad_setting_is_named),
        cmocka_unit_test(an_edited_scenario_can_be_saved_and_read_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

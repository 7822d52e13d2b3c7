#include "wire/script.h"

#include "base/memory.h"
#include "json/reader_helpers.h"

static bool read_steps(const JsonReader *reader, const char *steps, WireScript *script) {
    const char *text = arena_format(reader->arena, "{'broker': '4.2', 'steps': [%s]}", steps);
    return wire_script_read(reader, parse_quoted_json(reader, text), script);
}

TEST(what_is_left_out_has_its_default) {
    WireScript script;
    assert_true(read_steps(fresh_reader(),
                           "{'op': 'queue.declare', 'ch': 'a', 'queue': 'q', 'frames': {}},"
                           "{'op': 'basic.publish', 'ch': 'a', 'headers': {'n': [1, 0.5, null]}},"
                           "{'op': 'basic.recover', 'ch': 'a', 'requeue': true},"
                           "{'op': 'basic.consume', 'ch': 'a', 'queue': 'q'},"
                           "{'op': 'wait', 'ms': 1500}",
                           &script));
    const WireStep *steps = script.steps.items;
    assert_int_equal(script.version, VERSION_4_2);
    assert_true(steps[0].request.durable && !steps[0].request.exclusive);
    assert_true(steps[1].content.persistent && !steps[1].mandatory);
    assert_string_equal(steps[1].content.exchange, "");
    assert_int_equal(steps[1].content.priority, PRIORITY_UNSET);
    const Value *values = table_find(steps[1].content.headers, "n")->list.items;
    assert_true(values[0].kind == VALUE_INTEGER && values[1].kind == VALUE_DOUBLE &&
                values[2].kind == VALUE_VOID);
    assert_true(steps[2].request.requeue);
    assert_string_equal(steps[3].request.consumer_tag, "a");
    assert_int_equal(steps[4].wait_us, 1500 * MILLISECOND);
}

TEST(a_malformed_step_names_its_cause) {
    static const char *const CASES[][2] = {
        {"{'op': 'basic.akc', 'ch': 'a'}", "did you mean \"basic.ack\"?"},
        {"{'op': 'tx.select', 'ch': 'a'}", "transactions are only for real programs"},
        {"{'ch': 'a'}", "needs \"op\""},
        {"{'op': 'basic.ack', 'delivery_tag': 1}", "needs \"ch\""},
        {"{'op': 'basic.ack', 'ch': 'a'}", "basic.ack needs \"delivery_tag\""},
        {"{'op': 'basic.ack', 'ch': 'a', 'delivery_tag': 1, 'requeue': true}",
         "basic.ack takes no \"requeue\""},
        {"{'op': 'basic.ack', 'ch': 'a', 'delivery_tag': -1}", "a whole number from 0"},
        {"{'op': 'basic.qos', 'ch': 'a', 'prefetch_count': 65536}", "to 65,535"},
        {"{'op': 'basic.consume', 'ch': 'a'}", "needs \"queue\""},
        {"{'op': 'queue.declare', 'ch': 'a', 'queue': 'q', 'arguments': {'x-queue-type': "
         "'stream'}}",
         "streams are not modelled"},
        {"{'op': 'exchange.declare', 'ch': 'a', 'exchange': 'x', 'type': 'x-random'}",
         "plugin exchange type \"x-random\""},
        {"{'op': 'wait', 'ms': 300000000000}, {'op': 'wait', 'ms': 300000000000}", "add up to"},
        {"7", "a step must be an object"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const JsonReader *reader = fresh_reader();
        WireScript script;
        assert_false(read_steps(reader, CASES[i][0], &script));
        assert_contains(reported_problems(reader), CASES[i][1]);
        assert_int_equal(reader->problems->list.count, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(a_malformed_step_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

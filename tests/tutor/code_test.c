/* Handlers as client code. */
#include "tutor/codegen/client_code.h"

#include <string.h>

#include "tutor/lesson_helpers.h"

#define CONSUMER(keys)                                                                             \
    "{'format': 1, 'scenario': {'queues': [{'name': 'jobs'}], 'consumers': [{'name': 'w', " keys   \
    "}]}}"

static Languages languages;

static int load_languages(void **state) {
    (void)state;
    Problems problems = {0};
    languages_load(&languages, "assets/clients", &problems);
    return problems.errors || languages.list.count != 11;
}

static int free_languages(void **state) {
    (void)state;
    languages_free(&languages);
    return 0;
}

static void assert_code_has(const char *language, const char *json, const char *lines) {
    Lesson *lesson = load("a.json", json);
    ClientCode code = {0};
    Text text = {0};
    code_render(&code, language_find(&languages, language), lesson->scenario->instances.items);
    ARRAY_EACH (const CodeLine, line, &code.lines) {
        text_format(&text, "%s\n", line->text);
    }
    assert_contains(text_string(&text), lines);
    array_free(&text);
    code_free(&code);
    lesson_free(lesson);
}

TEST(a_handler_reads_as_pika) {
    assert_code_has(
        "python",
        CONSUMER("'queue': 'jobs', 'prefetch': 3, 'on_error': [{'reject': {'requeue': false}}], "
                 "'handler': [{'work': '1s'}, {'if': {'label': 'bad', 'redelivered': false}, "
                 "'then': ['throw']}, {'effect': 'send-mail'}, 'ack']"),
        "def on_message(ch, method, props, body):\n"
        "    try:\n"
        "        work(body)  # 1 s\n"
        "        if kind(body) == \"bad\" and not method.redelivered:\n"
        "            raise ValueError(body)\n"
        "        send_mail(body)\n"
        "        ch.basic_ack(method.delivery_tag)\n"
        "    except Exception:\n"
        "        ch.basic_reject(method.delivery_tag, requeue=False)\n"
        "\n"
        "ch.basic_qos(prefetch_count=3)\n"
        "ch.basic_consume(\"jobs\", on_message, auto_ack=False)\n");
}

TEST(each_client_gets_its_flags_in_its_own_order) {
    const char *json = CONSUMER(
        "'queue': 'jobs', 'prefetch': 3, 'handler': [{'nack': {'requeue': true}}, {'log': '$5'}]");
    assert_code_has("go", json, "d.Nack(false, true)");
    assert_code_has("go", json, "ch.Qos(3, 0, false)");
    assert_code_has("php", json, "basic_qos(0, 3, false)");
    assert_code_has("php", json, "\"\\$5\"");
    assert_code_has("csharp", json,
                    "BasicNackAsync(ea.DeliveryTag, multiple: false, requeue: true)");
    assert_code_has("java", json, "basicNack(tag, false, true)");
    assert_code_has("node", json, "ch.nack(msg, false, true)");
}

TEST(an_effect_named_like_a_keyword_is_still_a_call) {
    const char *json = CONSUMER("'queue': 'jobs', 'handler': [{'effect': 'export'}]");
    assert_code_has("node", json, "await do_export(msg);");
    assert_code_has("python", json, " export(body)");
}

TEST(setup_steps_keep_their_order) {
    assert_code_has("python",
                    CONSUMER("'setup': [{'op': 'basic.consume', 'queue': 'jobs'}, {'op': "
                             "'basic.qos', 'prefetch_count': 2, 'global': true}]"),
                    "auto_ack=False)\nch.basic_qos(0, 2, global_qos=True)");
}

static void assert_each_step_has_a_line(const ClientCode *code, Steps steps) {
    ARRAY_EACH (const Step, step, &steps) {
        bool found = false;
        ARRAY_EACH (const CodeLine, line, &code->lines) {
            found |= line->step == step;
        }
        assert_true(found);
        INNER_LISTS_EACH (inner, step) {
            assert_each_step_has_a_line(code, *inner);
        }
    }
}

TEST(every_step_has_a_line_in_every_language) {
    Lesson *lesson = load(
        "a.json",
        CONSUMER(
            "'queue': 'jobs', 'handler': [{'work': {'mean': '1s'}}, 'record', {'ack': "
            "{'multiple': true}},"
            "{'if': {'recorded': true, 'claim': false, 'chance': 0.5, 'deaths': 2, "
            "'header': {'name': 'n', 'min': 1}}, 'then': ['hang'], 'else': ['crash']},"
            "{'effect': {'name': 'e', 'once': true}}, {'publish': {'routing_key': "
            "'jobs', 'increment': 'n'}}, {'log': 'x'},"
            "{'retry': {'attempts': 2, 'wait': '1s', 'factor': 2, 'steps': [{'pause': '1s'}, "
            "{'publish': {'confirm': true}}, {'if': {'age': '1s'}, 'then': ['close_channel']}]}},"
            "{'if': {'redelivered': true}, 'then': ['return']}, {'nack': {'requeue': "
            "true}}, {'reject': {'requeue': true}}, 'throw']"));
    ClientCode code = {0};
    ARRAY_EACH (const Language, language, &languages.list) {
        code_render(&code,
                    language_of_consumer(&languages, language, lesson->scenario->consumers.items),
                    lesson->scenario->instances.items);
        assert_each_step_has_a_line(&code, lesson->scenario->consumers.items->handler);
        ARRAY_EACH (const CodeLine, line, &code.lines) {
            assert_lacks(line->text, "<<");
        }
    }
    code_free(&code);
    lesson_free(lesson);
}

TEST(java_gets_no_statement_that_cannot_be_reached) {
    static const char *const AFTER_RETURN =
        CONSUMER("'queue': 'jobs', 'handler': ['return', 'ack']");
    assert_code_has("java", AFTER_RETURN,
                    "    return;\n    // Never reached:\n    // ch.basicAck(tag, false);\n};");
    assert_code_has("node", AFTER_RETURN, "return;\n  ch.ack(");
    assert_code_has("java",
                    CONSUMER("'queue': 'jobs', 'handler': [{'if': {'label': 'bad'}, 'then': "
                             "['throw'], 'else': ['return']}, 'ack']"),
                    "        }\n        // Never reached:\n        // ch.basicAck(");
    assert_code_has("java",
                    CONSUMER("'queue': 'jobs', 'handler': [{'if': {'label': 'bad'}, 'then': "
                             "['return']}, 'ack']"),
                    "    }\n    ch.basicAck(");
}

TEST(a_publish_keeps_the_routing_key_and_raises_its_counter) {
    const char *json = CONSUMER("'queue': 'jobs', 'handler': [{'publish': {'increment': 'n'}}]");
    assert_code_has("python", json, "basic_publish(\"\", method.routing_key, body,");
    assert_code_has("python", json, "\"n\": header(props, \"n\") + 1}");
    assert_code_has("php", json, "\"\", $msg->getRoutingKey());");
    assert_code_has("go", json, "Publish(\"\", d.RoutingKey, false");
    assert_code_has("csharp", json, "(\"\", ea.RoutingKey, mandatory: false");
    assert_code_has("java", json, "(\"\", d.getEnvelope().getRoutingKey(),");
    assert_code_has("node", json, "(\"\", msg.fields.routingKey, msg.content");
}

TEST(options_and_arguments_are_shown) {
    const char *json = CONSUMER(
        "'queue': 'jobs', 'arguments': {'x-priority': 5}, 'handler': [{'publish': {'mandatory': "
        "true, 'persistent': false, 'expiration': '5s', 'priority': 3, 'headers': {'k': 'v'}}}]");
    assert_code_has("node", json,
                    "    persistent: false, mandatory: true,\n    priority: 3,\n"
                    "    expiration: \"5000\",\n    messageId: msg.properties.messageId,\n"
                    "    headers: { ...msg.properties.headers,\n      \"k\": \"v\" },\n");
    assert_code_has("python", json, "arguments={\"x-priority\": 5})");
    assert_code_has("java", json, "Map.of(\"x-priority\", 5)");
}

TEST(a_batch_is_collected_and_a_multiple_ack_has_its_last_tag) {
    const char *json = CONSUMER("'queue': 'jobs', 'batch': {'size': 4, 'flush_after': '5s'}, "
                                "'handler': [{'effect': 'insert'}, {'ack': {'multiple': true}}]");
    assert_code_has("python", json,
                    "    for method, props, body in batch:\n        insert(body)\n"
                    "    ch.basic_ack(batch[-1][0].delivery_tag, multiple=True)\n");
    assert_code_has("python", json, "conn.call_later(5, flush)");
    assert_code_has("go", json, "len(batch) < 4");
}

TEST(each_effect_has_a_function_of_its_own) {
    assert_code_has("python",
                    CONSUMER("'queue': 'jobs', 'handler': [{'effect': 'a b'}, {'effect': 'a-b'}, "
                             "{'effect': 'work'}, {'effect': '💳'}, {'effect': 'a b'}]"),
                    "    a_b(body)\n    a_b_2(body)  # \"a-b\"\n    do_work(body)  # \"work\"\n"
                    "    effect(body)  # \"💳\"\n    a_b(body)\n");
}

TEST(text_stays_text) {
    const char *json =
        CONSUMER("'queue': 'jobs', 'handler': [{'log': '?>\\n\\u2028\\\\u <<tag>>'}]");
    assert_code_has("php", json, "\"?\\x3e\\n\\u{2028}\\\\u <<tag>>\"");
    assert_code_has("csharp", json, "\"?>\\n\\u2028\\\\u <<tag>>\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handler_reads_as_pika),
        cmocka_unit_test(each_client_gets_its_flags_in_its_own_order),
        cmocka_unit_test(an_effect_named_like_a_keyword_is_still_a_call),
        cmocka_unit_test(java_gets_no_statement_that_cannot_be_reached),
        cmocka_unit_test(a_publish_keeps_the_routing_key_and_raises_its_counter),
        cmocka_unit_test(options_and_arguments_are_shown),
        cmocka_unit_test(a_batch_is_collected_and_a_multiple_ack_has_its_last_tag),
        cmocka_unit_test(each_effect_has_a_function_of_its_own),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(setup_steps_keep_their_order),
        cmocka_unit_test(every_step_has_a_line_in_every_language),
    };
    return cmocka_run_group_tests(tests, load_languages, free_languages);
}

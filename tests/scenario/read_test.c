#include "scenario/reader/read.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "json/reader_helpers.h"

#define QUEUE "'queues': [{'name': 'orders'}], "
#define SHOP "'publishers': [{'name': 'shop', 'routing_key': 'orders', 'count': 3}], "
#define WORKER(members) QUEUE "'consumers': [{'name': 'worker', 'queue': 'orders', " members "}]"
#define STEP(step) WORKER("'handler': [" step "]")
#define PUBLISHER(members) QUEUE "'publishers': [{'name': 'shop', " members "}]"
#define FAULT(members) SHOP STEP("'ack'") ", 'faults': [{" members "}]"
#define ARGUMENTS(members) "'queues': [{'name': 'orders', 'arguments': {" members "}}]"

static const Scenario *read(const JsonReader *reader, const char *members) {
    return scenario_read(reader,
                         parse_quoted_json(reader, arena_format(reader->arena, "{%s}", members)));
}

static const Scenario *read_well(const JsonReader *reader, const char *members) {
    const Scenario *scenario = read(reader, members);
    if (!scenario) {
        fail_msg("%s", reported_problems(reader));
    }
    return scenario;
}

TEST(what_is_left_out_has_its_default) {
    const JsonReader *reader = fresh_reader();
    const Scenario *scenario = read_well(reader, SHOP WORKER("'comment': 'hello'"));
    assert_string_equal(reported_problems(reader), "");
    assert_int_equal(scenario->broker.version, VERSION_4_3);
    assert_int_equal(scenario->broker.consumer_timeout_us, 30 * MINUTE);
    assert_int_equal(scenario->duration_us, 60 * SECOND);
    assert_int_equal(scenario->latency_us, MILLISECOND);
    assert_int_equal(scenario->seed, 1);
    assert_true(scenario->queues.items[0].durable);
    assert_int_equal(scenario->publishers.items[0].properties.persistent, OPTIONAL_TRUE);
    const ConsumerInstance *worker = &scenario->instances.items[0];
    assert_string_equal(worker->name, "worker");
    assert_int_equal(worker->spec->client.reconnect_after_us, NEVER);
    assert_int_equal(worker->spec->client.heartbeat_us, 60 * SECOND);
    assert_int_equal(worker->setup.count, 1);
}

static const char *const MISTAKES[][2] = {
    {"'duration': 5", "a time needs a unit; write \"5ms\" or \"5s\""},
    {"'duration': '1,5s'", "is not a time"},
    {"'duration': '8 seconds'", "did you mean \"8s\"?"},
    {FAULT("'when': {'events': '<= 0'}, 'do': 'memory_alarm'"), "write a bound as"},
    {FAULT("'when': {'events': {'comment': ''}}, 'do': 'memory_alarm'"), "a range needs"},
    {PUBLISHER("'labels': {'a': 'half', 'b': 0.5}"), "a number from 0 to 1"},
    {"'duration': '9999d'", "longer than 3650d"},
    {"'latency': '0s'", "a time above zero"},
    {"'broker': {'version': 4.2}", "put it in quotes"},
    {"'broker': {'version': '4.1'}", "use one of \"3.13\", \"4.2\" or \"4.3\""},
    {"'queus': []", "did you mean \"queues\"?"},
    {"'queues': [{'name': 'a'}, {'name': 'a'}]", "another queue is already named \"a\""},
    {"'queues': [{'name': 'a', 'type': 'stream'}]", "streams are not modelled"},
    {"'queues': [{'name': 'a', 'durable': false}]", "RabbitMQ 4.3 refuses"},
    {"'queues': [{'name': 'a', 'vhost': '/'}, {'name': 'b', 'vhost': 'x'}]", "one vhost"},
    {"'queues': [{'name': 'a', 'type': 'quorum', 'arguments': {'x-queue-type': 'classic'}}]",
     "keep one"},
    {ARGUMENTS("'x-queue-type': 'quorom'"), "did you mean \"quorum\"?"},
    {ARGUMENTS("'x-delivery-limit': 3"), ":1:66: error: RabbitMQ 4.3 refuses this: 406"},
    {"'exchanges': [{'name': 'x', 'type': 'x-delayed-message'}]", "plugin exchange"},
    {QUEUE "'bindings': [{'source': 'amq.topic', 'destination': 'order'}]",
     "no queue is named \"order\"; did you mean \"orders\"?"},
    {QUEUE "'bindings': [{'source': '', 'destination': 'orders'}]", "default exchange"},
    {"'bindings': [{'source': 'amq.topic', 'destination': 'amq.direct'}]", "destination_type"},
    {"'policies': [{'name': 'p', 'pattern': '*'}]", "write \".*\""},
    {"'policies': [{'name': 'p', 'definition': {'message-ttl': '5s'}}]", "a whole number"},
    {PUBLISHER("'count': '3'"), "leave out the quotes"},
    {PUBLISHER("'every': {'min': '2s', 'max': '1s'}"), "swap them"},
    {PUBLISHER("'every': {'min': '2s'}"), "either \"min\" and \"max\""},
    {PUBLISHER("'expiration': '1500us'"), "whole milliseconds"},
    {PUBLISHER("'labels': {'a': 0.7, 'b': 0.7}"), "add up to 1.4"},
    {PUBLISHER("'messages': {'0': {}}"), "number, from 1"},
    {"'publishers': [{'name': 'a', 'count': 100000000}, {'name': 'b'}]", "the limit"},
    {WORKER("'prefetch_count': 1"), "did you mean \"prefetch\"?"},
    {WORKER("'prefetch': -1"), "from 0 to 65,535"},
    {QUEUE "'consumers': [{'name': 'w', 'queu': 'orders'}]", "did you mean \"queue\"?"},
    {QUEUE "'consumers': [{'name': 'w'}]", "needs \"queue\""},
    {QUEUE "'consumers': [{'name': 'w', 'queue': ['orders', 'odrers']}]", "did you mean"},
    {QUEUE "'consumers': [{'name': 'w', 'queue': 'orders', 'instances': 2},"
           "{'name': 'w-2', 'queue': 'orders'}]",
     "already named \"w-2\""},
    {STEP("'akc'"), "did you mean \"ack\"?"},
    {STEP("'nack'"), "write it like {\"nack\": {\"requeue\": true}}"},
    {STEP("{'nack': {}}"), "needs \"requeue\""},
    {STEP("{'wrok': '1s'}"), "did you mean \"work\"?"},
    {STEP("{'work': '1s', 'effect': 'x'}"), "a step can do only one thing"},
    {STEP("{'work': '1s', 'then': []}"), "takes no \"then\""},
    {STEP("{'throw': true}"), "as one word"},
    {STEP("{'if': {'redelivered': true}}"), "is incomplete"},
    {STEP("{'if': {'chance': 2}, 'then': [{'effect': 'x'}]}"), "from 0 to 1"},
    {STEP("{}"), "is incomplete"},
    {FAULT("'at': '1s', 'do': 'crash', 'target': 'wroker'"), "did you mean \"worker\"?"},
    {FAULT("'at': '1s', 'do': 'crash'"), "needs \"target\""},
    {FAULT("'do': 'crash', 'target': 'worker'"), "exactly one of"},
    {FAULT("'at': '1s', 'do': 'hang', 'target': 'shop'"), "must be a consumer"},
    {FAULT("'at': '1s', 'do': 'crash', 'target': 'shop', 'for': '1s'"), "takes no \"for\""},
    {FAULT("'at': '1s', 'do': 'restart_broker', 'target': 'shop'"), "takes no \"target\""},
    {FAULT("'at': '1s', 'do': 'send', 'target': 'shop', 'frame': {'op': 'basic.consume'}"),
     "needs \"queue\""},
    {FAULT("'after': {'step': 'ack', 'message': 'shop-4'}, 'do': 'crash', 'target': 'worker'"),
     "shop sends only 3"},
    {FAULT("'after': {'step': 'ack', 'message': 'shp-2'}, 'do': 'crash', 'target': 'worker'"),
     "did you mean \"shop-2\"?"},
    {FAULT("'when': {'queues.orders.redy': 1}, 'do': 'memory_alarm'"), "did you mean \"ready\"?"},
};

TEST(an_error_is_reported_once_with_its_cause) {
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        const JsonReader *reader = fresh_reader();
        if (read(reader, MISTAKES[i][0]) || reader->problems->list.count != 1) {
            fail_msg("%s gave:\n%s", MISTAKES[i][0], reported_problems(reader));
        }
        assert_contains(reported_problems(reader), MISTAKES[i][1]);
    }
}

TEST(one_pass_finds_errors_of_every_kind) {
    const JsonReader *reader = fresh_reader();
    assert_null(read(
        reader,
        "'duration': 5, " ARGUMENTS(
            "'x-delivery-limit': 1") ", "
                                     "'consumers': [{'name': 'w', 'queue': 'x', 'handler': "
                                     "['akc']}],"
                                     "'faults': [{'at': '1s', 'do': 'crash', 'target': 'v'}]"));
    assert_int_equal(reader->problems->list.count, 5);
}

TEST(what_has_no_effect_is_a_warning) {
    static const char *const CASES[][2] = {
        {"'broker': {'consumer_timeout': '1s'}, " STEP(""),
         "\"consumer_timeout\" has no effect on a classic queue in RabbitMQ 4.3"},
        {"'queues': [{'name': 'q', 'description': 'x'}]", "\"description\" is not modelled"},
        {ARGUMENTS("'x-mesage-ttl': 1"), "did you mean \"x-message-ttl\"?"},
        {ARGUMENTS("'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'order'"),
         "did you mean \"orders\"?"},
        {QUEUE "'policies': [{'name': 'p', 'definition': {'ha-mode': 'all'}}]", "not modelled"},
        {QUEUE "'policies': [{'name': 'p', 'definition': {'consumer-timeout': 1}}]", "no effect"},
        {QUEUE "'policies': [{'name': 'p', 'pattern': '^x'}]", "matches nothing"},
        {QUEUE
         "'policies': [{'name': 'p', 'apply-to': 'queues', 'definition': {'delivery-limit': 1}}]",
         "does not support \"delivery-limit\""},
        {QUEUE "'policies': [{'name': 'p', 'pattern': 'o'}, {'name': 'q', 'definition': "
               "{'max-length': 1}}]",
         "same priority"},
        {PUBLISHER("'resend': true"), "without \"confirms\""},
        {PUBLISHER("'routing_key': 'order'"), "did you mean \"orders\"?"},
        {PUBLISHER("'messages': {'2': {}}"), "never sent"},
        {PUBLISHER("'start': '61s'"), "never starts"},
        {PUBLISHER("'routing_key': 'orders', 'priority': 5"), "x-max-priority"},
        {WORKER("'auto_ack': true, 'prefetch': 1"), "nothing is ever unacked"},
        {WORKER("'setup': [], 'prefetch': 1"), "together with \"setup\""},
        {WORKER("'arguments': {'x-consumer-timeout': 1}") ", 'broker': {'version': '4.2'}",
         "no effect"},
        {"'publishers': [{'name': 'p', 'label': 'poison'}], " STEP(
             "{'if': {'label': 'posion'}, 'then': []}"),
         "did you mean \"poison\"?"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const JsonReader *reader = fresh_reader();
        read_well(reader, CASES[i][0]);
        assert_contains(reported_problems(reader), CASES[i][1]);
        assert_int_equal(reader->problems->list.count, 1);
    }
}

TEST(steps_lead_on_from_within_branches) {
    const Scenario *scenario = read_well(
        fresh_reader(), STEP("{'if': {'claim': false}, 'then': [{'if': {}, 'else': [{'effect': "
                             "'b'}]}]}, {'effect': {'name': 'a', 'once': true}}, {'effect': 'b'}"));
    const Step *steps = scenario->consumers.items[0].handler.items;
    const Step *inner = steps[0].branch.then.items[0].branch.otherwise.items;
    assert_int_equal(steps[0].branch.test.claim, OPTIONAL_FALSE);
    assert_ptr_equal(inner->next, &steps[1]);
    assert_null(steps[2].next);
    assert_int_equal(scenario->effects.count, 2);
    assert_true(id_equal(inner->effect.id, steps[2].effect.id) && steps[1].effect.once);
}

TEST(the_order_of_labels_does_not_matter) {
    const Scenario *scenario =
        read_well(fresh_reader(), PUBLISHER("'labels': {'slow': 0.1, 'bad': 0.2}"));
    assert_string_equal(scenario->publishers.items[0].labels.items[0].label, "bad");
}

TEST(each_subscription_has_a_tag_of_its_own) {
    const Scenario *scenario = read_well(
        fresh_reader(), "'queues': [{'name': 'a'}, {'name': 'b'}], 'consumers': [{'name': 'w', "
                        "'queue': ['a', 'b'], 'instances': 2, 'prefetch': 5}]");
    const WireStep *setup = scenario->instances.items[1].setup.items;
    assert_int_equal(setup[0].request.prefetch_count, 5);
    assert_string_equal(setup[1].request.consumer_tag, "w-2");
    assert_string_equal(setup[2].request.consumer_tag, "w-2.2");
}

static Metric metric_at(const JsonReader *reader, const Scenario *scenario, const char *path) {
    Metric metric;
    assert_true(metric_read(reader, scenario, path, NULL, &metric));
    return metric;
}

TEST(every_message_is_found_by_its_name) {
    const JsonReader *reader = fresh_reader();
    const Scenario *scenario = read_well(
        reader,
        "'publishers': [{'name': 'a-1', 'count': 2}, {'name': 'none', 'count': 0},"
        "{'name': 'b', 'count': 4, 'messages': {'3': {'id': 'x'}, '2': {'id': 'x'},"
        "'4': {'id': 'a-1-2'}}}], 'faults': [{'at': '1s', 'do': 'publish', 'target': 'b'}]");
    const MessageOverride *overrides = scenario->publishers.items[2].messages.items;
    assert_true(id_equal(overrides[0].id, overrides[1].id));
    assert_int_equal(overrides[2].id.index, 1);
    static const char *const NAMES[] = {"a-1-1", "a-1-2", "b-1", "x", "b-5"};
    Text name = {0};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *path = arena_format(reader->arena, "messages.%s.fate", NAMES[i]);
        text_clear(&name);
        scenario_message_name(scenario, (MessageId){metric_at(reader, scenario, path).first},
                              &name);
        assert_string_equal(text_string(&name), NAMES[i]);
    }
    array_free(&name);
}

TEST(a_metric_may_name_something_with_dots) {
    const JsonReader *reader = fresh_reader();
    const Scenario *scenario = read_well(
        reader,
        "'queues': [{'name': 'a'}, {'name': 'a.ready'}],"
        "'consumers': [{'name': 'v', 'queue': 'a'}, {'name': 'w', 'queue': 'a', 'instances': 3}]");
    assert_int_equal(metric_at(reader, scenario, "queues.a.ready.total").first, 1);
    assert_int_equal(metric_at(reader, scenario, "consumers.w.acked").count, 3);
    assert_int_equal(metric_at(reader, scenario, "consumers.w-3.acked").first, 3);
    Condition condition;
    assert_true(condition_read(
        reader, scenario,
        parse_quoted_json(reader, "{'events': {'min': 2}, 'comment': '', 'time_ms': 5}"),
        &condition));
    assert_int_equal(condition.count, 2);
    assert_true(condition.items[0].min == 2 && isinf(condition.items[0].max));
    assert_false(condition_read(
        reader, scenario,
        parse_quoted_json(reader, "{'queue.a.ready': 1, 'ready': 1, 'events': 'acked'}"),
        &condition));
    assert_contains(reported_problems(reader), "did you mean \"queues\"?");
    assert_int_equal(reader->problems->list.count, 3);
}

TEST(a_publisher_and_a_consumer_may_share_a_name) {
    const JsonReader *reader = fresh_reader();
    const Scenario *scenario = read_well(reader, "'publishers': [{'name': 'worker'}], " STEP(""));
    ClientTarget target;
    assert_false(target_read(reader, scenario, parse_quoted_json(reader, "'worker'"), &target));
    assert_true(
        target_read(reader, scenario, parse_quoted_json(reader, "'publishers.worker'"), &target));
    assert_int_equal(target.kind, CLIENT_PUBLISHER);
    assert_string_equal(target_json(reader->arena, scenario, target).text, "publishers.worker");
}

static const char *policy_of(const Scenario *scenario, const char *target) {
    ARRAY_EACH (const AppliedPolicy, policy, &scenario->policies) {
        if (strcmp(policy->target, target) == 0) {
            return policy->name;
        }
    }
    return "";
}

TEST(the_highest_policy_that_fits_applies) {
    const Scenario *scenario = read_well(
        fresh_reader(),
        "'queues': [{'name': 'cq'}, {'name': 'qq', 'type': 'quorum'}],"
        "'exchanges': [{'name': 'x'}],"
        "'policies': [{'name': 'low', 'pattern': '^(?!amq\\\\.)'},"
        "{'name': 'limit', 'priority': 2, 'apply-to': 'queues', 'definition': {'delivery-limit': "
        "1}}],"
        "'consumers': [{'name': 'w', 'setup': [{'op': 'queue.declare', 'queue': 'late'}]}]");
    assert_string_equal(policy_of(scenario, "qq"), "limit");
    assert_string_equal(policy_of(scenario, "cq"), "low");
    assert_string_equal(policy_of(scenario, "x"), "low");
    assert_string_equal(policy_of(scenario, "late"), "low");
    assert_string_equal(policy_of(scenario, "amq.topic"), "");
}

TEST(a_pattern_that_backtracks_for_ever_is_refused) {
    const JsonReader *reader = fresh_reader();
    assert_null(read(reader,
                     "'queues': [{'name': 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!'}],"
                     "'policies': [{'name': 'p', 'pattern': '^(a+)+$'}]"));
    assert_contains(reported_problems(reader), "simplify the pattern");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_out_has_its_default),
        cmocka_unit_test(an_error_is_reported_once_with_its_cause),
        cmocka_unit_test(one_pass_finds_errors_of_every_kind),
        cmocka_unit_test(what_has_no_effect_is_a_warning),
        cmocka_unit_test(steps_lead_on_from_within_branches),
        cmocka_unit_test(the_order_of_labels_does_not_matter),
        cmocka_unit_test(each_subscription_has_a_tag_of_its_own),
        cmocka_unit_test(every_message_is_found_by_its_name),
        cmocka_unit_test(a_metric_may_name_something_with_dots),
        cmocka_unit_test(a_publisher_and_a_consumer_may_share_a_name),
        cmocka_unit_test(the_highest_policy_that_fits_applies),
        cmocka_unit_test(a_pattern_that_backtracks_for_ever_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

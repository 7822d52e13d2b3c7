/* The tests play the part of a real program, by giving inputs to a live run. */
#include "history/live/live_run.h"

#include "history/history.h"
#include "world/support/scenario_snippets.h"

#define RESTARTS ", 'restart_after': '1s', 'handler': [{'effect': 'charge'}, 'ack']"

typedef struct {
    WorldFixture *fixture;
    LiveRun *run;
    ClientId client;
    uint32_t socket;
} Actor;

static const MethodArguments CONSUME = {.queue = "jobs", .consumer_tag = "own"};
static const MethodArguments NO_ARGUMENTS = {0};
static const MessageId FIRST = {0};

static Actor begin(const char *scenario, ClientId client) {
    Actor actor = {fixture_new("%s", scenario), .client = client};
    const Scenario *read = actor.fixture->scenario;
    actor.run = live_run_new(read, &(LiveRunOptions){.clients = client_target(read, client)});
    live_run_advance(actor.run, 0);
    return actor;
}

static void give(Actor *actor, Input input) {
    input.client = actor->client.index;
    input.socket = actor->socket;
    live_run_add(actor->run, input);
}

static void pass_time(Actor *actor, Micros time_us) {
    live_run_advance(actor->run, live_run_now_us(actor->run) + time_us);
}

static void send_on(Actor *actor, uint16_t channel, Frame frame) {
    give(actor, (Input){INPUT_FRAME, .channel_number = channel, .frame = frame});
}

static void connect_and_open(Actor *actor, uint16_t channel) {
    actor->socket++;
    give(actor, (Input){.kind = INPUT_CONNECT});
    send_on(actor, channel, (Frame){METHOD_CHANNEL_OPEN, .request = &NO_ARGUMENTS});
}

static void subscribe(Actor *actor) {
    connect_and_open(actor, 7);
    send_on(actor, 7, (Frame){METHOD_BASIC_CONSUME, .request = &CONSUME});
    pass_time(actor, 10 * MILLISECOND);
}

static void ack(Actor *actor, uint64_t tag, bool multiple) {
    send_on(actor, 7, (Frame){METHOD_BASIC_ACK, .settlement = {tag, .multiple = multiple}});
    pass_time(actor, 10 * MILLISECOND);
}

static void call(Actor *actor, uint32_t key) {
    give(actor, (Input){INPUT_EFFECT_CALL, .message = FIRST, .key = key});
}

static void apply_fault(Actor *actor, const char *text) {
    give(actor, (Input){INPUT_FAULT, .fault = fixture_read_fault(actor->fixture, text)});
}

static const Output *last_output(const Actor *actor, OutputKind kind) {
    const Output *found = NULL;
    ARRAY_EACH (const Output, output, live_run_outputs(actor->run)) {
        found = output->kind == kind ? output : found;
    }
    assert_non_null(found);
    return found;
}

static uint64_t metric(const Actor *actor, const char *path) {
    Metric read;
    assert_true(metric_read(&actor->fixture->reader, actor->fixture->scenario, path, NULL, &read));
    return (uint64_t)world_metric(live_run_world(actor->run), &read);
}

/* Every test ends by playing its run again, forward and after going back. */
static void end(Actor *actor) {
    const World *live = live_run_world(actor->run);
    History *history = history_new(live_run_scenario(actor->run), (Faults){0}, LONGEST_TIME);
    const uint32_t outputs = live_run_outputs(actor->run)->count;
    for (int round = 0; round < 2; round++) {
        history_seek(history, UINT64_MAX);
        assert_int_equal(world_events(history_world(history)), world_events(live));
        assert_int_equal(world_now_us(history_world(history)), world_now_us(live));
        assert_int_equal(world_message(history_world(history), FIRST).fate,
                         world_message(live, FIRST).fate);
        history_seek(history, 1);
    }
    assert_int_equal(live_run_outputs(actor->run)->count, outputs);
    history_free(history);
    live_run_free(actor->run);
    fixture_free(actor->fixture);
}

TEST(a_delivery_leaves_with_the_programs_own_numbers) {
    Actor actor = begin(SHOP_AND_WORKER(", 'count': 3", RESTARTS, ""), (ClientId){1});
    last_output(&actor, OUTPUT_START);
    subscribe(&actor);
    const Output *delivery = last_output(&actor, OUTPUT_FRAME);
    assert_int_equal(delivery->frame.delivery.delivery_tag, 3);
    assert_int_equal(delivery->channel_number, 7);
    assert_int_equal(delivery->socket, 1);
    assert_int_equal(world_external(live_run_world(actor.run), actor.client).unsettled, 3);
    ack(&actor, 2, true);
    assert_int_equal(metric(&actor, "queues.jobs.unacked"), 1);
    assert_int_equal(world_external(live_run_world(actor.run), actor.client).unfinished, 2);
    end(&actor);
}

TEST(a_crash_after_an_early_ack_loses_the_work) {
    Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){1});
    subscribe(&actor);
    ack(&actor, 1, false);
    assert_int_equal(metric(&actor, "effects.charge.lost"), 0);
    call(&actor, 0);
    apply_fault(&actor, "{'at': '0s', 'do': 'crash', 'target': 'worker'}");
    last_output(&actor, OUTPUT_KILL);
    pass_time(&actor, 2 * SECOND);
    assert_int_equal(metric(&actor, "effects.charge.lost"), 1);
    end(&actor);
}

TEST(only_the_same_key_stops_a_repeat) {
    for (uint32_t second_key = 1; second_key <= 2; second_key++) {
        Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){1});
        subscribe(&actor);
        call(&actor, 1);
        pass_time(&actor, 0);
        apply_fault(&actor, "{'at': '0s', 'do': 'disconnect', 'target': 'worker'}");
        last_output(&actor, OUTPUT_RESET);
        subscribe(&actor);
        assert_true(last_output(&actor, OUTPUT_FRAME)->frame.delivery.redelivered);
        call(&actor, second_key);
        ack(&actor, 1, false);
        assert_int_equal(metric(&actor, "effects.charge.applied"), second_key);
        assert_int_equal(metric(&actor, "queues.jobs.total"), 0);
        end(&actor);
    }
}

TEST(a_call_can_fail_before_its_effect_or_after_it) {
    for (uint32_t applied = 0; applied <= 1; applied++) {
        Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){1});
        subscribe(&actor);
        call(&actor, 0);
        assert_true(applied == 0 || live_run_step(actor.run));
        apply_fault(&actor, "{'at': '0s', 'do': 'kill_handler', 'target': 'worker'}");
        pass_time(&actor, 0);
        assert_false(last_output(&actor, OUTPUT_ANSWER)->succeeded);
        assert_int_equal(metric(&actor, "effects.charge.applied"), applied);
        end(&actor);
    }
}

TEST(a_program_that_ignores_a_drain_is_killed) {
    Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){1});
    subscribe(&actor);
    apply_fault(&actor, "{'at': '0s', 'do': 'drain', 'target': 'worker'}");
    last_output(&actor, OUTPUT_TERMINATE);
    pass_time(&actor, 10 * SECOND + 10 * MILLISECOND);
    last_output(&actor, OUTPUT_KILL);
    assert_int_equal(metric(&actor, "queues.jobs.ready"), 1);
    end(&actor);
}

TEST(a_publisher_names_its_messages_and_gets_confirms) {
    static const Content ORDER = {"", "jobs", "{}", .priority = PRIORITY_UNSET};
    Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){0});
    connect_and_open(&actor, 1);
    send_on(&actor, 1, (Frame){METHOD_CONFIRM_SELECT, .request = &NO_ARGUMENTS});
    for (int i = 0; i < 2; i++) {
        const MessageId id = live_run_published_message(actor.run, actor.client, "order-17");
        give(&actor,
             (Input){INPUT_FRAME, .channel_number = 1, .frame = {.method = METHOD_BASIC_PUBLISH},
                     .content = &ORDER, .message = id});
    }
    pass_time(&actor, SECOND);
    assert_int_equal(metric(&actor, "publishers.shop.confirmed"), 2);
    assert_int_equal(metric(&actor, "effects.charge.duplicated"), 1);
    Text name = {0};
    scenario_message_name(live_run_scenario(actor.run), FIRST, &name);
    assert_string_equal(text_string(&name), "order-17");
    array_free(&name);
    end(&actor);
}

TEST(a_history_follows_the_run_and_never_passes_it) {
    Actor actor = begin(SHOP_AND_WORKER("", RESTARTS, ""), (ClientId){1});
    History *history = history_new(live_run_scenario(actor.run), (Faults){0}, LONGEST_TIME);
    for (int round = 0; round < 2; round++) {
        history_follow(history, live_run_now_us(actor.run));
        history_run_ahead_some(history, UNBUDGETED);
        history_seek(history, UINT64_MAX);
        assert_int_equal(world_events(history_world(history)),
                         world_events(live_run_world(actor.run)));
        subscribe(&actor);
    }
    history_free(history);
    end(&actor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delivery_leaves_with_the_programs_own_numbers),
        cmocka_unit_test(a_crash_after_an_early_ack_loses_the_work),
        cmocka_unit_test(only_the_same_key_stops_a_repeat),
        cmocka_unit_test(a_call_can_fail_before_its_effect_or_after_it),
        cmocka_unit_test(a_program_that_ignores_a_drain_is_killed),
        cmocka_unit_test(a_publisher_names_its_messages_and_gets_confirms),
        cmocka_unit_test(a_history_follows_the_run_and_never_passes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

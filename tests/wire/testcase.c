#include "wire/testcase.h"

#include <string.h>

#include "base/memory.h"
#include "broker/inspect.h"
#include "platform/file.h"
#include "scenario/reader/read.h"
#include "wire/script_player.h"

static Disruption upset_of(const Json *step) {
    static const char *const NAMES[] = {"", "broker.restart", "broker.crash", "alarm.on",
                                        "alarm.off"};
    const char *op = json_get_text(step, "op");
    Disruption disruption = DISRUPTION_ALARM_OFF;
    while (disruption != DISRUPTION_NONE && !(op && strcmp(op, NAMES[disruption]) == 0)) {
        disruption--;
    }
    return disruption;
}

static Json without(Arena *arena, const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? json_splice(arena, object, (uint32_t)(member - object->children.items), 1, NULL)
                  : *object;
}

/* The script as `acklab wire` would take it. */
static Json plain_script(Arena *arena, const Json *json, Testcase *testcase) {
    const Json plain = without(arena, json, "policies");
    const Json *written = json_get(json, "steps");
    if (!written || written->kind != JSON_LIST) {
        return plain;
    }
    const Json pause[] = {json_keyed("op", json_string("wait")), json_keyed("ms", json_number(0))};
    const Json steps = json_list(arena, written->children.items, written->children.count);
    Disruption *disruptions = arena_new(arena, steps.children.count * sizeof *disruptions);
    for (uint32_t i = 0; i < steps.children.count; i++) {
        disruptions[i] = upset_of(&steps.children.items[i]);
        if (disruptions[i] != DISRUPTION_NONE) {
            ((Json *)steps.children.items)[i] = json_object(arena, pause, COUNT_OF(pause));
            testcase->disruptive = true;
        }
    }
    testcase->disruptions = disruptions;
    return json_with(arena, &plain, json_keyed("steps", steps));
}

/* What the script's steps of that method declare, as a scenario lists it. */
static Json declared(Arena *arena, const Testcase *testcase, Method method) {
    Json list = json_list(arena, NULL, 0);
    ARRAY_EACH (const WireStep, step, &testcase->script.steps) {
        const MethodArguments *request = &step->request;
        if (step->op == WIRE_METHOD && step->method == method && !request->passive) {
            const char *name = method == METHOD_QUEUE_DECLARE ? request->queue : request->exchange;
            const Json members[] = {json_keyed("name", json_string(name)),
                                    json_keyed("arguments", table_json(arena, request->arguments))};
            const Json entry = json_object(arena, members, COUNT_OF(members));
            list = json_splice(arena, &list, list.children.count, 0, &entry);
        }
    }
    return list;
}

/* A scenario with the same queues and exchanges says which policy each of them gets. */
static bool match_policies(const JsonReader *reader, const Json *policies, Testcase *testcase) {
    Arena *arena = reader->arena;
    const Json version = json_keyed("version", json_string(version_name(testcase->script.version)));
    const Json members[] = {
        json_keyed("broker", json_object(arena, &version, 1)),
        json_keyed("queues", declared(arena, testcase, METHOD_QUEUE_DECLARE)),
        json_keyed("exchanges", declared(arena, testcase, METHOD_EXCHANGE_DECLARE)),
        *policies,
    };
    const Json json = json_object(arena, members, COUNT_OF(members));
    const Scenario *scenario = scenario_read(reader, arena_copy(arena, &json, sizeof json));
    if (scenario) {
        testcase->policies = scenario->policies;
    }
    return scenario != NULL;
}

bool testcase_read(const JsonReader *reader, const Json *json, Version version, Testcase *out) {
    *out = (Testcase){.json = json};
    const Json plain = plain_script(reader->arena, json, out);
    if (!wire_script_read(reader, &plain, &out->script)) {
        return false;
    }
    out->script.version = version == VERSION_COUNT ? out->script.version : version;
    const Json *policies = json_get(json, "policies");
    return !policies || match_policies(reader, policies, out);
}

static bool add_testcase(const JsonReader *reader, const Json *json, Version version,
                         Testcases *out) {
    Testcase testcase;
    const bool usable = json && testcase_read(reader, json, version, &testcase);
    if (usable) {
        array_push(out, testcase);
    }
    return usable;
}

bool testcases_load(const JsonReader *reader, const char *path, Version version, Testcases *out) {
    const char *ending = strrchr(path, '.');
    if (!ending || strcmp(ending, ".jsonl") != 0) {
        return add_testcase(reader, json_load(reader, path), version, out);
    }
    Text text = {0};
    Problems failure = {0};
    bool usable = file_read(path, MAX_FILE_BYTES, &text, &failure);
    if (!usable) {
        problem_in_file(reader->problems, path, "%s", problems_first(&failure));
    }
    problems_free(&failure);
    char *rest = NULL;
    for (const char *line = strtok_r(arena_string(reader->arena, text_string(&text)), "\n", &rest);
         line && usable; line = strtok_r(NULL, "\n", &rest)) {
        usable = add_testcase(reader, json_parse(reader, path, line), version, out);
    }
    array_free(&text);
    return usable;
}

static void upset_model(WirePlayer *player, Disruption disruption) {
    Broker *broker = wire_player_broker(player);
    const Micros now_us = wire_player_now_us(player);
    if (disruption == DISRUPTION_RESTART || disruption == DISRUPTION_CRASH) {
        broker_stop(broker, disruption == DISRUPTION_RESTART, now_us);
        broker_start(broker, now_us);
    } else if (disruption != DISRUPTION_NONE) {
        broker_force_alarm(broker, disruption == DISRUPTION_ALARM_ON, now_us);
    }
}

static void look_at_queues(WirePlayer *player, uint32_t step, Arena *arena) {
    const Broker *broker = wire_player_broker(player);
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        if (info.expires_us != NEVER) {
            const WireStep look = {.method = METHOD_QUEUE_DECLARE,
                                   .ch = arena_format(arena, "observer %u.%u", step, id.index),
                                   .request = {.queue = info.name, .passive = true}};
            wire_player_step(player, &look, arena);
        }
    }
}

Json testcase_play(const Testcase *testcase, Micros tick_us, ContentStore *contents, Arena *arena) {
    BrokerConfig config = broker_defaults(testcase->script.version, contents);
    config.policies = testcase->policies;
    config.channel_tick_us = tick_us;
    WirePlayer *player = wire_player_new(&config);
    const WireSteps steps = testcase->script.steps;
    Json *results = arena_new(arena, steps.count * sizeof *results);
    for (uint32_t i = 0; i < steps.count; i++) {
        upset_model(player, testcase->disruptions[i]);
        results[i] = wire_player_step(player, &steps.items[i], arena);
        look_at_queues(player, i, arena);
    }
    wire_player_free(player);
    return (Json){.kind = JSON_LIST, .children = {results, steps.count}};
}

static bool queues_match(const Json *reference, const Json *played) {
    bool match = reference && reference->children.count == played->children.count;
    for (uint32_t i = 0; match && i < reference->children.count; i++) {
        const Json *queue = &reference->children.items[i];
        const Json *other = json_get(played, queue->key);
        match = other != NULL;
        ARRAY_EACH (const Json, field, &queue->children) {
            match &= json_equal(field, json_get(other, field->key));
        }
    }
    return match;
}

uint32_t first_difference(const Json *reference, const Json *played) {
    for (uint32_t i = 0; i < reference->children.count; i++) {
        const Json *expected = &reference->children.items[i];
        const Json *actual = &played->children.items[i];
        if (!json_equal(json_get(expected, "frames"), json_get(actual, "frames")) ||
            !queues_match(json_get(expected, "queues"), json_get(actual, "queues"))) {
            return i;
        }
    }
    return NO_INDEX;
}

static void describe_side(const char *who, const Json *json, Text *out) {
    text_format(out, "    %-9s", who);
    if (json) {
        json_print_line(json, out);
    }
    text_add(out, json ? "\n" : "nothing\n");
}

static const Json *item_at(const Json *list, uint32_t index) {
    return list && index < list->children.count ? &list->children.items[index] : NULL;
}

bool frames_describe(const char *channel, const Json *real, const Json *model, Text *out) {
    for (uint32_t i = 0; item_at(real, i) || item_at(model, i); i++) {
        if (!json_equal(item_at(real, i), item_at(model, i))) {
            text_format(out, "  frame %u on %s:\n", i + 1, channel);
            describe_side("RabbitMQ", item_at(real, i), out);
            describe_side("model", item_at(model, i), out);
            return true;
        }
    }
    return false;
}

static void describe_results(const Json *real, const Json *model, Text *out) {
    const Json *frames[] = {json_get(real, "frames"), json_get(model, "frames")};
    for (size_t side = 0; side < COUNT_OF(frames); side++) {
        for (uint32_t i = 0; item_at(frames[side], i); i++) {
            const char *name = item_at(frames[side], i)->key;
            if (frames_describe(name, json_get(frames[0], name), json_get(frames[1], name), out)) {
                return;
            }
        }
    }
    text_add(out, "  queues:\n");
    describe_side("RabbitMQ", json_get(real, "queues"), out);
    describe_side("model", json_get(model, "queues"), out);
}

void difference_describe(const Testcase *testcase, uint32_t step, const Json *real,
                         const Json *model, Text *out) {
    Arena arena = {0};
    Json sent = without(&arena, &json_get(testcase->json, "steps")->children.items[step], "frames");
    sent = without(&arena, &sent, "queues");
    text_format(out, "%s differs at step %u: ", testcase->script.name, step + 1);
    json_print_line(&sent, out);
    text_add(out, "\n");
    describe_results(item_at(real, step), item_at(model, step), out);
    arena_free(&arena);
}

#include "wire/trial.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "broker/inspect.h"
#include "scenario/read.h"
#include "wire/player.h"

static Upset upset_of(const Json *step) {
    static const char *const NAMES[] = {"", "broker.restart", "broker.crash", "alarm.on",
                                        "alarm.off"};
    const char *op = json_get_text(step, "op");
    Upset upset = UPSET_ALARM_OFF;
    while (upset != UPSET_NONE && !(op && strcmp(op, NAMES[upset]) == 0)) {
        upset--;
    }
    return upset;
}

static Json without(Arena *arena, const Json *object, const char *key) {
    const Json *member = json_get(object, key);
    return member ? json_splice(arena, object, (uint32_t)(member - object->children.items), 1, NULL)
                  : *object;
}

/* The script as `acklab wire` would take it. */
static Json plain_script(Arena *arena, const Json *json, Trial *trial) {
    const Json plain = without(arena, json, "policies");
    const Json *written = json_get(json, "steps");
    if (!written || written->kind != JSON_LIST) {
        return plain;
    }
    const Json pause[] = {json_keyed("op", json_string("wait")), json_keyed("ms", json_number(0))};
    const Json steps = json_list(arena, written->children.items, written->children.count);
    Upset *upsets = arena_new(arena, steps.children.count * sizeof *upsets);
    for (uint32_t i = 0; i < steps.children.count; i++) {
        upsets[i] = upset_of(&steps.children.items[i]);
        if (upsets[i] != UPSET_NONE) {
            ((Json *)steps.children.items)[i] = json_object(arena, pause, COUNT_OF(pause));
            trial->upsetting = true;
        }
    }
    trial->upsets = upsets;
    return json_with(arena, &plain, json_keyed("steps", steps));
}

/* What the script's steps of that method declare, as a scenario lists it. */
static Json declared(Arena *arena, const Trial *trial, Method method) {
    Json list = json_list(arena, NULL, 0);
    ARRAY_EACH (const WireStep, step, &trial->script.steps) {
        const Request *request = &step->request;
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
static bool match_policies(const Reader *reader, const Json *policies, Trial *trial) {
    Arena *arena = reader->arena;
    const Json version = json_keyed("version", json_string(version_name(trial->script.version)));
    const Json members[] = {
        json_keyed("broker", json_object(arena, &version, 1)),
        json_keyed("queues", declared(arena, trial, METHOD_QUEUE_DECLARE)),
        json_keyed("exchanges", declared(arena, trial, METHOD_EXCHANGE_DECLARE)),
        *policies,
    };
    const Json json = json_object(arena, members, COUNT_OF(members));
    const Scenario *scenario = scenario_read(reader, arena_copy(arena, &json, sizeof json));
    if (scenario) {
        trial->policies = scenario->policies;
    }
    return scenario != NULL;
}

bool trial_read(const Reader *reader, const Json *json, Version version, Trial *out) {
    *out = (Trial){.json = json};
    const Json plain = plain_script(reader->arena, json, out);
    if (!wire_script_read(reader, &plain, &out->script)) {
        return false;
    }
    out->script.version = version == VERSION_COUNT ? out->script.version : version;
    const Json *policies = json_get(json, "policies");
    return !policies || match_policies(reader, policies, out);
}

static bool add_trial(const Reader *reader, const Json *json, Version version, Trials *out) {
    Trial trial;
    const bool usable = json && trial_read(reader, json, version, &trial);
    if (usable) {
        array_push(out, trial);
    }
    return usable;
}

bool trials_load(const Reader *reader, const char *path, Version version, Trials *out) {
    const char *ending = strrchr(path, '.');
    if (!ending || strcmp(ending, ".jsonl") != 0) {
        return add_trial(reader, json_load(reader, path), version, out);
    }
    Text text = {0};
    const char *failure = file_read(path, LARGEST_FILE_BYTES, &text);
    if (failure) {
        problem_in_file(reader->problems, path, "%s", failure);
    }
    bool usable = !failure;
    char *rest = NULL;
    for (const char *line = strtok_r(arena_string(reader->arena, text_string(&text)), "\n", &rest);
         line && usable; line = strtok_r(NULL, "\n", &rest)) {
        usable = add_trial(reader, json_parse(reader, path, line), version, out);
    }
    array_free(&text);
    return usable;
}

static void upset_model(WirePlayer *player, Upset upset) {
    Broker *broker = wire_player_broker(player);
    const Micros now_us = wire_player_now_us(player);
    if (upset == UPSET_RESTART || upset == UPSET_CRASH) {
        broker_stop(broker, upset == UPSET_RESTART, now_us);
        broker_start(broker, now_us);
    } else if (upset != UPSET_NONE) {
        broker_force_alarm(broker, upset == UPSET_ALARM_ON, now_us);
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

Json trial_play(const Trial *trial, Micros tick_us, ContentStore *contents, Arena *arena) {
    BrokerConfig config = broker_defaults(trial->script.version, contents);
    config.policies = trial->policies;
    config.channel_tick_us = tick_us;
    WirePlayer *player = wire_player_new(&config);
    const WireSteps steps = trial->script.steps;
    Json *results = arena_new(arena, steps.count * sizeof *results);
    for (uint32_t i = 0; i < steps.count; i++) {
        upset_model(player, trial->upsets[i]);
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

static void describe_result(const char *who, const Json *result, Text *out) {
    text_format(out, "  %-8s", who);
    for (size_t i = 0; i < 2; i++) {
        const Json *part = json_get(result, i == 0 ? "frames" : "queues");
        text_add(out, " ");
        if (part) {
            json_print_line(part, out);
        }
    }
    text_add(out, "\n");
}

void difference_describe(const Trial *trial, uint32_t step, const Json *real, const Json *model,
                         Text *out) {
    Arena arena = {0};
    Json sent = without(&arena, &json_get(trial->json, "steps")->children.items[step], "frames");
    sent = without(&arena, &sent, "queues");
    text_format(out, "%s differs at step %u: ", trial->script.name, step + 1);
    json_print_line(&sent, out);
    text_add(out, "\n");
    describe_result("RabbitMQ", &real->children.items[step], out);
    describe_result("model", &model->children.items[step], out);
    arena_free(&arena);
}

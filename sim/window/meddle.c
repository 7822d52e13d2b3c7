#include "window/meddle.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "window/sandbox.h"

enum {
    CLIENTS_IN_MENU = 6, /* more are struck from their own cards */
};

enum {
    ON_BROKER = 1 << CLIENT_NONE,
    ON_PUBLISHER = 1 << CLIENT_PUBLISHER,
    ON_CONSUMER = 1 << CLIENT_CONSUMER,
};

static const struct {
    const char *label;
    unsigned victims;
    bool harmless;
    const char *fault;
} MEDDLINGS[] = {
    {"Publish a message", ON_PUBLISHER, true, "{\"do\": \"publish\"}"},
    {"Publish a bad one", ON_PUBLISHER, true, "{\"do\": \"publish\", \"label\": \"bad\"}"},
    {"Crash", ON_PUBLISHER | ON_CONSUMER, false, "{\"do\": \"crash\"}"},
    {"Hang", ON_CONSUMER, false, "{\"do\": \"hang\"}"},
    {"Disconnect", ON_PUBLISHER | ON_CONSUMER, false, "{\"do\": \"disconnect\"}"},
    {"Partition", ON_PUBLISHER | ON_CONSUMER, false, "{\"do\": \"partition\"}"},
    {"Drain", ON_CONSUMER, false, "{\"do\": \"drain\"}"},
    {"Restart", ON_PUBLISHER | ON_CONSUMER, false, "{\"do\": \"restart\"}"},
    {"Restart the broker", ON_BROKER, false, "{\"do\": \"restart_broker\", \"for\": \"1s\"}"},
    {"Memory alarm for 5 s", ON_BROKER, false, "{\"do\": \"memory_alarm\", \"for\": \"5s\"}"},
};

/* It is `requeue`, and not the method, that decides whether a message comes back. */
static const struct {
    const char *label;
    const char *frame;
} SETTLEMENTS[SETTLE_KIND_COUNT] = {
    [SETTLE_ACK] = {"Ack", "\"op\": \"basic.ack\""},
    [SETTLE_NACK_REQUEUE] = {"Nack, requeue", "\"op\": \"basic.nack\", \"requeue\": true"},
    [SETTLE_REJECT_REQUEUE] = {"Reject, requeue", "\"op\": \"basic.reject\", \"requeue\": true"},
    [SETTLE_NACK] = {"Nack, no requeue", "\"op\": \"basic.nack\", \"requeue\": false"},
    [SETTLE_REJECT] = {"Reject, no requeue", "\"op\": \"basic.reject\", \"requeue\": false"},
};

Button settle_button(ClientId client, SettleKind kind, uint64_t delivery_tag) {
    const int64_t subject = (int64_t)client.index * SETTLE_KIND_COUNT + kind;
    return (Button){.kind = BUTTON_PILL,
                    .label = SETTLEMENTS[kind].label,
                    .action = action_with(VERB_SETTLE, subject, (int64_t)delivery_tag)};
}

bool meddling_allowed(const App *app) {
    return app->study.player && study_view(app)->can_fork;
}

static const Scenario *scenario_of(const App *app) {
    return world_scenario(theatre_world(&app->theatre));
}

static void fork_with(App *app, const Fault *fault) {
    Playhead *playhead = &app->theatre.playhead;
    if (playhead->motion == MOTION_SEEKING) {
        overlay_notice(app, "Wait for the run to get there, or press Esc to stop it here");
        return;
    }
    const Cue cue = theatre_stop(&app->theatre);
    const Micros at_us = sandbox_strike_us(app);
    if (study_do(app, (Command){.kind = DO_FORK, .fault = fault, .at_us = at_us})) {
        playhead_seek_moment(playhead, 0, cue);
        playhead_play(playhead);
    }
}

/* `text` is the fault without its target and its trigger. */
static void strike(App *app, const char *text, ClientId client) {
    Problems problems = {0};
    Arena *arena = &app->study.faults;
    const Reader reader = {.arena = arena, .problems = &problems};
    Json *json = arena_new(arena, sizeof *json);
    *json =
        json_with(arena, json_parse(&reader, "a fault", text), json_keyed("at", json_string("0s")));
    if (id_valid(client)) {
        const Target target = client_target(scenario_of(app), client);
        *json = json_with(arena, json,
                          json_keyed("target", target_json(arena, scenario_of(app), target)));
    }
    Fault fault;
    if (fault_read(&reader, scenario_of(app), json, &fault)) {
        fork_with(app, &fault);
    } else {
        overlay_notice(app, "%s", problems.list.items[0].message);
    }
    problems_free(&problems);
}

static void settle(App *app, ClientId client, SettleKind kind, uint64_t delivery_tag) {
    strike(app,
           ui_format(&app->ui, "{\"do\": \"send\", \"frame\": {%s, \"delivery_tag\": %" PRIu64 "}}",
                     SETTLEMENTS[kind].frame, delivery_tag),
           client);
}

static void ack_typed_tag(App *app, ClientId client) {
    const char *answer = overlay_answer(app);
    const size_t digits = strspn(answer, "0123456789");
    if (digits == 0 || digits > 9 || answer[digits]) {
        overlay_complain(app, "A delivery tag is a whole number, such as 1.");
        return;
    }
    const uint64_t delivery_tag = strtoull(answer, NULL, 10);
    overlay_close(app);
    settle(app, client, SETTLE_ACK, delivery_tag);
}

bool meddle_act(App *app, Action action) {
    if (action.verb < VERB_MEDDLE || action.verb > VERB_ACK_TAG || !meddling_allowed(app)) {
        return false;
    }
    if (action.verb == VERB_MEDDLE) {
        strike(app, MEDDLINGS[action.subject].fault, (ClientId){(uint32_t)action.detail});
    } else if (action.verb == VERB_SETTLE) {
        settle(app, (ClientId){(uint32_t)(action.subject / SETTLE_KIND_COUNT)},
               (SettleKind)(action.subject % SETTLE_KIND_COUNT), (uint64_t)action.detail);
    } else if (action.verb == VERB_ASK_TAG) {
        overlay_prompt(app, "Ack any delivery tag",
                       "Try one that is already settled, or one that was never delivered.", "1",
                       action_of(VERB_ACK_TAG, action.subject));
    } else {
        ack_typed_tag(app, (ClientId){(uint32_t)action.subject});
    }
    return true;
}

static void add_items(App *app, ClientId client, bool harmless, MenuItems *items) {
    const ClientKind kind =
        id_valid(client) ? client_target(scenario_of(app), client).kind : CLIENT_NONE;
    for (int i = 0; i < (int)COUNT_OF(MEDDLINGS); i++) {
        if (MEDDLINGS[i].harmless == harmless && MEDDLINGS[i].victims & 1U << kind) {
            array_push(items, (MenuItem){.label = MEDDLINGS[i].label,
                                         .action = action_with(VERB_MEDDLE, i, client.index)});
        }
    }
}

void meddle_items(App *app, ClientId client, MenuItems *items) {
    add_items(app, client, true, items);
    add_items(app, client, false, items);
}

static void add_client(App *app, ClientId client, bool harmless, MenuItems *items) {
    array_push(items, (MenuItem){.label = client_name(scenario_of(app), client)});
    add_items(app, client, harmless, items);
}

void meddle_publish_menu(App *app, MenuItems *items) {
    const Scenario *scenario = scenario_of(app);
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, CLIENTS_IN_MENU); i++) {
        add_client(app, client_of_publisher(scenario, (PublisherId){i}), true, items);
    }
}

void meddle_break_menu(App *app, MenuItems *items) {
    const Scenario *scenario = scenario_of(app);
    for (uint32_t i = 0; i < MIN(scenario->instances.count, CLIENTS_IN_MENU); i++) {
        add_client(app, client_of_consumer(scenario, (ConsumerId){i}), false, items);
    }
    array_push(items, (MenuItem){.label = "Broker"});
    add_items(app, NO_ID(ClientId), false, items);
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, CLIENTS_IN_MENU); i++) {
        add_client(app, client_of_publisher(scenario, (PublisherId){i}), false, items);
    }
}

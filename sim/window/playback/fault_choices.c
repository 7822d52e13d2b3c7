#include "window/playback/fault_choices.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/style.h"

enum {
    CLIENTS_IN_MENU = 6, /* the others have these buttons in their inspectors */
};

enum {
    ON_BROKER = 1 << CLIENT_NONE,
    ON_PUBLISHER = 1 << CLIENT_PUBLISHER,
    ON_CONSUMER = 1 << CLIENT_CONSUMER,
    ON_EFFECT = 2 * ON_CONSUMER,
    ON_PROGRAM = 4 * ON_CONSUMER, /* it can also be done to a real program that acklab runs */
    ON_GUEST = 8 * ON_CONSUMER,   /* and to one that has only connected */
};

static const struct {
    const char *label;
    unsigned targets;
    bool harmless;
    const char *fault;
} FAULT_CHOICES[] = {
    {"Publish a message", ON_PUBLISHER, true, "{\"do\": \"publish\"}"},
    {"Publish a bad message", ON_PUBLISHER, true, "{\"do\": \"publish\", \"label\": \"bad\"}"},
    {"Crash", ON_PUBLISHER | ON_CONSUMER | ON_PROGRAM, false, "{\"do\": \"crash\"}"},
    {"Hang", ON_CONSUMER, false, "{\"do\": \"hang\"}"},
    {"Disconnect", ON_PUBLISHER | ON_CONSUMER | ON_PROGRAM | ON_GUEST, false,
     "{\"do\": \"disconnect\"}"},
    {"Cut the network", ON_PUBLISHER | ON_CONSUMER, false, "{\"do\": \"partition\"}"},
    {"Stop gracefully", ON_CONSUMER | ON_PROGRAM, false, "{\"do\": \"drain\"}"},
    {"Restart", ON_PUBLISHER | ON_CONSUMER | ON_PROGRAM, false, "{\"do\": \"restart\"}"},
    {"Restart the broker", ON_BROKER, false, "{\"do\": \"restart_broker\", \"for\": \"1s\"}"},
    {"Memory alarm for 5 s", ON_BROKER, false, "{\"do\": \"memory_alarm\", \"for\": \"5s\"}"},
    {"Outage for 5 s", ON_EFFECT, false, "{\"do\": \"outage\", \"for\": \"5s\"}"},
    {"Succeed but time out, for 5 s", ON_EFFECT, false,
     "{\"do\": \"outage\", \"for\": \"5s\", \"applied\": true}"},
};

/* It is `requeue`, and not the method, that decides whether a message comes back. */
static const struct {
    const char *label;
    const char *frame;
} SETTLE_CHOICES[SETTLE_KIND_COUNT] = {
    [SETTLE_ACK] = {"Ack", "\"op\": \"basic.ack\""},
    [SETTLE_NACK_REQUEUE] = {"Nack, requeue", "\"op\": \"basic.nack\", \"requeue\": true"},
    [SETTLE_REJECT_REQUEUE] = {"Reject, requeue", "\"op\": \"basic.reject\", \"requeue\": true"},
    [SETTLE_NACK] = {"Nack, no requeue", "\"op\": \"basic.nack\", \"requeue\": false"},
    [SETTLE_REJECT] = {"Reject, no requeue", "\"op\": \"basic.reject\", \"requeue\": false"},
};

Button settle_button(ClientId client, SettleKind kind, uint64_t delivery_tag) {
    const int64_t subject = (int64_t)client.index * SETTLE_KIND_COUNT + kind;
    return (Button){.kind = BUTTON_PILL,
                    .label = SETTLE_CHOICES[kind].label,
                    .action = action_with(ACTION_SETTLE, subject, (int64_t)delivery_tag)};
}

const char *fault_choice_json(uint32_t choice) {
    return FAULT_CHOICES[choice].fault;
}

const char *settle_fault_json(Arena *arena, SettleKind kind, uint64_t delivery_tag) {
    return arena_format(arena, "{\"do\": \"send\", \"frame\": {%s, \"delivery_tag\": %" PRIu64 "}}",
                        SETTLE_CHOICES[kind].frame, delivery_tag);
}

static void add_items(const Scenario *scenario, ClientId client, bool harmless, MenuItems *items) {
    const ClientKind kind = id_valid(client) ? client_target(scenario, client).kind : CLIENT_NONE;
    unsigned needed = 1U << kind;
    if (id_valid(client) && client_is_real(scenario, client)) {
        needed |= client_is_guest(scenario, client) ? ON_GUEST : ON_PROGRAM;
    }
    for (int i = 0; i < (int)COUNT_OF(FAULT_CHOICES); i++) {
        if (FAULT_CHOICES[i].harmless == harmless &&
            (FAULT_CHOICES[i].targets & needed) == needed) {
            menu_add(items, FAULT_CHOICES[i].label, NULL,
                     action_with(ACTION_INJECT_FAULT, i, client.index));
        }
    }
}

void fault_menu_items(const Scenario *scenario, ClientId client, MenuItems *items) {
    add_items(scenario, client, true, items);
    add_items(scenario, client, false, items);
}

static void add_client(const Scenario *scenario, ClientId client, bool harmless, MenuItems *items) {
    array_push(items, (MenuItem){.label = client_name(scenario, client)});
    const uint32_t count = items->count;
    add_items(scenario, client, harmless, items);
    items->count -= items->count == count; /* a heading with nothing under it */
}

void publish_menu(const Scenario *scenario, MenuItems *items) {
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, CLIENTS_IN_MENU); i++) {
        add_client(scenario, client_of_publisher(scenario, (PublisherId){i}), true, items);
    }
}

static void add_effect(const Scenario *scenario, EffectId effect, MenuItems *items) {
    array_push(items, (MenuItem){.label = scenario->effects.items[effect.index]});
    for (int i = 0; i < (int)COUNT_OF(FAULT_CHOICES); i++) {
        if (FAULT_CHOICES[i].targets == ON_EFFECT) {
            menu_add(items, FAULT_CHOICES[i].label, NULL,
                     action_with(ACTION_INJECT_OUTAGE, i, effect.index));
        }
    }
}

void break_menu(const World *world, MenuItems *items) {
    const Scenario *scenario = world_scenario(world);
    for (uint32_t i = 0; i < MIN(scenario->instances.count, CLIENTS_IN_MENU); i++) {
        const ClientId client = client_of_consumer(scenario, (ConsumerId){i});
        if (client_has_appeared(world, client)) {
            add_client(scenario, client, false, items);
        }
    }
    for (uint32_t i = 0; i < MIN(scenario->effects.count, CLIENTS_IN_MENU); i++) {
        add_effect(scenario, (EffectId){i}, items);
    }
    array_push(items, (MenuItem){.label = "Broker"});
    add_items(scenario, NO_ID(ClientId), false, items);
    for (uint32_t i = 0; i < MIN(scenario->publishers.count, CLIENTS_IN_MENU); i++) {
        add_client(scenario, client_of_publisher(scenario, (PublisherId){i}), false, items);
    }
}

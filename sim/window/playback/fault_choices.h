/* The faults that a user can cause during a run, as menu items, buttons and JSON. */
#pragma once

#include "gfx/widgets.h"
#include "world/view.h"

typedef enum {
    SETTLE_ACK,
    SETTLE_NACK_REQUEUE,
    SETTLE_REJECT_REQUEUE,
    SETTLE_NACK,
    SETTLE_REJECT,
    SETTLE_KIND_COUNT,
} SettleKind;

Button settle_button(ClientId client, SettleKind kind, uint64_t delivery_tag);

/* Appends what can be done to that client, or with no client to the broker. */
void fault_menu_items(const Scenario *scenario, ClientId client, MenuItems *items);

void publish_menu(const Scenario *scenario, MenuItems *items);
void break_menu(const World *world, MenuItems *items);

/* These return a fault as a lesson file would write it, without its target and its trigger.
 * `choice` is the subject of an ACTION_INJECT_FAULT. */
const char *fault_choice_json(uint32_t choice);
const char *settle_fault_json(Arena *arena, SettleKind kind, uint64_t delivery_tag);

/* The learner's own interference with a run. Each act is a fault as a file would write it, and
 * forks the run at the present moment. */
#pragma once

#include "window/app.h"

typedef enum {
    SETTLE_ACK,
    SETTLE_NACK_REQUEUE,
    SETTLE_REJECT_REQUEUE,
    SETTLE_NACK,
    SETTLE_REJECT,
    SETTLE_KIND_COUNT,
} SettleKind;

Button settle_button(ClientId client, SettleKind kind, uint64_t delivery_tag);

bool meddling_allowed(const App *app);
bool meddle_act(App *app, Action action);

/* Appends what can be done to that client, or with none to the broker. */
void meddle_items(App *app, ClientId client, MenuItems *items);

void meddle_publish_menu(App *app, MenuItems *items);
void meddle_break_menu(App *app, MenuItems *items);

/* Inspecting a publisher, a consumer or a group of consumers. */
#include <inttypes.h>

#include "window/common/style.h"
#include "window/inspector/parts.h"
#include "window/panels/log_panel.h"
#include "window/playback/fault_choices.h"

enum {
    MAX_HELD_LISTED = 30
};

static const char *held_state(Ui *ui, const DeliveryView *held) {
    static const char *const STATES[] = {[DELIVERY_BUFFERED] = "It waits in the buffer.",
                                         [DELIVERY_RUNNING] = "Its handler is running.",
                                         [DELIVERY_HUNG] = "Its handler hangs.",
                                         [DELIVERY_ABANDONED] =
                                             "Its handler ended with no ack, nack or reject."};
    return ui_format(
        ui, "%s%s%s%s",
        held->state == DELIVERY_RUNNING && held->step
            ? ui_format(ui, "Its handler is at the step “%s”.", step_kind_name(held->step->kind))
            : STATES[held->state],
        held->settled ? " It has been acked, nacked or rejected." : "",
        held->stale ? " Its channel is closed." : "",
        held->redelivered ? " It is marked as redelivered." : "");
}

/* Only a real program's own code can send an ack. */
static bool can_settle(const Playback *playback, ClientId client) {
    return playback->player_view->can_fork && !client_is_real(playback_scenario(playback), client);
}

static void draw_held_delivery(Ui *ui, const Playback *playback, Rect *column, ClientId client,
                               const DeliveryView *held) {
    const MessageId id = held->message.id;
    const Tone tone = held->stale || held->state == DELIVERY_HUNG ? TONE_HARM
                      : held->state == DELIVERY_ABANDONED         ? TONE_WARNING
                                                                  : TONE_PLAIN;
    inspect_row(ui, column,
                id_valid(id) ? inspect_link(ui, playback, SELECT_MESSAGE, id.index) : (Action){0},
                ui_format(ui, "tag %" PRIu64, held->delivery_tag), tone,
                ui_format(ui, "%s: %s", id_valid(id) ? message_text(ui, playback, id) : "no id",
                          held_state(ui, held)));
    ButtonFlow flow = {.column = column};
    for (SettleKind kind = 0; kind < SETTLE_KIND_COUNT && can_settle(playback, client); kind++) {
        const Button button = settle_button(client, kind, held->delivery_tag);
        button_flow_add(ui, &flow, &button);
    }
}

static void draw_held_deliveries(Ui *ui, const Playback *playback, Rect *column, ClientId client,
                                 ConsumerId consumer) {
    const World *world = playback_world(playback);
    const ConsumerView view = world_consumer(world, consumer);
    DeliveryView held[MAX_HELD_LISTED];
    const uint32_t count = world_client_deliveries(world, consumer, held, MAX_HELD_LISTED);
    column_section(ui, column,
                   ui_format(ui, "It holds %s: %s running, %s in the buffer",
                             count_text(ui, view.held), count_text(ui, view.running),
                             count_text(ui, view.buffered)));
    for (uint32_t i = 0; i < count; i++) {
        draw_held_delivery(ui, playback, column, client, &held[i]);
    }
    if (can_settle(playback, client)) {
        cut_top(column, 4);
        button_flow_add(ui, &(ButtonFlow){.column = column},
                        &(Button){BUTTON_PILL, "Ack another tag…",
                                  .action = action_of(ACTION_ASK_TAG, client.index)});
    }
}

static void draw_manual_button(Ui *ui, const Playback *playback, Rect *column, ClientId client) {
    const Scenario *scenario = playback_scenario(playback);
    const bool by_hand =
        scenario->instances.items[client_target(scenario, client).first].spec->by_hand;
    if (playback->purpose == PLAYBACK_PREVIEW ||
        (playback->purpose == PLAYBACK_LESSON && !by_hand)) {
        button_flow_add(
            ui, &(ButtonFlow){.column = column},
            &(Button){by_hand ? BUTTON_PLAIN : BUTTON_PRIMARY,
                      by_hand ? "Give it back to its handler" : "Be the consumer",
                      .action = action_of(ACTION_TOGGLE_MANUAL, client.index),
                      .tip = by_hand ? NULL : "Ack, nack or reject each delivery yourself"});
    }
}

void inspect_client(Ui *ui, const Playback *playback, Rect *column, ClientId client) {
    const World *world = playback_world(playback);
    const ClientTarget target = client_target(world_scenario(world), client);
    const CloseReply close = world_client(world, client).close;
    Diagnosis diagnosis = {0};
    diagnose_client(&diagnosis, world, client, playhead_now_us(&playback->playhead));
    inspect_title(ui, column, target.name);
    if (target.kind == CLIENT_CONSUMER) {
        draw_manual_button(ui, playback, column, client);
    }
    inspect_fault_buttons(ui, playback, column, client);
    cut_top(column, 4);
    inspect_diagnosis(ui, playback, column, &diagnosis, 4);
    if (target.kind == CLIENT_CONSUMER) {
        draw_held_deliveries(ui, playback, column, client, (ConsumerId){target.first});
    }
    if (close.reply_code) {
        column_section(ui, column, "The last error from RabbitMQ");
        column_text(ui, column, (TextStyle){FACE_MONO, 12.5F, ui->palette->harm},
                    ui_format(ui, "%u %s", close.reply_code, close.reply_text), 0);
    }
    column_section(ui, column, "Counts so far");
    inspect_metrics(ui, playback, column,
                    target.kind == CLIENT_CONSUMER ? SCOPE_CONSUMER : SCOPE_PUBLISHER,
                    target.first);
    column_section(ui, column, "Its log");
    worker_log_draw(ui, playback, column, client);
}

void inspect_consumer_group(Ui *ui, const Playback *playback, Rect *column, ClientId first) {
    const World *world = playback_world(playback);
    const Scenario *scenario = world_scenario(world);
    ConsumerId consumer = {client_target(scenario, first).first};
    const ConsumerSpec *spec = scenario->instances.items[consumer.index].spec;
    Diagnosis diagnosis = {0};
    inspect_title(ui, column, spec->client.name);
    for (; consumer.index < scenario->instances.count &&
           scenario->instances.items[consumer.index].spec == spec;
         consumer.index++) {
        const ClientId client = client_of_consumer(scenario, consumer);
        const char *name = client_name(scenario, client);
        const Action action = select_action(
            (Selection){SELECT_CLIENT, playback->selection.run_index, client.index}, 1);
        Rect row = cut_top(column, 26);
        const bool highlighted = ui_region(ui, REGION_CONTROL, row, action, name, NULL);
        if (canvas_shows(&ui->canvas, row)) {
            diagnose_client(&diagnosis, world, client, playhead_now_us(&playback->playhead));
            ui_focus_ring(ui, row, 3, action);
            label_right(
                ui, &row, 12,
                (TextStyle){FACE_REGULAR, 13, tone_color(ui, diagnosis.tone, ui->palette->dim)},
                diagnosis.status);
            label_draw(ui, row, ALIGN_LEFT,
                       (TextStyle){FACE_REGULAR, 14,
                                   highlighted ? ui->palette->action : ui->palette->text},
                       name);
        }
    }
    array_free(&diagnosis.text);
}

/* Inspecting a publisher, a consumer or a crowd of consumers. */
#include <inttypes.h>

#include "explain/diagnosis.h"
#include "window/inspect.h"
#include "window/log_panel.h"
#include "window/look.h"
#include "window/meddle.h"
#include "window/sandbox.h"

enum {
    MOST_HELD_LISTED = 30
};

static const char *held_state(App *app, const Held *held) {
    static const char *const STATES[] = {[HELD_BUFFERED] = "waits in the buffer",
                                         [HELD_RUNNING] = "running",
                                         [HELD_HUNG] = "hangs",
                                         [HELD_ABANDONED] = "handler ended, never settled"};
    const bool stepping = held->state == HELD_RUNNING && held->step;
    return ui_format(&app->ui, "%s%s%s%s%s%s", STATES[held->state], stepping ? " " : "",
                     stepping ? step_kind_name(held->step->kind) : "",
                     held->settled ? ", settled" : "", held->stale ? ", from a dead channel" : "",
                     held->redelivered ? ", redelivered" : "");
}

static void draw_held(App *app, Rect *column, ClientId client, const Held *held) {
    Ui *ui = &app->ui;
    const MessageId id = held->message.id;
    const Tone tone = held->stale || held->state == HELD_HUNG ? TONE_HARM
                      : held->state == HELD_ABANDONED         ? TONE_WARNING
                                                              : TONE_PLAIN;
    inspect_row(ui, column,
                id_valid(id) ? inspect_link(app, SELECT_MESSAGE, id.index) : (Action){0},
                ui_format(ui, "tag %" PRIu64, held->delivery_tag), tone,
                ui_format(ui, "%s: %s", id_valid(id) ? message_text(app, id) : "no id",
                          held_state(app, held)));
    ButtonFlow flow = {.column = column};
    for (SettleKind kind = 0; kind < SETTLE_KIND_COUNT && meddling_allowed(app); kind++) {
        const Button button = settle_button(client, kind, held->delivery_tag);
        button_flow_add(ui, &flow, &button);
    }
}

static void draw_holdings(App *app, Rect *column, ClientId client, ConsumerId consumer) {
    Ui *ui = &app->ui;
    const World *world = theatre_world(&app->theatre);
    const ConsumerView view = world_consumer(world, consumer);
    Held held[MOST_HELD_LISTED];
    const uint32_t count = world_held(world, consumer, held, MOST_HELD_LISTED);
    inspect_section(ui, column,
                    ui_format(ui, "Holds %s: %s running, %s in the buffer",
                              count_text(ui, view.held), count_text(ui, view.running),
                              count_text(ui, view.buffered)));
    for (uint32_t i = 0; i < count; i++) {
        draw_held(app, column, client, &held[i]);
    }
    if (meddling_allowed(app)) {
        cut_top(column, 4);
        button_flow_add(ui, &(ButtonFlow){.column = column},
                        &(Button){BUTTON_PILL, "Ack another tag…",
                                  .action = action_of(VERB_ASK_TAG, client.index)});
    }
}

void inspect_client(App *app, Rect *column, ClientId client) {
    Ui *ui = &app->ui;
    const World *world = theatre_world(&app->theatre);
    const Target target = client_target(world_scenario(world), client);
    const Reply close = world_client(world, client).close;
    Diagnosis diagnosis = {0};
    diagnose_client(&diagnosis, world, client, playhead_now_us(&app->theatre.playhead));
    inspect_title(ui, column, target.name);
    if (target.kind == CLIENT_CONSUMER) {
        by_hand_button_draw(app, column, client);
    }
    inspect_meddlings(app, column, client);
    cut_top(column, 4);
    inspect_diagnosis(app, column, &diagnosis, 4);
    if (target.kind == CLIENT_CONSUMER) {
        draw_holdings(app, column, client, (ConsumerId){target.first});
    }
    if (close.reply_code) {
        inspect_section(ui, column, "The broker's last error");
        column_text(ui, column, (Pen){FACE_MONO, 12.5F, ui->palette->harm},
                    ui_format(ui, "%u %s", close.reply_code, close.reply_text), 0);
    }
    inspect_section(ui, column, "So far");
    inspect_metrics(app, column, target.kind == CLIENT_CONSUMER ? SCOPE_CONSUMER : SCOPE_PUBLISHER,
                    target.first);
    inspect_section(ui, column, "Its log");
    worker_log_draw(app, column, client);
}

void inspect_crowd(App *app, Rect *column, ClientId first) {
    Ui *ui = &app->ui;
    const World *world = theatre_world(&app->theatre);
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
        const Action action =
            select_action((Selection){SELECT_CLIENT, app->theatre.selection.reel, client.index}, 1);
        Rect row = cut_top(column, 26);
        const bool lit = ui_region(ui, REGION_CONTROL, row, action, name, NULL);
        if (canvas_shows(&ui->canvas, row)) {
            diagnose_client(&diagnosis, world, client, playhead_now_us(&app->theatre.playhead));
            ui_focus_ring(ui, row, 3, action);
            label_right(ui, &row, 12,
                        (Pen){FACE_REGULAR, 13, tone_color(ui, diagnosis.tone, ui->palette->dim)},
                        diagnosis.status);
            label_draw(ui, row, ALIGN_LEFT,
                       (Pen){FACE_REGULAR, 14, lit ? ui->palette->action : ui->palette->text},
                       name);
        }
    }
    array_free(&diagnosis.text);
}

/* Inspecting the broker, and its queues and exchanges. */
#include <string.h>

#include "window/common/style.h"
#include "window/inspector/parts.h"
#include "window/panels/management_ui.h"

enum {
    MAX_COPIES_LISTED = 12,
    MAX_BINDINGS_LISTED = 200,
};

static void draw_settings(Ui *ui, const Playback *playback, Rect *column, QueueId queue) {
    static const char *const SOURCES[] = {[SOURCE_DEFAULT] = "the default",
                                          [SOURCE_CONFIG] = "the broker's configuration",
                                          [SOURCE_ARGUMENT] = "a queue argument",
                                          [SOURCE_POLICY] = "the policy "};
    QueueSetting settings[MAX_QUEUE_SETTINGS];
    const uint32_t count = broker_queue_settings(world_broker(playback_world(playback)), queue,
                                                 settings, MAX_QUEUE_SETTINGS);
    column_section(ui, column, count ? "Arguments in effect" : "No arguments in effect");
    for (const QueueSetting *setting = settings; setting < settings + count; setting++) {
        column_text(ui, column, (TextStyle){FACE_MONO, 13, ui->palette->text},
                    ui_format(ui, "%s: %s", setting->key, value_text(ui, &setting->value)), 0);
        column_text(ui, column, pen_dim(ui, 12.5F),
                    ui_format(ui, "from %s%s", SOURCES[setting->source],
                              setting->source == SOURCE_POLICY ? setting->policy : ""),
                    6);
    }
}

static void draw_copies(Ui *ui, const Playback *playback, Rect *column, QueueId queue,
                        CopyState state, const char *heading) {
    MessageCopy copies[MAX_COPIES_LISTED];
    const uint32_t count = broker_queue_copies(world_broker(playback_world(playback)), queue, state,
                                               copies, MAX_COPIES_LISTED);
    ButtonFlow flow = {.column = column};
    if (count) {
        column_section(ui, column, heading);
    }
    for (const MessageCopy *copy = copies; copy < copies + count; copy++) {
        const MessageId id = copy->message.id;
        if (id_valid(id)) {
            button_flow_add(
                ui, &flow,
                &(Button){BUTTON_PILL, message_text(ui, playback, id),
                          .action = inspect_link(ui, playback, SELECT_MESSAGE, id.index)});
        }
    }
}

void inspect_queue(Ui *ui, const Playback *playback, Rect *column, QueueId queue) {
    const World *world = playback_world(playback);
    if (queue.index >= broker_queue_count(world_broker(world))) {
        column_text(ui, column, pen_dim(ui, 14.5F), "It has not been declared yet.", 0);
        return;
    }
    const QueueInfo info = broker_queue_info(world_broker(world), queue);
    Diagnosis diagnosis = {0};
    diagnose_queue(&diagnosis, world, queue, playhead_now_us(&playback->playhead));
    inspect_title(ui, column, info.name);
    inspect_diagnosis(ui, playback, column, &diagnosis, 10);
    column_fact(ui, column, "type", queue_type_name(info.type));
    inspect_metrics(ui, playback, column, SCOPE_QUEUE, queue.index);
    draw_settings(ui, playback, column, queue);
    column_section(ui, column, "Rates");
    rates_draw(ui, playback, column, queue);
    cut_top(column, 8);
    consumer_table_draw(ui, playback, column, queue);
    draw_copies(ui, playback, column, queue, COPY_READY, "The next Ready messages");
    draw_copies(ui, playback, column, queue, COPY_UNACKED, "The oldest Unacked messages");
    draw_copies(ui, playback, column, queue, COPY_DELAYED, "Delayed messages");
}

void inspect_exchange(Ui *ui, const Playback *playback, Rect *column, const LayoutNode *node) {
    const Layout *layout = &playback->scenes[playback->selection.run_index].layout;
    if (!node || node->kind != NODE_EXCHANGE) {
        return;
    }
    inspect_title(ui, column, node->name);
    column_fact(ui, column, "type", node->type);
    ARRAY_EACH (const MethodArguments, exchange, &layout->exchanges) {
        inspect_table(ui, column,
                      strcmp(exchange->exchange, node->name) == 0 ? exchange->arguments
                                                                  : (Table){0});
    }
    column_section(ui, column, "Bindings");
    uint32_t listed = 0;
    ARRAY_EACH (const MethodArguments, binding, &layout->bindings) {
        if (strcmp(binding->exchange, node->name) == 0 && listed++ < MAX_BINDINGS_LISTED) {
            column_fact(ui, column, *binding->routing_key ? binding->routing_key : "no key",
                        ui_format(ui, "→ %s",
                                  binding->destination ? binding->destination : binding->queue));
            inspect_table(ui, column, binding->arguments);
        }
    }
    if (listed == 0 || listed > MAX_BINDINGS_LISTED) {
        column_text(
            ui, column, pen_dim(ui, 13.5F),
            listed ? ui_format(ui, "%u more bindings are left out.", listed - MAX_BINDINGS_LISTED)
                   : "It has no bindings.",
            0);
    }
}

void inspect_broker(Ui *ui, const Playback *playback, Rect *column) {
    const World *world = playback_world(playback);
    const Broker *broker = world_broker(world);
    const Scenario *scenario = world_scenario(world);
    inspect_title(ui, column, ui_format(ui, "RabbitMQ %s", version_name(scenario->broker.version)));
    inspect_fault_buttons(ui, playback, column, NO_ID(ClientId));
    cut_top(column, 8);
    column_fact(ui, column, "state",
                !broker_running(broker)   ? "down"
                : broker_alarm_on(broker) ? "A memory alarm blocks the publishers."
                                          : "running");
    column_fact(ui, column, "messages held", count_text(ui, broker_messages_held(broker)));
    column_fact(ui, column, "consumer_timeout",
                scenario->broker.consumer_timeout_us == NEVER
                    ? "off"
                    : time_text(ui, scenario->broker.consumer_timeout_us));
    column_fact(ui, column, "latency, one way", time_text(ui, scenario->latency_us));
}

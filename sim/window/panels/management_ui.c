#include "window/panels/management_ui.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"
#include "window/panels/log_panel.h"

#define ROW_HEIGHT 26.0F

enum {
    MAX_TABLE_ROWS = 100,
    MAX_SUBSCRIPTIONS = 16,
    RATE_COUNT = 4,
};

static const char *const RATE_NAMES[RATE_COUNT] = {"Incoming", "Deliver", "Ack", "Redelivered"};

/* The other cells have equal widths, and the first cell gets the rest of the row. */
static void draw_cells(Ui *ui, Rect row, const char *const *cells, size_t count, TextStyle first,
                       TextStyle pen) {
    const float width = MIN(row.w * 0.78F / (float)(count - 1), 110);
    canvas_fill(&ui->canvas, (Rect){row.x, rect_bottom(row) - 1, row.w, 1}, 0,
                color_fade(ui->palette->line, 0.6F));
    for (size_t i = count - 1; i > 0; i--) {
        label_draw(ui, cut_right(&row, width), ALIGN_RIGHT, pen, cells[i]);
    }
    label_draw(ui, row, ALIGN_LEFT, first, cells[0]);
}

static void draw_headings(Ui *ui, Rect *column, const char *const *cells, size_t count) {
    draw_cells(ui, cut_top(column, ROW_HEIGHT), cells, count, pen_dim(ui, 12), pen_dim(ui, 12));
}

static TextStyle figure_pen(const Ui *ui) {
    return (TextStyle){FACE_MONO, 13.5F, ui->palette->text};
}

static void rate_cells(Ui *ui, const Playback *playback, QueueId queue, const char **cells) {
    const bool ready = queue.index < playback->rates.count;
    const QueueRates rates = ready ? playback->rates.items[queue.index] : (QueueRates){0};
    const double values[RATE_COUNT] = {rates.enqueued, rates.delivered, rates.acked,
                                       rates.requeued};
    for (int i = 0; i < RATE_COUNT; i++) {
        cells[i] = ready ? ui_format(ui, values[i] < 100 ? "%.1f/s" : "%.0f/s", values[i]) : "…";
    }
}

void rates_draw(Ui *ui, const Playback *playback, Rect *column, QueueId queue) {
    const char *cells[RATE_COUNT];
    rate_cells(ui, playback, queue, cells);
    for (int i = 0; i < RATE_COUNT; i++) {
        column_fact(ui, column, RATE_NAMES[i], cells[i]);
    }
}

static void draw_subscription(Ui *ui, const Playback *playback, Rect row, ClientId client,
                              const SubscriptionInfo *one) {
    const char *name = client_name(playback_scenario(playback), client);
    const char *cells[] = {
        name,
        one->no_ack ? "auto" : "manual",
        one->prefetch ? count_text(ui, one->prefetch) : "none",
        count_text(ui, one->unacked),
        one->suspended ? "timeout"
        : one->waiting ? "waiting"
                       : "up",
    };
    const Action action = select_action(
        (Selection){SELECT_CLIENT, playback->selection.run_index, client.index}, ui->regions.count);
    const bool highlighted =
        !playback->player_view->on_call && ui_region(ui, REGION_CONTROL, row, action, name, NULL);
    const TextStyle first = {FACE_BOLD, 13.5F,
                             highlighted ? ui->palette->action : ui->palette->text};
    draw_cells(ui, row, cells, COUNT_OF(cells), first,
               (TextStyle){FACE_MONO, 12.5F, ui->palette->text});
    ui_focus_ring(ui, row, 2, action);
}

void consumer_table_draw(Ui *ui, const Playback *playback, Rect *column, QueueId queue) {
    static const char *const HEADINGS[] = {"Consumer", "Ack", "Prefetch", "Unacked", "Status"};
    const World *world = playback_world(playback);
    const Scenario *scenario = world_scenario(world);
    uint32_t rows = 0;
    draw_headings(ui, column, HEADINGS, COUNT_OF(HEADINGS));
    for (ConsumerId id = {0}; id.index < scenario->instances.count; id.index++) {
        const ClientId client = client_of_consumer(scenario, id);
        const ChannelId channel = world_client(world, client).channel;
        SubscriptionInfo list[MAX_SUBSCRIPTIONS];
        const uint32_t count =
            broker_channel_subscriptions(world_broker(world), channel, list, MAX_SUBSCRIPTIONS);
        for (const SubscriptionInfo *one = list; one < list + count; one++) {
            if ((!id_valid(queue) || id_equal(one->queue, queue)) && rows++ < MAX_TABLE_ROWS) {
                draw_subscription(ui, playback, cut_top(column, ROW_HEIGHT), client, one);
            }
        }
    }
    if (rows == 0 || rows > MAX_TABLE_ROWS) {
        label_draw(ui, cut_top(column, ROW_HEIGHT), ALIGN_LEFT, pen_dim(ui, 13),
                   rows ? ui_format(ui, "%u more consumers are left out.", rows - MAX_TABLE_ROWS)
                        : "There are no consumers.");
    }
}

static void draw_queue_table(Ui *ui, const Playback *playback, Rect *column) {
    const Broker *broker = world_broker(playback_world(playback));
    const char *headings[] = {"Queue",       "Ready",       "Unacked",     "Total",
                              RATE_NAMES[0], RATE_NAMES[1], RATE_NAMES[2], RATE_NAMES[3]};
    const size_t count = COUNT_OF(headings) - (ui->narrow ? RATE_COUNT : 0);
    draw_headings(ui, column, headings, count);
    for (QueueId id = {0}; id.index < MIN(broker_queue_count(broker), MAX_TABLE_ROWS); id.index++) {
        const QueueInfo info = broker_queue_info(broker, id);
        const char *cells[COUNT_OF(headings)] = {info.name, count_text(ui, info.ready),
                                                 count_text(ui, info.unacked),
                                                 count_text(ui, info.total)};
        rate_cells(ui, playback, id, cells + 4);
        draw_cells(ui, cut_top(column, ROW_HEIGHT + 6), cells, count, pen_bold(ui, 15),
                   figure_pen(ui));
        if (ui->narrow) {
            rates_draw(ui, playback, column, id);
        }
    }
}

static float draw_tables(Ui *ui, const Playback *playback, Rect rect) {
    Rect column = {rect.x + 17, rect.y, rect.w - 34, UNBOUNDED};
    heading_draw(ui, &column, ui->palette->dim, "Management UI");
    draw_queue_table(ui, playback, &column);
    cut_top(&column, 12);
    heading_draw(ui, &column, ui->palette->dim, "Consumers and their channels");
    consumer_table_draw(ui, playback, &column, NO_ID(QueueId));
    return column.y - rect.y;
}

/* A few workers have a log each, so that a silent one's last lines stay in view. */
static void draw_logs(Ui *ui, const Playback *playback, Rect rect) {
    static const ScrollArea AREAS[] = {SCROLL_LOG, SCROLL_CODE, SCROLL_SEQUENCE,
                                       SCROLL_SECOND_STAGE};
    const Scenario *scenario = playback_scenario(playback);
    const bool apart = !ui->narrow && scenario->instances.count - 1 < COUNT_OF(AREAS);
    const uint32_t count = apart ? scenario->instances.count : 1;
    const uint32_t across = count > 1 ? 2 : 1;
    const uint32_t down = count > 2 ? 2 : 1;
    const Point pitch = {(rect.w + GUTTER) / (float)across, (rect.h + GUTTER) / (float)down};
    for (uint32_t i = 0; i < count; i++) {
        const ClientId client =
            apart ? client_of_consumer(scenario, (ConsumerId){i}) : NO_ID(ClientId);
        const uint32_t row = i / 2;
        Rect log = {rect.x + (float)(i % 2) * pitch.x, rect.y + (float)row * pitch.y,
                    pitch.x - GUTTER, pitch.y - GUTTER};
        panel_draw(ui, log);
        log = rect_inset(log, 0, 8);
        label_draw(ui, rect_inset(cut_top(&log, 24), 17, 0), ALIGN_LEFT,
                   (TextStyle){FACE_BOLD, 12.5F, ui->palette->dim},
                   apart ? ui_format(ui, "Log of %s", client_name(scenario, client))
                         : "Worker logs");
        worker_log_scroll(ui, playback, log, client, AREAS[i]);
    }
}

void on_call_draw(Ui *ui, const Playback *playback, Rect rect) {
    const Scenario *scenario = playback_scenario(playback);
    const float wanted = 134 + (ROW_HEIGHT + 6) * (float)scenario->queues.count +
                         ROW_HEIGHT * (float)scenario->instances.count;
    Rect tables = cut_top(&rect, MIN(wanted, rect.h * 0.6F));
    cut_top(&rect, GUTTER);
    panel_draw(ui, tables);
    tables = rect_inset(tables, 0, 8);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_STAGE, tables, REGION_SCROLL);
    const float height = draw_tables(ui, playback, tables);
    ui_scroll_end(ui, outer, tables, (Point){0, height});
    draw_logs(ui, playback, rect);
}

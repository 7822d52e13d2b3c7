#include "window/stage/cards.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "explain/diagnosis/diagnosis.h"
#include "scene/chips/chip_placement.h"
#include "scene/layout/card_layout.h"
#include "window/common/style.h"

enum {
    USUAL_BAR_SCALE = 30,
    LONGEST_TEXT_WITHOUT_TIP = 90,
    LONGEST_NAME_WITHOUT_TIP = 10, /* a longer one may be shortened, so it has a tip */
};

static uint64_t metric_of(const StageContext *stage, MetricField field, uint32_t first,
                          uint32_t count) {
    return (uint64_t)world_metric(stage->world, &(Metric){"", field, first, count});
}

static void draw_card_background(const StageContext *stage, NodeId id, const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const LayoutNode *node = &stage->layout->nodes.items[id.index];
    const Action action = stage_node_action(stage, id);
    const bool cramped = node->density >= CARD_DETAIL_MEDIUM || node->kind == NODE_PUBLISHER ||
                         diagnosis->text.count > LONGEST_TEXT_WITHOUT_TIP;
    const char *tip = cramped && diagnosis->text.count
                          ? ui_format(ui, "%s: %s", node->name, text_string(&diagnosis->text))
                      : strlen(node->name) > LONGEST_NAME_WITHOUT_TIP ? node->name
                                                                      : NULL;
    const bool highlighted = ui_region(ui, REGION_CONTROL, node->rect, action, node->name, tip);
    canvas_fill(&ui->canvas, node->rect, PANEL_RADIUS,
                color_mix(palette->card, palette->text, highlighted ? 0.04F : 0));
    const bool troubled = diagnosis->tone >= TONE_WARNING;
    canvas_stroke(&ui->canvas, node->rect, PANEL_RADIUS, troubled ? 1.5F : 1,
                  troubled ? tone_color(ui, diagnosis->tone, palette->line) : palette->line);
    if (stage_is_chosen(stage, action) || stage_highlights_node(stage, node, METRIC_FIELD_COUNT)) {
        canvas_stroke(&ui->canvas, rect_inset(node->rect, -4, -4), PANEL_RADIUS + 4, 2,
                      palette->action);
    } else if (action.verb == ACTION_CHOOSE_OPTION) {
        canvas_dashed(&ui->canvas, rect_inset(node->rect, -4, -4), PANEL_RADIUS + 4,
                      palette->action);
    }
    ui_focus_ring(ui, node->rect, PANEL_RADIUS, action);
}

/* The bars' full length stands for the most that the queue has held, so they never give away what
 * is to come. */
static float bar_scale(const StageContext *stage, QueueId queue, QueueInfo info) {
    const Chart chart = history_chart(stage->history, queue);
    const double passed = (double)world_now_us(stage->world) / (double)MAX(chart.end_us, 1);
    const uint32_t buckets = (uint32_t)fmin(passed * CHART_BUCKETS, chart.filled);
    uint32_t most = CLAMP(world_scenario(stage->world)->message_count, 1, USUAL_BAR_SCALE);
    for (uint32_t i = 0; i < buckets; i++) {
        most = MAX(most, MAX(chart.points[i].ready, chart.points[i].unacked));
    }
    return (float)MAX(most, MAX(info.ready, info.unacked));
}

static void add_count_region(const StageContext *stage, const LayoutNode *node, Rect rect,
                             MetricField figure) {
    Ui *ui = stage->ui;
    const Action answer = stage_count_action(stage, node, figure);
    const Rect frame = rect_inset(rect, -7, figure == METRIC_QUEUE_TOTAL ? 1 : -3);
    if (answer.verb) {
        ui_region(ui, REGION_POINTER, rect, answer, metric_field_name(figure), NULL);
        canvas_dashed(&ui->canvas, frame, 8, ui->palette->action);
    }
    if (stage_is_chosen(stage, answer) || stage_highlights_node(stage, node, figure)) {
        canvas_stroke(&ui->canvas, frame, 8, 2, ui->palette->action);
    }
}

static void draw_bar(const StageContext *stage, const LayoutNode *node, Rect row,
                     MetricField figure, float scale) {
    Ui *ui = stage->ui;
    const bool ready = figure == METRIC_QUEUE_READY;
    const Color color = ready ? ui->palette->info : ui->palette->warning;
    const uint64_t count = metric_of(stage, figure, node->queue.index, 1);
    add_count_region(stage, node, row, figure);
    const bool tiny = node->density == CARD_DETAIL_TINY;
    const TextStyle name = pen_dim(ui, tiny ? 12 : row.h > 24 ? 15 : 13.5F);
    const TextStyle number = {FACE_MONO_BOLD, MAX(row.h * 0.82F, 14),
                              count ? color : ui->palette->dim};
    const float digits = (float)strlen(count_text(ui, (uint64_t)scale));
    label_draw(ui, cut_left(&row, label_width(ui, name, tiny && ready ? "Ready" : "Unacked") + 10),
               ALIGN_LEFT, name, ready ? "Ready" : "Unacked");
    const float number_width = MAX(digits, tiny ? 1 : 2) * label_width(ui, number, "0") + 10;
    label_draw(ui, cut_right(&row, MIN(number_width, row.w)), ALIGN_RIGHT, number,
               count_text(ui, count));
    if (row.w > 12) {
        meter_draw(ui, rect_inset(row, 0, tiny ? 3 : 1), (float)count / scale, ui->palette->panel,
                   ready ? color : ui->palette->amber);
    }
}

/* The name comes first, but leaves the badge a share of the row. */
static void draw_title(Ui *ui, Rect row, TextStyle pen, const char *name, const char *badge,
                       Color color) {
    const float wanted = *badge ? badge_width(ui, badge) : 0;
    const float spare = row.w - label_width(ui, pen, name) - 8;
    const float width = MIN(wanted, MAX(spare, row.w * 0.55F));
    if (width > 0) {
        badge_draw(ui, cut_right(&row, width), color, badge);
        cut_right(&row, 8);
    }
    name_draw(ui, row, pen, name);
}

/* The badge shows the queue's type, and an argument that decides what happens to its messages. */
static const char *queue_badge(const StageContext *stage, const LayoutNode *node, QueueType type) {
    static const struct {
        const char *key;
        const char *word;
        Micros unit_us;
    } SHOWN_ARGUMENTS[] = {
        {"message-ttl", "TTL", MILLISECOND}, {"max-length", "max", 0},
        {"delivery-limit", "limit", 0},      {"consumer-timeout", "timeout", MILLISECOND},
        {"expires", "expires", MILLISECOND},
    };
    Ui *ui = stage->ui;
    const bool typed = type == QUEUE_QUORUM || node->rect.w > 350;
    QueueSetting settings[MAX_QUEUE_SETTINGS];
    /* The open question may ask which setting is in effect. */
    const uint32_t most = stage->playback->player_view->future_hidden ? 0 : MAX_QUEUE_SETTINGS;
    const uint32_t count =
        broker_queue_settings(world_broker(stage->world), node->queue, settings, most);
    for (size_t i = 0; i < COUNT_OF(SHOWN_ARGUMENTS); i++) {
        for (const QueueSetting *setting = settings; setting < settings + count; setting++) {
            const int64_t value =
                setting->value.kind == VALUE_INTEGER ? setting->value.integer : -1;
            if (strcmp(setting->key, SHOWN_ARGUMENTS[i].key) == 0 &&
                setting->source >= SOURCE_ARGUMENT && value >= 0 &&
                value <= LONGEST_TIME / MILLISECOND) {
                return ui_format(ui, "%s%s%s %s", typed ? queue_type_name(type) : "",
                                 typed ? ", " : "", SHOWN_ARGUMENTS[i].word,
                                 SHOWN_ARGUMENTS[i].unit_us
                                     ? time_text(ui, value * SHOWN_ARGUMENTS[i].unit_us)
                                     : count_text(ui, (uint64_t)value));
            }
        }
    }
    const Scenario *scenario = world_scenario(stage->world);
    const bool transient = node->queue.index < scenario->queues.count &&
                           !scenario->queues.items[node->queue.index].durable;
    return transient ? "not durable" : queue_type_name(type);
}

static void draw_queue_header(const StageContext *stage, const LayoutNode *node, QueueInfo info,
                              const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    Rect row = queue_card(node).header;
    const TextStyle pen = pen_bold(ui, node->density == CARD_DETAIL_FULL ? 18 : 15);
    const TextStyle figure = pen_dim(ui, 13);
    const char *total = info.exists ? ui_format(ui, "Total %s", count_text(ui, info.total)) : "";
    const Rect place = cut_right(&row, label_width(ui, figure, total));
    cut_right(&row, 12);
    add_count_region(stage, node, place, METRIC_QUEUE_TOTAL);
    label_draw(ui, place, ALIGN_RIGHT, figure, total);
    if (info.delayed) {
        label_right(ui, &row, 10, (TextStyle){FACE_BOLD, 13, ui->palette->info},
                    ui_format(ui, "Delayed %s", count_text(ui, info.delayed)));
    }
    const bool says_status = node->density > CARD_DETAIL_MEDIUM && diagnosis->tone >= TONE_WARNING;
    const char *badge = !info.exists  ? "deleted"
                        : says_status ? diagnosis->status
                                      : queue_badge(stage, node, info.type);
    row.w = MIN(row.w, label_width(ui, pen, node->name) + badge_width(ui, badge) + 12);
    draw_title(ui, row, pen, node->name, badge,
               says_status ? tone_color(ui, diagnosis->tone, ui->palette->dim) : ui->palette->dim);
}

/* The text is made smaller before it is cut short. */
static void draw_text_to_fit(Ui *ui, Rect rect, TextStyle pen, const char *text) {
    while (pen.size > 11 && paragraph_height(ui, rect.w, pen, text) > rect.h + 1) {
        pen.size = ceilf(pen.size) - 1;
    }
    paragraph_draw(ui, rect, pen, text);
}

static bool is_auto_acked(const StageContext *stage, const LayoutNode *node) {
    ARRAY_EACH (const ConsumerSpec, spec, &world_scenario(stage->world)->consumers) {
        ARRAY_EACH (const char *const, queue, &spec->queues) {
            if (!spec->auto_ack && strcmp(*queue, node->name) == 0) {
                return false;
            }
        }
    }
    return node->consumed;
}

static const char *queue_tally_text(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const QueueCounters tally = world_queue_counters(stage->world, node->queue);
    const struct {
        const char *name;
        uint64_t count;
    } figures[] = {
        {is_auto_acked(stage, node) ? "auto-acked" : "acked", tally.acked},
        {"requeued", tally.requeued},
        {"dead-lettered", metric_of(stage, METRIC_QUEUE_DEAD_LETTERED, node->queue.index, 1)},
        {"dropped", tally.dropped},
    };
    Text text = {0};
    text_format(&text, "%s arrived", count_text(ui, tally.enqueued));
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (figures[i].count) {
            text_format(&text, "  ·  %s\u00a0%s", count_text(ui, figures[i].count),
                        figures[i].name);
        }
    }
    return text_for_frame(ui, &text);
}

static void draw_queue(const StageContext *stage, const LayoutNode *node,
                       const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    const QueueInfo info = broker_queue_info(world_broker(stage->world), node->queue);
    const QueueCard card = queue_card(node);
    const float scale = bar_scale(stage, node->queue, info);
    draw_queue_header(stage, node, info, diagnosis);
    draw_bar(stage, node, card.ready_bar, METRIC_QUEUE_READY, scale);
    draw_bar(stage, node, card.unacked_bar, METRIC_QUEUE_UNACKED, scale);
    if (card.ready_caption.h > 0) {
        const TextStyle pen = pen_dim(ui, 12.5F);
        label_draw(ui, card.ready_caption, ALIGN_LEFT, pen, "Waiting");
        label_draw(ui, card.ready_caption, ALIGN_RIGHT, pen, "next out ›");
        const bool delivered = world_queue_counters(stage->world, node->queue).delivered > 0;
        label_draw(ui, card.unacked_caption, ALIGN_LEFT, pen,
                   !delivered                   ? ""
                   : is_auto_acked(stage, node) ? "Auto-ack: no copy is kept"
                                                : "Handed out, kept until acked");
    }
    if (card.footer.h > 0) {
        const TextStyle pen = {FACE_REGULAR, 12.5F,
                               tone_color(ui, diagnosis->tone, ui->palette->dim)};
        draw_text_to_fit(ui, card.footer, diagnosis->text.count ? pen : pen_dim(ui, 12.5F),
                         diagnosis->text.count ? text_string(&diagnosis->text)
                                               : queue_tally_text(stage, node));
    }
}

/* The broker gives up on a silent client when this ring is empty. */
static void draw_heartbeat(const StageContext *stage, const LayoutNode *node, Rect *header) {
    const ClientView client = world_client(stage->world, node->client);
    if (client.heartbeat_ends_us == NEVER || stage->playback->player_view->future_hidden) {
        return;
    }
    Ui *ui = stage->ui;
    const Point centre = rect_centre(cut_right(header, 18));
    cut_right(header, 6);
    const float left = (float)(client.heartbeat_ends_us - stage->now_us) /
                       (float)MAX(client.heartbeat_ends_us - client.silent_us, 1);
    canvas_arc(&ui->canvas, centre, 7, 0, 1, 3, ui->palette->line);
    canvas_arc(&ui->canvas, centre, 7, 1 - CLAMP(left, 0, 1), 1, 3, ui->palette->harm);
}

static const char *allowance_text(Ui *ui, uint64_t unacked, PrefetchLimit allowance) {
    const char *held = count_text(ui, unacked);
    if (!allowance.known || !allowance.slots) {
        return ui_format(ui, "%s held%s", held, allowance.known ? ", no limit" : "");
    }
    return ui_format(ui, allowance.summed ? "%s of %s in all" : "%s of prefetch %s", held,
                     count_text(ui, allowance.slots));
}

static void draw_consumer_tally(const StageContext *stage, const LayoutNode *node, Rect row) {
    Ui *ui = stage->ui;
    const uint32_t index = node->consumer.index;
    const ConsumerSpec *spec = world_scenario(stage->world)->instances.items[index].spec;
    const PrefetchLimit allowance = consumer_prefetch_limit(stage->world, node->consumer);
    const uint64_t unacked = metric_of(stage, METRIC_CONSUMER_UNACKED, index, 1);
    const bool full = allowance.slots && unacked >= allowance.slots;
    const MetricField done = spec->auto_ack ? METRIC_CONSUMER_FINISHED : METRIC_CONSUMER_ACKED;
    label_right(ui, &row, 8, pen_dim(ui, 12.5F),
                ui_format(ui, "%s %s", count_text(ui, metric_of(stage, done, index, 1)),
                          spec->auto_ack ? "finished" : "acked"));
    const char *text = spec->auto_ack ? "auto-ack" : allowance_text(ui, unacked, allowance);
    if (node->density < CARD_DETAIL_SMALL) {
        label_draw(ui, row, ALIGN_LEFT,
                   full ? (TextStyle){FACE_BOLD, 12.5F, ui->palette->warning} : pen_dim(ui, 12.5F),
                   text);
    }
}

static void draw_consumer(const StageContext *stage, const LayoutNode *node,
                          const Diagnosis *diagnosis) {
    Ui *ui = stage->ui;
    ConsumerCard card = consumer_card(node);
    draw_heartbeat(stage, node, &card.header);
    draw_title(ui, card.header, pen_bold(ui, 15), node->name, diagnosis->status,
               tone_color(ui, diagnosis->tone, ui->palette->dim));
    if (card.tally.h > 0) {
        draw_consumer_tally(stage, node, card.tally);
    } else if (card.diagnosis.h > 0 && !diagnosis->text.count) {
        draw_consumer_tally(stage, node, cut_top(&card.diagnosis, 18));
    }
    if (card.diagnosis.h > 0) {
        draw_text_to_fit(ui, card.diagnosis, pen_text(ui, 12.5F), text_string(&diagnosis->text));
    }
}

static void draw_line(Ui *ui, Rect *column, const char *text) {
    if (column->h >= 18) {
        label_draw(ui, cut_top(column, 18), ALIGN_LEFT, pen_dim(ui, 12.5F), text);
    }
}

static void draw_consumer_group(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const uint32_t first = node->consumer.index;
    Rect column = rect_inset(node->rect, 14, 6);
    draw_title(ui, cut_top(&column, 24), pen_bold(ui, 15), node->name,
               ui_format(ui, "%s more", count_text(ui, node->members)), ui->palette->dim);
    uint64_t unacked = 0;
    uint64_t acked = 0;
    for (uint32_t member = first; member < first + node->members; member++) {
        unacked += metric_of(stage, METRIC_CONSUMER_UNACKED, member, 1);
        acked += metric_of(stage, METRIC_CONSUMER_ACKED, member, 1);
    }
    draw_line(ui, &column, ui_format(ui, "%s unacked among them", count_text(ui, unacked)));
    draw_line(ui, &column, ui_format(ui, "%s acked", count_text(ui, acked)));
}

/* Draws as many lines as fit, the most important first. */
static void draw_publisher(const StageContext *stage, const LayoutNode *node,
                           const Diagnosis *diagnosis) {
    static const struct {
        MetricField field;
        Tone tone;
        const char *word;
    } COUNTS[] = {
        {METRIC_PUBLISHER_PUBLISHED, TONE_PLAIN, "sent"},
        {METRIC_PUBLISHER_RETURNED, TONE_HARM, "returned"},
        {METRIC_PUBLISHER_NACKED, TONE_HARM, "nacked"},
        {METRIC_PUBLISHER_CONFIRMED, TONE_GOOD, "confirmed"},
        {METRIC_PUBLISHER_UNCONFIRMED, TONE_WARNING, "unconfirmed"},
    };
    Ui *ui = stage->ui;
    const uint32_t publisher = client_target(world_scenario(stage->world), node->client).first;
    Rect column = rect_inset(node->rect, 9, 6);
    Rect header = cut_top(&column, 24);
    draw_heartbeat(stage, node, &header);
    name_draw(ui, header, pen_bold(ui, 15), node->name);
    const bool troubled = diagnosis->tone >= TONE_WARNING ||
                          world_client(stage->world, node->client).state == CLIENT_STOPPED;
    if (column.h >= 36 &&
        (troubled || !world_scenario(stage->world)->publishers.items[publisher].confirms)) {
        const TextStyle pen = {
            FACE_REGULAR, 12,
            tone_color(ui, troubled ? diagnosis->tone : TONE_PLAIN, ui->palette->dim)};
        label_draw(ui, cut_top(&column, 18), ALIGN_LEFT, pen,
                   troubled ? diagnosis->status : "publisher");
    }
    for (size_t i = 0; i < COUNT_OF(COUNTS) && column.h >= 18; i++) {
        const uint64_t count = metric_of(stage, COUNTS[i].field, publisher, 1);
        if (count || i == 0) {
            label_draw(
                ui, cut_top(&column, 18), ALIGN_LEFT,
                (TextStyle){FACE_REGULAR, 12, tone_color(ui, COUNTS[i].tone, ui->palette->dim)},
                ui_format(ui, "%s %s", count_text(ui, count), COUNTS[i].word));
        }
    }
}

static void draw_exchange(Ui *ui, const LayoutNode *node) {
    Rect column = rect_inset(node->rect, 10, node->rect.h > 40 ? (node->rect.h - 42) / 2 : 4);
    name_draw(ui, cut_top(&column, 24), pen_bold(ui, 14), node->name);
    const char *kind = ui_format(ui, "%s exchange", node->type);
    draw_line(ui, &column,
              label_width(ui, pen_dim(ui, 12.5F), kind) > column.w ? node->type : kind);
}

/* Clients that share a connection show its name on their top edge. */
static void draw_connection(const StageContext *stage, const LayoutNode *node) {
    Ui *ui = stage->ui;
    const Scenario *scenario = world_scenario(stage->world);
    const ClientTarget target = client_target(scenario, node->client);
    const ClientSpec *spec = target.kind == CLIENT_PUBLISHER
                                 ? &scenario->publishers.items[target.first].client
                                 : &scenario->instances.items[target.first].spec->client;
    if (spec->connection) {
        const TextStyle pen = {FACE_BOLD, 10, ui->palette->ink};
        const char *text = ui_format(ui, "conn. %s", spec->connection);
        const Rect tag = {node->rect.x + 10, node->rect.y - 7,
                          fminf(label_width(ui, pen, text) + 12, node->rect.w - 20), 14};
        canvas_fill(&ui->canvas, tag, 7, ui->palette->dim);
        label_draw(ui, tag, ALIGN_CENTRE, pen, text);
    }
}

void stage_draw_node(const StageContext *stage, NodeId id) {
    const LayoutNode *node = &stage->layout->nodes.items[id.index];
    Diagnosis diagnosis = {.status = ""};
    if (!canvas_shows(&stage->ui->canvas, rect_inset(node->rect, -6, -6))) {
        /* Tab can still reach a card that is out of view, and then scrolls to it. */
        ui_region(stage->ui, REGION_CONTROL, node->rect, stage_node_action(stage, id), node->name,
                  NULL);
        return;
    }
    if (node->kind == NODE_QUEUE) {
        diagnose_queue(&diagnosis, stage->world, node->queue, stage->now_us);
    } else if (node->kind == NODE_CONSUMER || node->kind == NODE_PUBLISHER) {
        diagnose_client(&diagnosis, stage->world, node->client, stage->now_us);
    }
    /* Saying what is about to happen would answer the question. */
    if (stage->playback->player_view->future_hidden) {
        diagnosis_drop_forecast(&diagnosis);
    }
    draw_card_background(stage, id, &diagnosis);
    if (node->kind != NODE_QUEUE && node->kind != NODE_EXCHANGE) {
        draw_connection(stage, node);
    }
    if (node->kind == NODE_QUEUE) {
        draw_queue(stage, node, &diagnosis);
    } else if (node->kind == NODE_CONSUMER) {
        draw_consumer(stage, node, &diagnosis);
    } else if (node->kind == NODE_PUBLISHER) {
        draw_publisher(stage, node, &diagnosis);
    } else if (node->kind == NODE_CONSUMER_GROUP) {
        draw_consumer_group(stage, node);
    } else {
        draw_exchange(stage->ui, node);
    }
    array_free(&diagnosis.text);
}

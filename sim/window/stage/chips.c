#include "window/stage/chips.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"

#include "window/common/style.h"
#include "window/stage/badges.h"
#include "window/stage/cards.h"

typedef enum {
    CHIP_SOLID,
    CHIP_HOLLOW,
    CHIP_MUTED,
    CHIP_DASHED,
    CHIP_TEXT_ONLY,
} ChipFill;

typedef enum {
    HUE_READY,
    HUE_UNACKED,
    HUE_DONE,
    HUE_HARM,
    HUE_PLAIN,
} ChipHue;

static const struct {
    ChipFill fill;
    ChipHue hue;
    const char *meaning;
} CHIP_STYLES[CHIP_STYLE_COUNT] = {
    [CHIP_STYLE_PUBLISHED] = {CHIP_SOLID, HUE_READY, "on its way to RabbitMQ"},
    [CHIP_STYLE_READY] = {CHIP_SOLID, HUE_READY, "Ready"},
    [CHIP_STYLE_UNACKED] = {CHIP_HOLLOW, HUE_UNACKED, "Unacked: the copy that RabbitMQ keeps"},
    [CHIP_STYLE_DELAYED] = {CHIP_DASHED, HUE_READY, "delayed in the queue"},
    [CHIP_STYLE_DELETED] = {CHIP_MUTED, HUE_DONE, "acked, and deleted from the queue"},
    [CHIP_STYLE_DROPPED] = {CHIP_HOLLOW, HUE_HARM, "dropped"},
    [CHIP_STYLE_DELIVERED] = {CHIP_SOLID, HUE_UNACKED, "on its way to the consumer"},
    [CHIP_STYLE_BUFFERED] = {CHIP_MUTED, HUE_UNACKED, "waiting in the consumer's buffer"},
    [CHIP_STYLE_RUNNING] = {CHIP_SOLID, HUE_UNACKED, "being handled"},
    [CHIP_STYLE_HUNG] = {CHIP_SOLID, HUE_HARM, "in a handler that hangs"},
    [CHIP_STYLE_ABANDONED] = {CHIP_SOLID, HUE_UNACKED, "its handler ended without an ack"},
    [CHIP_STYLE_SETTLED] = {CHIP_MUTED, HUE_DONE, "not finished, and RabbitMQ keeps no copy"},
    [CHIP_STYLE_STALE] = {CHIP_DASHED, HUE_HARM, "it came on a channel that is now closed"},
    [CHIP_STYLE_ACK] = {CHIP_SOLID, HUE_DONE, ""},
    [CHIP_STYLE_REFUSAL] = {CHIP_SOLID, HUE_HARM, ""},
    [CHIP_STYLE_REQUEST] = {CHIP_MUTED, HUE_PLAIN, ""},
    [CHIP_STYLE_FREE_SLOT] = {CHIP_DASHED, HUE_PLAIN, ""},
    [CHIP_STYLE_USED_SLOT] = {CHIP_DASHED, HUE_UNACKED, ""},
    [CHIP_STYLE_MORE] = {CHIP_TEXT_ONLY, HUE_PLAIN, ""},
    [CHIP_STYLE_READY_BAR] = {CHIP_SOLID, HUE_READY, ""},
    [CHIP_STYLE_UNACKED_BAR] = {CHIP_HOLLOW, HUE_UNACKED, ""},
};

const char *capitalised_text(Ui *ui, const char *text) {
    char *copy = arena_string(&ui->frame, text);
    *copy = (char)toupper((unsigned char)*copy);
    return copy;
}

const char *message_name_text(const StageContext *stage, MessageId message) {
    const Scenario *scenario = world_scenario(stage->world);
    return capitalised_text(stage->ui, ui_format(stage->ui, "%s %s", scenario->words.message,
                                                 message_chip_label(scenario, message).text));
}

const char *reason_label(const StageContext *stage, MoveReason reason) {
    static const char *const LABELS[] = {
        [REASON_NONE] = "",
        [REASON_NACK] = "nacked",
        [REASON_REJECT] = "rejected",
        [REASON_RECOVER] = "recover",
        [REASON_CHANNEL_CLOSED] = "channel closed",
        [REASON_CONNECTION_LOST] = "connection lost",
        [REASON_CONSUMER_TIMEOUT] = "ack timeout",
        [REASON_RETRY_DUE] = "delay is over",
        [REASON_EXPIRED] = "expired",
        [REASON_MAXLEN] = "queue is full",
        [REASON_DELIVERY_LIMIT] = "delivery limit",
        [REASON_PURGED] = "queue purged",
        [REASON_QUEUE_DELETED] = "queue deleted",
        [REASON_QUEUE_EXPIRED] = "queue expired",
        [REASON_RESTART] = "RabbitMQ restarted",
        [REASON_ROLLBACK] = "rolled back",
        [REASON_NO_EXCHANGE] = "no such exchange",
    };
    return reason == REASON_CHANNEL_CLOSED && !stage->details.channel ? "" : LABELS[reason];
}

/* A solid bar's full length stands for the most that the queue has held so far, so it never gives
 * away what is to come. */
static float bar_scale(const StageContext *stage, QueueId queue) {
    const Chart chart = history_chart(stage->history, queue);
    const double passed = (double)world_now_us(stage->world) / (double)MAX(chart.end_us, 1);
    const uint32_t buckets = (uint32_t)fmin(passed * CHART_BUCKETS, chart.filled);
    uint32_t most = MAX(broker_queue_info(world_broker(stage->world), queue).total, 1);
    for (uint32_t i = 0; i < buckets; i++) {
        most = MAX(most, MAX(chart.points[i].ready, chart.points[i].unacked));
    }
    return (float)most;
}

Rect stage_chip_rect(const StageContext *stage, const Chip *chip) {
    Rect rect = chip->rect;
    if (chip->style < CHIP_STYLE_READY_BAR) {
        return rect;
    }
    const QueueId queue = stage->layout->nodes.items[chip->node.index].queue;
    return cut_right(&rect,
                     CLAMP(rect.w * (float)chip->count / bar_scale(stage, queue), 6, rect.w));
}

/* Returns the colour for the text on it. */
static Color draw_body(Ui *ui, const Chip *chip, Rect rect, float radius) {
    const Palette *palette = ui->palette;
    const Color hues[] = {palette->info, palette->warning, palette->good, palette->harm,
                          palette->dim};
    const ChipHue hue = chip->lost ? HUE_HARM : CHIP_STYLES[chip->style].hue;
    const ChipFill fill = chip->lost ? CHIP_HOLLOW : CHIP_STYLES[chip->style].fill;
    const Color bright = hue == HUE_UNACKED ? palette->amber : hues[hue];
    const Color edge = color_fade(
        hues[hue], chip->style == CHIP_STYLE_FREE_SLOT ? chip->opacity * 0.6F : chip->opacity);
    if (fill == CHIP_SOLID) {
        canvas_fill(&ui->canvas, rect, radius, color_fade(bright, chip->opacity));
        return hue == HUE_UNACKED ? palette->amber_ink : palette->ink;
    }
    if (fill == CHIP_MUTED) {
        canvas_fill(&ui->canvas, rect, radius,
                    color_fade(color_mix(palette->card, bright, 0.34F), chip->opacity));
        return palette->text;
    }
    if (fill != CHIP_TEXT_ONLY && chip->count) {
        canvas_fill(&ui->canvas, rect, radius, color_fade(palette->panel, chip->opacity));
    }
    if (fill == CHIP_HOLLOW) {
        canvas_stroke(&ui->canvas, rect, radius, rect.h > 36 ? 2.6F : 1.8F, edge);
    } else if (fill == CHIP_DASHED) {
        canvas_dashed(&ui->canvas, rect, radius, edge);
    }
    return hues[hue];
}

static void draw_stack(Ui *ui, const Chip *chip, float radius) {
    const Rect rect = chip->rect;
    Chip behind = *chip;
    behind.opacity *= 0.45F;
    draw_body(ui, &behind, (Rect){rect.x - 4, rect.y - 4, rect.w, rect.h}, radius);
    const char *text = chip->behind == MANY_BEHIND ? "+ many" : ui_format(ui, "+%u", chip->behind);
    const TextStyle pen = pen_bold(ui, 11);
    const Point at = {rect_centre(rect).x, chip->count_above ? rect.y - 12 : rect_bottom(rect) + 8};
    chip_pill_draw(ui, chip, rect_around(at, label_width(ui, pen, text) + 8, 13), ui->palette->card,
                   pen, text);
}

/* A message that is gone has a cross. On a wire, a word says so too. */
static void draw_loss(Ui *ui, const Chip *chip) {
    const Rect rect = chip->rect;
    if (!chip_is_pill(chip)) {
        const Point corner = {rect_right(rect) - 1, rect.y + 1};
        chip_pill_draw(ui, chip, rect_around(corner, 12, 12), ui->palette->harm, pen_dim(ui, 10),
                       "");
        icon_draw(&ui->canvas, ICON_CROSS, corner, 8.5F,
                  color_fade(ui->palette->ink, chip->opacity));
    }
    if (chip->lost) {
        const TextStyle pen = {FACE_BOLD, 11, color_fade(ui->palette->ink, chip->opacity)};
        const char *text = chip->style == CHIP_STYLE_DROPPED ? "no queue"
                           : chip->behind == MANY_BEHIND     ? "many lost"
                           : chip->behind ? ui_format(ui, "%u lost", chip->behind + 1)
                                          : "lost";
        /* Messages use the upper wire and replies the lower, so the words face away from each
         * other. */
        const Point at = {rect_centre(rect).x,
                          chip_is_pill(chip) ? rect_bottom(rect) + 6 : rect.y - 12};
        chip_pill_draw(ui, chip, rect_around(at, label_width(ui, pen, text) + 14, 15),
                       ui->palette->harm, pen, text);
    }
}

/* It names what it counts where there is room, so that it does not look like one message. */
static void draw_bar_text(const StageContext *stage, const Chip *chip, Rect rect, Color ink) {
    const TextStyle pen = {FACE_BOLD, CLAMP(rect.h * 0.46F, 11, 17),
                           color_fade(ink, chip->opacity)};
    const char *texts[] = {messages_text(stage, chip->count),
                           ui_format(stage->ui, "×%s", chip->text)};
    for (size_t i = 0; i < COUNT_OF(texts) && rect.h > 14; i++) {
        if (label_width(stage->ui, pen, texts[i]) + 10 <= rect.w) {
            label_draw(stage->ui, rect, ALIGN_CENTRE, pen, texts[i]);
            return;
        }
    }
}

/* The slot is empty, but RabbitMQ counts it against the prefetch. */
static void draw_used_slot(Ui *ui, const Chip *chip) {
    const Color color = color_fade(ui->palette->warning, chip->opacity);
    icon_draw(&ui->canvas, ICON_DOTS, rect_centre(chip->rect), fminf(chip->rect.h * 0.5F, 18),
              color);
    if (chip->words_width > 70) {
        label_draw(
            ui, (Rect){rect_right(chip->rect) + 9, chip->rect.y, chip->words_width, chip->rect.h},
            ALIGN_LEFT, (TextStyle){FACE_REGULAR, 12, color_fade(ui->palette->dim, chip->opacity)},
            "Slot in use");
    }
}

void stage_draw_chip(const StageContext *stage, const Chip *chip) {
    Ui *ui = stage->ui;
    const bool pill = chip_is_pill(chip);
    const Rect rect = stage_chip_rect(stage, chip);
    const float radius = pill ? rect.h / 2 : fminf(rect.h * 0.2F, 10);
    if (chip->behind && !chip->lost) {
        draw_stack(ui, chip, radius);
    }
    const Color ink = draw_body(ui, chip, rect, radius);
    const float size =
        pill ? 11.5F : CLAMP(rect.h * 0.46F, 10.5F, chip->style >= CHIP_STYLE_MORE ? 18 : 26);
    const TextStyle pen = {pill ? FACE_BOLD : FACE_MONO_BOLD, size, color_fade(ink, chip->opacity)};
    if (chip->style >= CHIP_STYLE_READY_BAR) {
        draw_bar_text(stage, chip, rect, ink);
    } else if (chip->style == CHIP_STYLE_USED_SLOT) {
        draw_used_slot(ui, chip);
    } else {
        label_draw(ui, rect_inset(rect, -2, 0),
                   chip->style == CHIP_STYLE_MORE ? ALIGN_LEFT : ALIGN_CENTRE, pen,
                   chip->style == CHIP_STYLE_MORE ? ui_format(ui, " %s", chip->text) : chip->text);
    }
    if (chip->lost || chip->style == CHIP_STYLE_DROPPED) {
        draw_loss(ui, chip);
    } else if (chip->style < CHIP_STYLE_ACK && chip->style != CHIP_STYLE_DELETED) {
        chip_badges_draw(stage, chip, ink);
    }
}

static const char *tip_for(const StageContext *stage, const Chip *chip) {
    Text text = {0};
    scenario_message_name(world_scenario(stage->world), chip->message.id, &text);
    text_format(&text, ": %s",
                chip->lost && chip->style != CHIP_STYLE_DROPPED ? "lost with the connection"
                : chip_is_pill(chip)                            ? chip->text
                                                                : CHIP_STYLES[chip->style].meaning);
    if (chip->delivery_tag && stage->details.tags && !chip_is_pill(chip)) {
        text_format(&text, ", delivery tag %" PRIu64, chip->delivery_tag);
    }
    chip_badges_describe(stage->ui, chip, &text);
    return text_for_frame(stage->ui, &text);
}

static void add_chip_region(const StageContext *stage, const Chip *chip) {
    const Action action = stage_message_action(stage, chip->message.id);
    const float radius = chip_is_pill(chip) ? chip->rect.h / 2 : chip->rect.h * 0.2F;
    if (ui_region(stage->ui, REGION_POINTER, chip->rect, action, chip->text,
                  tip_for(stage, chip))) {
        canvas_stroke(&stage->ui->canvas, rect_inset(chip->rect, -3, -3), radius + 3, 2,
                      stage->ui->palette->action);
    }
    const Rect card =
        chip->travelling ? (Rect){0} : stage->layout->nodes.items[chip->node.index].rect;
    stage_mark_part(
        stage,
        (StagePart){STAGE_TARGET_MESSAGE, chip->message.id.index, .rect = chip->rect, radius, card},
        action);
}

void stage_draw_chips(const StageContext *stage) {
    ARRAY_EACH (const Chip, chip, &stage->scene->moving.chips) {
        if (!canvas_shows(&stage->ui->canvas, chip->rect)) {
            continue;
        }
        if (id_valid(chip->message.id) && chip->opacity > 0.5F) {
            add_chip_region(stage, chip);
        }
        stage_draw_chip(stage, chip);
    }
}

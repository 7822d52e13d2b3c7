#include "window/stage/chips.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "window/common/style.h"

typedef enum {
    CHIP_SOLID,
    CHIP_HOLLOW,
    CHIP_MUTED,
    CHIP_DASHED,
    CHIP_TEXT_ONLY,
} ChipFill;

static const struct {
    ChipFill body;
    const char *meaning;
} CHIP_STYLES[CHIP_STYLE_COUNT] = {
    [CHIP_STYLE_PUBLISHED] = {CHIP_SOLID, "on its way to the broker"},
    [CHIP_STYLE_READY] = {CHIP_SOLID, "Ready"},
    [CHIP_STYLE_UNACKED] = {CHIP_HOLLOW, "Unacked: the broker's copy"},
    [CHIP_STYLE_DELAYED] = {CHIP_DASHED, "delayed in the queue"},
    [CHIP_STYLE_DELIVERED] = {CHIP_SOLID, "on its way to the consumer"},
    [CHIP_STYLE_BUFFERED] = {CHIP_MUTED, "waiting in the client's buffer"},
    [CHIP_STYLE_RUNNING] = {CHIP_SOLID, "in a running handler"},
    [CHIP_STYLE_HUNG] = {CHIP_SOLID, "in a handler that hangs"},
    [CHIP_STYLE_ABANDONED] = {CHIP_SOLID, "its handler ended without an ack"},
    [CHIP_STYLE_SETTLED] = {CHIP_MUTED, "settled: the broker has no copy to fall back on"},
    [CHIP_STYLE_STALE] = {CHIP_DASHED, "its channel has died"},
    [CHIP_STYLE_ACK] = {CHIP_SOLID, "its ack"},
    [CHIP_STYLE_REFUSAL] = {CHIP_SOLID, "refused"},
    [CHIP_STYLE_REQUEST] = {CHIP_MUTED, ""},
    [CHIP_STYLE_FREE_SLOT] = {CHIP_DASHED, ""},
    [CHIP_STYLE_MORE] = {CHIP_TEXT_ONLY, ""},
};

static Color color_of(const Palette *palette, ChipStyle style) {
    switch (style) {
    case CHIP_STYLE_PUBLISHED:
    case CHIP_STYLE_READY:
    case CHIP_STYLE_DELAYED:
        return palette->info;
    case CHIP_STYLE_SETTLED:
    case CHIP_STYLE_ACK:
        return palette->good;
    case CHIP_STYLE_HUNG:
    case CHIP_STYLE_STALE:
    case CHIP_STYLE_REFUSAL:
        return palette->harm;
    case CHIP_STYLE_REQUEST:
    case CHIP_STYLE_MORE:
        return palette->dim;
    case CHIP_STYLE_FREE_SLOT:
        return color_mix(palette->line, palette->dim, 0.3F);
    default:
        return palette->warning;
    }
}

/* Returns the colour for the text on it. */
static Color draw_body(Ui *ui, const Chip *chip, Rect rect, float radius) {
    const Palette *palette = ui->palette;
    const Color color = color_fade(color_of(palette, chip->style), chip->opacity);
    const ChipFill body = CHIP_STYLES[chip->style].body;
    const bool amber = chip->style >= CHIP_STYLE_DELIVERED && chip->style <= CHIP_STYLE_ABANDONED &&
                       chip->style != CHIP_STYLE_HUNG;
    const Color fill = amber ? palette->amber : color_of(palette, chip->style);
    if (body == CHIP_SOLID) {
        canvas_fill(&ui->canvas, rect, radius, color_fade(fill, chip->opacity));
        return amber ? palette->amber_ink : palette->ink;
    }
    if (body == CHIP_MUTED) {
        const Color muted = color_mix(palette->card, fill, 0.3F);
        canvas_fill(&ui->canvas, rect, radius, color_fade(muted, chip->opacity));
        return palette->text;
    }
    if (body == CHIP_HOLLOW) {
        canvas_stroke(&ui->canvas, rect, radius, 1.8F, color);
    } else if (body == CHIP_DASHED) {
        canvas_dashed(&ui->canvas, rect, radius, color);
    }
    return color_of(palette, chip->style);
}

/* A small disc on a chip's corner, or a pill if its text needs that. */
static void draw_corner_badge(Ui *ui, const Chip *chip, Point centre, Color color, Icon icon,
                              const char *text) {
    const Color ground = color_fade(ui->palette->card, chip->opacity);
    const float size = MIN(chip->rect.h * 0.5F, 13);
    const TextStyle pen = {FACE_BOLD, size * 0.75F, ground};
    centre.y += chip->rect.h > 26 ? 1.0F : -1.5F;
    const Rect rect = rect_around(centre, fmaxf(size, label_width(ui, pen, text) + 6), size);
    canvas_fill(&ui->canvas, rect_inset(rect, -1, -1), size / 2 + 1, ground);
    canvas_fill(&ui->canvas, rect, size / 2, color_fade(color, chip->opacity));
    icon_draw(&ui->canvas, icon, centre, size * 0.66F, ground);
    label_draw(ui, rect, ALIGN_CENTRE, pen, text);
}

/* "bad" is what lessons, and the learner's own button, call a message that cannot be handled. */
static void draw_label(Ui *ui, const Chip *chip) {
    const bool bad = strcmp(chip->label, "bad") == 0;
    const char *rest = chip->label;
    utf8_next(&rest);
    draw_corner_badge(ui, chip, (Point){chip->rect.x + 4, chip->rect.y},
                      bad ? ui->palette->harm : ui->palette->action, bad ? ICON_ALERT : ICON_NONE,
                      bad ? "" : ui_format(ui, "%.*s", (int)(rest - chip->label), chip->label));
}

static void draw_tag(Ui *ui, const Chip *chip) {
    const Rect rect = {chip->rect.x - 2, rect_bottom(chip->rect) + 2, chip->rect.w + 4, 12};
    const TextStyle pen = {FACE_REGULAR, 9.5F, color_fade(ui->palette->dim, chip->opacity)};
    const char *text = ui_format(ui, "tag %" PRIu64, chip->delivery_tag);
    if (chip->rect.w < CHIP_SIZE || label_width(ui, pen, text) > chip->rect.w) {
        text = ui_format(ui, "t%" PRIu64, chip->delivery_tag);
    }
    label_draw(ui, rect, ALIGN_CENTRE, pen, text);
}

static void draw_badges(Ui *ui, const Chip *chip, Color ink) {
    const Palette *palette = ui->palette;
    const Rect rect = chip->rect;
    const float size = MIN(rect.h * 0.48F, 13);
    if (chip->style == CHIP_STYLE_RUNNING || chip->progress >= 0) {
        canvas_stroke(&ui->canvas, rect_inset(rect, -1, -1), 7, 2,
                      color_fade(palette->text, chip->opacity));
    }
    if (chip->progress >= 0) {
        meter_draw(ui, (Rect){rect.x + 4, rect_bottom(rect) - 5.5F, rect.w - 8, 2.5F},
                   chip->progress, color_fade(ink, 0.25F), ink);
    }
    if (chip->tagged) {
        draw_tag(ui, chip);
    }
    if (*chip->label) {
        draw_label(ui, chip);
    } else if (chip->priority > 0) {
        draw_corner_badge(ui, chip, (Point){rect.x + 6, rect.y}, palette->action, ICON_NONE,
                          ui_format(ui, "P%d", chip->priority));
    }
    if (chip->redelivered) {
        const bool counted = chip->deliveries > 2;
        draw_corner_badge(ui, chip, (Point){rect_right(rect) - (counted ? -2.0F : 4.0F), rect.y},
                          palette->text, counted ? ICON_NONE : ICON_AGAIN,
                          counted ? ui_format(ui, "×%u", chip->deliveries) : "");
    }
    if (chip->timer >= 0) {
        const Point centre = {rect_right(rect) - 3, rect_bottom(rect) + 1.5F};
        canvas_fill(&ui->canvas, rect_around(centre, size + 2, size + 2), size, palette->card);
        canvas_arc(&ui->canvas, centre, size / 2 - 1, 0, 1, 3, palette->line);
        if (chip->timer == 0) {
            draw_corner_badge(ui, chip, centre, palette->harm, ICON_ALERT, "");
        }
        canvas_arc(&ui->canvas, centre, size / 2 - 1, 1 - chip->timer, 1, 3, palette->harm);
    }
}

static void draw_stack(Ui *ui, const Chip *chip, float radius) {
    const Rect rect = chip->rect;
    Chip behind = *chip;
    behind.opacity *= 0.45F;
    draw_body(ui, &behind, (Rect){rect.x - 4, rect.y - 4, rect.w, rect.h}, radius);
    const float y = chip->style >= CHIP_STYLE_ACK ? rect_bottom(rect) + 9 : rect.y - 14;
    label_draw(ui, rect_around((Point){rect_centre(rect).x, y}, 70, 14), ALIGN_CENTRE,
               pen_bold(ui, 11),
               chip->behind == MANY_BEHIND ? "+ many" : ui_format(ui, "+%u", chip->behind));
}

static void draw_chip(Ui *ui, const Chip *chip) {
    const bool pill = chip->style >= CHIP_STYLE_ACK && chip->style <= CHIP_STYLE_REQUEST;
    const float radius = pill ? chip->rect.h / 2 : chip->rect.h * 0.21F;
    if (chip->behind) {
        draw_stack(ui, chip, radius);
    }
    const Color ink = draw_body(ui, chip, chip->rect, radius);
    const TextStyle pen = {pill ? FACE_BOLD : FACE_MONO_BOLD,
                           pill ? 12 : MAX(chip->rect.h * 0.46F, 10),
                           color_fade(ink, chip->opacity)};
    label_draw(ui, rect_inset(chip->rect, -2, 0), ALIGN_CENTRE, pen, chip->text);
    if (!pill) {
        draw_badges(ui, chip, ink);
    }
}

static const char *tip_for(const StageContext *stage, const Chip *chip) {
    Text text = {0};
    scenario_message_name(world_scenario(stage->world), chip->message.id, &text);
    text_format(&text, ": %s",
                chip->style >= CHIP_STYLE_ACK ? chip->text : CHIP_STYLES[chip->style].meaning);
    if (chip->delivery_tag) {
        text_format(&text, ", delivery tag %" PRIu64, chip->delivery_tag);
    }
    if (*chip->label) {
        text_format(&text, ", labelled %s", chip->label);
    }
    text_add(&text, chip->redelivered ? ", redelivered" : "");
    return text_for_frame(stage->ui, &text);
}

static void add_chip_region(const StageContext *stage, const Chip *chip) {
    const Action action = stage_message_action(stage, chip->message.id);
    const bool highlighted =
        ui_region(stage->ui, REGION_POINTER, chip->rect, action, chip->text, tip_for(stage, chip));
    const Rect frame = rect_inset(chip->rect, -3, -3);
    if (highlighted || stage_is_chosen(stage, action) ||
        stage_highlights_part(stage->playback, STAGE_TARGET_MESSAGE, chip->message.id.index)) {
        canvas_stroke(&stage->ui->canvas, frame, 9, 2, stage->ui->palette->action);
    } else if (action.verb == ACTION_CHOOSE_OPTION) {
        canvas_dashed(&stage->ui->canvas, frame, 9, stage->ui->palette->action);
    }
}

void stage_draw_chips(const StageContext *stage) {
    ARRAY_EACH (const Chip, chip, &stage->playback->scenes[stage->run_index].chips) {
        if (!canvas_shows(&stage->ui->canvas, chip->rect)) {
            continue;
        }
        if (id_valid(chip->message.id)) {
            add_chip_region(stage, chip);
        }
        draw_chip(stage->ui, chip);
    }
}

#include "window/stage/badges.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "base/text/utf8.h"
#include "window/common/style.h"

/* A smaller chip has marks on its corners in place of words. */
#define LEAST_CHIP_WITH_WORDS 26.0F

/* One fact about a message. Each has one word, and one mark for where no word fits. With no
 * icon, the mark is a ring around the chip. ICON_AGAIN is too fine to be drawn so small, and
 * becomes a folded corner. */
typedef struct {
    const char *word;
    const char *short_word;
    Icon mark;
    Color color;
} Badge;

typedef struct {
    Badge items[5];
    uint32_t count;
} Badges;

static const char *ordinal_text(Ui *ui, uint32_t number) {
    const uint32_t last = number % 100 / 10 == 1 ? 0 : number % 10;
    return ui_format(ui, "%s%s", count_text(ui, number),
                     last == 1   ? "st"
                     : last == 2 ? "nd"
                     : last == 3 ? "rd"
                                 : "th");
}

/* The most important come first. A hollow copy leaves its deliveries to the solid one. */
static Badges badges_of(Ui *ui, const Chip *chip) {
    const Palette *palette = ui->palette;
    Badges badges = {.count = 0};
    if (chip->redelivered && chip->style < CHIP_STYLE_DELIVERED) {
        if (chip->style != CHIP_STYLE_UNACKED) {
            badges.items[badges.count++] = (Badge){"requeued", "again", ICON_AGAIN, palette->text};
        }
    } else if (chip->redelivered && chip->deliveries < 2) {
        badges.items[badges.count++] = (Badge){"redelivered", "again", ICON_AGAIN, palette->harm};
    } else if (chip->redelivered) {
        const char *nth = ordinal_text(ui, chip->deliveries);
        badges.items[badges.count++] =
            (Badge){ui_format(ui, "%s delivery", nth), nth, ICON_AGAIN, palette->harm};
    }
    if (chip->threw) {
        badges.items[badges.count++] = (Badge){"exception", "threw", ICON_BOLT, palette->harm};
    }
    if (chip->timer == 0) {
        const bool unacked = chip->style == CHIP_STYLE_UNACKED;
        badges.items[badges.count++] = (Badge){
            unacked ? "overdue" : "expired", unacked ? "late" : "old", ICON_CIRCLE, palette->harm};
    } else if (chip->style == CHIP_STYLE_ABANDONED) {
        badges.items[badges.count++] = (Badge){"not acked", "no ack", ICON_NONE, palette->harm};
    } else if (chip->style == CHIP_STYLE_HUNG) {
        badges.items[badges.count++] = (Badge){"stuck", "stuck", ICON_PAUSE, palette->text};
    } else if (chip->style == CHIP_STYLE_STALE) {
        badges.items[badges.count++] = (Badge){"old channel", "stale", ICON_STOP, palette->harm};
    }
    if (*chip->label) {
        const bool bad = strcmp(chip->label, "bad") == 0;
        badges.items[badges.count++] =
            (Badge){chip->label, chip->label, bad ? ICON_ALERT : ICON_PLUS,
                    bad ? palette->harm : palette->action};
    } else if (chip->priority > 0) {
        badges.items[badges.count++] =
            (Badge){ui_format(ui, "priority %d", chip->priority),
                    ui_format(ui, "P%d", chip->priority), ICON_UP, palette->action};
    }
    return badges;
}

void chip_pill_draw(Ui *ui, const Chip *chip, Rect rect, Color color, TextStyle pen,
                    const char *text) {
    canvas_fill(&ui->canvas, rect_inset(rect, -1, -1), rect.h,
                color_fade(ui->palette->card, chip->opacity));
    canvas_fill(&ui->canvas, rect, rect.h, color_fade(color, chip->opacity));
    label_draw(ui, rect, ALIGN_CENTRE, pen, text);
}

static void draw_corner_mark(Ui *ui, const Chip *chip, Badge badge, bool top) {
    const Rect rect = chip->rect;
    const Color color = color_fade(badge.color, chip->opacity);
    const TextStyle pen = {FACE_BOLD, 9, color_fade(ui->palette->ink, chip->opacity)};
    /* On a small chip, it stands further out, so that it does not cover the number. */
    const float inward = rect.h < LEAST_CHIP_WITH_WORDS ? -1 : 2;
    const Point corner = {rect_right(rect) - 3, top ? rect.y + inward : rect_bottom(rect) - inward};
    if (!badge.mark) {
        canvas_stroke(&ui->canvas, rect, rect.h * 0.2F, 2.5F, color);
    } else if (badge.mark == ICON_AGAIN) {
        const Point tip = {rect_right(rect) + 0.5F, rect.y - 0.5F};
        const float side = rect.h * 0.42F;
        canvas_triangle(&ui->canvas, tip, (Point){tip.x - side - 2, tip.y},
                        (Point){tip.x, tip.y + side + 2},
                        color_fade(ui->palette->card, chip->opacity));
        canvas_triangle(&ui->canvas, tip, (Point){tip.x - side, tip.y},
                        (Point){tip.x, tip.y + side}, color);
    } else if (badge.mark == ICON_PLUS) {
        const char *rest = badge.word;
        utf8_next(&rest);
        chip_pill_draw(ui, chip, rect_around(corner, 12, 12), badge.color, pen,
                       ui_format(ui, "%.*s", (int)(rest - badge.word), badge.word));
    } else {
        chip_pill_draw(ui, chip, rect_around(corner, 11, 11), badge.color, pen, "");
        icon_draw(&ui->canvas, badge.mark, corner, 8, pen.color);
    }
}

/* One sits on the top edge and one on the bottom edge. It may reach into the gaps between chips. */
static void draw_edge_badge(Ui *ui, const Chip *chip, Badge badge, bool top) {
    const Rect rect = chip->rect;
    const TextStyle pen = {FACE_BOLD, rect.h > 46 ? 10.5F : 9.5F,
                           color_fade(ui->palette->ink, chip->opacity)};
    const float room = rect.w + (chip->travelling ? 60.0F : rect.h > 36 ? 6.0F : 3.0F);
    const char *word = label_width(ui, pen, badge.word) + 5 <= room ? badge.word : badge.short_word;
    if (label_width(ui, pen, word) + 4 > room || chip->in_rows ||
        (rect.h < LEAST_CHIP_WITH_WORDS && !chip->travelling)) {
        draw_corner_mark(ui, chip, badge, top);
        return;
    }
    /* In a queue, the count stands just above the chips. */
    const float outward = rect.h < 34 && chip->style >= CHIP_STYLE_DELIVERED ? 2 : 0;
    const Point centre = {rect_centre(rect).x,
                          top ? rect.y - outward : rect_bottom(rect) + outward};
    chip_pill_draw(
        ui, chip, rect_around(centre, fminf(label_width(ui, pen, word) + 9, room), pen.size + 2.5F),
        badge.color, pen, word);
}

/* A consumer's only message has room beside it for whole words, in one or two rows. */
static void draw_words_beside(const StageContext *stage, const Chip *chip, const Badges *badges) {
    Ui *ui = stage->ui;
    const float line = chip->rect.h >= 40 ? chip->rect.h / 2 : chip->rect.h;
    const TextStyle pen = {FACE_BOLD, line > 24 ? 12 : 11,
                           color_fade(ui->palette->ink, chip->opacity)};
    Rect column = {rect_right(chip->rect) + 9, chip->rect.y, chip->words_width, chip->rect.h};
    Rect row = cut_top(&column, line);
    for (const Badge *badge = badges->items; badge < badges->items + badges->count; badge++) {
        const float width = fminf(label_width(ui, pen, badge->word) + 16, column.w);
        row = width > row.w && column.h > 1 ? cut_top(&column, line) : row;
        if (width <= row.w) {
            chip_pill_draw(
                ui, chip,
                rect_around(rect_centre(cut_left(&row, width)), width, fminf(line - 3, 21)),
                badge->color, pen, badge->word);
            cut_left(&row, 5);
        }
    }
    const TextStyle plain = {FACE_MONO, 12, color_fade(ui->palette->dim, chip->opacity)};
    const char *tag = ui_format(ui, "tag %" PRIu64, chip->delivery_tag);
    row = !badges->count ? rect_union(row, column) : column.h > 1 ? column : row;
    if (stage->details.tags && chip->delivery_tag && label_width(ui, plain, tag) <= row.w) {
        label_draw(ui, row, ALIGN_LEFT, plain, tag);
    }
}

static void draw_tag(Ui *ui, const Chip *chip, bool under_badge) {
    const bool below = chip->tag_place == TAG_PLACE_BELOW;
    const Rect own = chip->rect;
    const Rect rect =
        below ? (Rect){own.x - 3, rect_bottom(own) + (under_badge ? 8.0F : 3.0F), own.w + 6, 12}
              : (Rect){rect_right(own) + 3, own.y, TAG_WIDTH, own.h};
    const TextStyle pen = {FACE_REGULAR, own.w > 32 ? 11 : 10.5F,
                           color_fade(ui->palette->dim, chip->opacity)};
    const char *text = ui_format(ui, "tag %" PRIu64, chip->delivery_tag);
    const bool fits = label_width(ui, pen, text) <= rect.w;
    if (fits || below) {
        label_draw(ui, rect, below ? ALIGN_CENTRE : ALIGN_LEFT, pen,
                   fits ? text : text + strlen("tag "));
    }
}

/* It stands at the left edge of a small chip, and if a badge takes the bottom edge. */
static void draw_timer(Ui *ui, const Chip *chip, bool bottom_taken) {
    const float size = CLAMP(chip->rect.h * 0.36F, 11, 18);
    const Point centre = bottom_taken || chip->rect.h < LEAST_CHIP_WITH_WORDS
                             ? (Point){chip->rect.x - 2, rect_centre(chip->rect).y}
                             : (Point){chip->rect.x + 3, rect_bottom(chip->rect) - 3};
    canvas_fill(&ui->canvas, rect_around(centre, size + 3, size + 3), size, ui->palette->card);
    canvas_arc(&ui->canvas, centre, size / 2 - 1, 0, 1, 2, ui->palette->line);
    canvas_arc(&ui->canvas, centre, size / 2 - 1, 1 - chip->timer, 1, 2, ui->palette->harm);
    /* The hands of a clock. */
    canvas_line(&ui->canvas, centre, (Point){centre.x, centre.y - size * 0.25F}, 1.3F,
                ui->palette->text);
    canvas_line(&ui->canvas, centre, (Point){centre.x + size * 0.2F, centre.y}, 1.3F,
                ui->palette->text);
}

void chip_badges_draw(const StageContext *stage, const Chip *chip, Color ink) {
    Ui *ui = stage->ui;
    const Rect rect = chip->rect;
    const Badges badges = badges_of(ui, chip);
    if (chip->progress >= 0 && rect.h >= LEAST_CHIP_WITH_WORDS) {
        meter_draw(ui,
                   (Rect){rect.x + 4, rect_bottom(rect) - rect.h * 0.18F, rect.w - 8,
                          rect.h > 36 ? 4 : 2.5F},
                   chip->progress, color_fade(ink, 0.25F), ink);
    }
    if (chip->timer > 0) {
        draw_timer(ui, chip, badges.count > 1);
    }
    if (chip->words_width > 0) {
        draw_words_beside(stage, chip, &badges);
        return;
    }
    if (chip->tag_place) {
        draw_tag(ui, chip, badges.count > 1);
    }
    for (uint32_t i = 0; i < MIN(badges.count, 2); i++) {
        draw_edge_badge(ui, chip, badges.items[i], i == 0);
    }
}

void chip_badges_describe(Ui *ui, const Chip *chip, Text *out) {
    const Badges badges = badges_of(ui, chip);
    for (uint32_t i = 0; i < badges.count; i++) {
        text_format(out, ", %s", badges.items[i].word);
    }
}

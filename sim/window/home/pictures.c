#include "window/home/pictures.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"

#define TOKEN 40.0F
#define TOKEN_RADIUS 8.0F

enum {
    MAX_STOPS = 6
};

/* The sizes that the drawings are made for. */
static const Point CHAPTER_SIZE = {280, 112};
static const Point PREVIEW_SIZE = {606, 188};

/* Puts (0, 0) at the centre of `rect`. The caller restores the viewport that this returns. */
static Viewport begin_picture(Ui *ui, Rect rect, Point size) {
    const Viewport outer = ui->canvas.view;
    canvas_transform(&ui->canvas, rect_centre(rect), MIN(1, MIN(rect.w / size.x, rect.h / size.y)));
    ui->canvas.view.decorative = true;
    return outer;
}

static void draw_token_text(Ui *ui, Rect rect, Color color, const char *text) {
    TextStyle pen = {FACE_MONO_BOLD, rect.h * 0.42F, color};
    pen.size *= MIN(1, (rect.w - 8) / MAX(label_width(ui, pen, text), 1));
    label_draw(ui, rect, ALIGN_CENTRE, pen, text);
}

static void draw_token(Ui *ui, Rect rect, Color color, uint32_t number) {
    const Palette *palette = ui->palette;
    const bool amber = color.r == palette->amber.r && color.g == palette->amber.g;
    canvas_fill(&ui->canvas, rect, TOKEN_RADIUS, color);
    draw_token_text(ui, rect, amber ? palette->amber_ink : palette->ink,
                    ui_format(ui, "%u", number));
}

/* The copy that a queue keeps of an Unacked message. */
static void draw_hollow_token(Ui *ui, Rect rect, uint32_t number) {
    canvas_stroke(&ui->canvas, rect, TOKEN_RADIUS, 2, ui->palette->warning);
    draw_token_text(ui, rect, ui->palette->warning, ui_format(ui, "%u", number));
}

static Rect token_at(float x, float y) {
    return rect_around((Point){x, y}, TOKEN, TOKEN);
}

static void draw_arrow(Ui *ui, float from_x, float to_x, float y, Color color) {
    const float back = to_x > from_x ? -8 : 8;
    canvas_line(&ui->canvas, (Point){from_x, y}, (Point){to_x, y}, 1.5F, color);
    canvas_line(&ui->canvas, (Point){to_x + back, y - 6}, (Point){to_x, y}, 2, color);
    canvas_line(&ui->canvas, (Point){to_x + back, y + 6}, (Point){to_x, y}, 2, color);
}

/* The chapters */

static void draw_unacked(Ui *ui) {
    for (uint32_t i = 0; i < 5; i++) {
        draw_hollow_token(ui, token_at(96 - 48 * (float)i, 0), i + 1);
    }
}

static void draw_prefetch(Ui *ui) {
    for (uint32_t i = 0; i < 5; i++) {
        const float x = 42 * (float)i - 84;
        draw_token(ui, rect_around((Point){x, -23}, 36, 36), ui->palette->amber, i + 1);
        canvas_dashed(&ui->canvas, rect_around((Point){x, 23}, 36, 36), 4,
                      color_mix(ui->palette->line, ui->palette->dim, 0.4F));
    }
}

static void draw_stuck(Ui *ui) {
    canvas_stroke(&ui->canvas, rect_around((Point){0}, 92, 92), 46, 5, ui->palette->line);
    canvas_arc(&ui->canvas, (Point){0}, 43.5F, 0, 0.8F, 6, ui->palette->harm);
    draw_token(ui, token_at(0, 0), ui->palette->amber, 1);
}

static void draw_loop(Ui *ui) {
    const Color harm = ui->palette->harm;
    const Curve parts[] = {
        {{-50, -16}, {-17, -16}, {17, -16}, {50, -16}},
        {{50, -16}, {86, -16}, {86, 40}, {50, 40}},
        {{50, 40}, {17, 40}, {-17, 40}, {-50, 40}},
        {{-50, 40}, {-86, 40}, {-86, -16}, {-50, -16}},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        canvas_curve(&ui->canvas, parts[i], 2, 5, harm);
    }
    draw_token(ui, token_at(0, -18), ui->palette->amber, 2);
    label_draw(ui, rect_around((Point){0, 21}, 80, 20), ALIGN_CENTRE,
               (TextStyle){FACE_MONO_BOLD, 15, harm}, "×400");
}

static void draw_publish(Ui *ui) {
    const Palette *palette = ui->palette;
    draw_arrow(ui, -110, 110, -18, palette->info);
    draw_token(ui, token_at(40, -18), palette->info, 1);
    canvas_line(&ui->canvas, (Point){-8, 28}, (Point){110, 28}, 1.5F, palette->good);
    icon_draw(&ui->canvas, ICON_CROSS, (Point){-25, 28}, 24, palette->harm);
}

static void draw_twice(Ui *ui) {
    const Palette *palette = ui->palette;
    draw_token(ui, token_at(-72, 0), palette->amber, 2);
    draw_arrow(ui, -42, 4, 0, palette->dim);
    for (int i = 0; i < 2; i++) {
        const Rect coin = rect_around((Point){38 + 38 * (float)i, 0}, 32, 32);
        canvas_fill(&ui->canvas, coin, 16, i ? palette->harm : palette->good);
        label_draw(ui, coin, ALIGN_CENTRE, (TextStyle){FACE_BOLD, 16, palette->ink}, "$");
    }
}

static void draw_order(Ui *ui) {
    draw_token(ui, token_at(-50, 0), ui->palette->good, 2);
    draw_token(ui, token_at(0, 0), ui->palette->good, 3);
    draw_token(ui, token_at(50, 0), ui->palette->harm, 1);
}

static void draw_chart(Ui *ui) {
    static const Point READY[] = {{-120, 34}, {-50, 31}, {-30, 30}, {120, -42}};
    static const Point UNACKED[] = {{-120, 42}, {-50, 40}, {-30, 14}, {120, 14}};
    for (size_t i = 1; i < COUNT_OF(READY); i++) {
        canvas_line(&ui->canvas, READY[i - 1], READY[i], 3, ui->palette->info);
    }
    for (size_t i = 1; i < COUNT_OF(UNACKED); i++) {
        canvas_line(&ui->canvas, UNACKED[i - 1], UNACKED[i], 3, ui->palette->warning);
    }
}

void chapter_picture_draw(Ui *ui, Rect rect, ChapterPicture picture) {
    static void (*const DRAWINGS[])(Ui * ui) = {
        [CHAPTER_PICTURE_UNACKED] = draw_unacked, [CHAPTER_PICTURE_PREFETCH] = draw_prefetch,
        [CHAPTER_PICTURE_STUCK] = draw_stuck,     [CHAPTER_PICTURE_LOOP] = draw_loop,
        [CHAPTER_PICTURE_PUBLISH] = draw_publish, [CHAPTER_PICTURE_TWICE] = draw_twice,
        [CHAPTER_PICTURE_ORDER] = draw_order,     [CHAPTER_PICTURE_CHART] = draw_chart,
    };
    const Viewport outer = begin_picture(ui, rect, CHAPTER_SIZE);
    DRAWINGS[picture](ui);
    ui->canvas.view = outer;
}

/* With more lessons than stops, the last stop stands for the last lesson. */
void path_picture_draw(Ui *ui, Rect rect, uint32_t lessons, uint64_t finished) {
    const Palette *palette = ui->palette;
    const Viewport outer = begin_picture(ui, rect, CHAPTER_SIZE);
    const uint32_t stops = MIN(lessons, MAX_STOPS);
    const float pitch = stops < MAX_STOPS ? 50 : 44;
    for (uint32_t i = stops; i-- > 0;) {
        const float step = (float)i - (float)(stops - 1) / 2;
        const float rise = stops == 1 ? 0 : i % 2 ? -15.0F : 15.0F;
        const Point at = {pitch * step, rise};
        const uint32_t number = i + 1 == stops ? lessons : i + 1;
        const Rect disc = rect_around(at, 32, 32);
        const bool ticked = finished >> MIN(number - 1, 63) & 1;
        if (i > 0) {
            canvas_curve(&ui->canvas, curve_between((Point){at.x - pitch, -rise}, at), 2,
                         number > i + 1 ? 4 : 0, ticked ? palette->good : palette->dim);
        }
        canvas_fill(&ui->canvas, disc, 16, ticked ? palette->good : palette->card);
        if (ticked) {
            icon_draw(&ui->canvas, ICON_CHECK, at, 15, palette->ink);
        } else {
            canvas_stroke(&ui->canvas, disc, 16, 2, palette->action);
            draw_token_text(ui, disc, palette->action, ui_format(ui, "%u", number));
        }
    }
    ui->canvas.view = outer;
}

/* The preview */

/* The first message is at the right, where it leaves the queue. */
static void draw_bar(Ui *ui, Rect *column, const PreviewMessages *messages, bool unacked) {
    const Palette *palette = ui->palette;
    const Color color = unacked ? palette->warning : palette->info;
    Rect row = cut_top(column, 26);
    label_right(ui, &row, 8, (TextStyle){FACE_MONO_BOLD, 20, color},
                count_text(ui, messages->count));
    label_draw(ui, row, ALIGN_LEFT, (TextStyle){FACE_BOLD, 14.5F, color},
               unacked ? "Unacked" : "Ready");
    Rect bar = cut_top(column, 46);
    canvas_fill(&ui->canvas, bar, 10, palette->background);
    bar = rect_inset(bar, 6, 5);
    for (uint32_t i = 0; i < MIN(messages->count, MAX_PREVIEW_MESSAGES); i++) {
        const Rect token = cut_right(&bar, 36);
        cut_right(&bar, 6);
        if (unacked) {
            draw_hollow_token(ui, token, messages->numbers[i]);
        } else {
            draw_token(ui, token, color, messages->numbers[i]);
        }
    }
    if (messages->count > MAX_PREVIEW_MESSAGES) {
        label_draw(ui, bar, ALIGN_CENTRE, (TextStyle){FACE_BOLD, 16, color}, "…");
    }
    cut_top(column, 2);
}

static void draw_queue(Ui *ui, Rect card, const LessonPreview *preview) {
    card_draw(ui, card, 14, ui->palette->card, ui->palette->line);
    Rect column = rect_inset(card, 20, 6);
    Rect title = cut_top(&column, 24);
    label_left(ui, &title, 6, pen_dim(ui, 14.5F), "Queue");
    name_draw(ui, title, pen_bold(ui, 14.5F), preview->queue);
    draw_bar(ui, &column, &preview->ready, false);
    draw_bar(ui, &column, &preview->unacked, true);
}

static void draw_consumer(Ui *ui, Rect card, const LessonPreview *preview) {
    static const char *const TROUBLES[] = {
        [TROUBLE_EXCEPTION] = "Exception",
        [TROUBLE_HUNG] = "Not responding",
        [TROUBLE_CRASHED] = "Crashed",
        [TROUBLE_DISCONNECTED] = "Disconnected",
        [TROUBLE_CHANNEL_CLOSED] = "Channel closed",
    };
    const Palette *palette = ui->palette;
    const uint32_t held = preview->held.count;
    canvas_fill(&ui->canvas, card, 14, palette->card);
    canvas_stroke(&ui->canvas, card, 14, preview->trouble ? 2 : 1,
                  preview->trouble ? palette->harm : palette->line);
    Rect column = rect_inset(card, 18, 12);
    name_draw(ui, cut_top(&column, 26), pen_bold(ui, 15), preview->consumer);
    cut_top(&column, 8);
    Rect row = cut_top(&column, 36);
    for (uint32_t i = 0; i < 3; i++) {
        const Rect place = cut_left(&row, 36);
        cut_left(&row, 6);
        if (i < held) {
            draw_token(ui, place, palette->amber, preview->held.numbers[i]);
        } else if (i == 0) {
            canvas_dashed(&ui->canvas, place, 4, palette->dim);
        }
    }
    cut_top(&column, 10);
    if (preview->trouble) {
        label_draw(ui, column, ALIGN_LEFT, (TextStyle){FACE_BOLD, 14, palette->harm},
                   TROUBLES[preview->trouble]);
    } else {
        label_draw(ui, column, ALIGN_LEFT, pen_dim(ui, 14),
                   held == 0   ? "No messages"
                   : held == 1 ? "1 message"
                               : ui_format(ui, "%s messages", count_text(ui, held)));
    }
}

void preview_draw(Ui *ui, Rect rect, const LessonPreview *preview) {
    const Viewport outer = begin_picture(ui, rect, PREVIEW_SIZE);
    Rect area = rect_around((Point){0}, PREVIEW_SIZE.x, PREVIEW_SIZE.y);
    if (!preview->consumer) {
        draw_queue(ui, cut_right(&area, 300), preview);
    } else {
        draw_queue(ui, cut_left(&area, 300), preview);
        draw_consumer(ui, rect_inset(cut_right(&area, 158), 0, 28), preview);
        draw_arrow(ui, area.x, rect_right(area) - 2, -26, ui->palette->warning);
        draw_arrow(ui, rect_right(area), area.x + 2, 36, ui->palette->good);
        if (preview->on_the_wire.count) {
            draw_token(ui, rect_around((Point){rect_centre(area).x, -26}, 36, 36),
                       ui->palette->amber, preview->on_the_wire.numbers[0]);
        }
    }
    ui->canvas.view = outer;
}

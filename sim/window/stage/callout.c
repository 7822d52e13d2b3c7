#include "window/stage/callout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"

#define PADDING 18.0F
#define BELOW_CARDS 30.0F
#define CORNER 14.0F /* the line keeps this far from the corners of the box */
#define LINE_WIDTH 2.0F
#define BUTTON_HEIGHT 38.0F

static bool is_drawn(const CalloutTarget *target) {
    return target->anchor.rect.w > 0 && target->anchor.rect.h > 0;
}

/* A queue's count reaches into the margin of its card, so the line can go down in that margin. */
static bool reaches_margin(const StageAnchor *anchor) {
    return anchor->part.kind == STAGE_TARGET_QUEUE && anchor->rect.w < anchor->card.w;
}

static float leader_x(Rect band, const CalloutTarget *target) {
    const Rect rect = target->anchor.rect;
    return !is_drawn(target)                 ? rect_centre(band).x
           : !target->clear_below            ? target->side_x
           : reaches_margin(&target->anchor) ? rect_right(rect) - LINE_WIDTH / 2
                                             : rect_centre(rect).x;
}

/* A box of that size under the cards, as nearly centred under the line as the band allows. If the
 * line would meet a corner, the box stands beside it. */
static Rect box_under(Rect band, const CalloutTarget *target, float width, float height) {
    const float x = leader_x(band, target);
    cut_right(&band, x > rect_right(band) - CORNER ? rect_right(band) - x + CORNER : 0);
    cut_left(&band, x < band.x + CORNER ? x + CORNER - band.x : 0);
    width = fminf(width, band.w);
    return (Rect){roundf(CLAMP(x - width / 2, band.x, rect_right(band) - width)),
                  roundf(fminf(rect_bottom(band) - height, target->lowest_y + BELOW_CARDS)), width,
                  height};
}

/* The line crosses nothing that is written on a card. Beside a card, it turns in near the bottom of
 * the part, below the wires. */
static void draw_leader(Canvas *canvas, Rect box, float x, const CalloutTarget *target) {
    const StageAnchor *anchor = &target->anchor;
    const Rect part = anchor->rect;
    Point end = {x,
                 reaches_margin(anchor) ? rect_bottom(part) - CORNER : rect_bottom(anchor->card)};
    if (!target->clear_below) {
        const float side = x > part.x ? rect_right(part) : part.x;
        const float edge = x > part.x ? rect_right(anchor->card) : anchor->card.x;
        end = (Point){fabsf(side - edge) < 30 ? side : edge,
                      rect_bottom(part) - fminf(part.h / 2, 36)};
    }
    const Point foot = {CLAMP(x, box.x, rect_right(box)), rect_centre(box).y};
    const Point points[] = {end, {x, end.y}, {x, foot.y}, foot};
    /* A whole number of pixels is equally thick wherever it is drawn. */
    const float width = fmaxf(roundf(LINE_WIDTH * canvas->view.scale), 1) / canvas->view.scale;
    for (size_t i = 1; i < COUNT_OF(points); i++) {
        canvas_fill(canvas,
                    rect_union(rect_around(points[i - 1], width, width),
                               rect_around(points[i], width, width)),
                    0, anchor->color);
    }
    if (!target->clear_below || !reaches_margin(anchor)) {
        canvas_fill(canvas, rect_around(end, 7, 7), 4, anchor->color);
    }
}

Color callout_color(const Palette *palette, StoryColour colour) {
    const Color colors[] = {
        [STORY_COLOUR_PLAIN] = palette->action,    [STORY_COLOUR_READY] = palette->info,
        [STORY_COLOUR_UNACKED] = palette->warning, [STORY_COLOUR_DONE] = palette->good,
        [STORY_COLOUR_HARM] = palette->harm,
    };
    return colors[colour];
}

/* A text that needs more than one line follows its title on the same line. */
static void draw_long_text(Ui *ui, Rect inside, TextStyle title, TextStyle text,
                           const Callout *callout) {
    title.size = text.size = inside.h > 50 ? 13 : 12;
    TextFlow flow = text_flow_begin(ui, inside, floorf(inside.h / 3));
    text_flow_add(&flow, title, (Color){0}, callout->title, strlen(callout->title));
    const bool two_lines = paragraph_height(ui, inside.w, text, callout->text) < text.size * 3.2F;
    text_flow_add(&flow, text, (Color){0}, two_lines ? "\n" : "  ", two_lines ? 1 : 2);
    text_flow_add(&flow, text, (Color){0}, callout->text, strlen(callout->text));
}

void callout_draw(Ui *ui, Rect band, const Callout *callout, const CalloutTarget *target) {
    const bool roomy = band.h > 60;
    const Color color = target->anchor.color;
    const TextStyle title = {FACE_BOLD, roomy ? 17 : 15, color};
    TextStyle text = pen_text(ui, roomy ? 14 : 13);
    while (text.size > 12 && label_width(ui, text, callout->text) > band.w - 2 * PADDING - CORNER) {
        text.size--;
    }
    const float width =
        fmaxf(label_width(ui, title, callout->title), label_width(ui, text, callout->text));
    const float x = leader_x(band, target);
    const Rect box =
        box_under(band, target, width + 2 * PADDING + 1, *callout->text ? band.h - 6 : 38);
    if (is_drawn(target)) {
        draw_leader(&ui->canvas, box, x, target);
    }
    canvas_fill(&ui->canvas, box, PANEL_RADIUS, ui->palette->panel);
    canvas_stroke(&ui->canvas, box, PANEL_RADIUS, 2, color);
    Rect inside = rect_inset(box, PADDING, roomy ? 8 : 5);
    if (width > inside.w) {
        draw_long_text(ui, rect_inset(box, 12, 3), title, text, callout);
        return;
    }
    label_draw(ui, cut_top(&inside, *callout->text ? inside.h * 0.54F : inside.h), ALIGN_LEFT,
               title, callout->title);
    label_draw(ui, inside, ALIGN_LEFT, text, callout->text);
}

void action_button_draw(Ui *ui, Rect band, const PlayerView *view, const CalloutTarget *target) {
    const Button button = {BUTTON_PRIMARY, view->action.label,
                           .action = action_of(ACTION_GO_ON, 1)};
    const float x = leader_x(band, target);
    Rect box = box_under(band, target, button_width(ui, &button) + 16, BUTTON_HEIGHT);
    box.y =
        is_drawn(target) && target->clear_below && target->anchor.part.kind != STAGE_TARGET_QUEUE
            ? rect_bottom(target->anchor.card) + 16
            : fminf(box.y, band.y + 10);
    if (is_drawn(target)) {
        draw_leader(&ui->canvas, box, x, target);
    }
    button_draw(ui, box, &button);
}

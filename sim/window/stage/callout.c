#include "window/stage/callout.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "window/common/style.h"

#define PADDING 18.0F
#define BESIDE_CARD 6.0F
#define BUTTON_HEIGHT 38.0F

static bool is_drawn(const CalloutTarget *target) {
    return target->anchor.rect.w > 0 && target->anchor.rect.h > 0;
}

/* A row of an effect's card is reached by way of that card. */
static bool is_straight_above(const CalloutTarget *target) {
    const StageAnchor *anchor = &target->anchor;
    return target->clear_below && (anchor->part.kind == STAGE_TARGET_EFFECT ||
                                   rect_bottom(anchor->card) - rect_bottom(anchor->rect) < 1);
}

static float leader_x(Rect band, const CalloutTarget *target) {
    const Rect card = target->anchor.card;
    return !is_drawn(target)           ? rect_centre(band).x
           : is_straight_above(target) ? rect_centre(target->anchor.rect).x
           : target->at_right          ? rect_right(card) + BESIDE_CARD
                                       : card.x - BESIDE_CARD;
}

/* A box of that size in the band, as nearly centred under the line as the band allows. */
static Rect box_under(Rect band, float x, float width, float height) {
    width = fminf(width, band.w);
    return (Rect){roundf(CLAMP(x - width / 2, band.x, rect_right(band) - width)),
                  rect_bottom(band) - height, width, height};
}

/* Beside a card, the line turns in to the part. It does not cross the card to a part far inside. */
static void draw_leader(Canvas *canvas, Rect box, float x, const CalloutTarget *target,
                        Color color) {
    const StageAnchor *anchor = &target->anchor;
    const Rect frame =
        anchor->rect.w < anchor->card.w ? rect_inset(anchor->rect, -2, -2) : anchor->rect;
    Point end = {x, rect_bottom(anchor->card)};
    canvas_stroke(canvas, frame, anchor->radius, 2, color);
    if (!is_straight_above(target)) {
        const float side = target->at_right ? rect_right(frame) : frame.x;
        const float edge = target->at_right ? rect_right(anchor->card) : anchor->card.x;
        end = (Point){fabsf(side - edge) < 30 ? side : edge, rect_centre(frame).y};
        canvas_line(canvas, (Point){x, end.y}, end, 2, color);
    }
    const float foot = CLAMP(x, box.x + 10, rect_right(box) - 10);
    const Point turn = {x, foot == x ? box.y : fmaxf(box.y - 10, end.y)};
    canvas_line(canvas, (Point){x, end.y}, turn, 2, color);
    canvas_line(canvas, turn, (Point){foot, box.y}, 2, color);
    canvas_fill(canvas, rect_around(end, 7, 7), 4, color);
}

static Color callout_color(const Palette *palette, StoryColour colour) {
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
    const Color color =
        target->anchor.harm ? ui->palette->harm : callout_color(ui->palette, callout->colour);
    const TextStyle title = {FACE_BOLD, roomy ? 17 : 15, color};
    const TextStyle text = pen_text(ui, roomy ? 14 : 13);
    const float width =
        fmaxf(label_width(ui, title, callout->title), label_width(ui, text, callout->text));
    const float x = leader_x(band, target);
    const Rect box = box_under(band, x, width + 2 * PADDING + 1, *callout->text ? band.h - 6 : 38);
    if (is_drawn(target)) {
        draw_leader(&ui->canvas, box, x, target, color);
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
    Rect box = box_under(band, x, button_width(ui, &button) + 16, BUTTON_HEIGHT);
    box.y = is_drawn(target) && is_straight_above(target) ? rect_bottom(target->anchor.card) + 16
                                                          : band.y + 10;
    if (is_drawn(target)) {
        draw_leader(&ui->canvas, box, x, target, ui->palette->action);
    }
    button_draw(ui, box, &button);
}

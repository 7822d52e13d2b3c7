#include "window/panels/steps_panel.h"

#include <math.h>
#include <string.h>

#include "base/min_max.h"
#include "window/common/style.h"
#include "window/playback/story_steps.h"

#define WIDEST_CARD 330.0F
#define NARROW_CARD 168.0F /* below this width, the text flows around the number */

Color step_color(const Ui *ui, const StoryStep *step) {
    const Palette *palette = ui->palette;
    const Color colors[] = {[STORY_COLOUR_PLAIN] = palette->dim,
                            [STORY_COLOUR_READY] = palette->info,
                            [STORY_COLOUR_UNACKED] = palette->warning,
                            [STORY_COLOUR_DONE] = palette->good,
                            [STORY_COLOUR_HARM] = palette->harm};
    return colors[step->colour];
}

/* Returns the height that it took. The first line begins `indent` from the left. */
static float draw_text(Ui *ui, Rect rect, float indent, TextStyle pen, const char *text) {
    TextFlow flow = text_flow_begin(ui, rect, roundf(pen.size * 1.3F));
    flow.at.x = indent;
    text_flow_add(&flow, pen, (Color){0}, text, strlen(text));
    return text_flow_height(&flow);
}

static float text_height(Ui *ui, float width, float indent, TextStyle pen, const char *text) {
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height = draw_text(ui, (Rect){0, 0, width, UNBOUNDED}, indent, pen, text);
    canvas_unhide(&ui->canvas, was_hidden);
    return height;
}

/* The same for every card of a story. */
typedef struct {
    float number_size;
    float indent;
    Rect text; /* from the corner of the card */
    float text_size;
} CardShape;

static const char *step_text(Ui *ui, const PlayerView *view, const StoryStep *step) {
    const char *side = view->runs.items[step->run].label;
    return side && !view->story->authored ? ui_format(ui, "%s: %s", side, step->text) : step->text;
}

static CardShape card_shape(Ui *ui, const PlayerView *view, Point size) {
    CardShape shape = size.x < NARROW_CARD
                          ? (CardShape){17, 22, {8, 3, size.x - 13, size.y - 6}, 13}
                          : (CardShape){26, 0, {45, 3, size.x - 54, size.y - 6}, 14};
    for (const StoryStep *step = view->story->steps; step < view->story->steps + view->story->count;
         step++) {
        while (shape.text_size > 11 &&
               text_height(ui, shape.text.w, shape.indent, pen_bold(ui, shape.text_size),
                           step_text(ui, view, step)) > shape.text.h) {
            shape.text_size--;
        }
    }
    return shape;
}

static void draw_step(Ui *ui, const Playback *playback, Rect card, const CardShape *shape,
                      uint32_t index) {
    const Palette *palette = ui->palette;
    const StoryStep *step = &playback->player_view->story->steps[index];
    const uint32_t reached = playhead_steps_reached(&playback->playhead);
    const bool current = index + 1 == reached;
    const TextStyle pen = current           ? pen_bold(ui, shape->text_size)
                          : index < reached ? pen_text(ui, shape->text_size)
                                            : pen_dim(ui, shape->text_size);
    const char *text = step_text(ui, playback->player_view, step);
    const float height = text_height(ui, shape->text.w, shape->indent, pen, text);
    const Action action = action_of(ACTION_SEEK_STEP, index);
    const bool lit =
        ui_region(ui, REGION_CONTROL, card, action, text, height > shape->text.h ? text : NULL);
    canvas_fill(&ui->canvas, card, 10, color_mix(palette->card, palette->text, lit ? 0.07F : 0));
    if (current) {
        canvas_stroke(&ui->canvas, card, 10, 2, palette->action);
    }
    ui_focus_ring(ui, card, 10, action);

    const float top = card.y + MAX((card.h - height) / 2, shape->text.y);
    const Point centre = shape->indent > 0 ? (Point){card.x + 16.5F, top + pen.size * 0.65F}
                                           : (Point){card.x + 23, rect_centre(card).y};
    const Rect number = rect_around(centre, shape->number_size, shape->number_size);
    canvas_fill(&ui->canvas, number, number.h / 2, step_color(ui, step));
    label_draw(ui, number, ALIGN_CENTRE,
               (TextStyle){FACE_MONO_BOLD, shape->indent > 0 ? 11.5F : 14, palette->ink},
               ui_format(ui, "%u", index + 1));
    draw_text(ui, (Rect){card.x + shape->text.x, top, shape->text.w, shape->text.h}, shape->indent,
              pen, text);
}

static void draw_empty_slot(Ui *ui, Rect card, uint32_t index) {
    canvas_stroke(&ui->canvas, card, 10, 1, color_fade(ui->palette->line, 0.7F));
    label_draw(ui, card, ALIGN_CENTRE, (TextStyle){FACE_MONO, 13, ui->palette->dim},
               ui_format(ui, "%u", index + 1));
}

static const char *why_no_steps(Ui *ui, const PlayerView *view) {
    if (view->phase == PHASE_ASKING && !view->can_continue) {
        return "Make a prediction. The steps appear here while you watch the run.";
    }
    if (view->future_hidden) {
        return ui_format(ui, "Press “%s”. The steps appear here while you watch the run.",
                         view->button);
    }
    return view->story ? "Nothing happens in this part of the run." : "Reading the run…";
}

void steps_panel_draw(Ui *ui, const Playback *playback, Rect rect, bool hint) {
    const PlayerView *view = playback->player_view;
    const uint32_t shown = story_steps_shown(playback);
    const bool low = rect.h < 104;
    panel_draw(ui, rect);
    rect = rect_inset(rect, low ? 10 : 16, 0);
    Rect header = cut_top(&rect, low ? 28 : STEPS_HEADER_HEIGHT);
    cut_top(&header, header.h - 25);
    cut_bottom(&rect, low ? 8 : 13);
    if (shown && hint) {
        label_draw(ui, (Rect){header.x, header.y, header.w, 22}, ALIGN_RIGHT, pen_dim(ui, 12),
                   "Click a step to see it again");
    }
    cut_left(&header, low ? 6 : 0);
    heading_draw(ui, &header, ui->palette->dim, "What happened");
    if (!view->story || !view->story->count) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 14), why_no_steps(ui, view));
        return;
    }
    const float gap = low ? 6 : 10;
    const float width = MIN((rect.w + gap) / (float)view->story->count - gap, WIDEST_CARD);
    const CardShape shape = card_shape(ui, view, (Point){width, rect.h});
    for (uint32_t i = 0; i < view->story->count; i++) {
        const Rect card = cut_left(&rect, width);
        cut_left(&rect, gap);
        if (i < shown) {
            draw_step(ui, playback, card, &shape, i);
        } else {
            draw_empty_slot(ui, card, i);
        }
    }
}

void steps_list_draw(Ui *ui, const Playback *playback, Rect *column) {
    const PlayerView *view = playback->player_view;
    const uint32_t shown = story_steps_shown(playback);
    if (shown) {
        column_section(ui, column, "What happened");
    }
    for (uint32_t i = 0; i < shown; i++) {
        const float width = column->w - 54;
        const float height = text_height(ui, width, 0, pen_bold(ui, 14),
                                         step_text(ui, view, &view->story->steps[i]));
        const Rect card = cut_top(column, MAX(height + 12, 40));
        draw_step(ui, playback, card, &(CardShape){26, 0, {45, 3, width, card.h - 6}, 14}, i);
        cut_top(column, 6);
    }
}

void present_step_draw(Ui *ui, const Playback *playback, Rect rect) {
    const PlayerView *view = playback->player_view;
    const uint32_t index = playhead_current_step(&playback->playhead);
    if (!view->story || index >= view->story->count) {
        return;
    }
    const char *text = step_text(ui, view, &view->story->steps[index]);
    const float width = MIN(label_width(ui, pen_bold(ui, 16), text) + 66, rect.w);
    const Rect card = rect_around(rect_centre(rect), width, 48);
    const CardShape shape = {26, 0, {45, 3, card.w - 54, card.h - 6}, 16};
    draw_step(ui, playback, card, &shape, index);
}

#include "window/lesson/page_panel.h"

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/inspector/inspector.h"
#include "window/lesson/challenge.h"
#include "window/lesson/question.h"

#define PADDING 22.0F
#define FOOTER_HEIGHT 68.0F

enum {
    HINT_KEYS = 1024 /* more than a challenge has hints */
};

/* A tinted box with a title. */
static void draw_callout(Ui *ui, const PagePanel *panel, Rect *column, Color color,
                         const char *title, const Markup *texts, uint32_t count) {
    const TextStyle pen = pen_text(ui, 14.5F);
    Rect inner = {column->x + 14, column->y + (count ? 9.0F : 6.0F), column->w - 26, UNBOUNDED};
    float height = count ? 40 : 34;
    for (uint32_t i = 0; i < count; i++) {
        height += markup_height(ui, panel, inner.w, pen, texts[i]) + 6;
    }
    const Rect box = cut_top(column, height);
    cut_top(column, 12);
    card_draw(ui, box, CONTROL_RADIUS, color_mix(ui->palette->panel, color, 0.07F),
              color_mix(ui->palette->panel, color, 0.45F));
    label_draw(ui, cut_top(&inner, 22), ALIGN_LEFT, (TextStyle){FACE_BOLD, 14, color}, title);
    cut_top(&inner, 2);
    for (uint32_t i = 0; i < count; i++) {
        markup_draw(ui, panel, &inner, pen, texts[i], 6);
    }
}

static bool is_solved(const PlayerView *view) {
    return !view->challenge.hint_button;
}

static bool has_verdict(const PagePanel *panel) {
    const PlayerView *view = panel->playback->player_view;
    if (!view->page->challenge) {
        return view->page->question && view->phase == PHASE_DONE;
    }
    bool judged = is_solved(view) || view->feedback.count;
    ARRAY_EACH (const GoalView, goal, &view->challenge.goals) {
        judged |= goal->state == GOAL_UNMET;
    }
    return judged && !panel->playback->verdict_hidden;
}

static void draw_verdict(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const bool good = view->page->challenge ? is_solved(view) : view->question.right;
    const char *title =
        view->page->challenge ? (good ? "Solved" : "Not yet") : (good ? "Right" : "Not quite");
    draw_callout(ui, panel, column, good ? ui->palette->good : ui->palette->harm, title,
                 view->feedback.items, view->feedback.count);
}

static const char *heading_text(Ui *ui, const PagePanel *panel) {
    const PlayerView *view = panel->playback->player_view;
    const uint32_t count = view->page_states.count;
    const char *heading = view->reviewing ? "Review" : page_heading(view->page);
    if (!view->reviewing && view->page_index >= view->lesson->pages.count) {
        const LessonProgress standing = progress_of_lesson(panel->progress, view->lesson);
        return ui_format(ui, "%s  ·  %u of %u causes named", heading, standing.causes_named,
                         standing.causes);
    }
    return count > 1 ? ui_format(ui, "%s  ·  %u of %u", heading, view->page_index + 1, count)
                     : heading;
}

/* Returns the y at which the feedback, the hints and the explanation begin. */
static float draw_page(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const Page *page = view->page;
    heading_draw(ui, column, ui->palette->action, heading_text(ui, panel));
    column_text(ui, column, pen_bold(ui, 21), page->title, 8);
    markup_draw_with_terms(ui, panel, column, pen_text(ui, 15.5F), page->text, 16);
    if (!view->runs.count) {
        return column->y;
    }
    if (page->question) {
        question_draw(ui, panel, column);
    } else if (page->challenge) {
        challenge_draw(ui, panel->playback, column);
    }
    const float feedback_y = column->y;
    if (has_verdict(panel)) {
        draw_verdict(ui, panel, column);
    }
    if (page->challenge && view->challenge.hints.count && view->phase != PHASE_DONE) {
        draw_callout(ui, panel, column, ui->palette->info, "Hint", view->challenge.hints.items,
                     view->challenge.hints.count);
    }
    if (view->phase == PHASE_DONE) {
        markup_draw_with_terms(ui, panel, column, pen_text(ui, 15.5F), page->after, 16);
        if (page->takeaway) {
            draw_callout(ui, panel, column, ui->palette->action, "Takeaway", &page->takeaway, 1);
        }
    }
    return feedback_y;
}

static void draw_body(Ui *ui, const PagePanel *panel, Rect rect) {
    const PlayerView *view = panel->playback->player_view;
    const Rect start = {rect.x + PADDING, rect.y + 8, rect.w - 2 * PADDING, UNBOUNDED};
    Rect column = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float feedback_y = draw_page(ui, panel, &column) - rect.y;
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y - rect.y;

    /* Feedback, a hint or an explanation comes into view as it appears. An edit does not scroll. */
    const Page *page = view->page;
    const bool judged = view->phase == PHASE_DONE || has_verdict(panel);
    const uint64_t hints = view->challenge.hints.count;
    const bool hinted = hints && (ui->scrolls[SCROLL_PAGE].followed - 1) % HINT_KEYS != hints;
    if ((judged || hinted) && (page->question || page->challenge || page_has_run(page))) {
        const uint64_t attempt = page->challenge ? view->generation : 0;
        ui_scroll_follow(ui, SCROLL_PAGE, attempt * HINT_KEYS + hints,
                         MIN(height - rect.h, feedback_y - 8));
    }
    const Viewport outer = ui_scroll_begin(ui, SCROLL_PAGE, rect, REGION_SCROLL);
    column = start;
    draw_page(ui, panel, &column);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

static void draw_footer(Ui *ui, const PagePanel *panel, Rect row) {
    const PlayerView *view = panel->playback->player_view;
    const bool hinted = view->page->challenge && view->runs.count &&
                        (!is_solved(view) || panel->playback->verdict_hidden);
    if (view->page_index > 0 && !view->reviewing) {
        button_left(ui, &row,
                    &(Button){.label = hinted ? NULL : "Back",
                              .icon = hinted ? ICON_LEFT : ICON_NONE,
                              .action = action_of(ACTION_GO_BACK, 0),
                              .tip = hinted ? "Back" : NULL});
    }
    if (hinted) {
        const bool last = view->challenge.hints.count == view->page->challenge->hints.count;
        button_left(ui, &row,
                    &(Button){.label = last ? "Solution" : "Hint",
                              .action = action_of(ACTION_HINT, 0),
                              .tip = last ? view->challenge.hint_button : NULL,
                              .disabled = panel->playback->verdict_hidden});
    }
    button_draw(
        ui, row,
        &(Button){view->phase == PHASE_WATCHING ? BUTTON_PLAIN : BUTTON_PRIMARY, view->button,
                  .after = row.w > 170 && view->phase != PHASE_PREPARING ? ICON_ENTER : ICON_NONE,
                  .action = action_of(ACTION_GO_ON, 0), .disabled = !view->can_continue});
}

/* The goals stay in view, however far the page is scrolled. */
static void draw_pinned_goals(Ui *ui, const PagePanel *panel, Rect *rect) {
    Rect column = {rect->x + PADDING, 0, rect->w - 2 * PADDING, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    goals_draw(ui, panel->playback, &column);
    canvas_unhide(&ui->canvas, was_hidden);
    const Rect place = cut_bottom(rect, MIN(column.y + 4, rect->h / 2));
    const Viewport outer = ui->canvas.view;
    canvas_clip(&ui->canvas, place);
    canvas_fill(&ui->canvas, (Rect){place.x, place.y, place.w, 1}, 0, ui->palette->line);
    column.y = place.y + 6;
    goals_draw(ui, panel->playback, &column);
    ui->canvas.view = outer;
}

void page_panel_draw(Ui *ui, const PagePanel *panel, Rect rect) {
    const char *trouble = progress_save_error(panel->progress);
    panel_draw(ui, rect);
    if (panel->playback->selection.kind) {
        inspector_draw(ui, panel->playback, rect);
        return;
    }
    const Rect footer = rect_inset(cut_bottom(&rect, FOOTER_HEIGHT), PADDING, 14);
    if (trouble) {
        const TextStyle pen = {FACE_REGULAR, 12, ui->palette->warning};
        const float height = MIN(paragraph_height(ui, footer.w, pen, trouble), 70);
        paragraph_draw(ui, rect_inset(cut_bottom(&rect, height), PADDING, 0), pen, trouble);
    }
    if (panel->playback->player_view->page->challenge && panel->playback->player_view->runs.count) {
        draw_pinned_goals(ui, panel, &rect);
    }
    cut_top(&rect, 10);
    draw_body(ui, panel, rect);
    draw_footer(ui, panel, footer);
}

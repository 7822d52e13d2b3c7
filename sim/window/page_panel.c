#include "window/page_panel.h"

#include "base/number.h"
#include "window/inspect.h"
#include "window/look.h"
#include "window/prose_view.h"

#define PADDING 22.0F
#define FOOTER_HEIGHT 68.0F

enum {
    HINT_KEYS = 1024 /* more than a challenge has hints */
};

static const Prose *prose_of(App *app, Markup markup) {
    player_prose(app->study.player, markup, &app->study.prose);
    return &app->study.prose;
}

void markup_draw(App *app, Rect *column, Pen pen, Markup markup, float gap) {
    prose_of(app, markup);
    reference_mark_terms(&app->reference, &app->study.prose);
    column_prose(&app->ui, column, pen, &app->study.prose, gap);
}

/* A tinted box with a title. */
static void draw_callout(App *app, Rect *column, Color color, const char *title,
                         const Markup *texts, uint32_t count) {
    Ui *ui = &app->ui;
    const Pen pen = pen_text(ui, 14.5F);
    Rect inner = {column->x + 14, column->y + (count ? 9.0F : 6.0F), column->w - 26, UNBOUNDED};
    float height = count ? 40 : 34;
    for (uint32_t i = 0; i < count; i++) {
        height += prose_height(ui, inner.w, pen, prose_of(app, texts[i])) + 6;
    }
    const Rect box = cut_top(column, height);
    cut_top(column, 12);
    card_draw(ui, box, CONTROL_RADIUS, color_mix(ui->palette->panel, color, 0.07F),
              color_mix(ui->palette->panel, color, 0.45F));
    label_draw(ui, cut_top(&inner, 22), ALIGN_LEFT, (Pen){FACE_BOLD, 14, color}, title);
    cut_top(&inner, 2);
    for (uint32_t i = 0; i < count; i++) {
        column_prose(ui, &inner, pen, prose_of(app, texts[i]), 6);
    }
}

static bool is_solved(const PlayerView *view) {
    return !view->challenge.hint_button;
}

static bool has_verdict(const App *app) {
    const PlayerView *view = study_view(app);
    if (!view->page->challenge) {
        return view->page->question && view->phase == PHASE_DONE;
    }
    bool judged = is_solved(view) || view->feedback.count;
    ARRAY_EACH (const GoalView, goal, &view->challenge.goals) {
        judged |= goal->state == GOAL_UNMET;
    }
    return judged && !app->study.suspense;
}

static void draw_verdict(App *app, Rect *column) {
    const PlayerView *view = study_view(app);
    const bool good = view->page->challenge ? is_solved(view) : view->question.right;
    const char *title =
        view->page->challenge ? (good ? "Solved" : "Not yet") : (good ? "Right" : "Not quite");
    draw_callout(app, column, good ? app->ui.palette->good : app->ui.palette->harm, title,
                 view->feedback.items, view->feedback.count);
}

static const char *heading_text(App *app) {
    const PlayerView *view = study_view(app);
    const uint32_t count = view->page_states.count;
    const char *heading = view->reviewing ? "Review" : page_heading(view->page);
    if (!view->reviewing && view->page_index >= view->lesson->pages.count) {
        const Standing standing = progress_standing(app->progress, view->lesson);
        return ui_format(&app->ui, "%s  ·  %u of %u causes named", heading, standing.causes_named,
                         standing.causes);
    }
    return count > 1 ? ui_format(&app->ui, "%s  ·  %u of %u", heading, view->page_index + 1, count)
                     : heading;
}

/* Returns where what is new in this phase begins. */
static float draw_page(App *app, Rect *column) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const Page *page = view->page;
    heading_draw(ui, column, ui->palette->action, heading_text(app));
    column_text(ui, column, pen_bold(ui, 21), page->title, 8);
    markup_draw(app, column, pen_text(ui, 15.5F), page->text, 16);
    if (!view->runs.count) {
        return column->y;
    }
    if (page->question) {
        question_draw(app, column);
    } else if (page->challenge) {
        challenge_draw(app, column);
    }
    const float news_y = column->y;
    if (has_verdict(app)) {
        draw_verdict(app, column);
    }
    if (page->challenge && view->challenge.hints.count && view->phase != PHASE_DONE) {
        draw_callout(app, column, ui->palette->info, "Hint", view->challenge.hints.items,
                     view->challenge.hints.count);
    }
    if (view->phase == PHASE_DONE) {
        markup_draw(app, column, pen_text(ui, 15.5F), page->after, 16);
        if (page->takeaway) {
            draw_callout(app, column, ui->palette->action, "Takeaway", &page->takeaway, 1);
        }
    }
    return news_y;
}

static void draw_body(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const Rect start = {rect.x + PADDING, rect.y + 8, rect.w - 2 * PADDING, UNBOUNDED};
    Rect column = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float news_y = draw_page(app, &column) - rect.y;
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y - rect.y;

    /* Feedback, a hint or an explanation comes into view as it appears. An edit moves nothing. */
    const Page *page = view->page;
    const bool judged = view->phase == PHASE_DONE || has_verdict(app);
    const uint64_t hints = view->challenge.hints.count;
    const bool hinted = hints && (ui->scrolls[AREA_PAGE].followed - 1) % HINT_KEYS != hints;
    if ((judged || hinted) && (page->question || page->challenge || page_runs(page))) {
        const uint64_t attempt = page->challenge ? view->generation : 0;
        ui_scroll_follow(ui, AREA_PAGE, attempt * HINT_KEYS + hints,
                         MIN(height - rect.h, news_y - 8));
    }
    const Viewport outer = ui_scroll_begin(ui, AREA_PAGE, rect, REGION_SCROLL);
    column = start;
    draw_page(app, &column);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

static void draw_footer(App *app, Rect row) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const bool hinted =
        view->page->challenge && view->runs.count && (!is_solved(view) || app->study.suspense);
    if (view->page_index > 0 && !view->reviewing) {
        button_left(ui, &row,
                    &(Button){.label = hinted ? NULL : "Back",
                              .icon = hinted ? ICON_LEFT : ICON_NONE,
                              .action = action_of(VERB_GO_BACK, 0),
                              .tip = hinted ? "Back" : NULL});
    }
    if (hinted) {
        const bool last = view->challenge.hints.count == view->page->challenge->hints.count;
        button_left(ui, &row,
                    &(Button){.label = last ? "Solution" : "Hint",
                              .action = action_of(VERB_HINT, 0),
                              .tip = last ? view->challenge.hint_button : NULL,
                              .disabled = app->study.suspense});
    }
    button_draw(
        ui, row,
        &(Button){view->phase == PHASE_WATCHING ? BUTTON_PLAIN : BUTTON_PRIMARY, view->button,
                  .after = row.w > 170 && view->phase != PHASE_PREPARING ? ICON_ENTER : ICON_NONE,
                  .action = action_of(VERB_GO_ON, 0), .disabled = !view->can_go_on});
}

/* The goals stay in view, however far the page is scrolled. */
static void pin_goals(App *app, Rect *rect) {
    Ui *ui = &app->ui;
    Rect column = {rect->x + PADDING, 0, rect->w - 2 * PADDING, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    goals_draw(app, &column);
    canvas_unhide(&ui->canvas, was_hidden);
    const Rect place = cut_bottom(rect, MIN(column.y + 4, rect->h / 2));
    const Viewport outer = ui->canvas.view;
    canvas_clip(&ui->canvas, place);
    canvas_fill(&ui->canvas, (Rect){place.x, place.y, place.w, 1}, 0, ui->palette->line);
    column.y = place.y + 6;
    goals_draw(app, &column);
    ui->canvas.view = outer;
}

void page_panel_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const char *trouble = progress_trouble(app->progress);
    panel_draw(ui, rect);
    if (app->theatre.selection.kind) {
        inspector_draw(app, rect);
        return;
    }
    const Rect footer = rect_inset(cut_bottom(&rect, FOOTER_HEIGHT), PADDING, 14);
    if (trouble) {
        const Pen pen = {FACE_REGULAR, 12, ui->palette->warning};
        const float height = MIN(paragraph_height(ui, footer.w, pen, trouble), 70);
        paragraph_draw(ui, rect_inset(cut_bottom(&rect, height), PADDING, 0), pen, trouble);
    }
    if (study_view(app)->page->challenge && study_view(app)->runs.count) {
        pin_goals(app, &rect);
    }
    cut_top(&rect, 10);
    draw_body(app, rect);
    draw_footer(app, footer);
}

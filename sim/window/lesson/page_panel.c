#include "window/lesson/page_panel.h"

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/inspector/inspector.h"
#include "window/lesson/challenge.h"
#include "window/lesson/phone_layout.h"
#include "window/lesson/question.h"
#include "window/panels/steps_panel.h"

#define PADDING 22.0F
#define FOOTER_HEIGHT 66.0F

enum {
    HINT_KEYS = 1024, /* more than a challenge has hints */
    FADE_STRIPS = 8,
};

/* Text with a coloured title, and a line of that colour beside it. */
static void draw_note(Ui *ui, const PagePanel *panel, Rect *column, Color color, const char *title,
                      const Markup *texts, uint32_t count) {
    Rect inner = *column;
    cut_left(&inner, 14);
    column_text(ui, &inner, (TextStyle){FACE_BOLD, 15, color}, title, 2);
    for (uint32_t i = 0; i < count; i++) {
        markup_draw(ui, panel, &inner, pen_text(ui, 14.5F), texts[i], i + 1 < count ? 8 : 0);
    }
    const Rect taken = cut_top(column, inner.y - column->y);
    canvas_fill(&ui->canvas, (Rect){taken.x, taken.y + 1, 3, taken.h - 2}, 1.5F, color);
    cut_top(column, 16);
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
    const char *title = view->page->challenge
                            ? (good ? "You solved it" : "This does not solve it yet")
                            : (good ? "Your answer is correct" : "Your answer is not correct");
    draw_note(ui, panel, column, good ? ui->palette->good : ui->palette->harm, title,
              view->feedback.items, view->feedback.count);
}

static const char *heading_text(Ui *ui, const PagePanel *panel) {
    const PlayerView *view = panel->playback->player_view;
    const uint32_t count = view->page_states.count;
    const char *heading = view->reviewing ? "Review" : page_heading(view->page);
    if (!view->reviewing && view->page_index >= view->lesson->pages.count) {
        const LessonProgress standing = progress_of_lesson(panel->progress, view->lesson);
        return ui_format(ui, "%s  ·  %u of %u causes found", heading, standing.causes_named,
                         standing.causes);
    }
    return count > 1 ? ui_format(ui, "%s  ·  %u of %u", heading, view->page_index + 1, count)
                     : heading;
}

/* Where the parts of a page begin. */
typedef struct {
    float task_y;     /* the question or the challenge */
    float feedback_y; /* the feedback, the hints and the explanation */
} PageParts;

static TextStyle body_pen(const Ui *ui, float width) {
    return pen_text(ui, width > 320 ? 16 : 15);
}

static void draw_explanation(Ui *ui, const PagePanel *panel, Rect *column) {
    const Page *page = panel->playback->player_view->page;
    markup_draw(ui, panel, column, body_pen(ui, column->w), page->after, 16);
    if (page->takeaway) {
        draw_note(ui, panel, column, ui->palette->action, "Remember", &page->takeaway, 1);
    }
    const Markup *own_client = &panel->playback->player_view->client_notes.own;
    if (*own_client) {
        draw_note(ui, panel, column, ui->palette->info, "With your client", own_client, 1);
    }
    if (page_has_run(page) || page->challenge) {
        Rect row = cut_top(column, 38);
        button_draw(ui, cut_left(&row, 176),
                    &(Button){BUTTON_OUTLINE, "Watch it again",
                              .action = action_of(ACTION_WATCH_AGAIN, 1)});
        cut_top(column, 8);
    }
}

static PageParts draw_page(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const Page *page = view->page;
    heading_draw(ui, column, ui->palette->action, heading_text(ui, panel));
    column_text(ui, column, pen_bold(ui, column->w > 320 ? 23 : 21), page->title, 8);
    if (view->client_notes.shown) {
        column_text(ui, column, (TextStyle){FACE_REGULAR, 13.5F, ui->palette->info},
                    view->client_notes.shown->text, 8);
    }
    markup_draw(ui, panel, column, body_pen(ui, column->w), page->text, 18);
    PageParts parts = {column->y, column->y};
    if (!view->runs.count) {
        return parts;
    }
    if (page->question) {
        question_draw(ui, panel, column);
    } else if (page->challenge) {
        challenge_draw(ui, panel->playback, column);
    }
    if (page->challenge && ui->narrow) {
        goals_draw(ui, panel->playback, column);
        cut_top(column, 12);
    }
    parts.feedback_y = column->y;
    if (has_verdict(panel)) {
        draw_verdict(ui, panel, column);
    }
    if (page->challenge && view->challenge.hints.count && view->phase != PHASE_DONE) {
        draw_note(ui, panel, column, ui->palette->info, "Hint", view->challenge.hints.items,
                  view->challenge.hints.count);
    }
    if (view->phase == PHASE_DONE) {
        draw_explanation(ui, panel, column);
    }
    if (ui->narrow) {
        steps_list_draw(ui, panel->playback, column);
    }
    return parts;
}

/* The text fades out at an edge beyond which there is more. */
static void draw_scroll_fades(Ui *ui, Rect rect) {
    const Scroll *scroll = &ui->scrolls[SCROLL_PAGE];
    for (int i = 0; i < FADE_STRIPS; i++) {
        const Color color = color_fade(ui->palette->panel, 1 - (float)i / FADE_STRIPS);
        if (scroll->offset.y >= 1) {
            canvas_fill(&ui->canvas, (Rect){rect.x + 8, rect.y + (float)i * 2, rect.w - 22, 2}, 0,
                        color);
        }
        if (scroll->most.y - scroll->offset.y >= 1) {
            canvas_fill(&ui->canvas,
                        (Rect){rect.x + 8, rect_bottom(rect) - (float)(i + 1) * 2, rect.w - 22, 2},
                        0, color);
        }
    }
}

/* Feedback, a hint or an explanation comes into view as it appears, and marked answers stay in
 * view if there is room. An edit does not scroll. */
static void scroll_to_news(Ui *ui, const PagePanel *panel, Rect rect, PageParts parts,
                           float bottom_y) {
    const PlayerView *view = panel->playback->player_view;
    const Page *page = view->page;
    const bool judged = view->phase == PHASE_DONE || has_verdict(panel);
    const uint64_t hints = view->challenge.hints.count;
    const bool hinted = hints && (ui->scrolls[SCROLL_PAGE].followed - 1) % HINT_KEYS != hints;
    if ((judged || hinted) && (page->question || page->challenge || page_has_run(page))) {
        const uint64_t attempt = page->challenge ? view->generation : 0;
        const float top_y = page->question ? MAX(parts.task_y, parts.feedback_y - rect.h * 0.55F)
                                           : parts.feedback_y;
        ui_scroll_follow(ui, SCROLL_PAGE, attempt * HINT_KEYS + hints,
                         MIN(bottom_y - rect.h, top_y - 16) - rect.y);
    }
}

static void draw_body(Ui *ui, const PagePanel *panel, Rect rect) {
    const Rect start = {rect.x + PADDING, rect.y + 6, rect.w - 2 * PADDING, UNBOUNDED};
    Rect column = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    const PageParts parts = draw_page(ui, panel, &column);
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y - rect.y;
    scroll_to_news(ui, panel, rect, parts, column.y);

    const Viewport outer = ui_scroll_begin(ui, SCROLL_PAGE, rect, REGION_SCROLL);
    column = start;
    draw_page(ui, panel, &column);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
    draw_scroll_fades(ui, rect);
}

static const char *next_page_label(const Page *next) {
    if (next->challenge) {
        return "Next: try to fix it";
    }
    if (next->question) {
        return page_has_run(next) ? "Next: make a prediction" : "Next: answer a question";
    }
    if (next->action.label) {
        return "Next: try it yourself";
    }
    if (next->takeaway) {
        return "Next: what to remember";
    }
    if (page_has_run(next)) {
        return next->compare.count ? "Next: compare two runs" : "Next: watch a run";
    }
    return "Next: read more";
}

/* The button that turns the page says what comes next. */
static const char *main_button_label(const PlayerView *view) {
    const uint32_t next = view->page_index + 1;
    if ((view->phase != PHASE_DONE && view->phase != PHASE_BROKEN) ||
        next == view->page_states.count) {
        return view->button;
    }
    if (view->reviewing) {
        return "Next question";
    }
    if (next < view->lesson->pages.count) {
        return next_page_label(&view->lesson->pages.items[next]);
    }
    return next == view->lesson->pages.count ? "Next: the first case" : "Next: try to fix it";
}

static void draw_footer(Ui *ui, const PagePanel *panel, Rect row) {
    const PlayerView *view = panel->playback->player_view;
    const bool hinted = view->page->challenge && view->runs.count &&
                        (!is_solved(view) || panel->playback->verdict_hidden);
    Button main = {view->phase == PHASE_WATCHING ? BUTTON_PLAIN : BUTTON_PRIMARY,
                   main_button_label(view), .action = action_of(ACTION_GO_ON, 0),
                   .disabled = !view->can_continue};
    /* On a phone, the question is often below the part of the page that is in view. */
    const Scroll *scroll = &ui->scrolls[SCROLL_PAGE];
    if (ui->narrow && view->phase == PHASE_ASKING && main.disabled &&
        scroll->offset.y < scroll->most.y - FOOTER_HEIGHT / 2) {
        main = (Button){BUTTON_OUTLINE, "Go to the answers", .after = ICON_DOWN,
                        .action = action_of(ACTION_SCROLL_TO_ANSWERS, 0)};
    }
    if (view->page_index > 0 && !view->reviewing) {
        const bool narrow = hinted || button_width(ui, &main) + 80 > row.w;
        button_left(ui, &row,
                    &(Button){.label = narrow ? NULL : "Back",
                              .icon = narrow ? ICON_LEFT : ICON_NONE,
                              .action = action_of(ACTION_GO_BACK, 0),
                              .tip = narrow ? "Back" : NULL});
    }
    if (hinted) {
        const bool last = view->challenge.hints.count == view->page->challenge->hints.count;
        button_left(ui, &row,
                    &(Button){.label = last ? "Solution" : "Hint",
                              .action = action_of(ACTION_HINT, 0),
                              .tip = last ? view->challenge.hint_button : NULL,
                              .disabled = panel->playback->verdict_hidden});
    }
    main.tip = button_width(ui, &main) > row.w + 18 ? main.label : NULL;
    button_draw(ui, row, &main);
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
    const Rect footer = rect_inset(cut_bottom(&rect, FOOTER_HEIGHT), PADDING, 12);
    if (trouble) {
        const TextStyle pen = {FACE_REGULAR, 12, ui->palette->warning};
        const float height = MIN(paragraph_height(ui, footer.w, pen, trouble), 70);
        paragraph_draw(ui, rect_inset(cut_bottom(&rect, height), PADDING, 0), pen, trouble);
    }
    const PlayerView *view = panel->playback->player_view;
    if (view->page->challenge && view->runs.count && !ui->narrow) {
        draw_pinned_goals(ui, panel, &rect);
    }
    if (ui->narrow) {
        phone_size_buttons_draw(ui, panel->playback, &rect);
    } else {
        cut_top(&rect, 10);
    }
    draw_body(ui, panel, rect);
    draw_footer(ui, panel, footer);
}

#include "window/lesson/summary.h"

#include "base/min_max.h"
#include "window/common/prose_view.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/labs/lab_view.h"

#define WIDEST_SUMMARY 1000.0F
#define PADDING 26.0F
#define NEXT_HEIGHT 108.0F

/* The pages at which the learner could be right or wrong. */
typedef struct {
    uint32_t questions;
    uint32_t correct;
    uint32_t challenges;
    uint32_t solved;
    uint32_t not_done;
} LessonScore;

/* NULL in a review, whose pages are from other lessons, and for a drill's case. */
static const Page *page_at(const PlayerView *view, uint32_t index) {
    return !view->reviewing && index < view->lesson->pages.count ? &view->lesson->pages.items[index]
                                                                 : NULL;
}

static LessonScore score_of(const PlayerView *view) {
    LessonScore score = {0};
    for (uint32_t i = 0; i < view->page_states.count; i++) {
        const Page *page = page_at(view, i);
        const bool right = view->page_states.items[i] == PAGE_RIGHT;
        const bool question = view->reviewing || (page && page->question);
        const bool challenge = page && page->challenge;
        score.questions += question;
        score.correct += question && right;
        score.challenges += challenge;
        score.solved += challenge && right;
        score.not_done += page && view->page_states.items[i] == PAGE_NEW;
    }
    return score;
}

static void note_metric(const void *context, const char *path, const Json *at, Text *out) {
    (void)path, (void)at, (void)out;
    **(bool *const *)context = true;
}

/* A takeaway that quotes a metric is true only of its own page's run, and only the last page's run
 * is at hand. Returns whether there is something to show. */
static bool read_learned(const PagePanel *panel, Markup markup, Prose *prose) {
    bool quotes = false;
    bool *const flag = &quotes;
    prose_read(prose, markup, (MetricFormatter){note_metric, .context = &flag});
    if (quotes && markup == panel->playback->player_view->page->takeaway) {
        player_prose(panel->player, markup, prose);
        return true;
    }
    return !quotes;
}

static void draw_learned(Ui *ui, const PagePanel *panel, Rect *column) {
    const Lesson *lesson = panel->playback->player_view->lesson;
    const TextStyle pen = pen_text(ui, 16.5F);
    const ProseOptions options = {.colours = true};
    Prose prose = {0};
    heading_draw(ui, column, ui->palette->dim, "What you learned");
    cut_top(column, 10);
    const float top = column->y;
    ARRAY_EACH (const Markup, markup, &lesson->learned) {
        if (read_learned(panel, *markup, &prose)) {
            Rect text = *column;
            icon_draw(&ui->canvas, ICON_CHECK, (Point){cut_left(&text, 30).x + 8, text.y + 12}, 14,
                      ui->palette->good);
            column_prose_with(ui, &text, pen, &prose, options, 14);
            cut_top(column, text.y - column->y);
        }
    }
    prose_free(&prose);
    if (column->y == top) {
        column_text(ui, column, pen, *lesson->summary ? lesson->summary : lesson->title, 14);
    }
}

static void draw_result_row(Ui *ui, Rect *column, const Page *page, uint32_t index,
                            PageState state) {
    static const char *const WORDS[] = {[PAGE_NEW] = "not done",
                                        [PAGE_WRONG] = "try it again",
                                        [PAGE_SHOWN] = "you saw the solution",
                                        [PAGE_READ] = "",
                                        [PAGE_RIGHT] = "correct"};
    const bool right = state == PAGE_RIGHT;
    const Action action = action_with(ACTION_OPEN_PAGE, index, 1);
    const Rect box = rect_inset(cut_top(column, 32), -8, 0);
    if (ui_region(ui, REGION_CONTROL, box, action, page->title, NULL)) {
        canvas_fill(&ui->canvas, box, 6, ui->palette->card);
    }
    ui_focus_ring(ui, rect_inset(box, 3, 3), 3, action);
    Rect row = rect_inset(box, 8, 0);
    const Color color = right ? ui->palette->good : ui->palette->dim;
    icon_draw(&ui->canvas,
              right               ? ICON_CHECK
              : state == PAGE_NEW ? ICON_CIRCLE
                                  : ICON_AGAIN,
              rect_centre(cut_left(&row, 14)), 12, color);
    cut_left(&row, 10);
    label_right(ui, &row, 10, (TextStyle){FACE_REGULAR, 12.5F, color},
                right && page->challenge ? "solved" : WORDS[state]);
    label_draw(ui, row, ALIGN_LEFT, pen_text(ui, 14.5F), page->title);
}

static void draw_result_rows(Ui *ui, const PlayerView *view, Rect *column, bool successes) {
    for (uint32_t i = 0; page_at(view, i); i++) {
        const PageState state = view->page_states.items[i];
        if (state != PAGE_READ && (state == PAGE_RIGHT) == successes) {
            draw_result_row(ui, column, page_at(view, i), i, state);
        }
    }
}

static void draw_figure(Ui *ui, Rect *row, uint32_t done, uint32_t all, const char *what) {
    if (all) {
        Rect cell = cut_left(row, 160);
        label_draw(ui, cut_top(&cell, 34), ALIGN_LEFT,
                   (TextStyle){FACE_BOLD, 26, done ? ui->palette->good : ui->palette->text},
                   ui_format(ui, "%u of %u", done, all));
        label_draw(ui, cut_top(&cell, 20), ALIGN_LEFT, pen_dim(ui, 13.5F), what);
    }
}

static void draw_results(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const LessonScore score = score_of(view);
    const LessonProgress drill =
        view->reviewing ? (LessonProgress){0} : progress_of_lesson(panel->progress, view->lesson);
    heading_draw(ui, column, ui->palette->dim, "How you did");
    cut_top(column, 6);
    Rect row = cut_top(column, 66);
    if (drill.causes) {
        draw_figure(ui, &row, drill.causes_named, drill.causes, "causes found");
    } else if (score.questions || score.challenges) {
        draw_figure(ui, &row, score.correct, score.questions, "answers correct");
        draw_figure(ui, &row, score.solved, score.challenges, "challenges solved");
    } else {
        draw_figure(ui, &row, view->page_states.count - score.not_done, view->page_states.count,
                    "pages done");
    }
    draw_result_rows(ui, view, column, true);
    draw_result_rows(ui, view, column, false);
    if (score.correct + (view->reviewing ? 0 : score.not_done) < score.questions) {
        cut_top(column, 10);
        column_text(ui, column, pen_dim(ui, 13.5F),
                    "A review will ask you again about the questions that you missed.", 0);
    }
    cut_top(column, 12);
}

typedef void SectionDraw(Ui *ui, const PagePanel *panel, Rect *column);

/* Returns the height that a panel of that width needs for it. */
static float section_height(Ui *ui, const PagePanel *panel, SectionDraw *draw, float width) {
    Rect column = {0, 0, width - 2 * PADDING, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    draw(ui, panel, &column);
    canvas_unhide(&ui->canvas, was_hidden);
    return column.y + 30;
}

static void draw_section(Ui *ui, const PagePanel *panel, SectionDraw *draw, Rect rect) {
    panel_draw(ui, rect);
    draw(ui, panel, &(Rect){rect.x + PADDING, rect.y + 20, rect.w - 2 * PADDING, UNBOUNDED});
}

static void draw_title(Ui *ui, const PlayerView *view, Rect *column) {
    const bool whole = !score_of(view).not_done;
    Rect row = cut_top(column, 64);
    const Rect badge = rect_around(rect_centre(cut_left(&row, 56)), 56, 56);
    canvas_fill(&ui->canvas, badge, 28, whole ? ui->palette->good : ui->palette->card);
    icon_draw(&ui->canvas, ICON_CHECK, rect_centre(badge), 26,
              whole ? ui->palette->ink : ui->palette->dim);
    cut_left(&row, 18);
    cut_top(&row, 2);
    heading_draw(ui, &row, ui->palette->action,
                 view->reviewing ? "Review"
                 : whole         ? "You finished this lesson"
                                 : "You reached the end of this lesson");
    label_draw(ui, row, ALIGN_LEFT, pen_bold(ui, ui->narrow ? 19 : 30),
               view->reviewing ? "You finished the review" : view->lesson->title);
    cut_top(column, 22);
}

static void draw_body(Ui *ui, const PagePanel *panel, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    draw_title(ui, view, column);
    if (ui->narrow && !view->reviewing) {
        draw_section(ui, panel, draw_learned,
                     cut_top(column, section_height(ui, panel, draw_learned, column->w)));
        cut_top(column, GUTTER);
        draw_section(ui, panel, draw_results,
                     cut_top(column, section_height(ui, panel, draw_results, column->w)));
        return;
    }
    const float right = view->reviewing ? column->w : MAX(column->w * 0.42F, 340);
    const float left = column->w - right - GUTTER;
    const float learned = view->reviewing ? 0 : section_height(ui, panel, draw_learned, left);
    Rect row = cut_top(column, MAX(learned, section_height(ui, panel, draw_results, right)));
    if (!view->reviewing) {
        draw_section(ui, panel, draw_learned, cut_left(&row, left));
    }
    draw_section(ui, panel, draw_results, cut_right(&row, right));
}

static void draw_lab_contents(Ui *ui, const PagePanel *panel, const Labs *labs, const Lab *lab,
                              Rect *column) {
    heading_draw(ui, column, ui->palette->action, "Lab: now fix it in a real program");
    lab_view_draw(ui, column, labs, lab, lab_state(panel->progress, lab));
}

static void draw_lab(Ui *ui, const PagePanel *panel, const Labs *labs, Rect *column) {
    const PlayerView *view = panel->playback->player_view;
    const Lab *lab = labs && !view->reviewing ? lab_after(labs, view->lesson) : NULL;
    if (!lab) {
        return;
    }
    cut_top(column, GUTTER);
    const Rect inside = {column->x + PADDING, column->y + 16, column->w - 2 * PADDING, UNBOUNDED};
    Rect measured = inside;
    const bool was_hidden = canvas_hide(&ui->canvas);
    draw_lab_contents(ui, panel, labs, lab, &measured);
    canvas_unhide(&ui->canvas, was_hidden);
    panel_draw(ui, cut_top(column, measured.y - column->y + 18));
    measured = inside;
    draw_lab_contents(ui, panel, labs, lab, &measured);
}

static void draw_exits(Ui *ui, SummaryExits exits, Rect rect) {
    const Lesson *next = exits.next;
    Rect buttons = rect_around(rect_centre(rect), rect.w - (next ? 2 * PADDING : 0), 44);
    if (!next) {
        button_right(ui, &buttons,
                     &(Button){BUTTON_PRIMARY, exits.leave_label,
                               .action = action_of(ACTION_LEAVE_SCREEN, 1)});
        return;
    }
    const Button start = {BUTTON_PRIMARY, "Start the next lesson",
                          .action = action_of(ACTION_NEXT_LESSON, 0)};
    card_draw(ui, rect, PANEL_RADIUS, ui->palette->panel, ui->palette->action);
    if (ui->narrow) {
        rect = rect_inset(rect, 14, 10);
        label_draw(ui, cut_top(&rect, 34), ALIGN_LEFT, pen_bold(ui, 16),
                   ui_format(ui, "Next: %s", next->title));
        button_draw(ui, cut_bottom(&rect, 44), &start);
        return;
    }
    button_right(ui, &buttons, &start);
    button_right(
        ui, &buttons,
        &(Button){.label = exits.leave_label, .action = action_of(ACTION_LEAVE_SCREEN, 1)});
    Rect column = {buttons.x, rect.y + 11, buttons.w - 12, rect.h - 16};
    const char *heading = exits.on_tour ? "Next on the tour" : "Next lesson";
    heading_draw(ui, &column, ui->palette->action,
                 next->minutes ? ui_format(ui, "%s  ·  %u min", heading, next->minutes) : heading);
    label_draw(ui, cut_top(&column, 27), ALIGN_LEFT, pen_bold(ui, 20), next->title);
    paragraph_draw(ui, column, pen_dim(ui, 13.5F), next->summary);
}

/* The way on stays in view, however long the rest is. */
void summary_draw(Ui *ui, const PagePanel *panel, SummaryExits exits, Rect screen) {
    Rect area =
        rect_around(rect_centre(screen),
                    MIN(screen.w - (ui->narrow ? 28.0F : 48.0F), WIDEST_SUMMARY), screen.h - 36);
    Rect column = {area.x, 0, area.w, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    draw_body(ui, panel, &column);
    draw_lab(ui, panel, exits.labs, &column);
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y;
    const float exits_height = exits.next ? NEXT_HEIGHT : 56;
    cut_top(&area, MAX(area.h - height - exits_height - GUTTER, 0) * 0.35F);
    const Rect body =
        rect_inset(cut_top(&area, MIN(height, area.h - exits_height - GUTTER)), -14, 0);
    cut_top(&area, GUTTER);
    draw_exits(ui, exits, cut_top(&area, exits_height));

    const Viewport outer = ui_scroll_begin(ui, SCROLL_PAGE, body, REGION_SCROLL);
    column = (Rect){area.x, body.y, area.w, UNBOUNDED};
    draw_body(ui, panel, &column);
    draw_lab(ui, panel, exits.labs, &column);
    ui_scroll_end(ui, outer, body, (Point){0, height});
}

/* The "Try to break it" button, and the Search tab that shows its result. */
#include "window/common/style.h"
#include "window/editor/editor.h"

#define ROW_HEIGHT 28.0F

/* Both buttons are one control, so that the keyboard's focus stays on it. */
void search_button_draw(Ui *ui, Rect *panel, const BreakSearch *attempt) {
    const Rect foot = cut_bottom(panel, 56);
    const Action action = action_of(ACTION_TOGGLE_SEARCH, 0);
    Rect row = rect_inset(foot, 18, 10);
    canvas_fill(&ui->canvas, (Rect){foot.x, foot.y, foot.w, 1}, 0, ui->palette->line);
    if (!break_search_running(attempt)) {
        button_draw(ui, row,
                    &(Button){BUTTON_PRIMARY, "Try to break it", ICON_BOLT, .action = action,
                              .tip = "Try each kind of fault at every moment (Shift B)"});
        return;
    }
    button_draw(ui, cut_right(&row, 80), &(Button){.label = "Cancel", .action = action});
    cut_right(&row, 14);
    label_draw(ui, cut_top(&row, 24), ALIGN_LEFT, pen_dim(ui, 13),
               ui_format(ui, "Searching: %.0f%%. Runs: %s", attempt->progress * 100,
                         count_text(ui, attempt->runs)));
    meter_draw(ui, cut_top(&row, 5), (float)attempt->progress, ui->palette->line,
               ui->palette->action);
}

static Color verdict_color(const Ui *ui, Verdict verdict) {
    return verdict == VERDICT_HOLDS   ? ui->palette->good
           : verdict == VERDICT_FAILS ? ui->palette->harm
                                      : ui->palette->warning;
}

/* A result of several words goes on a line of its own, if it does not fit beside the label. */
static void draw_row(Ui *ui, Rect *column, const BreakSearch *attempt, uint32_t index) {
    const BreakRow *row = &attempt->rows.items[index];
    const SearchRow *summary = &row->summary;
    const Palette *palette = ui->palette;
    const TextStyle label_pen = pen_text(ui, 13.5F);
    const TextStyle result_pen = {FACE_BOLD, 13.5F, verdict_color(ui, summary->verdict)};
    const float needed =
        label_width(ui, label_pen, summary->label) + label_width(ui, result_pen, summary->result);
    const Rect box = cut_top(column, ROW_HEIGHT + (needed + 44 > column->w ? 20.0F : 0));
    Rect inside = rect_inset(box, 9, 4);
    const Point arrow = rect_centre(cut_right(&inside, 10));
    if (row->replay) {
        const Action action = action_of(ACTION_SHOW_FAILURE, index);
        const bool highlighted = ui_region(ui, REGION_CONTROL, box, action, summary->label, NULL);
        const bool chosen = index == attempt->chosen;
        card_draw(ui, box, 6, color_mix(palette->card, palette->action, chosen ? 0.1F : 0),
                  highlighted || chosen ? palette->action : palette->line);
        ui_focus_ring(ui, box, 6, action);
        icon_draw(&ui->canvas, ICON_PLAY, arrow, 10, palette->action);
    }
    cut_right(&inside, 8);
    label_draw(ui, (Rect){inside.x, inside.y, inside.w, 20}, ALIGN_LEFT, label_pen, summary->label);
    label_draw(ui, cut_bottom(&inside, 20), ALIGN_RIGHT, result_pen, summary->result);
    cut_top(column, 3);
}

static void draw_heading(Ui *ui, Rect *column, const char *heading) {
    cut_top(column, 8);
    heading_draw(ui, column, ui->palette->dim, heading);
}

static void draw_section(Ui *ui, Rect *column, const char *heading, Sentences sentences) {
    if (sentences.count > 0) {
        draw_heading(ui, column, heading);
    }
    ARRAY_EACH (const char *const, sentence, &sentences) {
        column_text(ui, column, pen_text(ui, 13.5F), *sentence, 6);
    }
}

static void draw_advice(Ui *ui, Rect *column, const Advice *advice) {
    column_text(ui, column, pen_text(ui, 13.5F), ui_format(ui, "Why: %s", advice->why), 6);
    column_text(ui, column, pen_text(ui, 13.5F), ui_format(ui, "Fix: %s", advice->fix), 6);
    column_text(ui, column, pen_dim(ui, 13),
                ui_format(ui, "The lesson \"%s\" teaches this.", advice->lesson), 8);
}

static void draw_diagnosis(Ui *ui, Rect *column, const BreakRow *row) {
    draw_heading(ui, column, "Why the marked run fails");
    ARRAY_EACH (const BreakFinding, finding, &row->diagnosis) {
        if (finding->name) {
            name_draw(ui, cut_top(column, 20), pen_bold(ui, 13.5F), finding->name);
        }
        column_text(ui, column, pen_text(ui, 13.5F), finding->text, 6);
        if (finding->advice) {
            draw_advice(ui, column, finding->advice);
        }
    }
    if (*row->summary.detail) {
        column_text(ui, column, pen_dim(ui, 13),
                    row->summary.runs == 1
                        ? ui_format(ui, "This kind of fault was tried in 1 run. Result: %s.",
                                    row->summary.detail)
                        : ui_format(ui, "This kind of fault was tried in %s runs. Results: %s.",
                                    count_text(ui, row->summary.runs), row->summary.detail),
                    6);
    }
}

static void draw_result(Ui *ui, Rect *column, const BreakSearch *attempt) {
    const SearchReport *report = &attempt->report;
    const char *goal = *report->goal ? report->goal : "The goal is the \"expect\" of this file.";
    column_text(ui, column, (TextStyle){FACE_BOLD, 14, verdict_color(ui, attempt->verdict)},
                report->verdict, 8);
    for (uint32_t i = 0; i < attempt->rows.count; i++) {
        draw_row(ui, column, attempt, i);
    }
    cut_top(column, 3);
    if (attempt->chosen < attempt->rows.count) {
        column_text(ui, column, pen_dim(ui, 13),
                    attempt->replaying
                        ? "The stage shows the marked run. Press Undo to remove its fault."
                        : "Choose a row that fails to watch its run.",
                    0);
        draw_diagnosis(ui, column, &attempt->rows.items[attempt->chosen]);
    } else if (attempt->verdict == VERDICT_HOLDS) {
        column_text(
            ui, column, pen_dim(ui, 13),
            "This is not a proof. Other messages, or another kind of fault, may still break it.",
            0);
    }
    draw_section(ui, column, "What could not be tested", report->untested);
    draw_section(ui, column, "What to change", report->advice);
    draw_section(ui, column, "What was not tried", report->not_tried);
    draw_section(ui, column, "The goal", (Sentences){&goal, attempt->runs > 0});
}

static void draw_stale(Ui *ui, Rect *column, const BreakSearch *attempt) {
    column_text(ui, column, pen_text(ui, 14),
                "You have changed the scenario, so the last result no longer applies. Try to break "
                "it again.",
                12);
    if (attempt->fault_remains) {
        column_text(ui, column, pen_dim(ui, 13.5F),
                    "The scenario still has the fault of the run that you watched. The next search "
                    "removes that fault first.",
                    0);
    }
}

void search_tab_draw(Ui *ui, const Editor *editor, Rect *column) {
    const BreakSearch *attempt = &editor->search;
    if (attempt->stale) {
        draw_stale(ui, column, attempt);
    } else if (attempt->phase == BREAK_DONE) {
        draw_result(ui, column, attempt);
    } else {
        column_text(
            ui, column, pen_dim(ui, 13.5F),
            "The search runs your scenario many times. Each run has one fault, such as a "
            "crash, at a different moment. You then see which faults lose work, repeat it or "
            "leave it stuck.",
            0);
    }
}

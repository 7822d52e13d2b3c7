/* The Glossary tab and the Cheat sheet tab. */
#include <math.h>
#include <string.h>

#include "window/common/action.h"
#include "window/common/prose_view.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/home/card_grid.h"

static void draw_markup(Ui *ui, Rect *column, TextStyle pen, Markup markup) {
    Prose prose = {0};
    reference_prose(markup, &prose);
    column_prose(ui, column, pen, &prose, 0);
    prose_free(&prose);
}

static const char *term_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const GlossaryTerm *term = &home->reference->glossary.items[index];
    column_text(ui, inside, pen_bold(ui, 15), term->name, 2);
    draw_markup(ui, inside, pen_dim(ui, 14), term->meaning);
    return term->name;
}

void home_glossary_draw(Ui *ui, const Home *home, Rect *column) {
    column_text(ui, column, pen_bold(ui, 24), "Glossary", 14);
    card_grid_draw(ui, home, column, 340, home->reference->glossary.count, term_contents,
                   (Action){0});
}

float glossary_draw(Ui *ui, const Home *home, Rect rect, int64_t chosen) {
    const float top = rect.y;
    for (uint32_t i = 0; i < home->reference->glossary.count; i++) {
        const float start = rect.y;
        term_contents(ui, home, &rect, i);
        if (i == chosen) {
            ui_scroll_follow(ui, SCROLL_DIALOG, i, start - top - 8);
            canvas_fill(&ui->canvas, (Rect){rect.x - 12, start, 3, rect.y - start}, 1.5F,
                        ui->palette->action);
        }
        cut_top(&rect, 14);
    }
    return rect.y - top;
}

static Action lesson_action(const Home *home, const char *id) {
    const Course *course = &home->courses[COURSE_LESSONS];
    for (uint32_t i = 0; id && i < course->lessons.count; i++) {
        if (strcmp(course->lessons.items[i]->id, id) == 0) {
            return action_with(ACTION_OPEN_LESSON, COURSE_LESSONS, i);
        }
    }
    return (Action){0};
}

static float draw_cheat_sheet_row(Ui *ui, Rect row, const CheatSheetRow *remedy) {
    const Markup cells[] = {remedy->symptom, remedy->cause, remedy->fix};
    const float width = (row.w + 20) / 3;
    float bottom = row.y;
    for (int i = 0; i < 3; i++) {
        Rect cell = {row.x + (float)i * width, row.y, width - 20, UNBOUNDED};
        draw_markup(ui, &cell, i == 1 ? pen_dim(ui, 13.5F) : pen_text(ui, 13.5F), cells[i]);
        bottom = fmaxf(bottom, cell.y);
    }
    return bottom - row.y;
}

void home_cheat_sheet_draw(Ui *ui, const Home *home, Rect *column) {
    static const char *const HEADINGS[] = {"Symptom", "Cause", "Fix"};
    column_text(ui, column, pen_bold(ui, 24), "Cheat sheet", 10);
    Rect headings = rect_inset(cut_top(column, 26), 14, 0);
    const float width = (headings.w + 20) / 3;
    for (int i = 0; i < 3; i++) {
        Rect cell = cut_left(&headings, width);
        heading_draw(ui, &cell, ui->palette->action, HEADINGS[i]);
    }
    ARRAY_EACH (const CheatSheetRow, remedy, &home->reference->cheat_sheet) {
        const Rect cells = rect_inset(*column, 14, 7);
        const bool was_hidden = canvas_hide(&ui->canvas);
        const Rect row = cut_top(column, draw_cheat_sheet_row(ui, cells, remedy) + 14);
        canvas_unhide(&ui->canvas, was_hidden);
        const Action action = lesson_action(home, remedy->lesson);
        const bool highlighted =
            action.verb && ui_region(ui, REGION_POINTER, row, action, "", NULL);
        canvas_fill(&ui->canvas, row, CONTROL_RADIUS,
                    highlighted ? ui->palette->card : ui->palette->panel);
        draw_cheat_sheet_row(ui, cells, remedy);
        cut_top(column, 3);
    }
}

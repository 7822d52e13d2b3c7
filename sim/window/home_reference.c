/* The glossary and the cheat sheet. */
#include <math.h>
#include <string.h>

#include "window/home.h"
#include "window/look.h"
#include "window/prose_view.h"

static void draw_markup(Ui *ui, Rect *column, Pen pen, Markup markup) {
    Prose prose = {0};
    reference_prose(markup, &prose);
    column_prose(ui, column, pen, &prose, 0);
    prose_free(&prose);
}

static const char *term_contents(App *app, Rect *inside, uint32_t index) {
    const Term *term = &app->reference.glossary.items[index];
    column_text(&app->ui, inside, pen_bold(&app->ui, 15), term->name, 2);
    draw_markup(&app->ui, inside, pen_dim(&app->ui, 14), term->meaning);
    return term->name;
}

void home_glossary_draw(App *app, Rect *column) {
    column_text(&app->ui, column, pen_bold(&app->ui, 24), "Glossary", 14);
    grid_draw(app, column, 340, app->reference.glossary.count, term_contents, (Action){0});
}

float glossary_draw(App *app, Rect rect, int64_t chosen) {
    Ui *ui = &app->ui;
    const float top = rect.y;
    for (uint32_t i = 0; i < app->reference.glossary.count; i++) {
        const float start = rect.y;
        term_contents(app, &rect, i);
        if (i == chosen) {
            ui_scroll_follow(ui, AREA_DIALOG, i, start - top - 8);
            canvas_fill(&ui->canvas, (Rect){rect.x - 12, start, 3, rect.y - start}, 1.5F,
                        ui->palette->action);
        }
        cut_top(&rect, 14);
    }
    return rect.y - top;
}

static Action lesson_action(App *app, const char *id) {
    const Course *course = app_shelf(app, SHELF_COURSE);
    for (uint32_t i = 0; id && i < course->lessons.count; i++) {
        if (strcmp(course->lessons.items[i]->id, id) == 0) {
            return action_with(VERB_OPEN_LESSON, SHELF_COURSE, i);
        }
    }
    return (Action){0};
}

static float remedy_cells(Ui *ui, Rect row, const Remedy *remedy) {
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

void home_cheat_sheet_draw(App *app, Rect *column) {
    static const char *const HEADINGS[] = {"Symptom", "Cause", "Fix"};
    Ui *ui = &app->ui;
    column_text(ui, column, pen_bold(ui, 24), "Cheat sheet", 10);
    Rect headings = rect_inset(cut_top(column, 26), 14, 0);
    const float width = (headings.w + 20) / 3;
    for (int i = 0; i < 3; i++) {
        Rect cell = cut_left(&headings, width);
        heading_draw(ui, &cell, ui->palette->action, HEADINGS[i]);
    }
    ARRAY_EACH (const Remedy, remedy, &app->reference.cheat_sheet) {
        const Rect cells = rect_inset(*column, 14, 7);
        const bool was_hidden = canvas_hide(&ui->canvas);
        const Rect row = cut_top(column, remedy_cells(ui, cells, remedy) + 14);
        canvas_unhide(&ui->canvas, was_hidden);
        const Action action = lesson_action(app, remedy->lesson);
        const bool lit = action.verb && ui_region(ui, REGION_POINTER, row, action, "", NULL);
        canvas_fill(&ui->canvas, row, CONTROL_RADIUS, lit ? ui->palette->card : ui->palette->panel);
        remedy_cells(ui, cells, remedy);
        cut_top(column, 3);
    }
}

/* The Reference tab, which has the cheat sheet and the glossary. */
#include <math.h>
#include <string.h>

#include "window/common/action.h"
#include "window/common/prose_view.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/home/card_grid.h"
#include "window/home/tabs.h"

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

static void draw_title(Ui *ui, const Home *home, Rect *column) {
    static const char *const NAMES[HOME_TAB_COUNT] = {
        [HOME_CHEAT_SHEET] = "Cheat sheet", [HOME_GLOSSARY] = "Glossary"};
    Rect row = {column->x + 160, column->y + 6, column->w - 160, 28};
    for (HomeTab tab = HOME_CHEAT_SHEET; tab <= HOME_GLOSSARY; tab++) {
        button_left(ui, &row,
                    &(Button){BUTTON_PILL, NAMES[tab],
                              .action = action_with(ACTION_HOME_TAB, tab, 1),
                              .chosen = tab == home->tab});
    }
    home_title_draw(ui, column, "Reference",
                    home->tab == HOME_GLOSSARY
                        ? "These are the terms that RabbitMQ and this course use."
                        : "Find what you see in your system. Choose a row to open its lesson.");
}

void home_glossary_draw(Ui *ui, const Home *home, Rect *column) {
    draw_title(ui, home, column);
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

static Action lesson_action(const Home *home, const CheatSheetRow *row) {
    const char *id = row->lesson;
    const Course *course = &home->courses[COURSE_LESSONS];
    for (uint32_t i = 0; id && i < course->lessons.count; i++) {
        if (strcmp(course->lessons.items[i]->id, id) == 0) {
            return action_with(ACTION_OPEN_CHEAT_SHEET_LESSON,
                               row - home->reference->cheat_sheet.items, i);
        }
    }
    return (Action){0};
}

static const char *const HEADINGS[] = {"What you see", "The cause", "What to do"};

/* On a phone, the three cells stand below each other. */
static float draw_cheat_sheet_row(Ui *ui, Rect row, const CheatSheetRow *remedy) {
    const Markup cells[] = {remedy->symptom, remedy->cause, remedy->fix};
    const float width = (row.w + 20) / (ui->narrow ? 1.0F : 3.0F);
    float bottom = row.y;
    for (int i = 0; i < 3; i++) {
        Rect cell = {row.x + (float)i * width, row.y, width - 20, UNBOUNDED};
        if (ui->narrow) {
            cell = (Rect){row.x, bottom, row.w, UNBOUNDED};
            heading_draw(ui, &cell, ui->palette->action, HEADINGS[i]);
        }
        draw_markup(ui, &cell, i == 1 ? pen_dim(ui, 13.5F) : pen_text(ui, 13.5F), cells[i]);
        bottom = fmaxf(bottom, cell.y);
    }
    return bottom - row.y;
}

void home_cheat_sheet_draw(Ui *ui, const Home *home, Rect *column) {
    draw_title(ui, home, column);
    Rect headings = rect_inset(cut_top(column, ui->narrow ? 0 : 26), 14, 0);
    const float width = (headings.w + 20) / 3;
    for (int i = 0; i < 3 && !ui->narrow; i++) {
        Rect cell = cut_left(&headings, width);
        heading_draw(ui, &cell, ui->palette->action, HEADINGS[i]);
    }
    ARRAY_EACH (const CheatSheetRow, remedy, &home->reference->cheat_sheet) {
        const Rect cells = rect_inset(*column, 14, 7);
        const bool was_hidden = canvas_hide(&ui->canvas);
        const Rect row = cut_top(column, draw_cheat_sheet_row(ui, cells, remedy) + 14);
        canvas_unhide(&ui->canvas, was_hidden);
        const Action action = lesson_action(home, remedy);
        const bool highlighted =
            action.verb && ui_region(ui, REGION_CONTROL, row, action, remedy->lesson, NULL);
        canvas_fill(&ui->canvas, row, CONTROL_RADIUS,
                    highlighted ? ui->palette->card : ui->palette->panel);
        ui_focus_ring(ui, rect_inset(row, 3, 3), CONTROL_RADIUS - 3, action);
        draw_cheat_sheet_row(ui, cells, remedy);
        cut_top(column, 3);
    }
}

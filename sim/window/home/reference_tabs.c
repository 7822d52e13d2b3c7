/* The Reference tab, which has the cheat sheet, the clients and the glossary. */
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
    static const char *const NAMES[HOME_TAB_COUNT] = {[HOME_CHEAT_SHEET] = "Cheat sheet",
                                                      [HOME_CLIENTS] = "Clients",
                                                      [HOME_GLOSSARY] = "Glossary"};
    static const char *const ABOUT[HOME_TAB_COUNT] = {
        [HOME_CHEAT_SHEET] = "Find what you see in your system. Choose a row to open its lesson.",
        [HOME_CLIENTS] = ("This is what each client does by default. Choose the one that you use, "
                          "and the lessons and the cheat sheet will follow it."),
        [HOME_GLOSSARY] = "These are the terms that RabbitMQ and this course use."};
    Rect row = ui->narrow ? cut_top(column, 28)
                          : (Rect){column->x + 160, column->y + 6, column->w - 160, 28};
    cut_top(column, ui->narrow ? 10 : 0);
    for (HomeTab tab = HOME_CHEAT_SHEET; tab <= HOME_GLOSSARY; tab++) {
        button_left(ui, &row,
                    &(Button){BUTTON_PILL, NAMES[tab],
                              .action = action_with(ACTION_HOME_TAB, tab, 1),
                              .chosen = tab == home->tab});
    }
    home_title_draw(ui, column, "Reference", ABOUT[home->tab]);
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

static const char *client_contents(Ui *ui, const Home *home, Rect *inside, uint32_t index) {
    const Language *language = &home->languages->list.items[index];
    const bool chosen = language == home->language;
    Rect row = cut_top(inside, 28);
    label_left(ui, &row, 10, pen_bold(ui, 17), language->library);
    label_left(ui, &row, 0, pen_dim(ui, 13.5F), language->name);
    label_draw(ui, row, ALIGN_RIGHT, (TextStyle){FACE_BOLD, 13.5F, ui->palette->info},
               chosen ? "Your client" : "");
    for (ClientSituation situation = SITUATION_ACK; situation < SITUATION_COUNT; situation++) {
        cut_top(inside, 6);
        column_text(ui, inside, (TextStyle){FACE_BOLD, 12.5F, ui->palette->action},
                    SITUATION_TITLES[situation], 0);
        column_text(ui, inside, pen_text(ui, 13.5F), language->client->facts[situation], 0);
    }
    return language->library;
}

void home_clients_draw(Ui *ui, const Home *home, Rect *column) {
    draw_title(ui, home, column);
    card_grid_draw(ui, home, column, 360, home->languages->list.count, client_contents,
                   action_of(ACTION_SET_LANGUAGE, 0));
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
static float draw_cheat_sheet_row(Ui *ui, const Home *home, Rect row, const CheatSheetRow *remedy) {
    const char *own_fix = home->language ? home->language->client->fixes[remedy->client_fix] : NULL;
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
        if (i == 2 && own_fix) {
            cut_top(&cell, 4);
            draw_markup(ui, &cell, pen_dim(ui, 13.5F),
                        &(Json){JSON_STRING, .text = ui_format(ui, "**%s:** %s",
                                                               home->language->library, own_fix)});
        }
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
        const Rect row = cut_top(column, draw_cheat_sheet_row(ui, home, cells, remedy) + 14);
        canvas_unhide(&ui->canvas, was_hidden);
        const Action action = lesson_action(home, remedy);
        const bool highlighted =
            action.verb && ui_region(ui, REGION_CONTROL, row, action, remedy->lesson, NULL);
        canvas_fill(&ui->canvas, row, CONTROL_RADIUS,
                    highlighted ? ui->palette->card : ui->palette->panel);
        ui_focus_ring(ui, rect_inset(row, 3, 3), CONTROL_RADIUS - 3, action);
        draw_cheat_sheet_row(ui, home, cells, remedy);
        cut_top(column, 3);
    }
}

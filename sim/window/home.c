#include "window/home.h"

#include <math.h>

#include "base/number.h"
#include "window/look.h"
#include "window/top_bar.h"

#define WIDEST 1320.0F
#define CARD_GAP 14.0F

enum {
    MOST_IN_ROW = 4
};

static const struct {
    const char *name;
    void (*draw)(App *app, Rect *column);
} TABS[HOME_TAB_COUNT] = {
    [HOME_COURSE] = {"Course", home_course_draw},
    [HOME_INCIDENTS] = {"Incidents", home_incidents_draw},
    [HOME_RECORD] = {"Your record", home_record_draw},
    [HOME_GLOSSARY] = {"Glossary", home_glossary_draw},
    [HOME_CHEAT_SHEET] = {"Cheat sheet", home_cheat_sheet_draw},
};

static Rect inside_of(Rect card) {
    return (Rect){card.x + 18, card.y + 14, card.w - 36, UNBOUNDED};
}

void grid_draw(App *app, Rect *column, float least_width, uint32_t count, CardContents *contents,
               Action action) {
    Ui *ui = &app->ui;
    const float fitting =
        CLAMP(floorf((column->w + CARD_GAP) / (least_width + CARD_GAP)), 1, MOST_IN_ROW);
    const float width = (column->w + CARD_GAP) / fitting - CARD_GAP;
    for (uint32_t first = 0; first < count; first += (uint32_t)fitting) {
        const uint32_t end = MIN(first + (uint32_t)fitting, count);
        float height = 0;
        const char *names[MOST_IN_ROW];
        const bool was_hidden = canvas_hide(&ui->canvas);
        for (uint32_t i = first; i < end; i++) {
            Rect inside = inside_of((Rect){.w = width});
            names[i - first] = contents(app, &inside, i);
            height = MAX(height, inside.y + 14);
        }
        canvas_unhide(&ui->canvas, was_hidden);
        Rect row = cut_top(column, height);
        cut_top(column, CARD_GAP);
        for (uint32_t i = first; i < end; i++, action.detail++) {
            const Rect card = cut_left(&row, width);
            const bool lit =
                action.verb && ui_region(ui, REGION_CONTROL, card, action, names[i - first], NULL);
            cut_left(&row, CARD_GAP);
            card_draw(ui, card, PANEL_RADIUS, lit ? ui->palette->card : ui->palette->panel,
                      lit ? ui->palette->action : ui->palette->panel);
            ui_focus_ring(ui, rect_inset(card, 3, 3), PANEL_RADIUS - 3, action);
            Rect inside = inside_of(card);
            contents(app, &inside, i);
        }
    }
}

/* A solid chip and its hollow copy. */
static void draw_name(Ui *ui, Rect *row) {
    const Point centre = rect_centre(cut_left(row, 38));
    canvas_stroke(&ui->canvas, rect_around((Point){centre.x - 4, centre.y - 3}, 16, 16), 4, 2,
                  ui->palette->warning);
    canvas_fill(&ui->canvas, rect_around((Point){centre.x + 2, centre.y + 3}, 16, 16), 4,
                ui->palette->info);
    label_left(ui, row, 26, pen_bold(ui, 19), "acklab");
}

void home_draw(App *app, Rect screen) {
    Ui *ui = &app->ui;
    Rect row = top_bar_draw(app, &screen);
    draw_name(ui, &row);
    for (HomeTab tab = 0; tab < HOME_TAB_COUNT; tab++) {
        if (tab != HOME_INCIDENTS || app_shelf(app, SHELF_INCIDENTS)->lessons.count) {
            tab_draw(ui, &row, TABS[tab].name, tab == app->home_tab, action_of(VERB_HOME_TAB, tab));
            cut_left(&row, screen.w > 900 ? 8 : 0);
        }
    }
    const float width = MIN(screen.w - 48, WIDEST);
    const Viewport outer = ui_scroll_begin(ui, AREA_HOME, screen, REGION_SCROLL);
    Rect column = {screen.x + (screen.w - width) / 2, screen.y + 22, width, UNBOUNDED};
    const char *trouble = progress_trouble(app->progress);
    if (trouble) {
        column_text(ui, &column, (Pen){FACE_REGULAR, 14, ui->palette->warning}, trouble, 12);
    }
    TABS[app->home_tab].draw(app, &column);
    ui_scroll_end(ui, outer, screen, (Point){0, column.y - screen.y + 8});
}

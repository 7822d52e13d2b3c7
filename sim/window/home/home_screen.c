#include "window/home/home_screen.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/overlay.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/common/top_bar.h"
#include "window/home/tabs.h"

#define WIDEST 1344.0F

static void (*const DRAW_TAB[HOME_TAB_COUNT])(Ui *ui, const Home *home, Rect *column) = {
    [HOME_COURSE] = home_course_draw,     [HOME_INCIDENTS] = home_incidents_draw,
    [HOME_PROGRESS] = home_progress_draw, [HOME_CHEAT_SHEET] = home_cheat_sheet_draw,
    [HOME_LABS] = home_labs_draw,         [HOME_CLIENTS] = home_clients_draw,
    [HOME_GLOSSARY] = home_glossary_draw,
};

void home_title_draw(Ui *ui, Rect *column, const char *title, const char *text) {
    column_text(ui, column, pen_bold(ui, 27), title, 2);
    Rect narrow = {column->x, column->y, MIN(column->w, 860), UNBOUNDED};
    column_text(ui, &narrow, pen_dim(ui, 15), text, 6);
    cut_top(column, narrow.y - column->y + 10);
}

/* The logo is a solid chip and its hollow copy. */
static void draw_logo(Ui *ui, Rect *row) {
    const Point centre = rect_centre(cut_left(row, 38));
    canvas_stroke(&ui->canvas, rect_around((Point){centre.x - 4, centre.y - 3}, 16, 16), 4, 2,
                  ui->palette->warning);
    canvas_fill(&ui->canvas, rect_around((Point){centre.x + 2, centre.y + 3}, 16, 16), 4,
                ui->palette->info);
    label_left(ui, row, 26, pen_bold(ui, 19), "acklab");
}

static void draw_navigation(Ui *ui, const Home *home, Rect *row, float gap) {
    const struct {
        const char *name;
        Action action;
        bool chosen;
    } links[] = {
        {"Course", action_of(ACTION_HOME_TAB, HOME_COURSE), home->tab == HOME_COURSE},
        {home->courses[COURSE_INCIDENTS].lessons.count ? "Incidents" : NULL,
         action_of(ACTION_HOME_TAB, HOME_INCIDENTS), home->tab == HOME_INCIDENTS},
        {home->is_bundled ? "Labs" : NULL, action_of(ACTION_HOME_TAB, HOME_LABS),
         home->tab == HOME_LABS},
        {"Sandbox", action_of(ACTION_OPEN_EDITOR, 0), false},
        {"Progress", action_of(ACTION_HOME_TAB, HOME_PROGRESS), home->tab == HOME_PROGRESS},
        {"Reference", action_of(ACTION_HOME_TAB, HOME_CHEAT_SHEET), home->tab >= HOME_CHEAT_SHEET},
    };
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (links[i].name) {
            tab_draw(ui, row, links[i].name, links[i].chosen, links[i].action);
            cut_left(row, gap);
        }
    }
}

void home_draw(Ui *ui, const Home *home, const Language *language, Rect row, Rect screen) {
    draw_logo(ui, &row);
    if (ui->narrow) {
        Rect second_row = cut_top(&screen, 38);
        canvas_fill(&ui->canvas, second_row, 0, ui->palette->panel);
        cut_left(&second_row, 6);
        draw_navigation(ui, home, &second_row, MAX(screen.w - 360, 0) / 5);
    } else {
        draw_navigation(ui, home, &row, screen.w > 960 ? 16 : 0);
    }
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "Open…", .action = action_of(ACTION_ASK_OPEN, 0),
                           .tip = "Open a lesson, a folder or a definitions export (Ctrl O)"});
    language_button_draw(ui, &row, row.w > 200 ? language : NULL);
    const float width = MIN(screen.w - (ui->narrow ? 24.0F : 48.0F), WIDEST);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_HOME, screen, REGION_SCROLL);
    Rect column = {screen.x + (screen.w - width) / 2, screen.y + 20, width, UNBOUNDED};
    const char *trouble = progress_save_error(home->progress);
    if (trouble) {
        column_text(ui, &column, (TextStyle){FACE_REGULAR, 14, ui->palette->warning}, trouble, 12);
    }
    DRAW_TAB[home->tab](ui, home, &column);
    ui_scroll_end(ui, outer, screen, (Point){0, column.y - screen.y + 2});
}

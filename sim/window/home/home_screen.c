#include "window/home/home_screen.h"

#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"
#include "window/home/tabs.h"

#define WIDEST 1320.0F

static const struct {
    const char *name;
    void (*draw)(Ui *ui, const Home *home, Rect *column);
} TABS[HOME_TAB_COUNT] = {
    [HOME_COURSE] = {"Course", home_course_draw},
    [HOME_INCIDENTS] = {"Incidents", home_incidents_draw},
    [HOME_RECORD] = {"Your record", home_record_draw},
    [HOME_GLOSSARY] = {"Glossary", home_glossary_draw},
    [HOME_CHEAT_SHEET] = {"Cheat sheet", home_cheat_sheet_draw},
};

/* The logo is a solid chip and its hollow copy. */
static void draw_logo(Ui *ui, Rect *row) {
    const Point centre = rect_centre(cut_left(row, 38));
    canvas_stroke(&ui->canvas, rect_around((Point){centre.x - 4, centre.y - 3}, 16, 16), 4, 2,
                  ui->palette->warning);
    canvas_fill(&ui->canvas, rect_around((Point){centre.x + 2, centre.y + 3}, 16, 16), 4,
                ui->palette->info);
    label_left(ui, row, 26, pen_bold(ui, 19), "acklab");
}

void home_draw(Ui *ui, const Home *home, Rect row, Rect screen) {
    draw_logo(ui, &row);
    for (HomeTab tab = 0; tab < HOME_TAB_COUNT; tab++) {
        if (tab != HOME_INCIDENTS || home->courses[COURSE_INCIDENTS].lessons.count) {
            tab_draw(ui, &row, TABS[tab].name, tab == home->tab, action_of(ACTION_HOME_TAB, tab));
            cut_left(&row, screen.w > 900 ? 8 : 0);
        }
    }
    const float width = MIN(screen.w - 48, WIDEST);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_HOME, screen, REGION_SCROLL);
    Rect column = {screen.x + (screen.w - width) / 2, screen.y + 22, width, UNBOUNDED};
    const char *trouble = progress_save_error(home->progress);
    if (trouble) {
        column_text(ui, &column, (TextStyle){FACE_REGULAR, 14, ui->palette->warning}, trouble, 12);
    }
    TABS[home->tab].draw(ui, home, &column);
    ui_scroll_end(ui, outer, screen, (Point){0, column.y - screen.y + 8});
}

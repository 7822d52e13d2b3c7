#include "window/top_bar.h"

#include "base/memory.h"
#include "base/number.h"
#include "window/sandbox.h"

#define DOT_PITCH 22.0F

Rect top_bar_draw(App *app, Rect *screen) {
    Ui *ui = &app->ui;
    const Rect bar = cut_top(screen, TOP_BAR_HEIGHT);
    canvas_fill(&ui->canvas, bar, 0, ui->palette->panel);
    Rect row = rect_inset(bar, 14, 12);
    if (bar.w > 900) {
        button_right(
            ui, &row,
            &(Button){BUTTON_PILL, "Keys  ?", .action = action_of(VERB_DIALOG, DIALOG_KEYS)});
    }
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "View", .after = ICON_DOWN,
                           .action = action_of(VERB_MENU, MENU_VIEW)});
    sandbox_button_draw(app, &row);
    return row;
}

/* Filled when done, crossed when missed, and hollow until then. */
static void draw_dot(Ui *ui, Rect cell, const PlayerView *view, uint32_t page) {
    const Palette *palette = ui->palette;
    const PageState state = view->page_states.items[page];
    const Action action = action_of(VERB_OPEN_PAGE, page);
    const bool named = !view->reviewing && page < view->lesson->pages.count;
    const char *title =
        named ? ui_format(ui, "%u. %s", page + 1, view->lesson->pages.items[page].title)
              : ui_format(ui, "Page %u", page + 1);
    const bool lit = ui_region(ui, REGION_POINTER, cell, action, title, title);
    const float size = MIN(lit || page == view->page_index ? 13.0F : 10.0F, cell.w);
    const Rect dot = rect_around(rect_centre(cell), size, size);
    if (page == view->page_index) {
        canvas_fill(&ui->canvas, dot, size / 2, palette->action);
    } else if (state == PAGE_NEW) {
        canvas_stroke(&ui->canvas, dot, size / 2, 1.5F,
                      color_mix(palette->line, palette->dim, 0.5F));
    } else if (state == PAGE_WRONG) {
        icon_draw(&ui->canvas, ICON_CROSS, rect_centre(dot), size + 2, palette->warning);
    } else {
        canvas_fill(&ui->canvas, dot, size / 2, palette->good);
    }
}

static void draw_dots(Ui *ui, Rect *row, const PlayerView *view) {
    const float count = (float)view->page_states.count;
    if (count < 2) {
        return;
    }
    const float pitch = MIN(DOT_PITCH, row->w * 0.4F / count);
    cut_right(row, MAX(row->w * 0.12F, 8));
    Rect strip = cut_right(row, pitch * count);
    for (uint32_t page = 0; page < view->page_states.count; page++) {
        draw_dot(ui, cut_left(&strip, pitch), view, page);
    }
    cut_right(row, 16);
}

void lesson_bar_draw(App *app, Rect row) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const Lesson *lesson = view->lesson;
    const char *home = app->home_tab == HOME_INCIDENTS ? "Incidents" : "Course";
    const bool agreed = view->runs.count && view->runs.items[0].scenario->broker.version ==
                                                array_last(&view->runs)->scenario->broker.version;
    const Version version = agreed ? view->runs.items[0].scenario->broker.version : view->version;
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, ui_format(ui, "RabbitMQ %s", version_name(version)),
                           .after = ICON_DOWN, .action = action_of(VERB_MENU, MENU_VERSION)});
    button_left(ui, &row,
                &(Button){BUTTON_QUIET, app->sandbox ? "Sandbox" : home, ICON_LEFT,
                          .action = action_of(VERB_HOME, 0)});
    cut_left(&row, 14);
    draw_dots(ui, &row, view);
    const Pen title = {FACE_BOLD, 16, ui->palette->text};
    const Pen chapter = {FACE_REGULAR, 14, ui->palette->dim};
    const char *prefix = ui_format(ui, "%s  /", lesson->chapter);
    if (*lesson->chapter &&
        label_width(ui, chapter, prefix) + label_width(ui, title, lesson->title) + 12 < row.w) {
        label_left(ui, &row, 12, chapter, prefix);
    }
    label_draw(ui, row, ALIGN_LEFT, title, lesson->title);
}

void version_menu(App *app, MenuItems *items) {
    const PlayerView *view = study_view(app);
    array_push(items,
               (MenuItem){.label = sandbox_shows(app) ? "Run it on" : "This lesson is true for"});
    for (Version version = 0; version < VERSION_COUNT; version++) {
        if (view->lesson->versions[version] || sandbox_shows(app)) {
            array_push(items,
                       (MenuItem){ui_format(&app->ui, "RabbitMQ %s", version_name(version)), NULL,
                                  action_of(VERB_SET_VERSION, version), version == view->version});
        }
    }
}

void view_menu(App *app, MenuItems *items) {
    const Preferences *preferences = &app->preferences;
    const MenuItem all[] = {
        {"Light theme", "Ctrl T", action_of(VERB_THEME, 0), preferences->light_theme},
        {"Reduced motion", NULL, action_of(VERB_REDUCED_MOTION, 0), preferences->reduced_motion},
        {"Full screen", "F11", action_of(VERB_FULL_SCREEN, 0), app->full_screen},
        {"Hide the code and log", "C", action_of(VERB_FOLD, 0), app->theatre.folded},
        {"Keys", "?", action_with(VERB_DIALOG, DIALOG_KEYS, 1), false},
        {.label = ui_format(&app->ui, "Zoom: %u%%", preferences->zoom_percent)},
        {"Zoom in", "Ctrl +", action_of(VERB_ZOOM, 1), false},
        {"Zoom out", "Ctrl -", action_of(VERB_ZOOM, -1), false},
        {"Usual size", "Ctrl 0", action_of(VERB_ZOOM, 0), false},
        {"Stage larger", "]", action_of(VERB_STAGE_ZOOM, 1), false},
        {"Stage smaller", "[", action_of(VERB_STAGE_ZOOM, -1), false},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        array_push(items, all[i]);
    }
}

#include "window/lesson/lesson_bar.h"

#include "base/min_max.h"
#include "window/common/action.h"
#include "window/common/overlay.h"
#include "window/common/top_bar.h"

#define DOT_PITCH 22.0F

/* A page's dot is filled if it is done, crossed if its answer was wrong, and otherwise hollow. A
 * challenge whose solution was shown has a thick ring. */
static void draw_dot(Ui *ui, Rect cell, const PlayerView *view, uint32_t page) {
    const Palette *palette = ui->palette;
    const PageState state = view->page_states.items[page];
    const Action action = action_of(ACTION_OPEN_PAGE, page);
    const bool named = !view->reviewing && page < view->lesson->pages.count;
    const char *title =
        named ? ui_format(ui, "%u. %s", page + 1, view->lesson->pages.items[page].title)
              : ui_format(ui, "Page %u", page + 1);
    const bool highlighted = ui_region(ui, REGION_POINTER, cell, action, title, title);
    const bool open = page == view->page_index && !view->finished;
    const float size = MIN(highlighted ? 15.0F : 12.0F, cell.w - 2);
    const Rect dot = rect_around(rect_centre(cell), size, size);
    if (open) {
        canvas_fill(&ui->canvas, dot, size / 2, palette->action);
    } else if (state == PAGE_NEW) {
        canvas_stroke(&ui->canvas, dot, size / 2, 1.5F,
                      color_mix(palette->line, palette->dim, 0.5F));
    } else if (state == PAGE_WRONG) {
        icon_draw(&ui->canvas, ICON_CROSS, rect_centre(dot), size + 2, palette->warning);
    } else if (state == PAGE_SHOWN) {
        canvas_stroke(&ui->canvas, dot, size / 2, 3, palette->warning);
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

void lesson_bar_draw(Ui *ui, const PlayerView *view, const Language *language,
                     const char *back_label, Rect row) {
    const Lesson *lesson = view->lesson;
    if (ui->narrow) {
        leave_button_draw(ui, &row, back_label);
        label_draw(ui, row, ALIGN_LEFT, (TextStyle){FACE_BOLD, 15, ui->palette->text},
                   lesson->title);
        return;
    }
    const bool agreed = view->runs.count && view->runs.items[0].scenario->broker.version ==
                                                array_last(&view->runs)->scenario->broker.version;
    const Version version = agreed ? view->runs.items[0].scenario->broker.version : view->version;
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, ui_format(ui, "RabbitMQ %s", version_name(version)),
                           .after = ICON_DOWN,
                           .action = action_of(ACTION_OPEN_MENU, MENU_VERSION)});
    language_button_draw(ui, &row, language);
    leave_button_draw(ui, &row, back_label);
    cut_left(&row, 14);
    draw_dots(ui, &row, view);
    const TextStyle title = {FACE_BOLD, 16, ui->palette->text};
    const TextStyle chapter = {FACE_REGULAR, 16, ui->palette->dim};
    const char *prefix = ui_format(ui, "%s  /", lesson->chapter);
    if (*lesson->chapter &&
        label_width(ui, chapter, prefix) + label_width(ui, title, lesson->title) + 12 < row.w) {
        label_left(ui, &row, 9, chapter, prefix);
    }
    label_draw(ui, row, ALIGN_LEFT, title, lesson->title);
}

void version_menu(Ui *ui, const PlayerView *view, bool any_version, MenuItems *items) {
    array_push(items,
               (MenuItem){.label = any_version ? "Choose a version" : "Versions for this lesson"});
    for (Version version = 0; version < VERSION_COUNT; version++) {
        if (view->lesson->versions[version] || any_version) {
            array_push(items, (MenuItem){ui_format(ui, "RabbitMQ %s", version_name(version)), NULL,
                                         action_of(ACTION_SET_VERSION, version),
                                         version == view->version});
        }
    }
}

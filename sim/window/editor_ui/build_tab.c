/* The Build tab: the lists of what the scenario has, and the settings of the run. */
#include "window/common/style.h"
#include "window/editor_ui/form_view.h"

static void draw_list_heading(Ui *ui, Rect *column, LessonListKind list) {
    Rect row = cut_top(column, 26);
    cut_top(column, 2);
    button_draw(
        ui, cut_right(&row, 28),
        &(Button){BUTTON_QUIET, .icon = ICON_PLUS, .chosen = true,
                  .action = list == LIST_FAULTS ? action_of(ACTION_OPEN_MENU, MENU_ADD_FAULT)
                                                : action_of(ACTION_ADD_ITEM, list),
                  .tip = list == LIST_EXCHANGES ? "Add an exchange"
                                                : ui_format(ui, "Add a %s", list_noun(list))});
    cut_top(&row, 2);
    heading_draw(ui, &row, ui->palette->dim, list_key(list));
}

void build_tab_draw(Ui *ui, const Editor *editor, Rect *column) {
    const ImportResult *made = &editor->import;
    if (made->summary) {
        wide_button_draw(ui, column,
                         &(Button){.label = ui_format(ui, "Notes on the import (%u)",
                                                      made->traps.count + made->left_out.count),
                                   .action = action_of(ACTION_OPEN_DIALOG, DIALOG_IMPORT)});
    }
    for (LessonListKind list = 0; list < LIST_PAGES && !editor->preview.playback.selection.kind;
         list++) {
        draw_list_heading(ui, column, list);
        item_list_draw(ui, editor, column, list);
        cut_top(column, 4);
    }
    column_section(ui, column, "The run");
    form_draw(ui, editor, column);
}

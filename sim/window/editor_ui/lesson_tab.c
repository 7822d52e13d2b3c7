/* The Lesson tab: the buttons that record pages, and the list of pages. */
#include "window/common/style.h"
#include "window/editor_ui/form_view.h"

void lesson_tab_draw(Ui *ui, const Editor *editor, Rect *column) {
    const bool single = editor->preview.playback.player_view->runs.count == 1;
    const bool paged = json_count(list_get(editor_json(editor), LIST_PAGES)) > 0;
    column_text(ui, column, pen_dim(ui, 13.5F),
                single ? "acklab records the messages that you publish and the faults that you "
                         "cause. Pause at an important moment, and add a page that ends there."
                       : "You cannot add a page while you compare two runs. Stop comparing first.",
                10);
    wide_button_draw(ui, column,
                     &(Button){.label = "Add a page up to here",
                               .icon = ICON_PLUS,
                               .action = action_of(ACTION_RECORD_PAGE, 0),
                               .disabled = !single});
    wide_button_draw(
        ui, column,
        &(Button){.label = "Ask about this moment",
                  .after = ICON_DOWN,
                  .action = action_with(ACTION_OPEN_MENU, MENU_METRIC, ACTION_RECORD_QUESTION),
                  .disabled = !single});
    if (paged) {
        column_section(ui, column, "Pages");
        item_list_draw(ui, editor, column, LIST_PAGES);
        cut_top(column, 6);
        wide_button_draw(ui, column,
                         &(Button){BUTTON_PRIMARY, "Try the lesson", ICON_PLAY,
                                   .action = action_of(ACTION_TRY_LESSON, 0)});
    }
    column_section(ui, column, "The file");
    form_draw(ui, editor, column);
}

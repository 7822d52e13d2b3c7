#include "window/common/top_bar.h"

#include "window/common/action.h"
#include "window/common/overlay.h"

Rect top_bar_draw(Ui *ui, Rect *screen) {
    const Rect bar = cut_top(screen, TOP_BAR_HEIGHT);
    canvas_fill(&ui->canvas, bar, 0, ui->palette->panel);
    Rect row = rect_inset(bar, 14, 12);
    if (bar.w > 900) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, "Keys  ?",
                               .action = action_of(ACTION_OPEN_DIALOG, DIALOG_KEYS)});
    }
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "View", .after = ICON_DOWN,
                           .action = action_of(ACTION_OPEN_MENU, MENU_VIEW)});

    return row;
}

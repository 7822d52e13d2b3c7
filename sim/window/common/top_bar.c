#include "window/common/top_bar.h"

#include "window/common/action.h"
#include "window/common/overlay.h"

Rect top_bar_draw(Ui *ui, Rect *screen) {
    const Rect bar = cut_top(screen, TOP_BAR_HEIGHT);
    canvas_fill(&ui->canvas, bar, 0, ui->palette->panel);
    Rect row = ui->narrow ? rect_inset(bar, 8, 8) : rect_inset(bar, 14, 12);
    button_right(ui, &row,
                 &(Button){BUTTON_PILL, "More", .after = ICON_DOWN,
                           .action = action_of(ACTION_OPEN_MENU, MENU_VIEW)});
    return row;
}

void leave_button_draw(Ui *ui, Rect *row, const char *label) {
    button_left(ui, row,
                &(Button){BUTTON_QUIET, ui->narrow ? NULL : label, ICON_LEFT,
                          .action = action_of(ACTION_LEAVE_SCREEN, 0),
                          .tip = ui->narrow ? label : NULL});
}

void share_button_draw(Ui *ui, Rect *row) {
    if (ui->in_browser && !ui->narrow) {
        button_right(ui, row,
                     &(Button){BUTTON_PILL, "Share", .action = action_of(ACTION_SHARE, 0),
                               .tip = "Copy a link to this moment"});
    }
}

void language_button_draw(Ui *ui, Rect *row, const Language *language) {
    if (language && !ui->narrow) {
        const char *both = ui_format(ui, "%s · %s", language->name, language->library);
        const bool fits = label_width(ui, (TextStyle){.size = 13}, both) < 130;
        button_right(ui, row,
                     &(Button){BUTTON_PILL,
                               fits                ? both
                               : language->extends ? language->library
                                                   : language->name,
                               .after = ICON_DOWN, .tip = "Choose the client that you use",
                               .action = action_of(ACTION_OPEN_MENU, MENU_LANGUAGE)});
    }
}

/* The parts of the window that scroll. Each one keeps its own position in the Ui. */
#pragma once

#include "gfx/ui.h"

typedef enum {
    SCROLL_HOME,
    SCROLL_PAGE, /* From here to SCROLL_TRIALS, a new page starts at the top. */
    SCROLL_STAGE,
    SCROLL_SECOND_STAGE,
    SCROLL_SEQUENCE,
    SCROLL_CODE,
    SCROLL_LOG,
    SCROLL_INSPECTOR,
    SCROLL_TRIALS,
    SCROLL_PROBLEMS,
    SCROLL_MENU,
    SCROLL_DIALOG,
} ScrollArea;

static inline void scroll_side_panel_to_top(Ui *ui) {
    ui->scrolls[SCROLL_PAGE] = ui->scrolls[SCROLL_INSPECTOR] = (Scroll){0};
}

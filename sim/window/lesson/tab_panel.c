#include "window/lesson/tab_panel.h"

#include "window/common/overlay.h"
#include "window/common/style.h"
#include "window/panels/chart_panel.h"
#include "window/panels/code_panel.h"
#include "window/panels/log_panel.h"
#include "window/panels/sequence_panel.h"
#include "window/panels/timeline_panel.h"
#include "window/panels/trial_grid.h"

#define BOTTOM_PADDING 5.0F
#define SEQUENCE_HEIGHT 230.0F

static void draw_worker_logs(Ui *ui, const Playback *playback, Rect rect) {
    worker_log_scroll(ui, playback, rect, NO_ID(ClientId), SCROLL_LOG);
}

static const struct {
    const char *name;
    void (*draw)(Ui *ui, const Playback *playback, Rect rect);
} TABS[PANEL_TAB_COUNT] = {
    [PANEL_TAB_CODE] = {"Code", code_panel_draw},
    [PANEL_TAB_EVENTS] = {"Events", log_panel_draw},
    [PANEL_TAB_SEQUENCE] = {"Sequence", sequence_panel_draw},
    [PANEL_TAB_CHART] = {"Chart", chart_panel_draw},
    [PANEL_TAB_TIME] = {"Time", timeline_panel_draw},
    [PANEL_TAB_LOGS] = {"Worker logs", draw_worker_logs},
    [PANEL_TAB_FAULTS] = {"Faults", trial_grid_draw},
};

float tab_panel_wanted_height(Ui *ui, const Playback *playback, Point most) {
    const float frame = TAB_ROW_HEIGHT + BOTTOM_PADDING;
    switch (playback_tab(playback)) {
    case PANEL_TAB_CODE:
        return frame + code_panel_height(ui, &playback->code, (Point){most.x, most.y - frame});
    case PANEL_TAB_SEQUENCE:
        return frame + SEQUENCE_HEIGHT;
    case PANEL_TAB_TIME:
        return frame + timeline_panel_height(playback);
    case PANEL_TAB_FAULTS:
        return frame + trial_grid_height(playback->player_view);
    default:
        return 0;
    }
}

static void draw_size_buttons(Ui *ui, const Playback *playback, Rect *row, bool open) {
    const bool large = playback->tab_size == TAB_PANEL_LARGE;
    const bool closed = playback->tab_size == TAB_PANEL_CLOSED;
    const TabPanelSize size = large || closed ? TAB_PANEL_USUAL : TAB_PANEL_LARGE;
    button_right(ui, row,
                 &(Button){BUTTON_QUIET, large && !ui->narrow ? "Show the stage" : NULL,
                           large ? ICON_DOWN : ICON_UP,
                           .action = action_of(ACTION_TAB_PANEL_SIZE, size),
                           .tip = large  ? (ui->narrow ? "Show the stage" : NULL)
                                  : open ? "Make this panel larger"
                                         : "Open this panel"});
}

static void draw_code_tools(Ui *ui, const Playback *playback, Rect row) {
    const HandlerCode *code = &playback->code;
    button_right(ui, &row,
                 &(Button){BUTTON_QUIET, "Copy", .action = action_of(ACTION_COPY_CODE, 0)});
    if (playback->purpose == PLAYBACK_PREVIEW) {
        button_right(ui, &row,
                     &(Button){BUTTON_QUIET, code->shown.language->name, .after = ICON_DOWN,
                               .action = action_of(ACTION_OPEN_MENU, MENU_LANGUAGE)});
    }
    label_draw(ui, row, ALIGN_RIGHT, pen_dim(ui, 12.5F), code_panel_note(ui, playback));
}

static void draw_tools(Ui *ui, const Playback *playback, Rect row) {
    const PanelTab tab = playback_tab(playback);
    const char *side = playback->player_view->runs.items[playback->selection.run_index].label;
    if (tab == PANEL_TAB_CODE && playback->code.shown.instance) {
        draw_code_tools(ui, playback, row);
        return;
    }
    if (tab == PANEL_TAB_SEQUENCE) {
        button_right(ui, &row,
                     &(Button){BUTTON_QUIET, "Copy as Mermaid",
                               .action = action_of(ACTION_COPY_MERMAID, 0)});
    }
    const char *note = tab == PANEL_TAB_FAULTS          ? trial_grid_note(ui, playback)
                       : tab == PANEL_TAB_TIME          ? timeline_panel_note(ui, playback)
                       : side && tab != PANEL_TAB_CHART ? side
                                                        : "";
    label_draw(ui, row, ALIGN_RIGHT, pen_dim(ui, 12.5F), note);
}

void tab_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    const bool open = rect.h > TAB_ROW_HEIGHT;
    const PanelTab shown = playback_tab(playback);
    /* A panel that has no room beside the stage opens in place of it. */
    const TabPanelSize size = open                                     ? playback->tab_size
                              : playback->tab_size == TAB_PANEL_CLOSED ? TAB_PANEL_USUAL
                                                                       : TAB_PANEL_LARGE;
    panel_draw(ui, rect);
    Rect row = rect_inset(cut_top(&rect, TAB_ROW_HEIGHT), 9, 3);
    for (PanelTab tab = PANEL_TAB_CODE; tab < PANEL_TAB_COUNT; tab++) {
        if (playback_offers_tab(playback, tab)) {
            tab_draw(ui, &row, ui->narrow && tab == PANEL_TAB_LOGS ? "Logs" : TABS[tab].name,
                     open && tab == shown, action_with(ACTION_PANEL_TAB, tab, size));
            cut_left(&row, ui->narrow ? 0 : 6);
        }
    }
    row = rect_inset(row, 0, 2);
    draw_size_buttons(ui, playback, &row, open);
    if (open) {
        draw_tools(ui, playback, ui->narrow ? rect_inset(cut_top(&rect, 26), 9, 0) : row);
        cut_bottom(&rect, BOTTOM_PADDING);
        TABS[shown].draw(ui, playback, rect);
    }
}

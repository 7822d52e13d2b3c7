#include "window/lesson/phone_layout.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/style.h"
#include "window/lesson/tab_panel.h"

#define CONTROLS_HEIGHT 48.0F
#define VIEW_TABS_HEIGHT 34.0F
#define RUNS_SHARE 0.54F
#define TWO_RUNS_SHARE 0.66F
#define SMALL_TEXT_HEIGHT 132.0F /* the page's title and its buttons */

float phone_runs_height(const Playback *playback, float height) {
    if (playback->text_size == TEXT_PANEL_LARGE) {
        return 0;
    }
    const float most = height - SMALL_TEXT_HEIGHT;
    const float share = playback->player_view->runs.count > 1 ? TWO_RUNS_SHARE : RUNS_SHARE;
    return roundf(playback->text_size == TEXT_PANEL_SMALL ? most : MIN(height * share, most));
}

static Rect cut_panel(Rect *area, float height) {
    const Rect panel = cut_bottom(area, height);
    cut_bottom(area, PHONE_GUTTER - 2);
    return panel;
}

RunLayout phone_run_layout(const Playback *playback, Rect area) {
    const PlayerView *view = playback->player_view;
    RunLayout layout = {.whole = area};
    if (area.h < 2 * CONTROLS_HEIGHT) {
        return layout;
    }
    if (view->page->controls[CONTROL_PLAYBACK] || view->can_fork) {
        layout.controls = cut_panel(&area, CONTROLS_HEIGHT);
    }
    if (playback_tab(playback) && playback->tab_size == TAB_PANEL_LARGE) {
        layout.tab_panel = area;
        return layout;
    }
    if (playback_tab(playback)) {
        layout.tab_panel = cut_panel(&area, TAB_ROW_HEIGHT);
    }
    if (view->plot || (view->page->on_call && !view->on_call)) {
        layout.view_tabs = cut_top(&area, VIEW_TABS_HEIGHT);
    }
    layout.main_view = area;
    return layout;
}

void phone_size_buttons_draw(Ui *ui, const Playback *playback, Rect *panel) {
    const TextPanelSize size = playback->text_size;
    Rect larger = rect_around(rect_centre(cut_top(panel, 26)), 144, 26);
    const Rect smaller = cut_left(&larger, 72);
    button_draw(ui, smaller,
                &(Button){BUTTON_QUIET, .icon = ICON_DOWN, .tip = "More room for the stage",
                          .action = action_of(ACTION_TEXT_PANEL_SIZE, -1),
                          .disabled = size == TEXT_PANEL_SMALL});
    button_draw(ui, larger,
                &(Button){BUTTON_QUIET, .icon = ICON_UP, .tip = "More room for the text",
                          .action = action_of(ACTION_TEXT_PANEL_SIZE, 1),
                          .disabled = size == TEXT_PANEL_LARGE});
}

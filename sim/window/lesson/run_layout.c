#include "window/lesson/run_layout.h"

#include <math.h>

#include "base/min_max.h"
#include "window/lesson/tab_panel.h"

#define GAP 10.0F
#define VIEW_TABS_HEIGHT 36.0F
#define LOW_AREA 740.0F /* below this height, the steps and the controls are lower */

/* The tab panel shrinks, down to its row of tabs, so that the stage keeps this height. */
#define LEAST_STAGE 378.0F
#define ROOMY_STAGE 440.0F
#define LEAST_STAGE_WITH_TIME 340.0F
#define LEAST_COMPARED_STAGES 490.0F
#define LEAST_OTHER_VIEW 300.0F

#define LEAST_TAB_PANEL 104.0F
#define USUAL_TAB_PANEL 138.0F
#define ROOMY_TAB_PANEL 176.0F

static Rect cut_panel(Rect *area, float height, float gap) {
    const Rect rect = cut_bottom(area, roundf(height));
    cut_bottom(area, gap);
    return rect;
}

static bool shows_steps(const Playback *playback) {
    const PlayerView *view = playback->player_view;
    return playback->main_view != VIEW_ON_CALL &&
           (page_has_run(view->page) || view->page->challenge || view->original);
}

/* Where a tab is what the page is about, the stage gives it more room. */
static bool tab_is_important(const Playback *playback) {
    const PanelTab tab = playback_tab(playback);
    return tab == PANEL_TAB_TIME || tab == PANEL_TAB_FAULTS || tab == PANEL_TAB_SEQUENCE ||
           (tab == PANEL_TAB_CODE && handler_code_has_batch(&playback->code));
}

static float least_main_view(const Playback *playback) {
    if (playback->main_view != VIEW_STAGE) {
        return LEAST_OTHER_VIEW;
    }
    if (playback->player_view->runs.count > 1) {
        return playback_tab(playback) == PANEL_TAB_TIME ? LEAST_STAGE : LEAST_COMPARED_STAGES;
    }
    return tab_is_important(playback) ? LEAST_STAGE_WITH_TIME : LEAST_STAGE;
}

/* `room` is for the panel and the main view together. The panel takes `spare` in addition, so
 * that the stage keeps its size on a page that has no steps. */
static float tab_panel_height(Ui *ui, const Playback *playback, Point room, float spare) {
    if (playback->tab_size == TAB_PANEL_LARGE) {
        return room.y;
    }
    const float most = room.y - least_main_view(playback);
    const float usual = USUAL_TAB_PANEL + spare;
    /* Only an important tab asks for its own height, so that the stage stays where it is. */
    const float wanted =
        tab_is_important(playback) || playback->main_view != VIEW_STAGE
            ? tab_panel_wanted_height(ui, playback, (Point){room.x, most})
            : MIN(room.y - MAX(playback->needed_height, ROOMY_STAGE), ROOMY_TAB_PANEL + spare);
    const float height = MIN(MAX(wanted, usual), most);
    return height < LEAST_TAB_PANEL || playback->tab_size == TAB_PANEL_CLOSED ? TAB_ROW_HEIGHT
                                                                              : height;
}

RunLayout run_layout(Ui *ui, const Playback *playback, Rect area) {
    const PlayerView *view = playback->player_view;
    const bool low = area.h < LOW_AREA;
    const float gap = low ? GAP - 3 : GAP;
    const float steps = low ? 92 : 108;
    RunLayout layout = {.whole = area};
    if (view->page->controls[CONTROL_PLAYBACK] || view->can_fork) {
        layout.controls = cut_panel(&area, low ? 46 : 52, gap);
    }
    if (view->plot || (view->page->on_call && !view->on_call)) {
        layout.view_tabs = cut_top(&area, VIEW_TABS_HEIGHT);
    }
    const float for_steps = shows_steps(playback) ? steps + gap : 0;
    if (playback_tab(playback)) {
        const float spare = playback->main_view == VIEW_STAGE ? steps + gap - for_steps : 30;
        const Point room = {area.w, area.h - for_steps - gap};
        layout.tab_panel = cut_panel(&area, tab_panel_height(ui, playback, room, spare), gap);
    }
    if (shows_steps(playback)) {
        layout.steps = cut_panel(&area, steps, gap);
    }
    layout.main_view = area.h > 1 ? area : (Rect){0};
    return layout;
}

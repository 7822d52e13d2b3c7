#include "window/lesson/run_layout.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/style.h"
#include "window/panels/code_panel.h"

#include "window/panels/log_panel.h"
#include "window/panels/playback_controls.h"
#include "window/panels/trial_grid.h"
#include "window/stage/stage.h"

/* Other panels shrink or are left out, so that a stage keeps at least this height. */
#define LEAST_STAGE 330.0F
#define ROOMY_STAGE 500.0F
#define LEAST_DETAILS 116.0F
#define USUAL_DETAILS 164.0F
#define AMPLE_DETAILS 210.0F
#define MAX_DETAILS 340.0F

#define TABS_HEIGHT 34.0F
#define TITLE_HEIGHT 28.0F

static float least_stages_height(const Playback *playback) {
    const uint32_t count = playback->player_view->runs.count;
    const float needed = playback->needed_height * 0.85F;
    return count > 1 ? 200 * (float)count : CLAMP(needed, LEAST_STAGE, ROOMY_STAGE);
}

static Rect cut_panel(Rect *area, float height) {
    const Rect rect = cut_bottom(area, roundf(height));
    cut_bottom(area, GUTTER - 2);
    return rect;
}

static void place_timeline(RunLayout *layout, const Playback *playback, Rect *area) {
    const PlayerView *view = playback->player_view;
    const bool controls = view->page->controls[CONTROL_PLAYBACK] || view->can_fork;
    const float trials = trial_grid_height(view, area->h * 0.29F);
    const float each = view->runs.count > 1 ? 58 : CLAMP(area->h * 0.125F, 70, 110);
    const float spare = area->h - least_stages_height(playback) - CONTROLS_HEIGHT - CAPTION_HEIGHT;
    const bool wanted = view->page->panels[PANEL_CHART] || view->original || view->page->on_call;
    const bool charted = wanted && trials == 0 && spare > each * (float)view->runs.count;
    const float charts = charted ? each * (float)view->runs.count + (controls ? 4.0F : 14.0F) : 0;
    if (!controls && !charted && trials == 0) {
        return;
    }
    Rect panel = layout->timeline =
        cut_panel(area, charts + trials + (controls ? CONTROLS_HEIGHT : 0));
    layout->trials = trials > 0 ? cut_top(&panel, trials) : (Rect){0};
    cut_top(&panel, charted ? 6 : 0);
    for (uint32_t i = 0; charted && i < view->runs.count; i++) {
        layout->runs[i].chart = rect_inset(cut_top(&panel, each), 4, 0);
    }
    layout->controls = controls ? cut_bottom(&panel, CONTROLS_HEIGHT) : (Rect){0};
}

/* The details are the code and the log beside it. Where they do not show, a caption does. */
static void place_details(RunLayout *layout, Ui *ui, const Playback *playback, Rect *area) {
    const PlayerView *view = playback->player_view;
    const bool code = view->page->panels[PANEL_CODE];
    const float room = area->h - GUTTER;
    const float listing = code ? code_panel_height(&playback->code) : 0;
    const float most = CLAMP(listing, AMPLE_DETAILS, MAX_DETAILS);
    const float wanted =
        CLAMP(room - MAX(ROOMY_STAGE, playback->needed_height), USUAL_DETAILS, most);
    const float height = MIN(room - least_stages_height(playback), wanted);
    if ((!code && !view->page->panels[PANEL_LOG]) || height < LEAST_DETAILS ||
        playback->details_hidden) {
        layout->caption = cut_bottom(area, CAPTION_HEIGHT);
        return;
    }
    Rect row = cut_panel(area, height);
    if (code) {
        const float width = CLAMP(code_panel_width(ui, &playback->code), row.w * 0.5F,
                                  MAX(row.w * 0.58F, row.w - 340));
        layout->code = cut_left(&row, roundf(width));
        cut_left(&row, GUTTER - 2);
    }
    layout->log = row;
}

RunLayout run_layout(Ui *ui, const Playback *playback, Rect area) {
    const PlayerView *view = playback->player_view;
    const Page *page = view->page;
    RunLayout layout = {.whole = area};
    place_timeline(&layout, playback, &area);
    if (playback->main_view == VIEW_ON_CALL) {
        layout.has_tabs = !view->on_call;
        layout.top_row = cut_top(&area, layout.has_tabs ? TABS_HEIGHT + 4 : 0);
    } else if (playback->main_view != VIEW_STAGE) {
        layout.has_tabs = true;
        layout.main_panel = area;
        layout.top_row = cut_top(&area, TABS_HEIGHT);
    } else {
        place_details(&layout, ui, playback, &area);
        layout.has_tabs = page->panels[PANEL_SEQUENCE] || view->plot || page->on_call;
        layout.top_row = (Rect){area.x, area.y, area.w, TABS_HEIGHT};
        cut_top(&area, layout.has_tabs ? TABS_HEIGHT : 0);
    }
    layout.main_view = area;
    return layout;
}

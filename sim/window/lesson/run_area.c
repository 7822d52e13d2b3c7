#include "window/lesson/run_area.h"

#include <math.h>

#include "base/min_max.h"
#include "window/common/problems_view.h"
#include "window/common/style.h"
#include "window/panels/chart_panel.h"
#include "window/panels/code_panel.h"

#include "window/panels/log_panel.h"
#include "window/panels/management_ui.h"
#include "window/panels/playback_controls.h"
#include "window/panels/plot_panel.h"
#include "window/panels/sequence_panel.h"
#include "window/panels/trial_grid.h"
#include "window/stage/stage.h"

static bool is_shown(Rect rect) {
    return rect.w > 0;
}

RunLayout run_area_prepare(Ui *ui, Playback *playback, const Languages *languages,
                           const Preferences *preferences, Rect area) {
    const PlayerView *view = playback->player_view;
    if (!view->runs.count) {
        return (RunLayout){.whole = area};
    }
    History *history = playback_range(playback)->history;
    if (view->page->panels[PANEL_CODE]) {
        const ConsumerId consumer = consumer_to_show(history, playback->selection, view->spotlight);
        handler_code_update(&playback->code, &ui->frame, history, consumer, languages,
                            preferences->language);
    }
    playback_update_rates(playback);

    const RunLayout layout = run_layout(ui, playback, area);
    const Track *latest = playhead_last_track(&playback->playhead);
    if (is_shown(layout.log)) {
        event_log_update(&playback->event_log, history);
    } else if (is_shown(layout.caption) && latest) {
        event_log_update(&playback->event_log, latest->history);
    }
    if (playback->main_view == VIEW_STAGE) {
        stage_prepare(playback, layout.main_view, preferences->reduced_motion);
    }
    return layout;
}

static void draw_timeline(Ui *ui, const Playback *playback, const RunLayout *layout) {
    panel_draw(ui, layout->timeline);
    if (is_shown(layout->trials)) {
        trial_grid_draw(ui, playback, layout->trials);
    }
    for (uint32_t i = 0; i < MAX_TRACKS && is_shown(layout->runs[i].chart); i++) {
        chart_panel_draw(ui, playback, layout->runs[i].chart, i);
    }
    if (is_shown(layout->controls)) {
        playback_controls_draw(ui, playback, layout->controls, !is_shown(layout->runs[0].chart));
    }
}

static void draw_view_tabs(Ui *ui, const Playback *playback, Rect row) {
    const PlayerView *view = playback->player_view;
    const MainView shown = playback->main_view;
    row = rect_inset(row, shown == VIEW_STAGE ? 0 : 9, 0);
    tab_draw(ui, &row, "Stage", shown == VIEW_STAGE, action_of(ACTION_MAIN_VIEW, VIEW_STAGE));
    tab_draw(ui, &row, "Sequence", shown == VIEW_SEQUENCE,
             action_of(ACTION_MAIN_VIEW, VIEW_SEQUENCE));
    if (view->page->on_call && !view->on_call) {
        tab_draw(ui, &row, "On call", shown == VIEW_ON_CALL,
                 action_of(ACTION_MAIN_VIEW, VIEW_ON_CALL));
    }
    if (view->plot) {
        tab_draw(ui, &row, "Plot", shown == VIEW_PLOT, action_of(ACTION_MAIN_VIEW, VIEW_PLOT));
    }
    if (shown == VIEW_SEQUENCE) {
        row = rect_inset(row, 0, 4);
        button_right(ui, &row,
                     &(Button){BUTTON_QUIET, "Copy as Mermaid",
                               .action = action_of(ACTION_COPY_MERMAID, 0)});
    }
}

static void draw_stage_view(Ui *ui, const Playback *playback, const RunLayout *layout) {
    if (is_shown(layout->code)) {
        code_panel_draw(ui, playback, layout->code);
    }
    if (is_shown(layout->log)) {
        log_panel_draw(ui, playback, layout->log);
    } else {
        caption_draw(ui, playback, layout->caption);
    }
    stage_draw(ui, playback, layout->main_view);
    playback_status_draw(ui, playback, layout->top_row);
}

/* The order of drawing is also the order in which Tab reaches the controls. */
static void draw_runs(Ui *ui, const Playback *playback, const RunLayout *layout) {
    const MainView shown = playback->main_view;
    if (is_shown(layout->timeline)) {
        draw_timeline(ui, playback, layout);
    }
    if (is_shown(layout->main_panel)) {
        panel_draw(ui, layout->main_panel);
    }
    if (shown == VIEW_STAGE) {
        draw_stage_view(ui, playback, layout);
    } else if (shown == VIEW_SEQUENCE) {
        sequence_panel_draw(ui, playback, rect_inset(layout->main_view, 0, 4));
    } else if (shown == VIEW_PLOT) {
        plot_panel_draw(ui, layout->main_view, playback->player_view->plot);
    }
    if (layout->has_tabs) {
        draw_view_tabs(ui, playback, layout->top_row);
    }
    if (shown == VIEW_ON_CALL) {
        on_call_draw(ui, playback, layout->main_view);
    }
}

static void draw_problems(Ui *ui, Rect rect, const char *title, const char *description) {
    card_draw(ui, rect, PANEL_RADIUS, ui->palette->panel, ui->palette->harm);
    rect = rect_inset(rect, 0, 8);
    label_draw(ui, rect_inset(cut_top(&rect, 30), 16, 0), ALIGN_LEFT,
               (TextStyle){FACE_BOLD, 15, ui->palette->harm}, title);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_PROBLEMS, rect, REGION_SCROLL);
    const float height =
        problems_draw(ui, (Rect){rect.x + 16, rect.y, rect.w - 32, UNBOUNDED}, description);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

static void draw_preparing(Ui *ui, Rect area, double share) {
    Rect middle = rect_around(rect_centre(area), MIN(area.w - 48, 320), 42);
    panel_draw(ui, area);
    label_draw(ui, cut_top(&middle, 24), ALIGN_CENTRE, pen_dim(ui, 15), "Running up to this page…");
    meter_draw(ui, cut_bottom(&middle, 6), (float)share, ui->palette->line, ui->palette->action);
}

void run_area_draw(Ui *ui, const Playback *playback, const RunLayout *layout) {
    const PlayerView *view = playback->player_view;
    if (view->phase == PHASE_BROKEN) {
        Text description = {0};
        problems_describe(view->problems, &description);
        draw_problems(ui, layout->whole, "This page cannot be run",
                      text_for_frame(ui, &description));
    } else if (view->runs.count) {
        draw_runs(ui, playback, layout);
    } else {
        draw_preparing(ui, layout->whole, view->prepared);
    }
}

void reload_error_draw(Ui *ui, Rect area, const char *description, bool check_failed) {
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float height = problems_draw(ui, (Rect){0, 0, area.w - 32, UNBOUNDED}, description);
    canvas_unhide(&ui->canvas, was_hidden);
    draw_problems(ui, cut_top(&area, MIN(height + 50, area.h / 3)),
                  check_failed ? "The file is loaded, but acklab check objects."
                               : "The file has errors. This is its last good version.",
                  description);
}

#include "window/lesson/run_area.h"

#include "base/min_max.h"
#include "window/common/problems_view.h"
#include "window/common/prose_view.h"
#include "window/common/style.h"
#include "window/lesson/phone_layout.h"
#include "window/lesson/tab_panel.h"
#include "window/panels/log_panel.h"
#include "window/panels/management_ui.h"
#include "window/panels/playback_controls.h"
#include "window/panels/plot_panel.h"
#include "window/panels/steps_panel.h"
#include "window/playback/story_steps.h"
#include "window/stage/stage.h"

static bool is_shown(Rect rect) {
    return rect.w > 0;
}

static bool shows_stage(const Playback *playback, const RunLayout *layout) {
    return playback->main_view == VIEW_STAGE && is_shown(layout->main_view);
}

static bool shows_log(const Playback *playback, const RunLayout *layout) {
    return playback_tab(playback) == PANEL_TAB_EVENTS && layout->tab_panel.h > TAB_ROW_HEIGHT;
}

/* While a story plays, its steps say what happens. A learner who stops or steps gets the latest
 * event in words. */
static bool shows_caption(const Playback *playback, const RunLayout *layout) {
    const PlayerView *view = playback->player_view;
    const Playhead *playhead = &playback->playhead;
    const bool told = playhead->motion == PLAY_STATE_PLAYING && playhead->speed == GUIDED_SPEED &&
                      playback->purpose != PLAYBACK_PREVIEW;
    return shows_stage(playback, layout) && !shows_log(playback, layout) && !told &&
           is_shown(layout->steps) && !view->future_hidden && view->phase != PHASE_READY &&
           !view->on_call && stage_band_is_free(playback);
}

static void update_event_log(Playback *playback, const RunLayout *layout) {
    const Track *latest = playhead_last_track(&playback->playhead);
    History *history = playback_range(playback)->history;
    if (shows_log(playback, layout)) {
        event_log_update(&playback->event_log, history);
        event_log_set_key(&playback->event_log, history,
                          story_key_event(playback, playback->selection.run_index));
    } else if (shows_caption(playback, layout) && latest) {
        event_log_update(&playback->event_log, latest->history);
    }
}

RunLayout run_area_prepare(Ui *ui, Playback *playback, const Languages *languages,
                           const Preferences *preferences, Rect area) {
    const PlayerView *view = playback->player_view;
    if (!view->runs.count) {
        return (RunLayout){.whole = area};
    }
    if (playback_tab(playback) == PANEL_TAB_CODE) {
        History *history = playback_range(playback)->history;
        const ConsumerId consumer = consumer_to_show(history, playback->selection, view->spotlight);
        handler_code_update(&playback->code, &ui->frame, history, consumer, languages,
                            preferences->language);
    }
    playback_update_rates(playback);
    if (!prose_pointed_part(ui, &playback->pointed, &playback->pointed_run)) {
        playback->pointed = (StageTarget){0};
    }

    const RunLayout layout =
        ui->narrow ? phone_run_layout(playback, area) : run_layout(ui, playback, area);
    update_event_log(playback, &layout);
    if (shows_stage(playback, &layout)) {
        stage_prepare(playback, layout.main_view, preferences->reduced_motion);
    }
    return layout;
}

static void draw_view_tabs(Ui *ui, const Playback *playback, Rect row) {
    const PlayerView *view = playback->player_view;
    const MainView shown = playback->main_view;
    cut_bottom(&row, 6);
    tab_draw(ui, &row, "Stage", shown == VIEW_STAGE, action_of(ACTION_MAIN_VIEW, VIEW_STAGE));
    if (view->page->on_call && !view->on_call) {
        tab_draw(ui, &row, "Management UI", shown == VIEW_ON_CALL,
                 action_of(ACTION_MAIN_VIEW, VIEW_ON_CALL));
    }
    if (view->plot) {
        tab_draw(ui, &row, "Plot", shown == VIEW_PLOT, action_of(ACTION_MAIN_VIEW, VIEW_PLOT));
    }
}

static void draw_main_view(Ui *ui, const Playback *playback, const RunLayout *layout) {
    if (playback->main_view == VIEW_STAGE) {
        stage_draw(ui, playback, layout->main_view);
    } else if (playback->main_view == VIEW_PLOT) {
        panel_draw(ui, layout->main_view);
        plot_panel_draw(ui, layout->main_view, playback->player_view->plot);
    } else {
        on_call_draw(ui, playback, layout->main_view);
    }
    if (shows_caption(playback, layout)) {
        caption_draw(ui, playback, stage_callout_band(layout->main_view));
    } else if (ui->narrow && shows_stage(playback, layout) && stage_band_is_free(playback) &&
               story_steps_shown(playback)) {
        present_step_draw(ui, playback, stage_callout_band(layout->main_view));
    }
}

/* The order of drawing is also the order in which Tab reaches the controls. */
static void draw_runs(Ui *ui, const Playback *playback, const RunLayout *layout) {
    const Rect status = is_shown(layout->steps) ? layout->steps : layout->whole;
    if (is_shown(layout->steps)) {
        steps_panel_draw(ui, playback, layout->steps, !playback_has_status(ui, playback));
    }
    if (is_shown(layout->controls)) {
        playback_controls_draw(ui, playback, layout->controls);
    }
    if (is_shown(layout->tab_panel)) {
        tab_panel_draw(ui, playback, layout->tab_panel);
    }
    if (is_shown(layout->view_tabs)) {
        draw_view_tabs(ui, playback, layout->view_tabs);
    }
    if (is_shown(layout->main_view)) {
        draw_main_view(ui, playback, layout);
    }
    playback_status_draw(ui, playback, (Rect){status.x, status.y + 4, status.w - 14, 22});
    playback_limit_draw(ui, playback, layout->whole);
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
    label_draw(ui, cut_top(&middle, 24), ALIGN_CENTRE, pen_dim(ui, 15), "Preparing this page…");
    meter_draw(ui, cut_bottom(&middle, 6), (float)share, ui->palette->line, ui->palette->action);
}

void run_area_draw(Ui *ui, const Playback *playback, const RunLayout *layout) {
    const PlayerView *view = playback->player_view;
    if (layout->whole.h < 1) {
        return;
    }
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
                  check_failed ? "The file is loaded, but acklab check finds errors in it."
                               : "The file has errors. This is its last good version.",
                  description);
}

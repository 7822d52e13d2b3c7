#include "window/panels/playback_controls.h"

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/overlay.h"
#include "window/common/style.h"
#include "window/panels/steps_panel.h"
#include "window/playback/story_steps.h"

static void draw_motion_buttons(Ui *ui, const Playback *playback, Rect *row) {
    const bool playing = playback->playhead.motion == PLAY_STATE_PLAYING;
    const Button buttons[] = {
        {.icon = ICON_AGAIN,
         .action = action_of(ACTION_WATCH_AGAIN, 0),
         .tip = "Watch from the start (W)"},
        {.icon = ICON_LEFT, .action = action_of(ACTION_STEP, -1), .tip = "Previous event (Left)"},
        {.kind = BUTTON_PRIMARY,
         .icon = playing ? ICON_PAUSE : ICON_PLAY,
         .action = action_of(ACTION_PLAY, 0),
         .tip = playing ? "Pause (Space)" : "Play (Space)"},
        {.icon = ICON_RIGHT, .action = action_of(ACTION_STEP, 1), .tip = "Next event (Right)"},
    };
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (i > 0 || !ui->narrow || !playback->player_view->can_fork) {
            button_draw(ui, cut_left(row, row->h), &buttons[i]);
            cut_left(row, ui->narrow ? 4 : 6);
        }
    }
    cut_left(row, ui->narrow ? 4 : 8);
}

static const char *speed_label(const Playhead *playhead) {
    const SpeedChoice *speed = SPEEDS;
    while (speed->speed != playhead->speed) {
        speed++;
    }
    return speed->speed == GUIDED_SPEED ? "Speed" : speed->label;
}

static void draw_fault_buttons(Ui *ui, const Playback *playback, Rect *row) {
    const bool roomy = row->w > 730;
    button_right(ui, row,
                 &(Button){.label = roomy ? "Break…" : NULL,
                           .icon = ICON_BOLT,
                           .action = action_of(ACTION_OPEN_MENU, MENU_BREAK),
                           .tip = "Break something (B)"});
    const Scenario *scenario = playback_scenario(playback);
    if (scenario->publishers.count > (client_is_real(scenario, (ClientId){0}) ? 1U : 0U)) {
        button_right(ui, row,
                     &(Button){.label = row->w > 760 ? "Publish…" : NULL,
                               .icon = ICON_PLUS,
                               .action = action_of(ACTION_OPEN_MENU, MENU_PUBLISH),
                               .tip = "Publish a message (P)"});
    }
}

static void draw_step_mark(Ui *ui, const StoryStep *step, uint32_t index, Point centre) {
    const char *tip = ui_format(ui, "Step %u: %s", index + 1, step->text);
    const bool lit = ui_region(ui, REGION_POINTER, rect_around(centre, 12, 20),
                               action_with(ACTION_SEEK_STEP, index, -1), tip, tip);
    const float size = lit ? 14 : 10;
    canvas_fill(&ui->canvas, rect_around(centre, size, size), size / 2, step_color(ui, step));
}

static void draw_track(Ui *ui, const Playback *playback, Rect rect) {
    const TrackScale scale = track_scale(playback);
    const float share = track_share_now(&scale, playback);
    const float y = rect_centre(rect).y;
    ui_region(ui, REGION_SLIDER, rect, action_of(ACTION_DRAG_TRACK, 0), "track", NULL);
    meter_draw(ui, rect_around(rect_centre(rect), rect.w, 4), share, ui->palette->line,
               ui->palette->action);
    const Point thumb = {rect.x + rect.w * share, y};
    canvas_fill(&ui->canvas, rect_around(thumb, 17, 17), 8.5F, ui->palette->text);
    for (uint32_t i = 0, count = story_steps_shown(playback); i < count; i++) {
        draw_step_mark(ui, &playback->story->steps[i], i,
                       (Point){rect.x + rect.w * scale.points[i + 1].share, y});
    }
    /* The thumb can be dragged from a mark too. */
    ui_region(ui, REGION_SLIDER, rect, action_of(ACTION_DRAG_TRACK, 1), "thumb", NULL);
    array_last(&ui->regions)->visible = canvas_pixels(&ui->canvas, rect_around(thumb, 17, 20));
}

void playback_controls_draw(Ui *ui, const Playback *playback, Rect rect) {
    const Playhead *playhead = &playback->playhead;
    const Micros now_us = playhead_now_us(playhead);
    const char *time =
        ui_format(ui, "%s%s", timestamp_text(ui, now_us), now_us < MINUTE ? " s" : "");
    panel_draw(ui, rect);
    Rect row = rect_inset(rect, ui->narrow ? 7 : 12, rect.h < 50 ? 7 : 8);
    Rect buttons = row;
    draw_motion_buttons(ui, playback, &row);
    if (playback->player_view->can_fork) {
        draw_fault_buttons(ui, playback, &buttons);
    }
    button_right(ui, &buttons,
                 &(Button){BUTTON_QUIET, ui->narrow ? NULL : speed_label(playhead),
                           ui->narrow ? ICON_FAST_FORWARD : ICON_NONE,
                           ui->narrow ? ICON_NONE : ICON_DOWN, .tip = ui->narrow ? "Speed" : NULL,
                           .action = action_of(ACTION_OPEN_MENU, MENU_SPEED)});
    row.w = rect_right(buttons) - row.x;
    if (ui->narrow) {
        /* The time and the track are both needed, so the time stands above the track. */
        label_draw(ui, cut_top(&row, 12), ALIGN_LEFT, (TextStyle){FACE_MONO, 12, ui->palette->text},
                   time);
        draw_track(ui, playback, rect_inset(row, 6, 0));
        return;
    }
    label_draw(ui, cut_left(&row, 80), ALIGN_LEFT, (TextStyle){FACE_MONO, 14, ui->palette->text},
               time);
    if (row.w > 50) {
        draw_track(ui, playback, rect_inset(row, 10, 0));
    }
}

static const char *status_text(Ui *ui, const Playback *playback) {
    const Playhead *playhead = &playback->playhead;
    if (playback_seeking(playback)) {
        return playhead->motion == PLAY_STATE_STEPPING_BACK ? "Stepping back…" : "Jumping…";
    }
    const uint64_t moment = world_events(playback_world(playback));
    if (playback->catching_up && playhead->motion == PLAY_STATE_PAUSED &&
        playback->summary.history && playback->summary.read < moment) {
        return ui_format(ui, "Reading the run… %u%%",
                         (unsigned)(playback->summary.read * 100 / moment));
    }
    if (playhead->motion != PLAY_STATE_PLAYING || playhead->speed != GUIDED_SPEED) {
        return NULL;
    }
    if (playhead->pace.skipping_idle) {
        return "Skipping the wait";
    }
    if (!playhead->pace.repeating || playhead->pacer.rounds <= 2 * SHOWN_SLOWLY) {
        return NULL;
    }
    return playhead->track_count > 1 ? "This repeats"
                                     : ui_format(ui, "This has happened %s times",
                                                 count_text(ui, playhead->pacer.rounds));
}

bool playback_has_status(Ui *ui, const Playback *playback) {
    return playback->player_view->original || status_text(ui, playback);
}

void playback_status_draw(Ui *ui, const Playback *playback, Rect row) {
    if (playback->player_view->original) {
        button_right(ui, &row,
                     &(Button){BUTTON_PILL, "Undo your experiment", .after = ICON_CROSS,
                               .chosen = true, .action = action_of(ACTION_UNDO_FAULTS, 0),
                               .tip = "The faint lines on the chart show the run without it."});
    }
    const char *text = status_text(ui, playback);
    if (text) {
        const TextStyle pen = {FACE_BOLD, 12, ui->palette->action};
        label_right(ui, &row, 6, pen, text);
        icon_draw(&ui->canvas, ICON_FAST_FORWARD, rect_centre(cut_right(&row, 14)), 11, pen.color);
    }
}

void playback_limit_draw(Ui *ui, const Playback *playback, Rect stage) {
    const char *limit = playback_limit(playback);
    if (limit) {
        const TextStyle pen = {FACE_BOLD, 14, ui->palette->ink};
        const char *text = ui_format(ui, "The run has stopped. %s", limit);
        Rect sign = cut_right(&stage, MIN(stage.w, 520));
        sign.h = paragraph_height(ui, sign.w - 28, pen, text) + 16;
        canvas_fill(&ui->canvas, sign, CONTROL_RADIUS, ui->palette->harm);
        paragraph_draw(ui, rect_inset(sign, 14, 8), pen, text);
    }
}

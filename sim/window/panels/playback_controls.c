#include "window/panels/playback_controls.h"

#include "base/memory.h"
#include "window/common/overlay.h"
#include "window/common/style.h"
#include "window/panels/chart_panel.h"

static void draw_motion_buttons(Ui *ui, const Playback *playback, Rect *row) {
    const bool playing = playback->playhead.motion == PLAY_STATE_PLAYING;
    const Button buttons[] = {
        {.icon = ICON_TO_START,
         .action = action_of(ACTION_TO_START, 0),
         .tip = "To the start (Home)"},
        {.icon = ICON_LEFT, .action = action_of(ACTION_STEP, -1), .tip = "One event back (Left)"},
        {.kind = BUTTON_PRIMARY,
         .icon = playing ? ICON_PAUSE : ICON_PLAY,
         .action = action_of(ACTION_PLAY, 0),
         .tip = playing ? "Pause (Space)" : "Play (Space)"},
        {.icon = ICON_RIGHT, .action = action_of(ACTION_STEP, 1), .tip = "One event on (Right)"},
        {.icon = ICON_TO_END, .action = action_of(ACTION_TO_END, 0), .tip = "To the end (End)"},
    };
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        button_draw(ui, cut_left(row, 36), &buttons[i]);
        cut_left(row, 5);
    }
    cut_left(row, 6);
}

static void draw_menu_pill(Ui *ui, Rect *row, const char *label, MenuKind menu) {
    Rect slim = rect_inset(*row, 0, 3);
    button_left(ui, &slim,
                &(Button){BUTTON_PILL, label, .after = ICON_DOWN,
                          .action = action_of(ACTION_OPEN_MENU, menu)});
    cut_left(row, slim.x - row->x);
}

static const char *speed_label(const Playhead *playhead) {
    const SpeedChoice *speed = SPEEDS;
    while (speed->speed != playhead->speed) {
        speed++;
    }
    return speed->label;
}

static void draw_fault_buttons(Ui *ui, const Playback *playback, Rect *row) {
    const bool roomy = row->w > 760;
    button_right(ui, row,
                 &(Button){.label = roomy ? "Break…" : NULL,
                           .icon = ICON_BOLT,
                           .action = action_of(ACTION_OPEN_MENU, MENU_BREAK),
                           .tip = "Break something (B)"});
    if (playback_scenario(playback)->publishers.count) {
        button_right(ui, row,
                     &(Button){.label = roomy ? "Publish…" : NULL,
                               .icon = ICON_PLUS,
                               .action = action_of(ACTION_OPEN_MENU, MENU_PUBLISH),
                               .tip = "Publish (P)"});
    }
}

void playback_controls_draw(Ui *ui, const Playback *playback, Rect rect, bool with_slider) {
    const Playhead *playhead = &playback->playhead;
    Rect row = rect_inset(rect, 14, 10);
    if (playback->player_view->can_fork) {
        draw_fault_buttons(ui, playback, &row);
    }
    draw_motion_buttons(ui, playback, &row);
    draw_menu_pill(ui, &row, speed_label(playhead), MENU_SPEED);
    if (row.w > 170) {
        draw_menu_pill(ui, &row, "Jump", MENU_JUMP);
    }
    cut_left(&row, 4);
    const Micros now_us = playhead_now_us(playhead);
    const char *clock =
        ui_format(ui, "%s%s", timestamp_text(ui, now_us), now_us < MINUTE ? " s" : "");
    label_draw(ui, cut_left(&row, row.w > 90 ? 90 : row.w), ALIGN_LEFT,
               (TextStyle){FACE_MONO, 14, ui->palette->text}, clock);
    if (with_slider && row.w > 70) {
        time_slider_draw(ui, playback, rect_inset(row, 10, 0));
    } else if (playhead->track_count == 1 && row.w > 70) {
        const EventNumber moment = world_events(playback_world(playback));
        label_draw(ui, row, ALIGN_LEFT, pen_dim(ui, 13),
                   ui_format(ui, "event %s", count_text(ui, moment)));
    }
}

static const char *status_text(Ui *ui, const Playback *playback) {
    const Playhead *playhead = &playback->playhead;
    if (playback_seeking(playback)) {
        return playhead->motion == PLAY_STATE_STEPPING_BACK ? "Stepping back…" : "Seeking…";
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
        return "Hurrying through the wait";
    }
    if (!playhead->pace.repeating || playhead->pacer.rounds <= 2 * SHOWN_SLOWLY) {
        return NULL;
    }
    return playhead->track_count > 1
               ? "Repeating"
               : ui_format(ui, "Repeating ×%s", count_text(ui, playhead->pacer.rounds));
}

static void draw_limit(Ui *ui, Rect row, const char *limit) {
    const TextStyle pen = {FACE_BOLD, 14, ui->palette->ink};
    const char *text = ui_format(ui, "The run has stopped. %s", limit);
    Rect sign = cut_right(&row, row.w < 520 ? row.w : 520);
    sign.h = paragraph_height(ui, sign.w - 28, pen, text) + 16;
    canvas_fill(&ui->canvas, sign, CONTROL_RADIUS, ui->palette->harm);
    paragraph_draw(ui, rect_inset(sign, 14, 8), pen, text);
}

void playback_status_draw(Ui *ui, const Playback *playback, Rect stage) {
    Rect row = cut_top(&stage, 26);
    if (playback->player_view->original) {
        button_right(
            ui, &row,
            &(Button){BUTTON_PILL, "Your experiment", .after = ICON_CROSS, .chosen = true,
                      .action = action_of(ACTION_UNDO_FAULTS, 0),
                      .tip = "Undo it. The run without it is the faint one on the chart."});
    }
    const char *limit = playback_limit(playback);
    const char *text = status_text(ui, playback);
    if (limit) {
        draw_limit(ui, row, limit);
    } else if (text) {
        const TextStyle pen = {FACE_BOLD, 12.5F, ui->palette->ink};
        const float width = label_width(ui, pen, text) + 44;
        Rect sign = cut_right(&row, width < row.w ? width : row.w);
        canvas_fill(&ui->canvas, sign, 13, ui->palette->action);
        icon_draw(&ui->canvas, ICON_FAST_FORWARD, rect_centre(cut_left(&sign, 32)), 12, pen.color);
        label_draw(ui, sign, ALIGN_LEFT, pen, text);
    }
}

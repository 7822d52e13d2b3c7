#include "window/panels/timeline_panel.h"

#include <math.h>

#include "base/min_max.h"
#include "scene/chips/message_chip.h"
#include "window/common/style.h"
#include "window/panels/chart_panel.h"

#define LANE_HEIGHT 36.0F
#define BAR_HEIGHT 20.0F
#define TITLE_HEIGHT 17.0F
#define AXIS_HEIGHT 20.0F
#define RESULT_WIDTH 120.0F

typedef struct {
    Ui *ui;
    const Playback *playback;
    const PageRun *run;
    TimeAxis axis;
    Micros now_us;
    Micros shown_us; /* nothing later is drawn */
    Rect goal_label; /* empty if the page has no goal */
} TimelineDrawing;

static bool lane_is_shown(const TimelineLane *lane) {
    return !lane->is_queue || lane->stretches.count;
}

static float lane_count(const Timeline *timeline) {
    uint32_t count = 0;
    ARRAY_EACH (const TimelineLane, lane, &timeline->lanes) {
        count += lane_is_shown(lane);
    }
    return (float)MAX(count, 1);
}

/* The row above a run's lanes, for its label and that of the goal. */
static float title_height(const Playback *playback) {
    const PlayerView *view = playback->player_view;
    return view->runs.count > 1 ? TITLE_HEIGHT : view->page->timeline.goal_us ? 4 : 0;
}

/* Compared runs are one above the other if their lanes can be this high. */
static float stacked_height(const Playback *playback, float lane_height) {
    float height = AXIS_HEIGHT;
    for (uint32_t i = 0; i < playback->player_view->runs.count; i++) {
        height += title_height(playback) + lane_count(&playback->timelines[i]) * lane_height;
    }
    return height;
}

float timeline_panel_height(const Playback *playback) {
    return stacked_height(playback, playback->player_view->runs.count > 1 ? 24 : LANE_HEIGHT);
}

/* The axis is shortened to a page that shows a small part of its run, unless that would tell the
 * learner when the answer comes. */
static Micros axis_end_us(const Playback *playback) {
    const PlayerView *view = playback->player_view;
    Micros whole_us = view->page->timeline.goal_us;
    Micros used_us = whole_us;
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const PageRun *run = &view->runs.items[i];
        whole_us = MAX(whole_us, run->chart_end_us);
        used_us = MAX(used_us, run->end_us);
        ARRAY_EACH (const TimelineLane, lane, &playback->timelines[i].lanes) {
            ARRAY_EACH (const Deadline, deadline, &lane->deadlines) {
                const bool counts = deadline->until_us == NEVER && deadline->due_us <= whole_us;
                used_us = counts ? MAX(used_us, deadline->due_us) : used_us;
            }
        }
    }
    return view->future_hidden || used_us == 0 || used_us > whole_us / 4 ? whole_us
                                                                         : used_us + used_us / 4;
}

static Color stretch_color(const Ui *ui, const Stretch *stretch) {
    switch (stretch->activity) {
    case ACTIVITY_BUSY:
        return stretch->stale ? ui->palette->harm : ui->palette->amber;
    case ACTIVITY_HOLDING:
        return ui->palette->warning;
    case ACTIVITY_WAITING:
        return ui->palette->info;
    case ACTIVITY_IDLE:
    case ACTIVITY_STOPPED:
        return ui->palette->dim;
    default:
        return ui->palette->harm;
    }
}

/* `brief` is for a stretch that has no room for more. */
static const char *stretch_text(const TimelineDrawing *drawing, const Stretch *stretch,
                                bool brief) {
    static const char *const WORDS[] = {[ACTIVITY_IDLE] = "idle",
                                        [ACTIVITY_BUSY] = "",
                                        [ACTIVITY_HOLDING] = "holds messages",
                                        [ACTIVITY_HUNG] = "hangs",
                                        [ACTIVITY_CRASHED] = "crashed",
                                        [ACTIVITY_STOPPED] = "stopped",
                                        [ACTIVITY_DISCONNECTED] = "not connected",
                                        [ACTIVITY_CHANNEL_CLOSED] = "channel closed",
                                        [ACTIVITY_WAITING] = ""};
    Ui *ui = drawing->ui;
    const Scenario *scenario = drawing->run->scenario;
    if (stretch->handlers > 1 && stretch->activity == ACTIVITY_BUSY) {
        return brief ? ui_format(ui, "×%u", stretch->handlers)
                     : ui_format(ui, "%u %s", stretch->handlers, scenario->words.messages);
    }
    if (!id_valid(stretch->message) || (brief && *WORDS[stretch->activity])) {
        return WORDS[stretch->activity];
    }
    const ChipLabel number = message_chip_label(scenario, stretch->message);
    const char *name = ui_format(ui, "%s %s", scenario->words.message, number.text);
    return brief                                   ? ui_format(ui, "%s", number.text)
           : stretch->activity == ACTIVITY_HOLDING ? ui_format(ui, "holds %s with no ack", name)
           : stretch->activity == ACTIVITY_HUNG    ? ui_format(ui, "hangs on %s", name)
           : stretch->activity == ACTIVITY_WAITING ? ui_format(ui, "%s waits", name)
           : stretch->stale ? ui_format(ui, "%s, but its channel is closed", name)
                            : name;
}

static void draw_stretch_label(const TimelineDrawing *drawing, const Stretch *stretch, Rect bar,
                               Color color) {
    const TextStyle pen = {stretch->activity == ACTIVITY_BUSY ? FACE_BOLD : FACE_REGULAR, 11.5F,
                           color};
    for (int brief = 0; brief < 2 && bar.w > 12 && bar.h > 11; brief++) {
        const char *text = stretch_text(drawing, stretch, brief);
        if (label_width(drawing->ui, pen, text) + 5 < bar.w) {
            label_draw(drawing->ui, bar, ALIGN_CENTRE, pen, text);
            return;
        }
    }
}

/* Work is a solid bar. Everything else is hollow, so that idle time is easy to see. */
static void draw_stretch(const TimelineDrawing *drawing, const Stretch *stretch, Rect row) {
    Ui *ui = drawing->ui;
    const float left = time_axis_x(&drawing->axis, stretch->from_us);
    const float width =
        time_axis_x(&drawing->axis, MIN(stretch->until_us, drawing->shown_us)) - left;
    const Rect bar = {left, row.y, width > 4 ? width - 1.5F : width, row.h};
    const Color color = stretch_color(ui, stretch);
    const float radius = bar.w > 8 ? 4.0F : 0;
    if (stretch->activity == ACTIVITY_BUSY) {
        const float share =
            (float)stretch->busy_us / (float)MAX(stretch->until_us - stretch->from_us, 1);
        canvas_fill(&ui->canvas, (Rect){bar.x, bar.y, MAX(bar.w, 1), bar.h}, radius,
                    color_mix(ui->palette->card, color, MAX(share, 0.25F)));
        draw_stretch_label(drawing, stretch, bar,
                           stretch->stale ? ui->palette->ink : ui->palette->amber_ink);
    } else if (bar.w >= 2) {
        canvas_fill(&ui->canvas, bar, radius, ui->palette->card);
        canvas_stroke(&ui->canvas, bar, radius, 1,
                      stretch->activity == ACTIVITY_IDLE ? ui->palette->line : color);
        draw_stretch_label(drawing, stretch, bar, color);
    }
}

static bool deadline_is_shown(const TimelineDrawing *drawing, const Deadline *deadline) {
    const bool reached = deadline->due_us <= MIN(deadline->until_us, drawing->now_us);
    const bool running = deadline->from_us <= drawing->now_us &&
                         drawing->now_us < deadline->until_us &&
                         !drawing->playback->player_view->future_hidden;
    return deadline->due_us <= drawing->axis.end_us && (reached || running);
}

/* A label is to the right of its line, or to the left at the end of the axis. Returns where it is.
 */
static Rect place_beside_line(const TimelineDrawing *drawing, float x, Rect row, float width) {
    const bool fits = x + width + 4 < rect_right(drawing->axis.area) + RESULT_WIDTH * 0.8F;
    return (Rect){fits ? x + 3 : x - 3 - width, row.y, width, row.h};
}

static Color deadline_color(const Ui *ui, DeadlineKind kind) {
    return kind == DEADLINE_CHECK   ? ui->palette->text
           : kind >= DEADLINE_BATCH ? ui->palette->info
                                    : ui->palette->harm;
}

/* `taken` is where the lane's other label is, and becomes this one's place if that is free. */
static void draw_deadline_label(const TimelineDrawing *drawing, const Deadline *deadline, float y,
                                Rect *taken) {
    static const char *const NAMES[DEADLINE_KIND_COUNT] = {[DEADLINE_ACK] = "Ack timeout",
                                                           [DEADLINE_CHECK] = "RabbitMQ checks",
                                                           [DEADLINE_HEARTBEAT] =
                                                               "Heartbeat timeout",
                                                           [DEADLINE_HANDLER] = "Handler timeout",
                                                           [DEADLINE_BATCH] = "Batch timer",
                                                           [DEADLINE_EXPIRY] = "TTL ends",
                                                           [DEADLINE_RETRY] = "Retry"};
    Ui *ui = drawing->ui;
    /* Such a timeout may still be cancelled, so its label must not say that it happens. */
    const bool is_pending_timeout = deadline->due_us > drawing->now_us &&
                                    deadline->kind != DEADLINE_CHECK &&
                                    deadline->kind < DEADLINE_BATCH;
    const TextStyle pen = {FACE_BOLD, 11.5F,
                           is_pending_timeout ? ui->palette->dim
                                              : deadline_color(ui, deadline->kind)};
    const char *text = ui_format(ui, is_pending_timeout ? "%s due at %s" : "%s at %s",
                                 NAMES[deadline->kind], rounded_time_text(ui, deadline->due_us));
    const float x = time_axis_x(&drawing->axis, deadline->due_us);
    const float width = label_width(ui, pen, text) + 6;
    Rect label = place_beside_line(drawing, x, (Rect){0, y, 0, 14}, width);
    label.x = rect_overlap(label, *taken).w > 0 ? x - 3 - width : label.x;
    if (rect_overlap(label, *taken).w <= 0 && label.x > drawing->axis.area.x) {
        canvas_fill(&ui->canvas, label, 3, ui->palette->panel);
        label_draw(ui, label, ALIGN_CENTRE, pen, text);
        *taken = label;
    }
}

/* Only the latest deadline of each kind has a label. A line stops at a bar, so as not to cross its
 * text. */
static void draw_deadlines(const TimelineDrawing *drawing, const TimelineLane *lane, Rect row,
                           Rect bar) {
    Ui *ui = drawing->ui;
    const Deadline *latest[DEADLINE_KIND_COUNT] = {0};
    ARRAY_EACH (const Deadline, deadline, &lane->deadlines) {
        if (deadline_is_shown(drawing, deadline)) {
            const float x = time_axis_x(&drawing->axis, deadline->due_us);
            const float bottom =
                deadline->due_us < drawing->shown_us ? bar.y + 4 : rect_bottom(bar);
            const float top = MAX(row.y, bar.y - 8);
            canvas_fill(&ui->canvas, (Rect){x - 1, top, 2, bottom - top}, 1,
                        deadline_color(ui, deadline->kind));
            latest[deadline->kind] = deadline;
        }
    }
    Rect taken = drawing->goal_label;
    /* With no room above the bar, a label covers the bar's own text. */
    const float label_y = bar.y - row.y > 10 ? MAX(row.y, bar.y - 15) : rect_centre(bar).y - 7;
    for (DeadlineKind kind = DEADLINE_KIND_COUNT; kind-- > 0;) {
        if (latest[kind]) {
            draw_deadline_label(drawing, latest[kind], label_y, &taken);
        }
    }
}

static void draw_result(const TimelineDrawing *drawing, const TimelineLane *lane, Rect cell) {
    Ui *ui = drawing->ui;
    const Micros goal_us = drawing->playback->player_view->page->timeline.goal_us;
    if (lane->finished_us <= drawing->shown_us && !drawing->playback->player_view->future_hidden) {
        const bool late = goal_us && lane->finished_us > goal_us;
        const Color color = late      ? ui->palette->harm
                            : goal_us ? ui->palette->good
                                      : ui->palette->text;
        label_draw(ui, cell, ALIGN_RIGHT, (TextStyle){FACE_BOLD, 12, color},
                   ui_format(ui, "done at %s", rounded_time_text(ui, lane->finished_us)));
    } else if (!lane->is_queue && lane->stretches.count &&
               lane->stretches.items->from_us < drawing->shown_us) {
        label_draw(
            ui, cell, ALIGN_RIGHT, pen_dim(ui, 12),
            ui_format(ui, "%.0f%% busy", 100 * timeline_busy_share(lane, drawing->shown_us)));
    }
}

static void draw_lane(const TimelineDrawing *drawing, const TimelineLane *lane, Rect row) {
    Ui *ui = drawing->ui;
    const float height = MIN(BAR_HEIGHT, row.h - 2);
    Rect bar = {row.x, rect_bottom(row) - height - 1, row.w, height};
    name_draw(ui, cut_left(&bar, drawing->axis.area.x - row.x - 8),
              (TextStyle){FACE_BOLD, MIN(12.5F, row.h), ui->palette->text}, lane->name);
    draw_result(drawing, lane, cut_right(&bar, RESULT_WIDTH - 6));
    canvas_fill(&ui->canvas,
                (Rect){drawing->axis.area.x, rect_centre(bar).y, drawing->axis.area.w, 1}, 0,
                color_fade(ui->palette->line, 0.6F));
    ARRAY_EACH (const Stretch, stretch, &lane->stretches) {
        if (stretch->activity != ACTIVITY_NONE && stretch->from_us < drawing->shown_us) {
            draw_stretch(drawing, stretch, bar);
        }
    }
    /* What is still to come is fainter. */
    const float now_x = time_axis_x(&drawing->axis, drawing->now_us);
    const float end_x = time_axis_x(&drawing->axis, drawing->shown_us);
    if (end_x > now_x) {
        canvas_fill(&ui->canvas, (Rect){now_x, bar.y, end_x - now_x, bar.h}, 0,
                    color_fade(ui->palette->panel, 0.3F));
    }
    draw_deadlines(drawing, lane, row, bar);
}

static void draw_run(TimelineDrawing *drawing, uint32_t index, Rect *column, float lane_height) {
    Ui *ui = drawing->ui;
    const Timeline *timeline = &drawing->playback->timelines[index];
    drawing->run = &drawing->playback->player_view->runs.items[index];
    drawing->shown_us = playback_visible_range(drawing->playback, index).end.at_us;
    if (drawing->playback->playhead.motion == PLAY_STATE_PLAYING) {
        drawing->shown_us = MIN(drawing->shown_us, drawing->now_us);
    }
    const Rect title = cut_top(column, title_height(drawing->playback));
    if (drawing->run->label) {
        label_draw(ui, title, ALIGN_LEFT, (TextStyle){FACE_BOLD, 12, ui->palette->action},
                   drawing->run->label);
    }
    ARRAY_EACH (const TimelineLane, lane, &timeline->lanes) {
        if (lane_is_shown(lane)) {
            draw_lane(drawing, lane, cut_top(column, lane_height));
        }
    }
}

static const char *goal_text(const TimelineDrawing *drawing) {
    const PageTimeline *timeline = &drawing->playback->player_view->page->timeline;
    return ui_format(drawing->ui, "%s: %s", timeline->label ? timeline->label : "Goal",
                     time_text(drawing->ui, timeline->goal_us));
}

static TextStyle goal_pen(const Ui *ui) {
    return (TextStyle){FACE_BOLD, 12, ui->palette->good};
}

static Rect place_goal_label(const TimelineDrawing *drawing, Micros goal_us) {
    return place_beside_line(drawing, time_axis_x(&drawing->axis, goal_us),
                             (Rect){0, drawing->axis.area.y, 0, TITLE_HEIGHT - 2},
                             label_width(drawing->ui, goal_pen(drawing->ui), goal_text(drawing)) +
                                 8);
}

static void draw_goal(const TimelineDrawing *drawing, Micros goal_us) {
    Ui *ui = drawing->ui;
    const Rect area = drawing->axis.area;
    const float x = time_axis_x(&drawing->axis, goal_us);
    canvas_fill(&ui->canvas, (Rect){x - 1, area.y, 2, area.h}, 1, goal_pen(ui).color);
    canvas_fill(&ui->canvas, drawing->goal_label, 3, ui->palette->panel);
    label_draw(ui, drawing->goal_label, ALIGN_CENTRE, goal_pen(ui), goal_text(drawing));
}

static float names_width(Ui *ui, const Playback *playback) {
    float width = 0;
    for (uint32_t i = 0; i < playback->player_view->runs.count; i++) {
        ARRAY_EACH (const TimelineLane, lane, &playback->timelines[i].lanes) {
            width = lane_is_shown(lane)
                        ? fmaxf(width, label_width(ui, pen_bold(ui, 12.5F), lane->name))
                        : width;
        }
    }
    return MIN(width, 130) + 14;
}

/* Draws the runs from `first` up to `end` on one axis. */
static void draw_runs(Ui *ui, const Playback *playback, Rect rect, uint32_t first, uint32_t end) {
    float lanes = 0;
    for (uint32_t i = first; i < end; i++) {
        lanes += lane_count(&playback->timelines[i]);
    }
    const float titles = title_height(playback) * (float)(end - first);
    const float lane_height = MIN((rect.h - AXIS_HEIGHT - titles) / lanes, LANE_HEIGHT + 4);
    const float names = names_width(ui, playback);
    const Rect area = {rect.x + names, rect.y, rect.w - names - RESULT_WIDTH,
                       titles + lanes * lane_height + 1};
    TimelineDrawing drawing = {ui, playback, .axis = {area, axis_end_us(playback)},
                               .now_us = playhead_now_us(&playback->playhead)};
    const Micros goal_us = playback->player_view->page->timeline.goal_us;
    drawing.goal_label = goal_us ? place_goal_label(&drawing, goal_us) : (Rect){0};
    time_axis_add_slider(ui, &drawing.axis, first, "timeline");
    time_axis_draw(ui, &drawing.axis);
    for (uint32_t i = first; i < end; i++) {
        draw_run(&drawing, i, &rect, lane_height);
    }
    if (goal_us) {
        draw_goal(&drawing, goal_us);
    }
    cut_top(&drawing.axis.area, title_height(playback) + MAX(lane_height - BAR_HEIGHT - 2, 0));
    time_axis_draw_playhead(ui, &drawing.axis, drawing.now_us);
}

void timeline_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    const uint32_t count = playback->player_view->runs.count;
    rect = rect_inset(rect, 16, 0);
    if (count == 1 || stacked_height(playback, 16) <= rect.h) {
        draw_runs(ui, playback, rect, 0, count);
    } else {
        const float half = rect.w / 2 - GUTTER;
        draw_runs(ui, playback, cut_left(&rect, half), 0, 1);
        draw_runs(ui, playback, cut_right(&rect, half), 1, 2);
    }
}

const char *timeline_panel_note(Ui *ui, const Playback *playback) {
    const PageRun *run = playback->player_view->runs.items;
    const Timeline *timeline = playback->timelines;
    if (!timeline->done) {
        return "Reading the run…";
    }
    if (timeline->read_us < run->end_us) {
        return ui_format(ui, "This shows only the first %s of the run.",
                         rounded_time_text(ui, timeline->read_us));
    }
    return run->scenario->instances.count > MAX_WORKER_LANES
               ? ui_format(ui, "This shows the first %d of %u workers.", MAX_WORKER_LANES,
                           run->scenario->instances.count)
               : "";
}

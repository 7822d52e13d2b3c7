#include "window/panels/chart_panel.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"

#define AXIS_WIDTH 44.0F

typedef struct {
    Ui *ui;
    Rect area;
    Micros end_us;
    uint32_t top; /* the count at the top of the area */
} ChartAxes;

static float x_of(const ChartAxes *axes, Micros at_us) {
    const double share = (double)at_us / (double)MAX(axes->end_us, 1);
    return axes->area.x + axes->area.w * (float)MIN(share, 1);
}

static float y_of(const ChartAxes *axes, uint32_t count) {
    return rect_bottom(axes->area) - axes->area.h * (float)MIN(count, axes->top) / (float)axes->top;
}

/* How many buckets end before that time. More may still happen at the time itself. */
static uint32_t buckets_until(const Chart *chart, Micros at_us) {
    const double passed = (double)MAX(at_us - 1, 0) / (double)MAX(chart->end_us, 1) * CHART_BUCKETS;
    return (uint32_t)fmin(passed, chart->filled);
}

static uint32_t peak_of(const Chart *chart, uint32_t buckets, uint32_t peak) {
    for (uint32_t i = 0; i < buckets; i++) {
        peak = MAX(peak, MAX(chart->points[i].ready, chart->points[i].unacked));
    }
    return peak;
}

/* An even number with one or two significant digits, so that its half is round too. */
static uint32_t round_axis_top(uint32_t peak) {
    uint32_t unit = 2;
    while (peak / unit >= 10) {
        unit = unit == 2 ? 10 : unit * 10;
    }
    return MAX((peak + unit - 1) / unit, 1) * unit;
}

typedef struct {
    bool unacked;
    uint32_t from; /* buckets */
    uint32_t to;
    Color color;
    bool filled;
} ChartLine;

static uint32_t count_in(const Chart *chart, ChartLine line, uint32_t bucket) {
    return line.unacked ? chart->points[bucket].unacked : chart->points[bucket].ready;
}

static void draw_line(const ChartAxes *axes, const Chart *chart, ChartLine line) {
    Canvas *canvas = &axes->ui->canvas;
    const float bucket =
        axes->area.w / CHART_BUCKETS * (float)chart->end_us / (float)MAX(axes->end_us, 1);
    const float width = line.unacked ? 2.5F : 1.6F;
    float before = y_of(axes, line.from ? count_in(chart, line, line.from - 1) : 0);
    for (uint32_t start = line.from, end = start; start < line.to; start = end) {
        const float y = y_of(axes, count_in(chart, line, start));
        while (end < line.to && count_in(chart, line, end) == count_in(chart, line, start)) {
            end++;
        }
        const float x = axes->area.x + (float)start * bucket;
        const float length = (float)(end - start) * bucket;
        if (line.filled) {
            canvas_fill(canvas, (Rect){x, y, length, rect_bottom(axes->area) - y}, 0,
                        color_fade(line.color, 0.12F));
        }
        canvas_fill(
            canvas,
            (Rect){x - width / 2, MIN(y, before) - width / 2, width, fabsf(y - before) + width}, 0,
            line.color);
        canvas_fill(canvas, (Rect){x, y - width / 2, length, width}, 0, line.color);
        before = y;
    }
}

static void draw_lines(const ChartAxes *axes, const Chart *chart, uint32_t from, uint32_t to,
                       float strength) {
    const Palette *palette = axes->ui->palette;
    const Color unacked = color_mix(palette->panel, palette->warning, strength);
    const Color ready = color_mix(palette->panel, palette->info, strength);
    draw_line(axes, chart, (ChartLine){true, from, to, unacked, strength == 1});
    draw_line(axes, chart, (ChartLine){false, from, to, ready, false});
}

/* Rounds to three digits, such as "1.25k". */
static const char *short_count_text(Ui *ui, uint32_t count) {
    return count >= 999500 ? ui_format(ui, "%.3gM", count / 1e6)
           : count >= 1000 ? ui_format(ui, "%.3gk", count / 1e3)
                           : count_text(ui, count);
}

static void draw_grid(const ChartAxes *axes) {
    Ui *ui = axes->ui;
    for (uint32_t half = 0; half <= 2; half += axes->area.h < 50 ? 2 : 1) {
        const uint32_t count = axes->top / 2 * half;
        const float y = y_of(axes, count);
        canvas_fill(&ui->canvas, (Rect){axes->area.x, y, axes->area.w, 1}, 0,
                    color_fade(ui->palette->line, 0.6F));
        label_draw(ui, (Rect){axes->area.x - AXIS_WIDTH, y - 8, AXIS_WIDTH - 10, 16}, ALIGN_RIGHT,
                   pen_dim(ui, 11), short_count_text(ui, count));
    }
}

/* The times are a round step apart, chosen so that their labels fit. */
static void draw_time_axis(const ChartAxes *axes) {
    static const Micros STEPS[] = {MILLISECOND,
                                   10 * MILLISECOND,
                                   100 * MILLISECOND,
                                   500 * MILLISECOND,
                                   SECOND,
                                   2 * SECOND,
                                   5 * SECOND,
                                   10 * SECOND,
                                   30 * SECOND,
                                   MINUTE,
                                   5 * MINUTE,
                                   15 * MINUTE,
                                   HOUR,
                                   6 * HOUR,
                                   DAY,
                                   30 * DAY,
                                   365 * DAY};
    Ui *ui = axes->ui;
    const Micros *step = STEPS;
    while (step < STEPS + COUNT_OF(STEPS) - 1 && x_of(axes, *step) - axes->area.x < 76) {
        step++;
    }
    for (Micros at_us = *step; at_us <= axes->end_us; at_us += *step) {
        const Point foot = {x_of(axes, at_us), rect_bottom(axes->area)};
        canvas_fill(&ui->canvas, (Rect){foot.x, foot.y, 1, 4}, 0, ui->palette->line);
        label_draw(ui, (Rect){foot.x - 32, foot.y + 6, 64, 12}, ALIGN_CENTRE, pen_dim(ui, 10.5F),
                   time_text(ui, at_us));
    }
}

static void draw_marks(const ChartAxes *axes, const Chart *chart, const Track *range, float y) {
    static const struct {
        Icon icon;
        const char *name;
    } MARKS[MARK_KIND_COUNT] = {
        [MARK_FAULT] = {ICON_BOLT, "A fault"},
        [MARK_TIMEOUT] = {ICON_CIRCLE, "A timeout"},
        [MARK_LOSS] = {ICON_CROSS, "A message is lost"},
        [MARK_DUPLICATE] = {ICON_AGAIN, "Work is repeated"},
    };
    Ui *ui = axes->ui;
    float free_x = -UNBOUNDED;
    ARRAY_EACH (const ChartMark, mark, &chart->marks) {
        const float x = x_of(axes, mark->at_us);
        if (mark->event > range->end.moment || x < free_x) {
            continue;
        }
        const char *tip =
            ui_format(ui, "%s, at %s", MARKS[mark->kind].name, time_text(ui, mark->at_us));
        const Rect rect = rect_around((Point){x, y}, 14, 14);
        ui_region(ui, REGION_POINTER, rect,
                  action_with(ACTION_SEEK_EVENT, (int64_t)mark->event, mark->at_us), tip, tip);
        icon_draw(&ui->canvas, MARKS[mark->kind].icon, rect_centre(rect), 11, ui->palette->harm);
        free_x = x + 13;
    }
}

static ChartPoint present_point(const World *world, QueueId queue) {
    const Broker *broker = world_broker(world);
    ChartPoint point = {0};
    for (QueueId id = {0}; id.index < broker_queue_count(broker); id.index++) {
        if (!id_valid(queue) || id_equal(id, queue)) {
            const QueueInfo info = broker_queue_info(broker, id);
            point = (ChartPoint){point.ready + info.ready, point.unacked + info.unacked};
        }
    }
    return point;
}

static void draw_playhead(const ChartAxes *axes, Micros now_us) {
    Canvas *canvas = &axes->ui->canvas;
    const Color color = axes->ui->palette->text;
    const float x = x_of(axes, now_us);
    canvas_fill(canvas, (Rect){x - 0.75F, axes->area.y - 2, 1.5F, axes->area.h + 4}, 0, color);
    canvas_fill(canvas, rect_around((Point){x, rect_bottom(axes->area) + 1}, 9, 9), 4.5F, color);
}

static void draw_legend_count(Ui *ui, Rect row, Color color, const char *name, uint32_t count) {
    const TextStyle pen = {FACE_BOLD, 12, color};
    const char *exact = ui_format(ui, "%s %s", name, count_text(ui, count));
    const bool fits = label_width(ui, pen, exact) <= row.w;
    label_draw(ui, row, ALIGN_LEFT, pen,
               fits ? exact : ui_format(ui, "%s %s", name, short_count_text(ui, count)));
}

static void draw_legend(Ui *ui, Rect column, const char *title, ChartPoint point) {
    column = rect_around(rect_centre(column), column.w, MIN(column.h, 54));
    const float row = column.h / 3;
    label_draw(ui, cut_top(&column, row), ALIGN_LEFT, pen_dim(ui, 11.5F), title);
    draw_legend_count(ui, cut_top(&column, row), ui->palette->info, "Ready", point.ready);
    draw_legend_count(ui, column, ui->palette->warning, "Unacked", point.unacked);
}

/* An answer is not given away while the learner is still watching for it. */
static Track visible_range(const Playback *playback, const Track *range) {
    const PlayerView *view = playback->player_view;
    const bool ahead = view->phase == PHASE_READY || view->phase == PHASE_WATCHING;
    const bool untried = view->page->challenge && view->phase != PHASE_DONE &&
                         (!view->challenge.trials.count || playback->verdict_hidden);
    const bool hidden = untried || (ahead && (view->page->question || view->page->after));
    Track shown = *range;
    if (hidden && !view->original) {
        shown.end = (PlayPosition){world_events(history_world(range->history)),
                                   playhead_now_us(&playback->playhead)};
    }
    return shown;
}

static const char *title_of(const PlayerView *view, uint32_t run_index, QueueId queue) {
    const Broker *broker = world_broker(history_world(view->runs.items[run_index].history));
    if (view->runs.items[run_index].label) {
        return view->runs.items[run_index].label;
    }
    if (!id_valid(queue) && broker_queue_count(broker) != 1) {
        return "all queues";
    }
    return broker_queue_info(broker, id_valid(queue) ? queue : (QueueId){0}).name;
}

void chart_panel_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index) {
    const PlayerView *view = playback->player_view;
    const Selection selection = playback->selection;
    const bool one = selection.kind == SELECT_QUEUE && selection.run_index == run_index;
    const QueueId queue = {one ? (uint32_t)selection.index : NO_INDEX};
    const Track range = visible_range(playback, &playback->playhead.tracks[run_index]);
    const Micros now_us = playhead_now_us(&playback->playhead);
    const Chart chart = history_chart(range.history, queue);
    const Chart before =
        view->original ? history_chart(view->original->history, queue) : (Chart){0};
    const uint32_t shown = buckets_until(&chart, range.end.at_us);
    const uint32_t shown_before =
        view->original ? buckets_until(&before, view->original->end_us) : 0;
    const ChartPoint point = present_point(history_world(range.history), queue);

    draw_legend(ui, cut_right(&rect, view->runs.count > 1 ? 150 : 104),
                title_of(view, run_index, queue), point);
    cut_right(&rect, 14);
    cut_left(&rect, AXIS_WIDTH);
    const uint32_t peak =
        peak_of(&before, shown_before, peak_of(&chart, shown, MAX(point.ready, point.unacked)));
    const bool timed = run_index + 1 == view->runs.count;
    const ChartAxes axes = {ui,
                            {rect.x, rect.y + 14, rect.w, rect.h - (timed ? 30.0F : 20.0F)},
                            chart.end_us,
                            round_axis_top(peak)};
    ui_region(ui, REGION_SLIDER, rect, action_of(ACTION_DRAG_TIME, run_index), "chart", NULL);
    draw_grid(&axes);
    if (timed) {
        draw_time_axis(&axes);
    }
    draw_lines(&axes, &before, 0, shown_before, 0.3F);
    const uint32_t past = MIN(buckets_until(&chart, now_us), shown);
    draw_lines(&axes, &chart, past, shown, 0.55F);
    draw_lines(&axes, &chart, 0, past, 1);

    Rect rest = axes.area;
    cut_left(&rest, x_of(&axes, range.end.at_us) - rest.x + 8);
    if (view->future_hidden && rest.w > 160) {
        label_draw(ui, cut_top(&rest, rest.h / 2), ALIGN_CENTRE, pen_dim(ui, 12),
                   "hidden until you predict");
    }
    draw_playhead(&axes, now_us);
    if (!view->on_call) {
        draw_marks(&axes, &chart, &range, rect.y + 5);
    }
}

void time_slider_draw(Ui *ui, const Playback *playback, Rect rect) {
    const Playhead *playhead = &playback->playhead;
    const Track range = visible_range(playback, playhead->tracks);
    const Chart chart = history_chart(range.history, NO_ID(QueueId));
    const ChartAxes axes = {ui, rect, chart.end_us, 1};
    const Point now = {x_of(&axes, playhead_now_us(playhead)), rect_centre(rect).y};
    ui_region(ui, REGION_SLIDER, rect, action_of(ACTION_DRAG_TIME, 0), "chart", NULL);
    meter_draw(ui, rect_around(rect_centre(rect), rect.w, 4), (now.x - rect.x) / rect.w,
               ui->palette->line, ui->palette->action);
    canvas_fill(&ui->canvas, rect_around(now, 12, 12), 6, ui->palette->text);
    if (!playback->player_view->on_call) {
        draw_marks(&axes, &chart, &range, now.y - 13);
    }
}

#include "window/panels/chart_panel.h"

#include <math.h>

#include "base/memory.h"
#include "base/min_max.h"
#include "window/common/style.h"

#define AXIS_WIDTH 44.0F
#define LEGEND_HEIGHT 16.0F

enum {
    MAX_CHARTS = 3 /* side by side */
};

typedef struct {
    Ui *ui;
    TimeAxis time;
    uint32_t top; /* the count at the top of the area */
} ChartAxes;

typedef struct {
    uint32_t run_index;
    QueueId queue;
} ChartSubject;

float time_axis_x(const TimeAxis *axis, Micros at_us) {
    const double share = (double)at_us / (double)MAX(axis->end_us, 1);
    return axis->area.x + axis->area.w * (float)MIN(share, 1);
}

static float y_of(const ChartAxes *axes, uint32_t count) {
    return rect_bottom(axes->time.area) -
           axes->time.area.h * (float)MIN(count, axes->top) / (float)axes->top;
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
        axes->time.area.w / CHART_BUCKETS * (float)chart->end_us / (float)MAX(axes->time.end_us, 1);
    const float width = line.unacked ? 2.5F : 1.6F;
    float before = y_of(axes, line.from ? count_in(chart, line, line.from - 1) : 0);
    for (uint32_t start = line.from, end = start; start < line.to; start = end) {
        const float y = y_of(axes, count_in(chart, line, start));
        while (end < line.to && count_in(chart, line, end) == count_in(chart, line, start)) {
            end++;
        }
        const float x = axes->time.area.x + (float)start * bucket;
        const float length = (float)(end - start) * bucket;
        if (line.filled) {
            canvas_fill(canvas, (Rect){x, y, length, rect_bottom(axes->time.area) - y}, 0,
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
    for (uint32_t half = 0; half <= 2; half += axes->time.area.h < 50 ? 2 : 1) {
        const uint32_t count = axes->top / 2 * half;
        const float y = y_of(axes, count);
        canvas_fill(&ui->canvas, (Rect){axes->time.area.x, y, axes->time.area.w, 1}, 0,
                    color_fade(ui->palette->line, 0.6F));
        label_draw(ui, (Rect){axes->time.area.x - AXIS_WIDTH, y - 8, AXIS_WIDTH - 10, 16},
                   ALIGN_RIGHT, pen_dim(ui, 11), short_count_text(ui, count));
    }
}

/* The times are a round step apart, chosen so that their labels fit. */
void time_axis_draw(Ui *ui, const TimeAxis *axis) {
    static const Micros STEPS[] = {MILLISECOND,
                                   10 * MILLISECOND,
                                   100 * MILLISECOND,
                                   200 * MILLISECOND,
                                   500 * MILLISECOND,
                                   SECOND,
                                   2 * SECOND,
                                   5 * SECOND,
                                   10 * SECOND,
                                   30 * SECOND,
                                   MINUTE,
                                   2 * MINUTE,
                                   5 * MINUTE,
                                   15 * MINUTE,
                                   HOUR,
                                   6 * HOUR,
                                   DAY,
                                   30 * DAY,
                                   365 * DAY};
    const float least_gap = axis->end_us > 2 * MINUTE ? 96 : 62; /* for "2 min 10 s" */
    const Micros *step = STEPS;
    while (step < STEPS + COUNT_OF(STEPS) - 1 &&
           time_axis_x(axis, *step) - axis->area.x < least_gap) {
        step++;
    }
    for (Micros at_us = *step; at_us <= axis->end_us; at_us += *step) {
        const Point foot = {time_axis_x(axis, at_us), rect_bottom(axis->area)};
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
        [MARK_FAULT] = {ICON_BOLT, "A fault happens"},
        [MARK_TIMEOUT] = {ICON_CIRCLE, "A timeout happens"},
        [MARK_LOSS] = {ICON_CROSS, "A message is lost"},
        [MARK_DUPLICATE] = {ICON_AGAIN, "Work is done again"},
    };
    Ui *ui = axes->ui;
    float free_x = -UNBOUNDED;
    ARRAY_EACH (const ChartMark, mark, &chart->marks) {
        const float x = time_axis_x(&axes->time, mark->at_us);
        if (mark->event > range->end.moment || x < free_x) {
            continue;
        }
        const char *tip =
            ui_format(ui, "%s at %s.", MARKS[mark->kind].name, time_text(ui, mark->at_us));
        const Rect rect = rect_around((Point){x, y}, 14, 14);
        ui_region(ui, REGION_POINTER, rect,
                  action_with(ACTION_SEEK_EVENT, (int64_t)mark->event, mark->at_us), tip, tip);
        icon_draw(&ui->canvas, MARKS[mark->kind].icon, rect_centre(rect), 11, ui->palette->harm);
        free_x = x + 13;
    }
}

void time_axis_draw_playhead(Ui *ui, const TimeAxis *axis, Micros now_us) {
    const float x = time_axis_x(axis, now_us);
    canvas_fill(&ui->canvas, (Rect){x - 0.75F, axis->area.y - 2, 1.5F, axis->area.h + 4}, 0,
                ui->palette->text);
    canvas_fill(&ui->canvas, rect_around((Point){x, rect_bottom(axis->area) + 1}, 8, 8), 4,
                ui->palette->text);
}

void time_axis_add_slider(Ui *ui, const TimeAxis *axis, uint32_t number, const char *label) {
    ui_region(ui, REGION_SLIDER, rect_inset(axis->area, 0, -4),
              action_with(ACTION_DRAG_TIME, number, axis->end_us), label, NULL);
}

static QueueInfo present_counts(const Playback *playback, ChartSubject subject) {
    const History *history = playback->playhead.tracks[subject.run_index].history;
    const Broker *broker = world_broker(history_world(history));
    return subject.queue.index < broker_queue_count(broker)
               ? broker_queue_info(broker, subject.queue)
               : (QueueInfo){.name = ""};
}

static void draw_legend(Ui *ui, Rect row, const char *side, QueueInfo queue) {
    label_right(ui, &row, 12, (TextStyle){FACE_BOLD, 12, ui->palette->warning},
                ui_format(ui, "Unacked %s", count_text(ui, queue.unacked)));
    label_right(ui, &row, 12, (TextStyle){FACE_BOLD, 12, ui->palette->info},
                ui_format(ui, "Ready %s", count_text(ui, queue.ready)));
    if (side) {
        label_left(ui, &row, 8, (TextStyle){FACE_BOLD, 12, ui->palette->action}, side);
    } else if (row.w > 160) {
        label_left(ui, &row, 5, pen_dim(ui, 12), "Queue");
    }
    name_draw(ui, row, pen_bold(ui, 12), queue.name);
}

/* A run's chart, and how many of its buckets may be shown. */
typedef struct {
    Chart chart;
    uint32_t buckets;
} ShownChart;

static ShownChart shown_chart(const Playback *playback, ChartSubject subject) {
    const Track range = playback_visible_range(playback, subject.run_index);
    const Chart chart = history_chart(range.history, subject.queue);
    return (ShownChart){chart, buckets_until(&chart, range.end.at_us)};
}

/* The page's own run, while the stage shows the learner's experiment. */
static ShownChart original_chart(const PlayerView *view, QueueId queue) {
    const Chart chart = view->original ? history_chart(view->original->history, queue) : (Chart){0};
    return (ShownChart){chart, view->original ? buckets_until(&chart, view->original->end_us) : 0};
}

static uint32_t subject_peak(const Playback *playback, ChartSubject subject) {
    const ShownChart shown = shown_chart(playback, subject);
    const ShownChart before = original_chart(playback->player_view, subject.queue);
    const QueueInfo now = present_counts(playback, subject);
    return peak_of(&before.chart, before.buckets,
                   peak_of(&shown.chart, shown.buckets, MAX(now.ready, now.unacked)));
}

static void draw_chart(Ui *ui, const Playback *playback, Rect rect, ChartSubject subject,
                       uint32_t peak) {
    const PlayerView *view = playback->player_view;
    const Track range = playback_visible_range(playback, subject.run_index);
    const Micros now_us = playhead_now_us(&playback->playhead);
    const ShownChart shown = shown_chart(playback, subject);
    const ShownChart before = original_chart(view, subject.queue);
    cut_left(&rect, AXIS_WIDTH);
    draw_legend(ui, cut_top(&rect, LEGEND_HEIGHT), view->runs.items[subject.run_index].label,
                present_counts(playback, subject));
    const ChartAxes axes = {
        ui, {{rect.x, rect.y + 8, rect.w, rect.h - 26}, shown.chart.end_us}, round_axis_top(peak)};
    time_axis_add_slider(ui, &axes.time, subject.queue.index * MAX_TRACKS + subject.run_index,
                         "chart");
    draw_grid(&axes);
    time_axis_draw(ui, &axes.time);
    draw_lines(&axes, &before.chart, 0, before.buckets, 0.3F);
    const uint32_t past = MIN(buckets_until(&shown.chart, now_us), shown.buckets);
    draw_lines(&axes, &shown.chart, past, shown.buckets, 0.55F);
    draw_lines(&axes, &shown.chart, 0, past, 1);

    Rect rest = axes.time.area;
    cut_left(&rest, time_axis_x(&axes.time, range.end.at_us) - rest.x + 8);
    if (view->phase == PHASE_ASKING && rest.w > 230) {
        label_draw(ui, cut_top(&rest, rest.h / 2), ALIGN_CENTRE, pen_dim(ui, 12),
                   "This part is hidden until you answer.");
    }
    time_axis_draw_playhead(ui, &axes.time, now_us);
    if (!view->on_call) {
        draw_marks(&axes, &shown.chart, &range, rect.y + 7);
    }
}

/* The selected queue, or else the one that the first consumer reads. */
static QueueId main_queue(const Playback *playback, uint32_t run_index) {
    const Scenario *scenario = playback->player_view->runs.items[run_index].scenario;
    const Selection selection = playback->selection;
    if (selection.kind == SELECT_QUEUE && selection.run_index == run_index) {
        return (QueueId){(uint32_t)selection.index};
    }
    const QueueId read =
        scenario->consumers.count && scenario->consumers.items->queues.count
            ? scenario_find_queue(scenario, *scenario->consumers.items->queues.items)
            : NO_ID(QueueId);
    return id_valid(read) ? read : (QueueId){0};
}

/* Returns how many charts there are. */
static uint32_t choose_subjects(const Playback *playback, ChartSubject *subjects) {
    const PlayerView *view = playback->player_view;
    const uint32_t queues = view->runs.items[0].scenario->queues.count;
    const bool all_queues = view->runs.count == 1 && queues > 1 && queues <= MAX_CHARTS &&
                            playback->selection.kind != SELECT_QUEUE;
    const uint32_t count = all_queues ? queues : view->runs.count;
    for (uint32_t i = 0; i < count; i++) {
        subjects[i] =
            all_queues ? (ChartSubject){0, {i}} : (ChartSubject){i, main_queue(playback, i)};
    }
    return count;
}

/* Charts that stand side by side have the same scale, so that they can be compared. */
void chart_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    ChartSubject subjects[MAX_CHARTS];
    const uint32_t count = choose_subjects(playback, subjects);
    uint32_t peak = 0;
    for (uint32_t i = 0; i < count; i++) {
        peak = MAX(peak, subject_peak(playback, subjects[i]));
    }
    cut_right(&rect, 22);
    const float width = rect.w / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        draw_chart(ui, playback, cut_left(&rect, width), subjects[i], peak);
    }
}

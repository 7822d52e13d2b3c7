#include "window/chart_view.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"
#include "window/look.h"

#define AXIS_WIDTH 44.0F

typedef struct {
    Ui *ui;
    Rect area;
    Micros end_us;
    uint32_t top; /* the count at the top of the area */
} Plane;

static float x_of(const Plane *plane, Micros at_us) {
    const double share = (double)at_us / (double)MAX(plane->end_us, 1);
    return plane->area.x + plane->area.w * (float)MIN(share, 1);
}

static float y_of(const Plane *plane, uint32_t count) {
    return rect_bottom(plane->area) -
           plane->area.h * (float)MIN(count, plane->top) / (float)plane->top;
}

/* How many buckets are over before that time: more may yet happen at it. */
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
static uint32_t round_top(uint32_t peak) {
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
} Trace;

static uint32_t count_in(const Chart *chart, Trace trace, uint32_t bucket) {
    return trace.unacked ? chart->points[bucket].unacked : chart->points[bucket].ready;
}

static void draw_trace(const Plane *plane, const Chart *chart, Trace trace) {
    Canvas *canvas = &plane->ui->canvas;
    const float bucket =
        plane->area.w / CHART_BUCKETS * (float)chart->end_us / (float)MAX(plane->end_us, 1);
    const float width = trace.unacked ? 2.5F : 1.6F;
    float before = y_of(plane, trace.from ? count_in(chart, trace, trace.from - 1) : 0);
    for (uint32_t start = trace.from, end = start; start < trace.to; start = end) {
        const float y = y_of(plane, count_in(chart, trace, start));
        while (end < trace.to && count_in(chart, trace, end) == count_in(chart, trace, start)) {
            end++;
        }
        const float x = plane->area.x + (float)start * bucket;
        const float length = (float)(end - start) * bucket;
        if (trace.filled) {
            canvas_fill(canvas, (Rect){x, y, length, rect_bottom(plane->area) - y}, 0,
                        color_fade(trace.color, 0.12F));
        }
        canvas_fill(
            canvas,
            (Rect){x - width / 2, MIN(y, before) - width / 2, width, fabsf(y - before) + width}, 0,
            trace.color);
        canvas_fill(canvas, (Rect){x, y - width / 2, length, width}, 0, trace.color);
        before = y;
    }
}

static void draw_traces(const Plane *plane, const Chart *chart, uint32_t from, uint32_t to,
                        float strength) {
    const Palette *palette = plane->ui->palette;
    const Color unacked = color_mix(palette->panel, palette->warning, strength);
    const Color ready = color_mix(palette->panel, palette->info, strength);
    draw_trace(plane, chart, (Trace){true, from, to, unacked, strength == 1});
    draw_trace(plane, chart, (Trace){false, from, to, ready, false});
}

/* To three digits. */
static const char *brief_text(Ui *ui, uint32_t count) {
    return count >= 999500 ? ui_format(ui, "%.3gM", count / 1e6)
           : count >= 1000 ? ui_format(ui, "%.3gk", count / 1e3)
                           : count_text(ui, count);
}

static void draw_grid(const Plane *plane) {
    Ui *ui = plane->ui;
    for (uint32_t half = 0; half <= 2; half += plane->area.h < 50 ? 2 : 1) {
        const uint32_t count = plane->top / 2 * half;
        const float y = y_of(plane, count);
        canvas_fill(&ui->canvas, (Rect){plane->area.x, y, plane->area.w, 1}, 0,
                    color_fade(ui->palette->line, 0.6F));
        label_draw(ui, (Rect){plane->area.x - AXIS_WIDTH, y - 8, AXIS_WIDTH - 10, 16}, ALIGN_RIGHT,
                   pen_dim(ui, 11), brief_text(ui, count));
    }
}

/* At a round step that leaves the labels room. */
static void draw_times(const Plane *plane) {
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
    Ui *ui = plane->ui;
    const Micros *step = STEPS;
    while (step < STEPS + COUNT_OF(STEPS) - 1 && x_of(plane, *step) - plane->area.x < 76) {
        step++;
    }
    for (Micros at_us = *step; at_us <= plane->end_us; at_us += *step) {
        const Point foot = {x_of(plane, at_us), rect_bottom(plane->area)};
        canvas_fill(&ui->canvas, (Rect){foot.x, foot.y, 1, 4}, 0, ui->palette->line);
        label_draw(ui, (Rect){foot.x - 32, foot.y + 6, 64, 12}, ALIGN_CENTRE, pen_dim(ui, 10.5F),
                   time_text(ui, at_us));
    }
}

static void draw_marks(const Plane *plane, const Chart *chart, const Reel *reel, float y) {
    static const struct {
        Icon icon;
        const char *name;
    } MARKS[MARK_KIND_COUNT] = {
        [MARK_FAULT] = {ICON_BOLT, "A fault"},
        [MARK_TIMEOUT] = {ICON_CIRCLE, "A timeout"},
        [MARK_LOSS] = {ICON_CROSS, "A message is lost"},
        [MARK_DUPLICATE] = {ICON_AGAIN, "Work is repeated"},
    };
    Ui *ui = plane->ui;
    float free_x = -UNBOUNDED;
    ARRAY_EACH (const Mark, mark, &chart->marks) {
        const float x = x_of(plane, mark->at_us);
        if (mark->event > reel->end.moment || x < free_x) {
            continue;
        }
        const char *tip =
            ui_format(ui, "%s, at %s", MARKS[mark->kind].name, time_text(ui, mark->at_us));
        const Rect rect = rect_around((Point){x, y}, 14, 14);
        ui_region(ui, REGION_POINTER, rect,
                  action_with(VERB_SEEK_EVENT, (int64_t)mark->event, mark->at_us), tip, tip);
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

static void draw_playhead(const Plane *plane, Micros now_us) {
    Canvas *canvas = &plane->ui->canvas;
    const Color color = plane->ui->palette->text;
    const float x = x_of(plane, now_us);
    canvas_fill(canvas, (Rect){x - 0.75F, plane->area.y - 2, 1.5F, plane->area.h + 4}, 0, color);
    canvas_fill(canvas, rect_around((Point){x, rect_bottom(plane->area) + 1}, 9, 9), 4.5F, color);
}

static void draw_figure(Ui *ui, Rect row, Color color, const char *name, uint32_t count) {
    const Pen pen = {FACE_BOLD, 12, color};
    const char *exact = ui_format(ui, "%s %s", name, count_text(ui, count));
    const bool fits = label_width(ui, pen, exact) <= row.w;
    label_draw(ui, row, ALIGN_LEFT, pen,
               fits ? exact : ui_format(ui, "%s %s", name, brief_text(ui, count)));
}

static void draw_legend(Ui *ui, Rect column, const char *title, ChartPoint point) {
    column = rect_around(rect_centre(column), column.w, MIN(column.h, 54));
    const float row = column.h / 3;
    label_draw(ui, cut_top(&column, row), ALIGN_LEFT, pen_dim(ui, 11.5F), title);
    draw_figure(ui, cut_top(&column, row), ui->palette->info, "Ready", point.ready);
    draw_figure(ui, column, ui->palette->warning, "Unacked", point.unacked);
}

/* An answer is not given away while the learner is still watching for it. */
static Reel part_shown(const App *app, const Reel *reel) {
    const PlayerView *view = study_view(app);
    const bool ahead = view->phase == PHASE_READY || view->phase == PHASE_WATCHING;
    const bool untried = view->page->challenge && view->phase != PHASE_DONE &&
                         (!view->challenge.trials.count || app->study.suspense);
    const bool suspense = untried || (ahead && (view->page->question || view->page->after));
    Reel shown = *reel;
    if (suspense && !view->original) {
        shown.end = (Cue){world_events(history_world(reel->history)),
                          playhead_now_us(&app->theatre.playhead)};
    }
    return shown;
}

static const char *title_of(const PlayerView *view, uint32_t reel, QueueId queue) {
    const Broker *broker = world_broker(history_world(view->runs.items[reel].history));
    if (view->runs.items[reel].label) {
        return view->runs.items[reel].label;
    }
    if (!id_valid(queue) && broker_queue_count(broker) != 1) {
        return "all queues";
    }
    return broker_queue_info(broker, id_valid(queue) ? queue : (QueueId){0}).name;
}

void chart_view_draw(App *app, Rect rect, uint32_t reel_index) {
    Ui *ui = &app->ui;
    const PlayerView *view = study_view(app);
    const Selection selection = app->theatre.selection;
    const bool one = selection.kind == SELECT_QUEUE && selection.reel == reel_index;
    const QueueId queue = {one ? (uint32_t)selection.index : NO_INDEX};
    const Reel reel = part_shown(app, &app->theatre.playhead.reels[reel_index]);
    const Micros now_us = playhead_now_us(&app->theatre.playhead);
    const Chart chart = history_chart(reel.history, queue);
    const Chart before =
        view->original ? history_chart(view->original->history, queue) : (Chart){0};
    const uint32_t shown = buckets_until(&chart, reel.end.at_us);
    const uint32_t shown_before =
        view->original ? buckets_until(&before, view->original->end_us) : 0;
    const ChartPoint point = present_point(history_world(reel.history), queue);

    draw_legend(ui, cut_right(&rect, view->runs.count > 1 ? 150 : 104),
                title_of(view, reel_index, queue), point);
    cut_right(&rect, 14);
    cut_left(&rect, AXIS_WIDTH);
    const uint32_t peak =
        peak_of(&before, shown_before, peak_of(&chart, shown, MAX(point.ready, point.unacked)));
    const bool timed = reel_index + 1 == view->runs.count;
    const Plane plane = {ui,
                         {rect.x, rect.y + 14, rect.w, rect.h - (timed ? 30.0F : 20.0F)},
                         chart.end_us,
                         round_top(peak)};
    ui_region(ui, REGION_SLIDER, rect, action_of(VERB_SCRUB, reel_index), "chart", NULL);
    draw_grid(&plane);
    if (timed) {
        draw_times(&plane);
    }
    draw_traces(&plane, &before, 0, shown_before, 0.3F);
    const uint32_t past = MIN(buckets_until(&chart, now_us), shown);
    draw_traces(&plane, &chart, past, shown, 0.55F);
    draw_traces(&plane, &chart, 0, past, 1);

    Rect rest = plane.area;
    cut_left(&rest, x_of(&plane, reel.end.at_us) - rest.x + 8);
    if (view->future_hidden && rest.w > 160) {
        label_draw(ui, cut_top(&rest, rest.h / 2), ALIGN_CENTRE, pen_dim(ui, 12),
                   "hidden until you predict");
    }
    draw_playhead(&plane, now_us);
    if (!view->on_call) {
        draw_marks(&plane, &chart, &reel, rect.y + 5);
    }
}

void track_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Playhead *playhead = &app->theatre.playhead;
    const Reel reel = part_shown(app, playhead->reels);
    const Chart chart = history_chart(reel.history, NO_ID(QueueId));
    const Plane plane = {ui, rect, chart.end_us, 1};
    const Point now = {x_of(&plane, playhead_now_us(playhead)), rect_centre(rect).y};
    ui_region(ui, REGION_SLIDER, rect, action_of(VERB_SCRUB, 0), "chart", NULL);
    meter_draw(ui, rect_around(rect_centre(rect), rect.w, 4), (now.x - rect.x) / rect.w,
               ui->palette->line, ui->palette->action);
    canvas_fill(&ui->canvas, rect_around(now, 12, 12), 6, ui->palette->text);
    if (!study_view(app)->on_call) {
        draw_marks(&plane, &chart, &reel, now.y - 13);
    }
}

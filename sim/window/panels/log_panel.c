#include "window/panels/log_panel.h"

#include "base/min_max.h"
#include "window/common/style.h"

#define ROW_HEIGHT 22.0F

static Action event_action(const Playback *playback, EventNumber event) {
    return select_action((Selection){SELECT_EVENT, playback->selection.run_index, event}, 0);
}

static TextStyle timestamp_pen(const Ui *ui) {
    return (TextStyle){FACE_MONO, 11.5F, ui->palette->dim};
}

static float timestamp_width(Ui *ui, Micros latest_us) {
    return label_width(ui, timestamp_pen(ui), timestamp_text(ui, latest_us)) + 14;
}

/* Returns the height that it took. */
static float draw_event_in_full(Ui *ui, Rect column, const EventLogLine *line) {
    const float top = column.y;
    Rect time_cell = cut_left(&column, timestamp_width(ui, line->at_us));
    label_draw(ui, cut_top(&time_cell, 20), ALIGN_LEFT, timestamp_pen(ui),
               timestamp_text(ui, line->at_us));
    const TextStyle what = {FACE_BOLD, 14, tone_color(ui, line->sentence.tone, ui->palette->text)};
    column_text(ui, &column, what, text_string(&line->sentence.what), 1);
    column_text(ui, &column, pen_dim(ui, 13), text_string(&line->sentence.why), 0);
    return column.y - top;
}

static void draw_event_row(Ui *ui, const Playback *playback, Rect row, const EventLogLine *line,
                           float time_width) {
    if (!canvas_shows_height(&ui->canvas, rect_inset(row, 0, 5))) {
        return;
    }
    const char *what = text_string(&line->sentence.what);
    const bool highlighted =
        ui_region(ui, REGION_POINTER, row, event_action(playback, line->event), what, NULL);
    const Tone tone = line->sentence.tone >= TONE_WARNING ? line->sentence.tone : TONE_PLAIN;
    row = rect_inset(row, 10, 0);
    label_draw(ui, cut_left(&row, time_width), ALIGN_LEFT, timestamp_pen(ui),
               timestamp_text(ui, line->at_us));
    const Color color = highlighted ? ui->palette->text : tone_color(ui, tone, ui->palette->dim);
    label_draw(ui, row, ALIGN_LEFT, (TextStyle){FACE_REGULAR, 13.5F, color}, what);
}

/* At the end of a run the key event matters more than the last one, which is usually an ack. */
static const EventLogLine *highlighted_line(const Playback *playback) {
    const EventLog *event_log = &playback->event_log;
    const Playhead *playhead = &playback->playhead;
    const bool resting = playhead_at_end(playhead) || playhead_at_key(playhead);
    return event_log->key.event && resting ? &event_log->key : event_log->lines;
}

static void draw_highlighted_event(Ui *ui, const Playback *playback, Rect place,
                                   const EventLogLine *line) {
    const Action action = event_action(playback, line->event);
    ui_region(ui, REGION_CONTROL, place, action, text_string(&line->sentence.what), NULL);
    canvas_fill(&ui->canvas, place, CONTROL_RADIUS, ui->palette->card);
    if (line->event == playback->event_log.key.event) {
        canvas_stroke(&ui->canvas, place, CONTROL_RADIUS, 1.5F, ui->palette->action);
    }
    ui_focus_ring(ui, rect_inset(place, 3, 3), 5, action);
    draw_event_in_full(ui, (Rect){place.x + 10, place.y + 6, place.w - 20, UNBOUNDED}, line);
}

/* Draws the lines after event `after` and before event `before`, with the oldest first. */
static void draw_event_rows(Ui *ui, const Playback *playback, Rect *column, EventNumber after,
                            EventNumber before) {
    const EventLog *event_log = &playback->event_log;
    const float time_width = timestamp_width(ui, event_log->lines->at_us);
    for (uint32_t i = event_log->count; i-- > 0;) {
        const EventLogLine *line = &event_log->lines[i];
        if (line->event > after && line->event < before) {
            draw_event_row(ui, playback, cut_top(column, ROW_HEIGHT), line, time_width);
        }
    }
}

void log_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    const EventLog *event_log = &playback->event_log;
    if (!event_log->count) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13),
                   event_log->after > 0 && event_log->after == event_log->moment
                       ? "Reading the run…"
                       : "Nothing has happened yet.");
        return;
    }
    const EventLogLine *highlighted = highlighted_line(playback);
    Rect column = {rect.x + 7, rect.y, rect.w - 18, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float card = draw_event_in_full(ui, rect_inset(column, 10, 0), highlighted) + 12;
    canvas_unhide(&ui->canvas, was_hidden);
    float above = 0;
    for (uint32_t i = 0; i < event_log->count; i++) {
        above += event_log->lines[i].event < highlighted->event ? ROW_HEIGHT : 0;
    }
    ui_scroll_follow(ui, SCROLL_LOG,
                     (event_log->moment + highlighted->event) << 12 | (uint64_t)rect.h,
                     MIN(above + card + 2 - rect.h, above));
    const Viewport outer = ui_scroll_begin(ui, SCROLL_LOG, rect, REGION_SCROLL);
    draw_event_rows(ui, playback, &column, 0, highlighted->event);
    draw_highlighted_event(ui, playback, cut_top(&column, card), highlighted);
    draw_event_rows(ui, playback, &column, highlighted->event, LAST_EVENT);
    ui_scroll_end(ui, outer, rect, (Point){0, column.y - rect.y + 2});
}

void worker_log_draw(Ui *ui, const Playback *playback, Rect *column, ClientId client) {
    const RunSummary *summary = &playback->summary;
    const World *world = playback_world(playback);
    const float top = column->y;
    const bool hidden = ui->canvas.view.hidden;
    ARRAY_EACH (const WorkerLogLine, line, &summary->log) {
        if (id_valid(client) && !id_equal(line->client, client)) {
            continue;
        }
        Rect row = *column;
        ui->canvas.view.hidden =
            hidden || !canvas_shows_height(&ui->canvas, (Rect){row.x, row.y + 3, 1, 12});
        Rect time_cell = cut_left(&row, timestamp_width(ui, world_now_us(world)));
        label_draw(ui, cut_top(&time_cell, 18), ALIGN_LEFT, timestamp_pen(ui),
                   timestamp_text(ui, line->at_us));
        const char *name = id_valid(client) ? "" : client_name(world_scenario(world), line->client);
        const TextStyle pen = {FACE_MONO, 12.5F, tone_color(ui, line->tone, ui->palette->text)};
        const char *text =
            ui_format(ui, "%s%s%s", name, *name ? "  " : "", text_string(&line->text));
        const float height = paragraph_draw(ui, row, pen, text);
        ui->canvas.view.hidden = hidden;
        cut_top(column, height + 2);
    }
    if (column->y == top) {
        column_text(ui, column, pen_dim(ui, 13), "The log is empty.", 0);
    }
}

void worker_log_scroll(Ui *ui, const Playback *playback, Rect rect, ClientId client,
                       ScrollArea area) {
    const RunSummary *summary = &playback->summary;
    const Rect start = {rect.x + 17, rect.y, rect.w - 34, UNBOUNDED};
    Rect column = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    worker_log_draw(ui, playback, &column, client);
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y - rect.y + 4;
    const EventNumber latest = summary->log.count ? array_last(&summary->log)->event : 0;

    ui_scroll_follow(ui, (int)area, ~(latest << 12 | (uint64_t)rect.h) - 1, height - rect.h);
    const Viewport outer = ui_scroll_begin(ui, (int)area, rect, REGION_SCROLL);
    column = start;
    worker_log_draw(ui, playback, &column, client);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

void caption_draw(Ui *ui, const Playback *playback, Rect rect) {
    const Playhead *playhead = &playback->playhead;
    const Track *last = playhead_last_track(playhead);
    const EventLog *event_log = &playback->event_log;
    if (!last || !event_log->count) {
        return;
    }
    const uint32_t run_index = (uint32_t)(last - playhead->tracks);
    const char *side = playback->player_view->runs.items[run_index].label;
    const EventText *sentence = &event_log->lines->sentence;
    const char *what =
        ui_format(ui, "%s%s%s", side ? side : "", side ? ": " : "", text_string(&sentence->what));
    const Action action =
        select_action((Selection){SELECT_EVENT, run_index, event_log->lines->event}, 0);
    ui_region(ui, REGION_POINTER, rect, action, what, NULL);
    rect = rect_around(rect_centre(rect), rect.w - 16, MIN(rect.h, CAPTION_HEIGHT - 4));
    label_draw(ui, cut_top(&rect, 22), ALIGN_CENTRE,
               (TextStyle){FACE_BOLD, 15, tone_color(ui, sentence->tone, ui->palette->text)}, what);
    label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13.5F), text_string(&sentence->why));
}

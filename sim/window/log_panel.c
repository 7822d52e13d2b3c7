#include "window/log_panel.h"

#include "base/number.h"
#include "window/look.h"

#define ROW_HEIGHT 24.0F

static const Journal *journal_of(App *app) {
    journal_update(&app->theatre.journal, theatre_reel(&app->theatre)->history);
    return &app->theatre.journal;
}

static Action event_action(const App *app, EventNumber event) {
    return select_action((Selection){SELECT_EVENT, app->theatre.selection.reel, event}, 0);
}

static Pen stamp_pen(const Ui *ui) {
    return (Pen){FACE_MONO, 11.5F, ui->palette->dim};
}

static float stamp_width(Ui *ui, Micros latest_us) {
    return label_width(ui, stamp_pen(ui), stamp_text(ui, latest_us)) + 14;
}

/* Returns the height that it took. */
static float draw_latest(Ui *ui, Rect column, const JournalLine *line) {
    const float top = column.y;
    Rect stamp = cut_left(&column, stamp_width(ui, line->at_us));
    label_draw(ui, cut_top(&stamp, 20), ALIGN_LEFT, stamp_pen(ui), stamp_text(ui, line->at_us));
    const Pen what = {FACE_BOLD, 14, tone_color(ui, line->sentence.tone, ui->palette->text)};
    column_text(ui, &column, what, text_string(&line->sentence.what), 1);
    column_text(ui, &column, pen_dim(ui, 13), text_string(&line->sentence.why), 0);
    return column.y - top;
}

static void draw_earlier(App *app, Rect row, const JournalLine *line, float stamps) {
    Ui *ui = &app->ui;
    if (!canvas_shows_height(&ui->canvas, rect_inset(row, 0, 5))) {
        return;
    }
    const char *what = text_string(&line->sentence.what);
    const bool lit = ui_region(ui, REGION_POINTER, row, event_action(app, line->event), what, NULL);
    const Tone tone = line->sentence.tone >= TONE_WARNING ? line->sentence.tone : TONE_PLAIN;
    row = rect_inset(row, 10, 0);
    label_draw(ui, cut_left(&row, stamps), ALIGN_LEFT, stamp_pen(ui), stamp_text(ui, line->at_us));
    const Color color = lit ? ui->palette->text : tone_color(ui, tone, ui->palette->dim);
    label_draw(ui, row, ALIGN_LEFT, (Pen){FACE_REGULAR, 13.5F, color}, what);
}

static void draw_events(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Journal *journal = journal_of(app);
    if (!journal->count) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13),
                   journal->after > 0 && journal->after == journal->moment
                       ? "Reading the run…"
                       : "Nothing has happened yet.");
        return;
    }
    const JournalLine *latest = journal->lines;
    Rect column = {rect.x + 7, rect.y, rect.w - 18, UNBOUNDED};
    const bool was_hidden = canvas_hide(&ui->canvas);
    const float card = draw_latest(ui, rect_inset(column, 10, 0), latest) + 14;
    canvas_unhide(&ui->canvas, was_hidden);
    const float earlier = (float)(journal->count - 1) * ROW_HEIGHT;
    const float height = earlier + card + 4;

    ui_scroll_follow(ui, AREA_LOG, latest->event << 12 | (uint64_t)rect.h,
                     MIN(height - rect.h, earlier));
    const Viewport outer = ui_scroll_begin(ui, AREA_LOG, rect, REGION_SCROLL);
    for (const JournalLine *line = latest + journal->count - 1; line > latest; line--) {
        draw_earlier(app, cut_top(&column, ROW_HEIGHT), line, stamp_width(ui, latest->at_us));
    }
    const Rect place = cut_top(&column, card);
    const Action action = event_action(app, latest->event);
    ui_region(ui, REGION_CONTROL, place, action, text_string(&latest->sentence.what), NULL);
    canvas_fill(&ui->canvas, place, CONTROL_RADIUS, ui->palette->card);
    ui_focus_ring(ui, rect_inset(place, 3, 3), 5, action);
    draw_latest(ui, (Rect){place.x + 10, place.y + 7, place.w - 20, UNBOUNDED}, latest);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

void worker_log_draw(App *app, Rect *column, ClientId client) {
    Ui *ui = &app->ui;
    const Digest *digest = &app->theatre.digest;
    const World *world = theatre_world(&app->theatre);
    const float top = column->y;
    const bool hidden = ui->canvas.view.hidden;
    ARRAY_EACH (const LogLine, line, &digest->log) {
        if (id_valid(client) && !id_equal(line->client, client)) {
            continue;
        }
        Rect row = *column;
        ui->canvas.view.hidden =
            hidden || !canvas_shows_height(&ui->canvas, (Rect){row.x, row.y + 3, 1, 12});
        Rect stamp = cut_left(&row, stamp_width(ui, world_now_us(world)));
        label_draw(ui, cut_top(&stamp, 18), ALIGN_LEFT, stamp_pen(ui), stamp_text(ui, line->at_us));
        const char *name = id_valid(client) ? "" : client_name(world_scenario(world), line->client);
        const Pen pen = {FACE_MONO, 12.5F, tone_color(ui, line->tone, ui->palette->text)};
        const char *text =
            ui_format(ui, "%s%s%s", name, *name ? "  " : "", text_string(&line->text));
        const float height = paragraph_draw(ui, row, pen, text);
        ui->canvas.view.hidden = hidden;
        cut_top(column, height + 2);
    }
    if (column->y == top) {
        column_text(ui, column, pen_dim(ui, 13), "Nothing has been logged.", 0);
    }
}

void worker_log_scroll(App *app, Rect rect, ClientId client, Area area) {
    Ui *ui = &app->ui;
    const Digest *digest = &app->theatre.digest;
    const Rect start = {rect.x + 17, rect.y, rect.w - 34, UNBOUNDED};
    Rect column = start;
    const bool was_hidden = canvas_hide(&ui->canvas);
    worker_log_draw(app, &column, client);
    canvas_unhide(&ui->canvas, was_hidden);
    const float height = column.y - rect.y + 4;
    const EventNumber latest = digest->log.count ? array_last(&digest->log)->event : 0;

    ui_scroll_follow(ui, (int)area, ~(latest << 12 | (uint64_t)rect.h) - 1, height - rect.h);
    const Viewport outer = ui_scroll_begin(ui, (int)area, rect, REGION_SCROLL);
    column = start;
    worker_log_draw(app, &column, client);
    ui_scroll_end(ui, outer, rect, (Point){0, height});
}

void log_panel_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const LogTab tab = app->theatre.log_tab;
    panel_draw(ui, rect);
    rect = rect_inset(rect, 0, 4);
    Rect row = rect_inset(cut_top(&rect, 32), 9, 0);
    tab_draw(ui, &row, "Events", tab == LOG_EVENTS, action_of(VERB_LOG_TAB, LOG_EVENTS));
    tab_draw(ui, &row, "Worker logs", tab == LOG_WORKERS, action_of(VERB_LOG_TAB, LOG_WORKERS));
    const char *side = study_view(app)->runs.items[app->theatre.selection.reel].label;
    label_draw(ui, rect_inset(row, 8, 0), ALIGN_RIGHT, pen_dim(ui, 13), side ? side : "");
    cut_top(&rect, 4);
    if (tab == LOG_EVENTS) {
        draw_events(app, rect);
    } else {
        worker_log_scroll(app, rect, NO_ID(ClientId), AREA_LOG);
    }
}

void caption_draw(App *app, Rect rect) {
    Ui *ui = &app->ui;
    const Playhead *playhead = &app->theatre.playhead;
    const Reel *last = playhead_last_reel(playhead);
    Journal *journal = &app->theatre.journal;
    if (!last || (journal_update(journal, last->history), !journal->count)) {
        return;
    }
    const uint32_t reel = (uint32_t)(last - playhead->reels);
    const char *side = study_view(app)->runs.items[reel].label;
    const Sentence *sentence = &journal->lines->sentence;
    const char *what =
        ui_format(ui, "%s%s%s", side ? side : "", side ? ": " : "", text_string(&sentence->what));
    const Action action = select_action((Selection){SELECT_EVENT, reel, journal->lines->event}, 0);
    ui_region(ui, REGION_POINTER, rect, action, what, NULL);
    rect = rect_inset(rect, 8, 2);
    label_draw(ui, cut_top(&rect, 22), ALIGN_CENTRE,
               (Pen){FACE_BOLD, 15, tone_color(ui, sentence->tone, ui->palette->text)}, what);
    label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 13.5F), text_string(&sentence->why));
}

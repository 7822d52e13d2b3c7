#include "window/panels/sequence_panel.h"

#include "base/min_max.h"
#include "window/common/scroll_area.h"
#include "window/common/style.h"

#define HEADER_HEIGHT 28.0F
#define ROW_HEIGHT 30.0F
#define LEAST_LANE 100.0F
#define TIME_WIDTH 44.0F
#define RIGHT_MARGIN 12.0F
#define BAR_WIDTH 10.0F

typedef struct {
    Ui *ui;
    const Playback *playback;
    const SequenceDiagram *sequence;
    Rect body;
    float lane_width;
} SequenceDrawing;

static float lane_x(const SequenceDrawing *diagram, DiagramLane lane) {
    const float position = (float)sequence_diagram_lane_position(diagram->sequence, lane);
    return diagram->body.x + (position + 0.5F) * diagram->lane_width;
}

static float row_y(const SequenceDrawing *diagram, uint32_t row) {
    return diagram->body.y + ((float)row + 0.85F) * ROW_HEIGHT;
}

/* The y of the first row of that event, or of the next event that has a row. */
static float event_y(const SequenceDrawing *diagram, EventNumber event) {
    uint32_t low = 0;
    for (uint32_t high = diagram->sequence->rows.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (diagram->sequence->rows.items[middle].event < event) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return row_y(diagram, low);
}

static Color row_color(const Ui *ui, const SequenceRow *row) {
    const Palette *palette = ui->palette;
    const Color plain = row->topic == TOPIC_PUBLISH || row->topic == TOPIC_READY ? palette->info
                        : row->topic == TOPIC_DELIVERY                           ? palette->warning
                        : row->kind == ROW_NOTE                                  ? palette->dim
                                                                                 : palette->text;
    return tone_color(ui, row->tone, plain);
}

static void draw_arrow(const SequenceDrawing *diagram, const SequenceRow *row, float y,
                       TextStyle pen) {
    Canvas *canvas = &diagram->ui->canvas;
    const float from = lane_x(diagram, row->from);
    const float way = lane_x(diagram, row->to) > from ? 1 : -1;
    /* The arrow starts at the time when the frame was sent, which may be before its sender crashed.
     */
    const float sent_y = row->sent ? event_y(diagram, row->sent + 1) - ROW_HEIGHT / 2 : y;
    const Point start = {from + way * BAR_WIDTH / 2,
                         sent_y < y - ROW_HEIGHT ? MAX(sent_y, y - 12 * ROW_HEIGHT) : y - 5};
    const Point end = {lane_x(diagram, row->to) - way * BAR_WIDTH / 2, y};
    const float width = label_width(diagram->ui, pen, text_string(&row->label)) + 8;
    Rect label = rect_around((Point){lerp(start.x, end.x, start.y < y - 5 ? 0.38F : 0.5F), y - 14},
                             MIN(width, diagram->body.w), 16);
    label.x = CLAMP(label.x, diagram->body.x + 20, rect_right(diagram->body) - label.w);

    const bool broken = row->kind == ROW_BROKEN_ARROW;
    const Point neck = {end.x - way * 8, end.y};
    canvas_curve(canvas, (Curve){start, start, neck, neck}, 1.7F, broken ? 4.0F : 0, pen.color);
    if (broken) {
        icon_draw(canvas, ICON_CROSS, neck, 13, pen.color);
    } else {
        canvas_triangle(canvas, end, (Point){end.x - way * 10, end.y - 5},
                        (Point){end.x - way * 10, end.y + 5}, pen.color);
    }
    canvas_fill(canvas, label, 4, diagram->ui->palette->panel);
    label_draw(diagram->ui, label, ALIGN_CENTRE, pen, text_string(&row->label));
}

/* A note is to the right of its lane, or to the left if there is more room there. */
static void draw_note(const SequenceDrawing *diagram, const SequenceRow *row, float y,
                      TextStyle pen) {
    Ui *ui = diagram->ui;
    const float x = lane_x(diagram, row->from);
    const char *text = text_string(&row->label);
    const float right = diagram->body.x + diagram->body.w - x - 20;
    const float width = label_width(ui, pen, text) + 8;
    const bool leftward = width > right && x - diagram->body.x > right + 20;
    const float fitted = MIN(width, leftward ? x - diagram->body.x - 20 : right);
    const Rect label = {leftward ? x - 14 - fitted : x + 14, y - 16, fitted, 20};
    if (row->topic == TOPIC_CRASH) {
        icon_draw(&ui->canvas, ICON_CROSS, (Point){x, y - 6}, 26, pen.color);
    } else {
        canvas_fill(&ui->canvas, rect_around((Point){x, y - 6}, 6, 6), 3, pen.color);
    }
    canvas_fill(&ui->canvas, label, 4, ui->palette->panel);
    label_draw(ui, label, ALIGN_CENTRE, pen, text);
}

static void draw_row(const SequenceDrawing *diagram, uint32_t index, float time_x) {
    Ui *ui = diagram->ui;
    const SequenceRow *row = &diagram->sequence->rows.items[index];
    const float y = row_y(diagram, index);
    const Rect strip = {time_x, y - 23, rect_right(diagram->body) - time_x, ROW_HEIGHT};
    if (!canvas_shows(&ui->canvas, strip)) {
        return;
    }
    const Selection event = {SELECT_EVENT, diagram->playback->selection.run_index, row->event};
    if (ui_region(ui, REGION_POINTER, strip, select_action(event, index + 1),
                  text_string(&row->label), NULL)) {
        canvas_fill(&ui->canvas, strip, 6, color_fade(ui->palette->text, 0.05F));
    }
    if (index == 0 || row[-1].at_us != row->at_us) {
        label_draw(ui, (Rect){time_x + 4, y - 16, diagram->body.x - time_x + 30, 20}, ALIGN_LEFT,
                   (TextStyle){FACE_MONO, 11, ui->palette->dim}, timestamp_text(ui, row->at_us));
    }
    const TextStyle pen = {row->tone == TONE_HARM ? FACE_BOLD : FACE_REGULAR, 13,
                           row_color(ui, row)};
    (row->kind == ROW_NOTE ? draw_note : draw_arrow)(diagram, row, y, pen);
}

static void draw_lanes(const SequenceDrawing *diagram) {
    Ui *ui = diagram->ui;
    const Palette *palette = ui->palette;
    ARRAY_EACH (const DiagramLane, lane, &diagram->sequence->lanes) {
        const Rect line = {lane_x(diagram, *lane) - 1, diagram->body.y, 1.5F, diagram->body.h};
        canvas_fill(&ui->canvas, line, 0, palette->line);
    }
    ARRAY_EACH (const SequenceBar, bar, &diagram->sequence->bars) {
        const Color colors[] = {[BAR_READY] = palette->info,
                                [BAR_UNACKED] = palette->warning,
                                [BAR_HELD] = palette->line};
        const float top = event_y(diagram, bar->from) - 4;
        const float bottom = bar->until ? event_y(diagram, bar->until)
                                        : row_y(diagram, diagram->sequence->rows.count) - 18;
        canvas_fill(&ui->canvas,
                    (Rect){lane_x(diagram, bar->lane) - BAR_WIDTH / 2, top, BAR_WIDTH,
                           MAX(bottom - top, 4)},
                    3, colors[bar->kind]);
    }
}

static void draw_header(const SequenceDrawing *diagram, Rect strip) {
    Ui *ui = diagram->ui;
    const Viewport outer = ui->canvas.view;
    canvas_clip(&ui->canvas, strip);
    ARRAY_EACH (const DiagramLane, lane, &diagram->sequence->lanes) {
        const Point centre = {lane_x(diagram, *lane) - ui->scrolls[SCROLL_SEQUENCE].offset.x,
                              rect_centre(strip).y};
        const Rect card = rect_around(centre, MIN(diagram->lane_width - 8, 150), 26);
        card_draw(ui, card, CONTROL_RADIUS, ui->palette->card, ui->palette->line);
        label_draw(ui, rect_inset(card, 8, 0), ALIGN_CENTRE, pen_bold(ui, 13),
                   lane_name(playback_world(diagram->playback), *lane));
    }
    ui->canvas.view = outer;
}

Point sequence_panel_size(const SequenceDiagram *sequence) {
    const float rows = (float)sequence->rows.count + (sequence->omitted ? 1.5F : 0.5F);
    return (Point){TIME_WIDTH + (float)sequence->lanes.count * LEAST_LANE + RIGHT_MARGIN,
                   HEADER_HEIGHT + rows * ROW_HEIGHT};
}

void sequence_panel_draw(Ui *ui, const Playback *playback, Rect rect) {
    const SequenceDiagram *sequence = &playback->summary.sequence;
    if (!sequence->rows.count) {
        label_draw(ui, rect, ALIGN_CENTRE, pen_dim(ui, 14),
                   "The diagram appears here while the run plays.");
        return;
    }
    const Rect header = cut_top(&rect, HEADER_HEIGHT);
    const float lanes = (float)sequence->lanes.count;
    const float lane_width = MAX((rect.w - TIME_WIDTH - RIGHT_MARGIN) / lanes, LEAST_LANE);
    const float height = sequence_panel_size(sequence).y - HEADER_HEIGHT;
    const SequenceDrawing diagram = {
        ui,
        playback,
        sequence,
        {rect.x + TIME_WIDTH, rect.y, lane_width * lanes, MAX(height, rect.h)},
        lane_width};

    ui_scroll_follow(ui, SCROLL_SEQUENCE, (uint64_t)sequence->rows.count << 12 | (uint64_t)rect.h,
                     height - rect.h);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_SEQUENCE, rect, REGION_SCROLL);
    draw_lanes(&diagram);
    for (uint32_t i = 0; i < sequence->rows.count; i++) {
        draw_row(&diagram, i, rect.x + 8);
    }
    if (sequence->omitted) {
        label_draw(ui, (Rect){rect.x, rect.y + height - ROW_HEIGHT, rect.w, ROW_HEIGHT},
                   ALIGN_CENTRE, pen_text(ui, 13),
                   ui_format(ui,
                             "%s more rows are left out. Select a message to see only its rows.",
                             count_text(ui, sequence->omitted)));
    }
    ui_scroll_end(ui, outer, rect, (Point){TIME_WIDTH + diagram.body.w, height});
    draw_header(&diagram, header);
}

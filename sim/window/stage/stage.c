#include "window/stage/stage.h"

#include <math.h>

#include "gfx/icon.h"
#include "gfx/label.h"
#include "window/common/scroll_area.h"
#include "window/stage/cards.h"
#include "window/stage/chips.h"

static void draw_broker(const StageContext *stage) {
    Ui *ui = stage->ui;
    const Palette *palette = ui->palette;
    const Broker *broker = world_broker(stage->world);
    const Rect rect = stage->layout->broker;
    const char *state = !broker_running(broker)   ? "BROKER IS DOWN"
                        : broker_alarm_on(broker) ? "BROKER: MEMORY ALARM"
                                                  : NULL;
    const bool highlighted = stage_highlights_part(stage->playback, STAGE_TARGET_BROKER, 0);
    const Color edge = state ? palette->harm : highlighted ? palette->action : palette->line;
    canvas_dashed(&ui->canvas, rect, 14, edge);

    const char *name = state ? state : "BROKER";
    TextStyle pen = {FACE_BOLD, 11.5F, state ? palette->harm : palette->dim};
    const float corner = stage->layout->vertical ? 0 : STAGE_CORNER / stage->layout->scale;
    const Rect label = {fmaxf(rect.x + 8, corner), rect.y + 5, label_width(ui, pen, name) + 16, 22};
    const Action action = select_action((Selection){SELECT_BROKER, stage->run_index, 0}, 0);
    pen.color =
        ui_region(ui, REGION_CONTROL, label, action, "broker", NULL) ? palette->text : pen.color;
    label_draw(ui, label, ALIGN_CENTRE, pen, name);
    ui_focus_ring(ui, label, 4, action);
}

static bool is_highlighted(const StageContext *stage, NodeId node) {
    const Action action = stage_node_action(stage, node);
    const Ui *ui = stage->ui;
    return stage_is_chosen(stage, action) || action_equal(ui->focused, action) ||
           (ui->pointing && action_equal(ui->hovered, action));
}

static Curve visible_curve(const StageContext *stage, const LayoutWire *wire) {
    const Point start = wire->curve.from;
    return wire->folded && !is_highlighted(stage, wire->from) && !is_highlighted(stage, wire->to)
               ? curve_between(start, (Point){start.x - STUB_LENGTH, start.y})
               : wire->curve;
}

/* A wire that leads to no queue ends in a cross. */
static void draw_dead_letter_wire(const StageContext *stage, const LayoutWire *wire) {
    const Curve curve = visible_curve(stage, wire);
    Canvas *canvas = &stage->ui->canvas;
    const Color color = color_mix(stage->ui->palette->background, stage->ui->palette->harm, 0.8F);
    const Point end = curve.to;
    const float length = hypotf(curve.enter.x - end.x, curve.enter.y - end.y);
    const Point back = {(curve.enter.x - end.x) / length, (curve.enter.y - end.y) / length};
    const bool dashed = hypotf(curve.from.x - end.x, curve.from.y - end.y) > 44;
    canvas_curve(canvas, curve, 1.8F, dashed ? 4.0F : 0, color);
    if (!id_valid(wire->to)) {
        icon_draw(canvas, ICON_CROSS, end, 15, color);
        return;
    }
    canvas_triangle(
        canvas, end, (Point){end.x + 8 * back.x - 5 * back.y, end.y + 8 * back.y - 5 * back.x},
        (Point){end.x + 8 * back.x + 5 * back.y, end.y + 8 * back.y + 5 * back.x}, color);
}

static void draw_wire(const StageContext *stage, const LayoutWire *wire) {
    Canvas *canvas = &stage->ui->canvas;
    const Palette *palette = stage->ui->palette;
    const LayoutNode *node = wire_client(stage->layout, wire);
    const ClientView client = node && node->kind != NODE_CONSUMER_GROUP
                                  ? world_client(stage->world, node->client)
                                  : (ClientView){.state = CLIENT_CONNECTED};
    /* The broker may have dropped a client that still believes itself connected. */
    const bool dropped =
        client.io_blocked && !broker_channel_info(world_broker(stage->world), client.channel).open;
    const bool linked =
        client.state >= CLIENT_CONNECTED && client.state <= CLIENT_DRAINING && !dropped;
    const bool cut = client.partitioned || (!linked && client.state != CLIENT_NOT_STARTED &&
                                            client.state != CLIENT_STOPPED);
    const Color live = color_mix(palette->line, palette->dim, 0.2F);
    if (wire->kind == WIRE_DEAD_LETTER) {
        draw_dead_letter_wire(stage, wire);
    } else if (wire->kind != WIRE_SETTLE) {
        canvas_curve(canvas, wire->curve, 1.7F, 0,
                     linked ? live : color_mix(palette->background, live, 0.4F));
        if (cut) {
            icon_draw(canvas, ICON_CROSS, curve_at(wire->curve, 0.5F), 16, palette->harm);
        }
    } else if (node && linked &&
               !world_scenario(stage->world)
                    ->instances.items[node->consumer.index]
                    .spec->auto_ack) {
        canvas_curve(canvas, wire->curve, 1.7F, 4, live);
    }
}

/* The key is drawn at the end of its wire, where the wires of one exchange are furthest apart. */
static void draw_binding_key(const StageContext *stage, const LayoutWire *wire) {
    Ui *ui = stage->ui;
    const TextStyle pen = {FACE_MONO, 11, ui->palette->dim};
    const Point end = wire->curve.to;
    const float room = end.x - wire->curve.from.x - 10;
    const char *more = wire->keys > 1 ? ui_format(ui, " +%u", wire->keys - 1) : "";
    const char *text = ui_format(ui, "%s%s", wire->key, more);
    if (*more && label_width(ui, pen, text) + 4 > room) {
        text = ui_format(ui, room > 64 ? "%u keys" : "×%u", wire->keys);
    }
    const float width = fminf(label_width(ui, pen, text) + 4, room);
    const Rect rect = {end.x - 4 - width, end.y - 17, width, 15};
    if (room > 0 && canvas_shows(&ui->canvas, rect)) {
        canvas_fill(&ui->canvas, rect, 3, ui->palette->background);
        name_draw(ui, rect, pen, text);
    }
}

static void draw_frame_dot(Ui *ui, const FrameDot *dot) {
    const Color color = dot->wire->kind == WIRE_PUBLISH   ? ui->palette->info
                        : dot->wire->kind == WIRE_DELIVER ? ui->palette->warning
                        : dot->method == METHOD_BASIC_ACK ? ui->palette->good
                                                          : ui->palette->harm;
    canvas_fill(&ui->canvas, rect_around(curve_at(dot->wire->curve, dot->share), 9, 9), 4.5F,
                color);
}

/* A stage that is larger than its room starts with its first consumer in view. */
static void scroll_to_first_consumer(const StageContext *stage, Rect rect) {
    const Layout *layout = stage->layout;
    ARRAY_EACH (const LayoutNode, node, &layout->nodes) {
        if (node->kind == NODE_CONSUMER) {
            const float wanted = rect_centre(node->rect).y * layout->scale - rect.h / 2;
            const bool in_view = rect_bottom(node->rect) * layout->scale <= rect.h;
            ui_scroll_follow(stage->ui, SCROLL_STAGE + (int)stage->run_index, 0,
                             in_view ? 0 : fminf(wanted, layout->size.y * layout->scale - rect.h));
            return;
        }
    }
}

void stage_draw(Ui *ui, const Playback *playback, Rect rect, uint32_t run_index) {
    const History *history = playback->playhead.tracks[run_index].history;
    const Layout *layout = &playback->scenes[run_index].layout;
    const StageContext stage = {ui,
                                playback,
                                run_index,
                                history,
                                history_world(history),
                                layout,
                                playhead_now_us(&playback->playhead)};

    scroll_to_first_consumer(&stage, rect);
    const Viewport outer = ui_scroll_begin(ui, SCROLL_STAGE + (int)run_index, rect, REGION_PAN);
    canvas_transform(&ui->canvas, (Point){rect.x, rect.y}, layout->scale);
    draw_broker(&stage);
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        draw_wire(&stage, wire);
    }
    ARRAY_EACH (const LayoutWire, wire, &layout->wires) {
        if (wire->key) {
            draw_binding_key(&stage, wire);
        }
    }
    ARRAY_EACH (const FrameDot, dot, &playback->scenes[run_index].dots) {
        draw_frame_dot(ui, dot);
    }
    for (NodeId id = {0}; id.index < layout->nodes.count; id.index++) {
        stage_draw_node(&stage, id);
    }
    stage_draw_chips(&stage);
    ui_scroll_end(ui, outer, rect,
                  (Point){layout->size.x * layout->scale, layout->size.y * layout->scale});
}
